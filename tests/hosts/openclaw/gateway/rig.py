"""The real OpenClaw gateway, on loopback, against a scripted API. `make test-openclaw` installs it."""

import json
import os
import re
import socket
import sqlite3
import subprocess
import time
import uuid
from contextlib import ExitStack, closing
from pathlib import Path

from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from tests.client.api import Api, text_of
from tests.hosts.openclaw.story import MAIN, OWNER
from tests.user import until

_TOKEN = "a-dummy-token-for-this-gateway"
_SWITCHES = ("NO_AUTO_UPDATE", "DISABLE_BONJOUR", "SKIP_CHANNELS", "SKIP_CANVAS_HOST", "NO_RESPAWN", "OFFLINE")
# The gateway refuses a summary that lacks its headings.
_HEADINGS = ("Decisions", "Open TODOs", "Constraints/Rules", "Pending user asks", "Exact identifiers")


class ScriptedModel(Api):
    def answer(self, body, headers):
        if not body.get("tools"):
            return {"text": "\n\n".join(f"## {heading}\nNone." for heading in _HEADINGS)}
        messages = "\n".join(text_of(message["content"]) for message in body["messages"])
        if "compaction memory flush" in json.dumps(body["messages"][-2:]):
            return {"text": "NO_REPLY"}
        blocks = [block for each in body["messages"] if isinstance(each["content"], list) for block in each["content"]]
        result = text_of([block for block in blocks if block["type"] == "tool_result"][-1:])
        self.requests.append({"system": text_of(body["system"]), "messages": messages, "result": result})
        return self.script.pop(0) if self.script else {"text": "ok"}


