"""Runs the real client, from the claude-agent-sdk wheel or CLIENT_BINARY, against the scripted API.

It gets a dummy key and an environment made from nothing, and runs in a network namespace that has only loopback
wherever the system grants one.
"""

import fcntl
import functools
import importlib.util
import itertools
import json
import os
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from phoenix.paths import data_home
from tests.client.api import Api
from tests.scribe.processes import workers_of

KEY = "dummy-key-for-the-scripted-api-only"
ATTENDED = {"CLAUDE_CODE_ENTRYPOINT": "claude-vscode"}  # as an editor starts the client, for a person
ROOT = Path(__file__).parents[2]


def binary():
    bundled = Path(importlib.util.find_spec("claude_agent_sdk").origin).parent / "_bundled" / "claude"
    return os.environ.get("CLIENT_BINARY") or str(bundled)


def needs(*least):
    """Marks a test that a client older than this version cannot pass."""
    return pytest.mark.skipif(_version() < least, reason=f"needs client {'.'.join(map(str, least))}")


@functools.cache
def _version():
    with tempfile.TemporaryDirectory() as home:
        said = subprocess.run([binary(), "--version"], env={"HOME": home}, capture_output=True, text=True).stdout
    return tuple(map(int, said.split()[0].split(".")))


@functools.cache
def _isolation():
    command = [shutil.which("unshare"), "-n" if os.geteuid() == 0 else "-rn"]
    granted = command[0] and not subprocess.run([*command, sys.executable, "-c", ""], capture_output=True).returncode
    return command if granted else []


@dataclass
class Run:
    requests: list  # each with its lane, the text of its messages, its tools, its model and its login
    output: str  # all that the client printed
    code: int

    @property
    def main(self):
        return [request["text"] for request in self.requests if request["lane"] == "main"]

    @property
    def scribe(self):
        return [request for request in self.requests if request["lane"] == "scribe"]

    @property
    def after_compactions(self):
        """The first request after each summary."""
        lanes = [request for request in self.requests if request["lane"] in ("main", "compact")]
        return [b["text"] for a, b in itertools.pairwise(lanes) if (a["lane"], b["lane"]) == ("compact", "main")]


def put_on_path(user):
    if not (link := user.folder / "bin" / "claude").exists():
        link.symlink_to(binary())


def install(user, *options):
    """Install Phoenix, daemon and all, for a user whose `claude` is the client under test."""
    user.env.pop("PHOENIX_DAEMON", None)
    put_on_path(user)
    result = user.run("install", "--no-download", *options)
    assert result.code == 0, result.err


def environment(user, folder=None):
    state = user.home / ".claude.json"
    known = json.loads(state.read_text()) if state.exists() else {}
    known["hasCompletedOnboarding"] = True
    known.setdefault("customApiKeyResponses", {"approved": [KEY[-20:]], "rejected": []})
    known.setdefault("projects", {}).setdefault(str(folder or user.project), {})["hasTrustDialogAccepted"] = True
    state.write_text(json.dumps(known))
    (temporary := user.folder / "tmp").mkdir(exist_ok=True)
    return user.env | {
        "PATH": f"{user.env['PATH']}:/usr/bin:/bin",
        "TMPDIR": str(temporary),
        "CLAUDE_CODE_TMPDIR": str(temporary),
        "LANG": "C.UTF-8",
        "SHELL": "/bin/bash",
        "ANTHROPIC_API_KEY": KEY,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
        "CLAUDE_CODE_MCP_STARTUP_WAIT_MS": "30000",  # or on a busy machine the first request lacks the MCP tools
    }


def run(
    user,
    turns=(),
    main=(),
    *,
    compact=(),
    scribe=(),
    model="claude-sonnet-4-6",
    args=(),
    folder=None,
    kill=False,
    **env,
):
    """One headless client. Each turn is sent once the one before has its result; `kill` ends it with SIGKILL.

    After each turn, and after the client's end, the scribe is let finish whatever is due.
    """
    stream = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
    words = ["-p", *stream, *(["--model", model] if model else []), *args] if turns else list(args)
    job = {
        "command": [binary(), *words],
        "folder": str(folder or user.project),
        "env": environment(user, folder) | env,
        "script": {"main": list(main), "compact": list(compact), "scribe": list(scribe)},
        "turns": list(turns),
        "kill": kill,
    }
    return _isolated(job)


