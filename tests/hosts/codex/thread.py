"""A Codex thread as a rollout file, with the hooks that the client would fire around it."""

import itertools
import json
import subprocess
import sys
import time
import uuid
from pathlib import Path

from phoenix.daemon.fallback import handle_here
from phoenix.hosts.codex import registration
from phoenix.hosts.codex.reader import Rollout
from phoenix.hosts.codex.sample import Writer
from phoenix.model import Cursor
from phoenix.paths import HOOKS, relay
from tests.user import DEAD_END, RULE, Output, Session

_ORDER = itertools.count()


def new_id():
    """An id that starts with the time, as the client's do. So those of one minute start alike."""
    return f"01a2c2d2-{next(_ORDER) % 0x10000:04x}-7{str(uuid.uuid4())[15:]}"


class Rows(Writer):
    def __init__(self, home, folder="/work/shop", session_id=None, suffix="", **facts):
        session_id = session_id or new_id()
        self.home = home
        (store := home / ".codex/sessions/2026/03/02").mkdir(parents=True, exist_ok=True)
        path = store / f"rollout-2026-03-02T09-00-00-{session_id}{suffix}.jsonl"
        super().__init__(path, session_id, Path(folder), time.time(), **facts)

    def row(self, kind, /, **payload):
        self.clock = time.time()
        super().row(kind, **payload)

    def event(self, kind, /, **fields):
        self.row("event_msg", type=kind, **fields)

    def input(self, kind, /, **fields):
        self.row("response_item", type=kind, **fields)

    def exchange(self, prompt, reply="Done."):
        self.user(prompt)
        self.assistant(reply)
        self.event("task_complete")
        return self

    def here(self):
        """The place that a fork or a rewind can go on from."""
        return {"thread_id": self.path.stem[-36:], "end_byte_offset": self.path.stat().st_size}

    def rewind(self, place):
        Rows.__init__(self, self.home, self.folder, self.session_id, f"_{new_id()}", history_base=place)

    def read(self, *kinds):
        return [event for event in Rollout(self.path).read(Cursor(), final=True) if isinstance(event, kinds)]


class Thread(Rows):
    continued, kill, checkpoint, triggers = Session.continued, Session.kill, Session.checkpoint, Session.triggers
    file = Session.file

    def __init__(self, user, source="startup", folder=None, client=None, env=None, **facts):
        super().__init__(user.home, folder or user.project, **facts)
        self.owner, self.client, self.env = user, client or user.client(), env or {}
        self.started = self.hook("SessionStart", source=source)

    def payload(self, event, **fields):
        common = {"session_id": self.session_id, "transcript_path": str(self.path), "cwd": str(self.folder)}
        return {"hook_event_name": event, "model": "gpt-6.2-astra"} | common | fields

    def hook(self, event, **fields):
        self.owner.before_hook()
        payload, env = json.dumps(self.payload(event, **fields)).encode(), self.owner.env | self.env
        script = registration.SCRIPTS.get(event, "tick")
        if not self.owner.relayed:
            return Output(handle_here(f"{script}@codex", env | {relay.PARENT: str(self.client.pid)}, payload).decode())
        command = [sys.executable, "-I", "-S", HOOKS / f"{script}.py", "--host=codex"]
        done = subprocess.run(command, input=payload, env=env, capture_output=True, timeout=120)
        assert (done.returncode, done.stderr) == (0, b"")
        return Output(done.stdout.decode())

    def ask(self, prompt):
        output = self.hook("UserPromptSubmit", prompt=prompt)
        self.user(prompt)
        return output

    def turn(self, prompt, reply="Done.", tokens=None):
        self.tokens = tokens or self.tokens
        self.ask(prompt)
        self.assistant(reply)
        output = self.hook("Stop")
        self.event("task_complete")
        return output

    def work(self):
        self.turn(f"Stop the duplicate charges in the retry path. {RULE}", DEAD_END)
        return self

    def compact(self, summary="", *, announced=True):
        """Returns what the start after it printed."""
        if announced:
            assert self.hook("PreCompact", trigger="auto").text == ""
        self.compaction(summary)
        self.tokens = 20_000
        return self.hook("SessionStart", source="compact")

    def hit_limit(self, prompt):
        self.ask(prompt)
        self.event("task_complete", error={"codex_error_info": "usage_limit_exceeded"})

    def end(self):
        self.hook("SessionEnd", reason="other")
        return self

    def clear(self):
        """The client tells of no end."""
        return Thread(self.owner, "clear", self.folder, self.client, self.env)

    def fork(self):
        return Thread(self.owner, "fork", self.folder, self.client, self.env, history_base=self.here())
