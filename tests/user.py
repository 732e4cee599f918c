"""A user with a home, a repository and sessions, who meets Phoenix only through its hooks and commands."""

import contextlib
import io
import json
import os
import shutil
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import yaml

from phoenix import app, cli
from phoenix.daemon import control
from phoenix.daemon.fallback import handle_here
from phoenix.hosts.claude import registration
from phoenix.paths import data_home
from tests import spawner
from tests.script import Script

STRESS = bool(os.environ.get("STRESS"))
RULE = "Do not touch the ledger_v1 table."  # it stays with its task
PROJECT_RULE = "Never run migrations against the prod database."
DEAD_END = "I tried an advisory lock. It didn't work because PgBouncer drops it between statements."


def block(*add, **more):
    """A model's fenced reading. Each of `add` is a kind, a quotation, and perhaps what it says and why."""
    entries = [dict(zip(("kind", "quote", "says", "why"), entry, strict=False)) for entry in add]
    return f"```phoenix\n{json.dumps({'add': entries} | more, ensure_ascii=False)}\n```"


def reported(kind, text, why=""):
    """A reply that says something, and reports it as an item of that kind."""
    return f"{text}\n{block((kind, text, '', why))}"


def until(condition, seconds=30):
    """Wait for something that happens in another process, and return it."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return found


@dataclass
class Output:
    """What a hook printed."""

    text: str

    @property
    def model(self):
        return json.loads(self.text or "{}").get("hookSpecificOutput", {}).get("additionalContext", "")

    @property
    def user(self):
        return json.loads(self.text or "{}").get("systemMessage", "") or self.answer

    @property
    def answer(self):
        """What the user is shown of a prompt that never goes to the model."""
        output = json.loads(self.text or "{}")
        return output["reason"] if output.get("decision") == "block" else ""


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


class User:
    def __init__(self, folder, *, daemon=False):
        """With `daemon`, one is started before the first hook, and is let finish its work before each look at it."""
        self.folder, self.home = folder, folder / "home"
        self.home.mkdir()
        (tools := folder / "bin").mkdir()  # a PATH with git and no `claude`
        (tools / "git").symlink_to(shutil.which("git"))
        self.env = {"HOME": str(self.home), "PATH": str(tools), "USER": "tester", "PHOENIX_DAEMON": "false"}
        self.relayed = False  # whether hooks run as processes, as the client runs them
        self.wrapper = []  # a command that such a process is run under
        self._asking = threading.Lock()
        self._clients, self._keeps_daemon = [], daemon
        self.project = self.repository("shop")

    @property
    def data(self):
        return data_home(self.env)

    def use_daemon(self):
        self.env.pop("PHOENIX_DAEMON", None)
        self.relayed = True
        return control.start(self.env)["pid"]

    def before_hook(self):
        with self._asking:
            if self._keeps_daemon and not control.is_running(self.env):
                self.env.pop("PHOENIX_DAEMON", None)
                self.relayed = True
                spawner.start_daemon(self.env)
        self.settle()

    def settle(self):
        """Give the daemon the moment that a model's step or a person's next command would."""
        with self._asking:  # asking changes the working folder for a moment
            while self._keeps_daemon and (control.ask(self.env) or {}).get("busy"):
                time.sleep(0.01)

    def manager(self):
        self.settle()
        return app.session_manager(self.env)

    def close(self):
        for client in self._clients:
            client.kill()
            client.wait()
        with contextlib.suppress(OSError):
            control.stop(self.env)

    def git(self, *words, folder=None):
        command = ["git", "-c", "user.name=Tester", "-c", "user.email=tester@example.invalid", *map(str, words)]
        done = subprocess.run(command, cwd=folder or self.project, env=self.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def repository(self, name):
        (folder := self.folder / name).mkdir(parents=True)
        self.git("init", "-q", "-b", "main", folder=folder)
        self.commit("README.md", "# Shop\n", "Start", folder)
        return folder

    def commit(self, name, text, subject="Change", folder=None):
        path = (folder or self.project) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        self.git("add", name, folder=folder)
        self.git("commit", "-qm", subject, folder=folder)

    def configure(self, text):
        (path := self.home / ".config/phoenix/config.yaml").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def run(self, *words, folder=None, **env):
        """Run a `phoenix` command in this process."""
        self.settle()
        out, err = io.StringIO(), io.StringIO()
        with (
            mock.patch.dict(os.environ, self.env | env, clear=True),
            contextlib.chdir(folder or self.project),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            try:
                code = cli.run(list(map(str, words)))
            except SystemExit as exit_:
                code = exit_.code
        return Result(code, out.getvalue(), err.getvalue())

    def client(self):
        """A process that stands in for the client's, and can be killed."""
        self._clients.append(subprocess.Popen([sys.executable, "-I", "-S", "-c", "input()"], stdin=subprocess.PIPE))
        return self._clients[-1]

    def session(self, source="startup", folder=None, client=None, **env):
        """Start a session. What its start printed is in `started`."""
        session = Session(self, folder or self.project, client or self.client(), env)
        session.started = session.hook("SessionStart", source=source)
        return session

    def checkpoints(self):
        self.settle()
        return sorted(self.data.glob("projects/*/sessions/*.phoenix.yaml"))

    def stored_bytes(self):
        self.settle()
        return b"".join(path.read_bytes() for path in self.data.rglob("*") if path.is_file())