def run_python(user, words, scribe=(), **env):
    """Run Python beside the scripted API, with the client under test as `claude`. None unsets a variable."""
    put_on_path(user)
    return _isolated(
        {
            "command": [sys.executable, "-I", *words],
            "folder": str(user.project),
            "env": {name: value for name, value in (environment(user) | env).items() if value is not None},
            "script": {"scribe": list(scribe)},
            "turns": [],
            "kill": False,
        }
    )


def run_in_terminal(user, keys, main=(), *, compact=(), model="claude-sonnet-4-6"):
    """One attended client, in a private tmux. Each of `keys` is a line to type and the text to wait for after it."""
    return _isolated(
        {
            "command": [shutil.which("tmux"), "-u", "-S", str(user.folder / "tmux"), "-f", "/dev/null"],
            "client": [binary(), "--model", model],
            "folder": str(user.project),
            "env": environment(user) | {"TERM": "xterm-256color"},
            "script": {"main": list(main), "compact": list(compact)},
            "keys": list(keys),
        }
    )


def _isolated(job):
    job["isolated"] = bool(_isolation())
    command = [*_isolation(), sys.executable, "-m", "tests.client.rig"]
    done = subprocess.run(
        command, input=json.dumps(job), cwd=ROOT, env={}, stdout=subprocess.PIPE, text=True, check=True
    )
    return Run(**json.loads(done.stdout))


def _raise_loopback():
    with socket.socket() as handle:
        fcntl.ioctl(handle, 0x8914, struct.pack("16sH22x", b"lo", 0x41))  # SIOCSIFFLAGS: up and running


def _type(command, client, folder, env, keys):
    def tmux(*words):
        return subprocess.run([*command, *words], env=env, cwd=folder, capture_output=True, encoding="utf-8").stdout

    tmux("new-session", "-d", "-x", "170", "-y", "120", *client)
    screens = []
    try:
        for line, awaited in [("", "❯"), *keys]:
            if line:
                tmux("send-keys", "-l", line)
                time.sleep(0.6)
                tmux("send-keys", "Enter")
            deadline = time.monotonic() + 60
            while awaited not in (screen := tmux("capture-pane", "-p")) and time.monotonic() < deadline:
                time.sleep(0.2)
            time.sleep(1)
            screens.append(tmux("capture-pane", "-p") or screen)
    finally:
        tmux("kill-server")
    return "\f".join(screens), 0


def _let_the_scribe_finish(env):
    """Wait while a worker's reading is due or under way, since the API ends with this process."""
    home = data_home(env)

    def is_at_work():
        is_due = any((home / "run/scribe").glob("*.now")) and workers_of(home)
        return is_due or workers_of(home, "attempt")

    deadline, quiet = time.monotonic() + 60, 0
    while quiet < 3 and (home / "run/scribe").exists() and time.monotonic() < deadline:
        quiet = 0 if is_at_work() else quiet + 1
        time.sleep(0.1)


def _send(command, folder, env, turns, kill):
    output = []
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    client = subprocess.Popen(command, cwd=folder, env=env, encoding="utf-8", **pipes)
    watchdog = threading.Timer(240, client.kill)
    watchdog.start()
    for turn in turns:
        client.stdin.write(json.dumps({"type": "user", "message": {"role": "user", "content": turn}}) + "\n")
        client.stdin.flush()
        while line := client.stdout.readline():
            output.append(line)
            if line.startswith("{") and json.loads(line)["type"] == "result":
                break
        _let_the_scribe_finish(env)
    if kill:
        time.sleep(0.5)  # the client writes its rows in batches
        client.kill()
    output.append(client.communicate()[0])
    watchdog.cancel()
    _let_the_scribe_finish(env)
    return "".join(output), client.returncode


def _drive(isolated, script, env, **job):
    if isolated:
        _raise_loopback()
    api = Api(script)
    output, code = (_type if "keys" in job else _send)(env=env | {"ANTHROPIC_BASE_URL": api.url}, **job)
    return {"requests": api.requests, "output": output, "code": code}


if __name__ == "__main__":
    json.dump(_drive(**json.load(sys.stdin)), sys.stdout)
