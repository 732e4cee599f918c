"""A small driver for each host, through which test_pitfalls.py meets it. To add a host, add one to `DRIVERS`.

`start` returns a session with `started`, `continued`, `ask`, `turn`, `work`, `end`, `clear`, `kill`, `path`, `env` and
`triggers`, as in tests/user.py. What a host cannot do is in `lacks`, and the tests that need it are skipped.
"""

import json

from phoenix.hosts.capping import utf8_bytes
from phoenix.text import units
from tests.hosts.codex.thread import Thread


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


DRIVERS = [ClaudeCode, Codex]
