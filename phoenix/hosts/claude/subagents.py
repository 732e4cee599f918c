"""A subagent's own transcript, of which only the calls that may have changed files are read."""

import re
from pathlib import Path

from phoenix.hosts.claude import tools
from phoenix.hosts.claude.blocks import Row, blocks
from phoenix.hosts.claude.state import ReaderState
from phoenix.hosts.fields import seconds
from phoenix.model import Delegated, Step

_CHANGING = [tool for tool, kind in tools.KINDS.items() if kind in ("edit", "write", "shell")]
_CALL = re.compile(rf'"name": ?"(?:{"|".join(_CHANGING)})"'.encode())


def transcript_of(parent: Path, agent: str) -> Path | None:
    """Return the file of a session's subagent. Older clients put it beside the session's own."""
    name = f"agent-{agent}.jsonl"
    places = (parent.with_suffix("") / "subagents" / name, parent.with_name(name))
    return next((path for path in places if agent and path.is_file()), None)


class Calls:
    """Collects the successful calls that a subagent made between its previous report and this one."""

    def __init__(self, report: Delegated) -> None:
        self.steps: list[Step] = []
        self._report, self._state = report, ReaderState()

    def may_be_in(self, line: bytes) -> bool:
        """Whether a line is worth parsing. Most hold what the subagent read."""
        return bool(_CALL.search(line)) or any(call.encode() in line for call in self._state.calls)

    def read(self, row: Row) -> None:
        report, state = self._report, self._state
        if row["type"] not in ("assistant", "user") or not report.since < seconds(row.get("timestamp")) <= report.at:
            return
        where = (report.line, report.at, report.row)
        for block in blocks(row["message"]["content"]):
            if block["type"] == "tool_use" and block["name"] in _CHANGING:
                tools.called(where, block, state)
            elif block["type"] == "tool_result" and block["tool_use_id"] in state.calls:
                events = tools.returned(where, block, row, state)
                self.steps += [event for event in events if isinstance(event, Step) and event.outcome == "ok"]