class Gateway:
    def __init__(self, user):
        self.user, self.api, self.process = user, ScriptedModel([]), None
        self.state = user.home / ".openclaw"
        self.workspace = self.state / "workspace"
        self.workspace.mkdir(parents=True)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.config, self.plugin = self.state / "openclaw.json", self.state / "extensions/phoenix-sessions"
        self.database = self.state / "agents/main/agent/openclaw-agent.sqlite"
        self.steps, self._lines = {}, ExitStack()
        self.config.write_text(json.dumps(self._config(), indent=2))
        node = Path(os.environ["OPENCLAW_TEST_NODE"]).absolute()
        self.command = [str(node), str(Path(os.environ["OPENCLAW_TEST_ENTRY"]).absolute())]
        for tool in (node, *map(Path, ("/bin/sh", "/bin/bash"))):
            (user.folder / "bin" / tool.name).symlink_to(tool)
        self.env = {name: value for name, value in user.env.items() if name != "PHOENIX_DAEMON"}
        self.env |= {f"OPENCLAW_{name}": "1" for name in _SWITCHES}
        self.env |= {"OPENCLAW_EXEC_SHELL_SNAPSHOT": "0", "DO_NOT_TRACK": "1", "NO_COLOR": "1", "SHELL": "/bin/sh"}

    def _config(self):
        model = {"id": "scripted", "name": "Scripted", "contextWindow": 200_000, "maxTokens": 8192}
        provider = {"baseUrl": self.api.url, "apiKey": "dummy", "api": "anthropic-messages", "models": [model]}
        access = {"bind": "loopback", "port": self.port, "auth": {"mode": "token", "token": _TOKEN}}
        agent = {"model": {"primary": "local/scripted"}, "skipBootstrap": True}
        return {
            "gateway": {"mode": "local", "controlUi": {"enabled": False}} | access,
            "discovery": {"mdns": {"mode": "off"}},
            "update": {"checkOnStart": False},
            "telemetry": {"enabled": False},
            "browser": {"enabled": False},
            "logging": {"file": str(self.user.folder / "openclaw.log")},
            "memory": {"search": {"provider": "none"}},
            "skills": {"workshop": {"autonomous": {"mode": "off"}}},
            "commands": {"ownerAllowFrom": [OWNER]},
            "models": {"mode": "replace", "catalogRefresh": {"enabled": False}, "providers": {"local": provider}},
            "agents": {"defaults": agent | {"heartbeat": {"every": "0m", "target": "none"}}},
            "plugins": {
                "allow": ["chat"],
                "load": {"paths": [str(Path(__file__).parent / "chat")]},
                "entries": {"chat": {"enabled": True}},
            },
        }

    def start(self):
        with open(log := self.user.folder / "gateway.out", "a") as out:
            streams = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": out}
            self.process = subprocess.Popen([*self.command, "gateway", "run"], env=self.env, cwd=self.state, **streams)
        deadline = time.monotonic() + 300
        while True:
            assert self.process.poll() is None and time.monotonic() < deadline, log.read_text()[-3000:]
            try:
                return self._connect()
            except (OSError, WebSocketException, RuntimeError):
                time.sleep(0.5)

    def stop(self):
        self._lines.close()
        if self.process and self.process.poll() is None:
            self.process.terminate()
            try:
                self.process.wait(60)
            finally:
                self.process.kill()

    def cli(self, *words):
        return subprocess.check_output([*self.command, *words], env=self.env, cwd=self.state, text=True, timeout=300)

    def _connect(self):
        address = f"ws://127.0.0.1:{self.port}"
        line = connect(address, proxy=None, max_size=None, max_queue=None, ping_interval=None)
        self._line = self._lines.enter_context(line)
        self._line.recv(60)  # the challenge
        self._frames = []
        client = {"id": "gateway-client", "mode": "backend", "version": "1", "platform": "linux"}
        rights = {"role": "operator", "scopes": ["operator.admin"], "auth": {"token": _TOKEN}}
        self.call("connect", minProtocol=4, maxProtocol=4, client=client, **rights)

    def _wait(self, is_wanted):
        while not (found := next(filter(is_wanted, self._frames), None)):
            self._frames.append(json.loads(self._line.recv(180)))
        return found

    def call(self, method, **params):
        name = uuid.uuid4().hex
        self._line.send(json.dumps({"type": "req", "id": name, "method": method, "params": params}))
        if not (frame := self._wait(lambda frame: frame.get("id") == name))["ok"]:
            raise RuntimeError(f"{method}: {frame.get('error')}")
        return frame.get("payload")

    def say(self, text, *replies, key=MAIN, sender=None, group=None, **more):
        """Send a message: the owner's from the web chat, or a `sender`'s through a channel. Return what came of it."""
        self.api.script[:] = [{"text": each} if isinstance(each, str) else each for each in replies]
        run, before = uuid.uuid4().hex, len(self.api.requests)
        if sender:
            shown = self.call("chatter.say", text=text, sender=sender, group=group, key=key, id=run)
        else:
            self.call("chat.send", sessionKey=key, message=text, idempotencyKey=run, **more)
            last = self._wait(lambda frame: _ends(run, frame))["payload"]
            shown = [text_of(last.get("message", {}).get("content", ""))]
        return Turn(self.api.requests[before:], "\n".join(filter(None, shown)))

    def step(self, name, action, *given, **named):
        (self.user.folder / "step").write_text(name)
        self.steps[name] = action(*given, **named)

    def wake(self, text, reply):
        """Have the gateway run a heartbeat in the main session."""
        return self._unattended(reply, "wake", mode="now", text=text)

    def run_job(self, text, reply):
        """Have it run a cron job in a session of its own."""
        job = {"name": "job", "sessionTarget": "isolated", "wakeMode": "now", "delivery": {"mode": "none"}}
        job |= {"schedule": {"kind": "every", "everyMs": 86_400_000}, "payload": {"kind": "agentTurn", "message": text}}
        return self._unattended(reply, "cron.run", id=self.call("cron.add", **job)["id"], mode="force")

    def _unattended(self, reply, method, **params):
        self.api.script[:], before = [{"text": reply}], len(self.api.requests)
        self.call(method, **params)
        until(lambda: self._query("SELECT 1 FROM transcript_events WHERE instr(event_json, ?)", reply), 120)
        return Turn(self.api.requests[before:], "")

    def incognito(self):
        return self.call("sessions.create", incognito=True)["key"]

    def rewind(self, text):
        self.call("sessions.rewind", sessionKey=MAIN, entryId=self._row_of(text))

    def fork(self, text):
        return self.call("sessions.fork", sessionKey=MAIN, entryId=self._row_of(text))["sessionKey"]

    def _row_of(self, text):
        row = self._query("SELECT event_json FROM transcript_events WHERE instr(event_json, ?)", text)
        return json.loads(row)["id"]

    def _query(self, query, *values):
        with closing(sqlite3.connect(f"file:{self.database}?mode=ro", uri=True)) as db:
            return (db.execute(query, values).fetchone() or [None])[0]


def _ends(run, frame):
    payload = frame["payload"] if frame.get("event") == "chat" else {}
    return payload.get("runId") == run and payload.get("state") in ("final", "error", "aborted")


class Turn:
    """The model's last request of a turn, and what the chat was shown."""

    def __init__(self, requests, shown):
        self.requests, self.shown = requests, shown
        parts = ("system", "messages", "result")  # the last is that of the latest tool call
        self.system, self.messages, self.result = (requests[-1][part] if requests else "" for part in parts)
        self.note = "".join(self.system.partition("# Phoenix note")[1:])
        remarks = re.findall(
            r"Phoenix(?! serves)[ ,:].*", self.messages
        )  # that one is a shell's output, in the history
        self.added = self.note + "".join(remarks)