class Session(Script):
    """A transcript, with the hooks that the client would fire around it."""

    def __init__(self, user, folder, client, env):
        super().__init__(user.home / ".claude/projects/any/next.jsonl", folder)
        self.path = self.path.with_name(f"{self.session_id}.jsonl")
        self.owner, self.client, self.clock = user, client, time.time()
        self.env = {"CLAUDE_PID": str(client.pid), "CLAUDE_PROJECT_DIR": str(folder)} | env

    def payload(self, event, **fields):
        common = {"session_id": self.session_id, "transcript_path": str(self.path), "cwd": self.folder}
        return {"hook_event_name": event} | common | fields

    def hook(self, event, **fields):
        self.owner.before_hook()
        payload, env = json.dumps(self.payload(event, **fields)).encode(), self.owner.env | self.env
        script = registration.SCRIPTS.get(event, "statusline")
        if not self.owner.relayed:
            return Output(handle_here(script, env, payload).decode())
        command = self.owner.wrapper + registration.command(script)
        done = subprocess.run(command, input=payload, env=env, capture_output=True, timeout=120)
        assert (done.returncode, done.stderr) == (0, b"")
        return Output(done.stdout.decode())

    @cached_property
    def continued(self):
        """What the start printed, together with what a first "Go on." adds."""
        first = self.hook("UserPromptSubmit", prompt="Go on.")
        model, user = (
            "\n\n".join(filter(None, pair))
            for pair in [(self.started.model, first.model), (self.started.user, first.user)]
        )
        return SimpleNamespace(model=model, user=user)

    def ask(self, prompt):
        """Type a prompt. Its hook runs before its row is written."""
        output = self.hook("UserPromptSubmit", prompt=prompt)
        if not output.answer:
            self.user(prompt)
        return output

    def turn(self, prompt, reply="Done.", tokens=None):
        """A whole exchange. Returns what Stop printed."""
        self.ask(prompt)
        self.assistant(reply, tokens)
        return self.hook("Stop")

    def work(self):
        """State a goal, `RULE` and `DEAD_END`."""
        self.turn(f"Stop the duplicate charges in the retry path. {RULE}", DEAD_END)
        return self

    def compaction(self, summary="The work went on."):
        """The client's order of events. Returns what SessionStart printed."""
        raw = f"<analysis>Thinking.</analysis>\n<summary>{summary}</summary>"
        self.hook("PreCompact", trigger="auto")
        self.hook("SubagentStop", agent_id="a1", agent_type="", last_assistant_message=raw)
        output = self.hook("SessionStart", source="compact")
        self.hook("PostCompact", trigger="auto", compact_summary=raw)
        self.tokens, before = max(self.tokens, 167_000), self.tokens
        self.compact(summary)
        self.tokens = min(before, self.tokens)
        return output

    def end(self, reason="prompt_input_exit"):
        self.hook("SessionEnd", reason=reason)
        return self

    def clear(self):
        """Returns the new session."""
        self.end("clear")
        return self.owner.session("clear", self.folder, self.client, **self.env)

    def fork(self, *, from_summary=False):
        """Returns the new session. /branch copies all rows, and --fork-session those from the last compaction on."""
        fork, rows = Session(self.owner, self.folder, self.owner.client(), {}), self.path.read_text().splitlines()
        start = max(n for n, row in enumerate(rows) if "compact_boundary" in row) if from_summary else 0
        for row in rows[start:]:
            fork.raw(row.replace(self.session_id, fork.session_id))
        fork.parent = self.parent
        fork.started = fork.hook("SessionStart", source="fork")
        return fork

    def kill(self):
        self.client.kill()
        self.client.wait()

    @property
    def file(self):
        paths = [*self.owner.checkpoints(), *Path(self.folder).glob("sessions/*.phoenix.yaml")]
        return next((path for path in paths if self.session_id.encode() in path.read_bytes()[:300]), None)

    @property
    def checkpoint(self):
        return yaml.safe_load(self.file.read_text(encoding="utf-8"))

    @property
    def triggers(self):
        return [write["trigger"] for write in self.checkpoint["history"]] if self.file else []
