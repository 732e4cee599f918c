import importlib.util
import os
import shutil
import signal
import socket
import stat
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from phoenix.daemon import control
from phoenix.hosts.claude import registration
from phoenix.monitor import tokens
from phoenix.paths import HOOKS, relay
from tests.user import RULE, until

pytestmark = pytest.mark.no_daemon  # these tests start it themselves


def started(user):
    return (user.data / "phoenix.log").read_text().count('"started"')


def test_fifty_simultaneous_starts_give_one_daemon(user):
    del user.env["PHOENIX_DAEMON"]
    script = "import sys; from phoenix.daemon import control; import os; input(); control.launch(dict(os.environ))"
    command = [registration.command("tick")[0], "-c", script]
    starters = [subprocess.Popen(command, stdin=subprocess.PIPE, env=user.env) for _ in range(50)]
    with ThreadPoolExecutor(50) as pool:
        list(pool.map(lambda starter: starter.communicate(b"\n"), starters))
    until(lambda: control.ask(user.env))
    control.stop(user.env)
    assert started(user) == 1


@pytest.mark.linux
def test_the_first_hook_starts_it_with_no_key_no_port_and_a_private_socket(user):
    del user.env["PHOENIX_DAEMON"]
    user.relayed = True
    user.session(ANTHROPIC_API_KEY="secret-1", CLAUDE_CODE_MESSAGING_TOKEN="secret-2", PHOENIX_API_KEY="secret-3")
    pid = until(lambda: control.ask(user.env))["pid"]
    assert b"secret" not in Path(f"/proc/{pid}/environ").read_bytes()
    assert os.getsid(pid) not in (pid, os.getsid(0))
    sockets = {os.readlink(link)[8:-1] for link in Path(f"/proc/{pid}/fd").iterdir() if link.is_socket()}
    assert not sockets & {row.split()[9] for row in Path(f"/proc/{pid}/net/tcp").read_text().splitlines()[1:]}
    assert stat.S_IMODE((user.data / "run" / relay.SOCKET).stat().st_mode) == 0o600


def test_it_leaves_when_idle_having_saved_what_it_knew(user):
    user.configure("idle_minutes: 0.05")
    user.use_daemon()
    session = user.session().work()
    until(lambda: not control.is_running(user.env))
    session.path.unlink()
    assert RULE in user.run("resume").out


@pytest.mark.posix
def test_it_leaves_when_its_folder_is_deleted(user):
    pid = user.use_daemon()
    until(lambda: (user.data / "phoenix.db").exists())
    shutil.rmtree(user.data, ignore_errors=True)
    until(lambda: subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout[:1] in (b"", b"Z"))


def test_hooks_of_another_installation_replace_it_and_lose_nothing(user, monkeypatch):
    old = user.use_daemon()
    session = user.session().work()
    shutil.copytree(HOOKS, user.folder / "new/hooks")
    with monkeypatch.context() as patch:
        patch.setattr(registration, "HOOKS", user.folder / "new/hooks")
        assert RULE in session.hook("SessionStart", source="compact").model
    until(lambda: session.hook("Stop") and (control.ask(user.env) or {"pid": old})["pid"] != old)


def test_it_follows_a_transcript_that_appears_late_without_any_hook(user):
    user.use_daemon()
    session = user.session()
    session.path.parent.rmdir()
    session.hook("UserPromptSubmit", prompt="Hello")
    session.path.parent.mkdir()
    session.user("Tidy the billing module.").assistant("Done.", 161_000)
    until(lambda: session.triggers == ["pressure"])
    assert "checkpoint saved" in session.hook("Stop").user


@pytest.mark.posix
def test_with_the_daemon_stopped_checkpoints_are_still_written_once(user):
    pid = user.use_daemon()
    session = user.session().work()
    until(lambda: session.triggers)
    os.kill(pid, signal.SIGSTOP)
    try:
        assert "checkpoint saved" in session.turn("Go on.", tokens=161_000).user
        assert RULE in session.compaction().model
    finally:
        os.kill(pid, signal.SIGCONT)
    assert session.end().triggers == ["crystallization", "pressure", "compaction", "session_end"]


@pytest.mark.posix
@pytest.mark.parametrize(
    "garbage", [b"", b"HTTP/1.1 200 OK\r\n", b"q\x02phoenix\x02{cut off", b'q{"decision": "block"}\x03']
)
def test_with_garbage_on_the_socket_checkpoints_are_still_written(user, garbage, monkeypatch):
    user.relayed = True
    session = user.session()
    monkeypatch.chdir(user.data / "run")
    with socket.socket(socket.AF_UNIX) as impostor:
        impostor.bind(relay.SOCKET)
        impostor.listen()

        def answer():
            with impostor.accept()[0] as line:
                line.recv(1 << 16)
                line.sendall(garbage)

        session.user("Tidy the billing module.").assistant("Done.", 161_000)
        threading.Thread(target=answer).start()
        assert "checkpoint saved" in session.hook("Stop").user


@pytest.mark.posix
def test_after_a_killed_daemon_and_a_killed_client_the_next_start_catches_up(user):
    pid = user.use_daemon()
    session = user.session()
    os.kill(pid, signal.SIGKILL)
    session.user(f"Fix the retries. {RULE}").assistant("On it.").kill()
    assert RULE in user.session().continued.model


def test_one_session_s_failure_or_backlog_does_not_hold_another(user):
    user.use_daemon()
    broken, huge, small = user.session(), user.session(), user.session()
    broken.path.mkdir()
    broken.hook("Stop")
    for n in range(100):
        huge.user(f"Look at module{n} and tell me why it fails.").assistant(f"The cause is cache{n}. " * 30)
    huge.path.write_bytes(huge.path.read_bytes() * 600)
    assert huge.hook("Stop").text == ""
    assert "checkpoint saved" in small.turn("Tidy the billing module.", tokens=161_000).user
    huge.path.unlink()


def test_the_vocabulary_counts_and_usage_calibrates_it(user):
    user.env["TIKTOKEN_CACHE_DIR"] = str(user.folder)
    package = Path(next(iter(importlib.util.find_spec("tiktoken_ext").submodule_search_locations)))
    shutil.copy(package / "data/cl100k_base.tiktoken", tokens.vocabulary(user.env))
    text = "hello world " * 3000
    assert (tokens.has_vocabulary(user.env), tokens.count("hello world", user.env)) == (True, 2)
    assert tokens.count(" " * 1_000_000 + "<|endoftext|>", user.env) > 0
    user.use_daemon()
    session = user.session()
    for number in range(1, 9):  # Claude counts 9,000 where tiktoken counts 6,000
        session.tokens = number * 9000
        session.bash("cat big", text)
        session.ask("/phoenix")
    assert session.checkpoint["context"]["tokens"] == pytest.approx(81_000, abs=150)
