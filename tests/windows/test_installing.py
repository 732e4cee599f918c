"""The status line's command on Windows, and what each system gets when Phoenix is installed."""

import json
import shlex
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from phoenix.hosts.claude import launcher, registration

pytestmark = pytest.mark.no_daemon
ROOT = Path(__file__).parents[2]


@pytest.mark.posix
@pytest.mark.parametrize("shell", ["bash", "pwsh"])
@pytest.mark.parametrize("name", ["pat", "Pat O'Brien (work)", "$pat`s & größe; \u2019"])
def test_bash_and_powershell_read_the_status_line_s_command_alike(tmp_path, shell, name):
    (program := tmp_path / name / "python.exe").parent.mkdir()
    program.write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
    program.chmod(0o700)
    words = [str(program), "-I", f"C:/Users/{name}/statusline.py"]
    line = launcher.for_any_shell([word.replace("/", "\\") for word in words])
    command = [shutil.which(shell) or pytest.skip(f"there is no {shell}"), "-c", line]
    assert subprocess.run(command, capture_output=True, text=True).stdout.splitlines() == words[1:]


@pytest.mark.windows
def test_the_installed_status_line_shows_the_gauge_and_uninstall_knows_it(user):
    user.run("install", "--no-download")
    file = user.home / ".claude/settings.json"
    words = shlex.split(json.loads(file.read_bytes())["statusLine"]["command"])
    payload = user.session().work().payload("Status", context_window={"used_percentage": 42})
    assert b"%" in subprocess.run(words, input=json.dumps(payload).encode(), env=user.env, capture_output=True).stdout
    user.run("uninstall")
    assert not file.exists()


@pytest.mark.windows
@pytest.mark.parametrize("host", ["codex", "openclaw"])
def test_the_other_hosts_are_refused_in_plain_words_and_nothing_is_written(user, host):
    refused = user.run("install", "--no-download", "--host", host)
    assert (refused.code, "It can under WSL." in refused.err, list(user.home.iterdir())) == (1, True, [])
    assert user.run("uninstall", "--host", host).code == user.run("uninstall", "--host", "all").code == 0


@pytest.mark.windows
def test_hooks_run_in_the_python_that_opens_no_window():
    assert {Path(handler["command"]).name for handler in registration.hooks().values()} == {"pythonw.exe"}


@pytest.mark.parametrize(
    ("system", "machine", "kernel", "newest"),
    [
        ("linux", "x86_64", "#1 SMP Debian 6.1.0-1", 14),
        ("linux", "aarch64", "#1 SMP", 14),
        ("linux", "armv7l", "#1 SMP", 0),
        ("win32", "AMD64", "10.0.26100", 14),
        ("win32", "ARM64", "10.0.26100", 14),
        ("win32", "x86", "10.0.19045", 0),
        ("darwin", "arm64", "Darwin Kernel Version 23.6.0: Mon", 14),
        ("darwin", "arm64", "Darwin Kernel Version 22.6.0: Mon", 13),
        ("darwin", "arm64", "Darwin Kernel Version 21.6.0: Mon", 12),
        ("darwin", "x86_64", "Darwin Kernel Version 24.1.0: Mon", 13),
        ("darwin", "x86_64", "Darwin Kernel Version 20.6.0: Mon", 12),
        ("freebsd14", "amd64", "FreeBSD 14.1", 0),
    ],
)
def test_onnxruntime_is_asked_for_up_to_the_newest_python_that_has_its_wheel(system, machine, kernel, newest):
    needs = list(map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]))
    facts = {"sys_platform": system, "platform_machine": machine, "platform_version": kernel}
    for minor in range(11, 17):
        given = facts | {"python_version": f"3.{minor}"}
        names = {each.name for each in needs if not each.marker or each.marker.evaluate(given)}
        assert ("onnxruntime" in names) == (minor <= newest)
        assert "onnxruntime" not in names or {"huggingface_hub", "numpy", "tokenizers"} <= names
