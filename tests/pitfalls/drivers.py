"""A small driver for each host, through which test_pitfalls.py meets it. To add a host, add one to `DRIVERS`.

`start` returns a session with `started`, `continued`, `ask`, `turn`, `work`, `end`, `clear`, `kill`, `path`, `env` and
`triggers`, as in tests/user.py. What a host cannot do is in `lacks`, and the tests that need it are skipped.
"""

import json

from phoenix.hosts.capping import utf8_bytes
from phoenix.text import units
from tests.hosts.codex.thread import Thread
from tests.hosts.openclaw.chat import Chat, Output


class ClaudeCode:
    name, lacks = "claude", ()
    settings = ".claude/settings.json"  # the JSON file that registers the hooks
    own_memory = ".claude/projects/any/memory/MEMORY.md"
    measure, cap = staticmethod(units), 10_000
    window, compacts_at = 200_000, 167_000
    events = ("SessionStart", "UserPromptSubmit", "PostToolBatch", "Stop", "PreCompact", "SessionEnd")

    def __init__(self, user):
        self.user = user

    def start(self, folder=None):
        return self.user.session(folder=folder)

    def resume(self, session):
        return session.hook("SessionStart", source="resume")

    def compact(self, session, summary="The work went on.", *, announced=True):
        """Return the output that carries the note."""
        if announced:
            return session.compaction(summary)
        session.compact(summary)
        return session.hook("SessionStart", source="compact")

    def compact_subagent(self, session):
        """Return all that the model of the subagent is handed."""
        session.hook("PreCompact", agent_id="a1")
        return session.hook("SessionStart", source="compact", agent_id="a1").model

    def tool_prints(self, session, text):
        session.bash("curl example.invalid", text)

    def damage(self, session):
        with session.path.open("ab") as file:
            file.write(b'\x00\xff{"type":\n[1]\n')

    def commands(self, session):
        """Yield the command line and the input of each hook, as it is installed."""
        hooks = json.loads((self.user.home / self.settings).read_text())["hooks"]
        for event in self.events:
            payload = session.payload(event, source="startup", prompt="Go on.")
            yield ["/bin/sh", "-c", hooks[event][-1]["hooks"][0]["command"]], json.dumps(payload)


class Codex(ClaudeCode):
    name = "codex"
    settings = ".codex/hooks.json"
    own_memory = ".codex/memories/MEMORY.md"
    measure = staticmethod(utf8_bytes)
    window, compacts_at = 272_000, 244_800
    events = ("SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "PreCompact", "SessionEnd")

    def start(self, folder=None):
        return Thread(self.user, folder=folder)

    def compact(self, session, summary="", *, announced=True):
        return session.compact(summary, announced=announced)

    def tool_prints(self, session, text):
        session.shell("curl example.invalid", text)
        session.input("function_call_output", call_id="call_1", output=text)


class OpenClaw(ClaudeCode):
    """A session that starts beside an open one is another conversation. After an ended one, it is its next."""

    name = "openclaw"
    # tests/hosts/openclaw has what stands in for each of these.
    lacks = ("launcher", "settings file", "projects", "client process", "transcript file", "messages")
    own_memory = ".openclaw/workspace/MEMORY.md"
    compacts_at = 180_000

    def __init__(self, user):
        super().__init__(user)
        self._chats = []

    def start(self, folder=None):
        if ended := next((chat for chat in self._chats if chat.triggers[-1:] == ["session_end"]), None):
            return ended.clear()
        self._chats.append(Chat(self.user, f"agent:main:chat{len(self._chats)}", folder))
        return self._chats[-1]

    def resume(self, session):
        """Return what a restart of the gateway adds to the note."""
        before = session.heartbeat().note
        return Output(json.dumps({"note": session.end().heartbeat().note.removeprefix(before)}))

    def compact(self, session, summary="The work went on.", *, announced=True):
        if not session.session_id:  # only the owner's turn opens a session
            session.turn("Go on.")
        return session.compact(summary, announced=announced)

    def compact_subagent(self, session):
        return Chat(self.user, "agent:main:subagent:a1").compact().model

    def tool_prints(self, session, text):
        session.writer.shell("curl example.invalid", text)

    def commands(self, session):
        record = json.loads((self.user.home / ".openclaw/extensions/phoenix-sessions/relay.json").read_text())
        for hook in ("before_prompt_build", "agent_end", "before_compaction", "session_end"):
            yield record["command"], session.payload(hook)

    def damage(self, session):
        session.writer.row({"type": "message", "message": {"role": "assistant", "content": [1]}})
        session.writer.row({"type": "custom"})
        last = "rowid = (SELECT max(rowid) FROM transcript_events)"
        session.execute(f"UPDATE transcript_events SET event_json = NULL, event_zstd = x'00ff' WHERE {last}")


DRIVERS = [ClaudeCode, Codex, OpenClaw]
