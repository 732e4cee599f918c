"""What once failed on Windows or macOS, as a user meets it. These run on every system."""

import json
import os
import subprocess
import sys

import psutil
import pytest

from phoenix.daemon import control
from phoenix.hosts import process
from phoenix.hosts.claude import registration
from phoenix.paths import PACKAGE
from tests import systems
from tests.user import DEAD_END, RULE, until


def installed_hook(user, session, event, **fields):
    """Run the hook that `install` registered, as the client does."""
    handlers = dict(registration.registered(json.loads((user.home / ".claude/settings.json").read_bytes())))
    payload = json.dumps(session.payload(event, **fields), ensure_ascii=False).encode()
    command = registration.words(handlers[event])
    done = subprocess.run(command, input=payload, env=user.env | session.env, cwd=session.folder, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode()


@pytest.mark.no_daemon
def test_the_first_hook_starts_the_daemon_which_serves_a_whole_cycle_and_uninstall_stops_it(user):
    assert user.run("install", "--no-download").code == 0
    session = user.session(folder=user.repository("店 größe"))
    del user.env["PHOENIX_DAEMON"]
    installed_hook(user, session, "SessionStart", source="startup")
    first = until(lambda: control.ask(user.env), 120)
    session.user(f"Stop the duplicate charges in 結帳. {RULE}").assistant(DEAD_END)
    installed_hook(user, session, "Stop")
    installed_hook(user, session, "PreCompact", trigger="auto")
    note = json.loads(installed_hook(user, session, "SessionStart", source="compact"))["hookSpecificOutput"]
    assert all(text in note["additionalContext"] for text in (RULE, "PgBouncer", "結帳"))
    installed_hook(user, session, "SessionEnd", reason="prompt_input_exit")
    assert session.triggers[-2:] == ["compaction", "session_end"]
    last = control.ask(user.env)
    assert (last["pid"], last["events"] > first["events"]) == (first["pid"], True)
    assert psutil.Process(last["pid"]).net_connections("inet") == []
    assert user.run("uninstall", "--purge", "--yes").code == 0
    assert not control.is_running(user.env)
    assert not user.data.exists()


@pytest.mark.no_daemon
def test_daemon_start_status_and_stop(user):
    pid = user.run("daemon", "start", "--json").json["pid"]
    assert user.run("daemon", "--json").json["pid"] == pid
    assert "has stopped" in user.run("daemon", "stop").out
    assert user.run("daemon", "--json").json["running"] is False


@pytest.mark.no_daemon
def test_a_killed_daemon_is_replaced(user):
    killed = psutil.Process(user.use_daemon())
    killed.kill()
    until(lambda: not control.is_running(user.env))
    assert control.ask(user.env) is None
    user.session()
    assert until(lambda: control.ask(user.env), 120)["pid"] != killed.pid


@pytest.mark.no_daemon
def test_the_daemon_keeps_no_hold_on_the_folder_that_it_was_started_in(user, monkeypatch):
    with monkeypatch.context() as patch:
        patch.chdir(user.project)
        user.use_daemon()
    assert user.project.rename(user.folder / "moved").is_dir()


@pytest.mark.no_daemon
def test_after_a_crash_the_next_start_gets_the_work(user):
    crashed = user.session().work()
    crashed.kill()
    assert RULE in user.session().continued.model
    assert crashed.triggers[-1] == "crash"


@pytest.mark.no_daemon
def test_a_later_process_with_the_client_s_id_is_not_taken_for_it(user):
    client = user.client()
    born = process.birth(client.pid)
    assert process.is_running(client.pid, born)
    assert not process.is_running(client.pid, process.birth(psutil.Process().pid))
    client.kill()
    client.wait()
    assert not process.is_running(client.pid, born)


def test_the_client_s_options_are_read_from_its_process():
    command = [sys.executable, "-c", "print(flush=True); input()", "--autocompact", "300k"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as client:
        client.stdout.readline()
        assert process.option(client.pid, "--autocompact") == "300k"
        client.communicate(b"\n")


def test_a_server_knows_the_client_that_started_it():
    command = [sys.executable, "-c", "from phoenix.hosts import process; print(process.parent())"]
    assert int(subprocess.check_output(command)) == os.getpid()


def test_no_code_reads_proc():
    assert [path.name for path in PACKAGE.rglob("*.py") if b'"/proc' in path.read_bytes()] == []


@pytest.mark.no_daemon
def test_doctor_passes_a_sound_install(user):
    user.run("install", "--no-download")
    checks = {each["check"]: each["status"] for each in user.run("doctor", "--json").json}
    assert (checks["hooks"], checks["round trip"]) == ("ok", "ok")


@pytest.mark.no_daemon
def test_a_project_s_mcp_server_is_keyed_with_forward_slashes(user):
    user.run("install", "--no-download", "--project")
    assert list(json.loads((user.home / ".claude.json").read_bytes())["projects"]) == [user.project.as_posix()]
    user.run("uninstall", "--project")
    assert b"mcpServers" not in (user.home / ".claude.json").read_bytes()


@pytest.mark.no_daemon
def test_edit_runs_an_editor_whose_path_is_written_as_on_this_system(user):
    session = user.session().work()
    (editor := user.folder / "my editor.py").write_text(
        "import pathlib, sys; file = pathlib.Path(sys.argv[1])\n"
        "file.write_bytes(file.read_bytes().replace(b'ledger_v1', b'ledger_v2'))"
    )
    assert user.run("edit", EDITOR=systems.command_line([sys.executable, editor])).code == 0
    assert "Do not touch the ledger_v2 table." in session.compaction().model


@pytest.mark.no_daemon
def test_a_changed_file_is_named_as_git_names_it(user):
    session = user.session()
    session.user("Fix the retries.").edit(os.path.join("billing", "charge.py")).assistant("Done.")
    assert "Changed: billing/charge.py." in session.compaction().model
