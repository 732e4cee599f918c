"""A conversation's rows, with the events that the plugin would relay around them."""

import json
import sqlite3
import subprocess
import sys
import time
import uuid
from contextlib import closing
from functools import cached_property

import yaml

from phoenix.daemon.fallback import handle_here
from phoenix.hosts.openclaw import database
from phoenix.hosts.openclaw.sample import Writer
from phoenix.paths import HOOKS
from tests.user import DEAD_END, RULE

MAIN, GROUP = "agent:main:main", "agent:main:chatter:group:allotment"


class Output:
    """What the plugin was told."""

    def __init__(self, text):
        self.text, given = text, json.loads(text or "{}")
        self.note, self.remark, self.shown, self.user = (
            given.get(key, "") for key in ("note", "remark", "text", "log")
        )
        self.model, self.session = self.note + self.remark, given.get("session", "")


class Chat:
    """`folder` is the agent's workspace. `owner` is the `User`."""

    def __init__(self, user, key=MAIN, folder=None):
        self.owner, self.key, self.folder, self.env = user, key, folder or user.project, {}
        self.store = user.home / ".openclaw/agents" / key.split(":")[1] / "sessions/sessions.json"
        self.path = database.path_of(str(self.store))
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.writer = Writer(self.path, str(uuid.uuid4()), self.folder, time.time())
        self.session_id, self.more = "", {}

    def payload(self, hook, ctx=(), **fields):
        ctx = {"sessionKey": self.key, "sessionId": self.writer.session_id, "trigger": "user"} | dict(ctx)
        places = {"workspace": str(self.folder), "store": str(self.store)}
        return json.dumps({"hook": hook, "ctx": ctx, "window": 200_000} | places | self.more | fields)

    def hook(self, hook, ctx=(), **fields):
        self.owner.before_hook()
        payload, env = self.payload(hook, ctx, **fields).encode(), self.owner.env | self.env
        if self.owner.relayed:
            command = [sys.executable, "-I", "-S", HOOKS / "tick.py", "--host=openclaw"]
            output = Output(subprocess.check_output(command, input=payload, env=env).decode())
        else:
            output = Output(handle_here("tick@openclaw", env, payload).decode())
        self.session_id = output.session or self.session_id
        return output

    def message(self, role, content, **fields):
        self.writer.clock = time.time()
        self.writer.row({"type": "message", "message": {"role": role, "content": content} | fields})

    def user(self, text, *, is_owner=True):
        sender = {"senderId": "somebody"} if ":group:" in self.key else {}
        marks = {"senderIsOwner": is_owner, "transport": {"channel": "chatter"}} | sender
        self.message("user", text, **{"__openclaw": marks})

    def assistant(self, text, tokens=None):
        self.writer.tokens = tokens or self.writer.tokens
        self.writer.assistant(text)

    def ask(self, text, *, is_owner=True):
        self.user(text, is_owner=is_owner)
        return self.hook("before_prompt_build")

    def turn(self, text, reply="Done.", tokens=None, *, is_owner=True):
        """A whole exchange. Returns what its prompt got."""
        output = self.ask(text, is_owner=is_owner)
        self.assistant(reply, tokens)
        self.hook("agent_end")
        return output

    def work(self):
        self.turn(f"Stop the duplicate charges in the retry path. {RULE}", DEAD_END)
        return self

    def heartbeat(self):
        return self.hook("before_prompt_build", {"trigger": "heartbeat"})

    def command(self, words):
        return self.hook("command", words=words, senderIsOwner=True).shown

    def compact(self, summary="The work went on.", *, announced=True):
        """Returns what the next turn gets."""
        if announced:
            self.hook("before_compaction")
        self.writer.compaction(summary)
        self.writer.tokens = 20_000
        return self.heartbeat()

    def end(self):
        self.hook("session_end", reason="shutdown")
        return self

    def clear(self, *, announced=True):
        self.writer.row({"type": "reset"})
        if announced:
            self.hook("before_reset", reason="new")
        for name in ("started", "continued"):
            vars(self).pop(name, None)
        return self

    @cached_property
    def started(self):
        return self.heartbeat()

    @cached_property
    def continued(self):
        return self.turn("Go on.")

    def execute(self, query, *values):
        with closing(sqlite3.connect(self.path)) as db, db:
            db.execute(query, values)

    @property
    def triggers(self):
        found = (yaml.safe_load(path.read_text(encoding="utf-8")) for path in self.owner.checkpoints())
        return [
            write["trigger"] for each in found if each["session_id"] == self.session_id for write in each["history"]
        ]
