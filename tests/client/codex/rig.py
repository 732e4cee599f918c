"""Runs the real Codex CLI, from its makers' wheel or CODEX_BINARY, against the scripted API.

It gets a dummy key and an environment made from nothing, and runs in a network namespace that has only loopback
wherever the system grants one.
"""

import importlib.util
import itertools
import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

from tests.client.rig import KEY, _isolation

_CONFIG = """\
# The tests' own settings.
openai_base_url = "http://127.0.0.1:1/v1"
chatgpt_base_url = "http://127.0.0.1:1/unused/"
check_for_update_on_startup = false
cli_auth_credentials_store = "file"
sandbox_mode = "danger-full-access"
approval_policy = "never"
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"

[features]
daemon_auto_start = false
daemon_updates = false
in_app_updates = false
apps = false
remote_plugin = false
plugins = false
shell_snapshot = false

[model_providers.local]
name = "local"
base_url = "http://127.0.0.1:1/v1"
request_max_retries = 0
"""


def binary():
    bundled = Path(importlib.util.find_spec("codex_cli_bin").origin).parent / "bin" / "codex"
    return os.environ.get("CODEX_BINARY") or str(bundled)


def set_up(user):
    """Give the user a `codex` that is signed in, and knows only the scripted API."""
    (folder := user.home / ".codex").mkdir()
    (folder / "config.toml").write_text(_CONFIG)
    (folder / "auth.json").write_text(json.dumps({"auth_mode": "apikey", "OPENAI_API_KEY": KEY}))
    (user.folder / "bin/codex").symlink_to(binary())
    for name in ("api", "tmp"):
        (user.folder / name).mkdir(exist_ok=True)


def install(user):
    """Install Phoenix, daemon and all."""
    user.env.pop("PHOENIX_DAEMON", None)
    result = user.run("install", "--host", "codex", "--no-download")
    assert result.code == 0, result.err
    return result


def trust(user):
    """Record what a user's approval on the review screen does."""
    with serving(user) as codex:
        hooks = codex.call("hooks/list")["data"][0]["hooks"]
    with (user.home / ".codex/config.toml").open("a") as config:
        for hook in hooks:
            config.write(f'\n[hooks.state.{json.dumps(hook["key"])}]\ntrusted_hash = "{hook["currentHash"]}"\n')


def script(user, **lanes):
    for lane, replies in lanes.items():
        (user.folder / f"api/{lane}.json").write_text(json.dumps(list(replies)))


def requests(user, lane=None):
    path = user.folder / "api/requests.jsonl"
    found = map(json.loads, path.read_text().splitlines() if path.exists() else [])
    return [each for each in found if lane in (None, each["lane"])]


def shell(command):
    return f"text(await tools.exec_command({json.dumps({'cmd': command, 'login': False})}))"


def patch(name, line):
    text = f"*** Begin Patch\n*** Add File: {name}\n+{line}\n*** End Patch"
    return f"text(await tools.apply_patch({json.dumps(text)}))"


def start(user, *command, stderr=subprocess.DEVNULL, **env):
    """Start any command beside the scripted API."""
    beside = [sys.executable, "-I", "-S", Path(__file__).with_name("api.py"), user.folder / "api"]
    own = {"PATH": f"{user.env['PATH']}:/usr/bin:/bin", "TMPDIR": str(user.folder / "tmp"), "SHELL": "/bin/bash"}
    env = user.env | own | {"LANG": "C.UTF-8", "ISOLATED": "yes" if _isolation() else ""} | env
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": stderr}
    return subprocess.Popen([*_isolation(), *beside, *command], cwd=user.project, env=env, encoding="utf-8", **pipes)


def run(user, *command, **env):
    """Return a command's exit status and all that it printed."""
    process = start(user, *command, stderr=subprocess.STDOUT, **env)
    output = process.communicate(timeout=240)[0]
    return process.returncode, output


@contextmanager
def serving(user, name="tests"):
    """Yield a client of `codex app-server`, which is what the terminal and the editors talk to."""
    process = start(user, binary(), "app-server")
    watchdog = threading.Timer(240, process.stdin.close)
    watchdog.start()
    try:
        yield Codex(user, process, name)
    finally:
        watchdog.cancel()
        process.communicate(timeout=60)


class Codex:
    def __init__(self, user, process, name):
        self.user, self._process, self._ids = user, process, itertools.count()
        self.events = []
        self.call("initialize", clientInfo={"name": name, "version": "0"}, capabilities={"experimentalApi": True})

    def call(self, method, **params):
        number = next(self._ids)
        print(json.dumps({"id": number, "method": method, "params": params}), file=self._process.stdin, flush=True)
        reply = self._until(lambda event: event.get("id") == number and "method" not in event)
        assert "result" in reply, reply
        return reply["result"]

    def _until(self, is_awaited):
        for line in self._process.stdout:
            self.events.append(json.loads(line))
            if is_awaited(self.events[-1]):
                return self.events[-1]
        raise AssertionError("Codex has ended")

    def thread(self, method="start", **params):
        return self.call(f"thread/{method}", **params)["thread"]["id"]

    def turn(self, thread, prompt, *replies):
        """Send a prompt, and return the text of each request for the model that it led to."""
        before = len(requests(self.user, "main"))
        script(self.user, main=replies)
        self.call("turn/start", threadId=thread, input=[{"type": "text", "text": prompt}])
        self._await_end(thread)
        return [request["text"] for request in requests(self.user, "main")[before:]]

    def compact(self, thread):
        self.call("thread/compact/start", threadId=thread)
        self._await_end(thread)

    def _await_end(self, thread):
        self._until(lambda event: event.get("method") == "turn/completed" and event["params"]["threadId"] == thread)

    @property
    def hooks(self):
        """Each run of a hook, with its status and what it told the user."""
        return [event["params"]["run"] for event in self.events if event.get("method") == "hook/completed"]
