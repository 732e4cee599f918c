import subprocess
import sys

import pytest

from phoenix import cli


def test_the_help_names_every_command_on_a_narrow_screen(user):
    lines = user.run().out.splitlines()
    assert {line.split()[0] for line in lines if line} >= set(cli.COMMANDS)
    assert max(map(len, lines)) < 80


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["shwo"], "the nearest is `show`"),
        (["--json", "list"], "options go after the command"),
        (["list", "--al"], "phoenix list: error: unrecognized arguments: --al"),
        (["show", "--cycle", "0"], "above 0"),
        (["recall", "x", "--limit", "9" * 5000], "above 0"),
        (["checkpoint", "--session", ""], "should not be empty"),
        (["edit", ""], "should not be empty"),
        (["status", "--watch", "--json"], "does not go with"),
    ],
)
def test_bad_usage_is_named_and_exits_2(user, words, said):
    result = user.run(*words)
    assert (result.code, result.out, said in result.err) == (2, "", True)


@pytest.mark.posix
@pytest.mark.parametrize("command", ["show", "resume", "diff", "rhythm", "report", "edit", "extract", "import"])
def test_what_is_no_session_and_no_usable_file_is_refused_in_one_line(user, command):
    user.session().work().end()
    (user.project / "picture").write_bytes(bytes(range(256)))
    (user.project / "loop").symlink_to("loop")
    for name in ("missing", "picture", "loop", ".git", "x" * 5000, "x/" * 1500):
        result = user.run(command, name)
        assert (result.code, result.err.count("\n"), len(result.err) < 400) == (1, 1, True), result.err


def test_the_status_fits_a_narrow_screen(user):
    user.session().work().turn("Go on.", tokens=32_000)
    user.run("checkpoint")
    first, second = user.run("status").out.splitlines()
    assert first.endswith("16% 32k/200k, green  shop")
    assert second == "  checkpoint in 128k · compaction in 135k · saved just now (manual)"


@pytest.mark.posix
def test_a_deleted_working_folder_is_named(user):
    (folder := user.folder / "gone").mkdir()
    script = "import os, runpy; os.rmdir(os.getcwd()); runpy.run_module('phoenix', run_name='__main__')"
    done = subprocess.run([sys.executable, "-Ic", script, "list"], cwd=folder, env=user.env, capture_output=True)
    assert (done.returncode, b"working folder no longer exists" in done.stderr) == (1, True)


def test_a_fault_of_phoenix_s_own_is_one_line_with_its_place(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["phoenix", "list"])
    monkeypatch.setattr("phoenix.cli.list.run", lambda args: 1 / 0)
    assert cli.main() == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "ZeroDivisionError" in line and "test_usage.py:" in line
