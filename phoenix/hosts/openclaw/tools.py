"""Tool calls and their results."""

import re
from typing import Any

from phoenix.hosts.fields import Fields, ends, head, identifier, name
from phoenix.hosts.openclaw.database import Row
from phoenix.hosts.openclaw.state import Call, ReaderState
from phoenix.model import Event, Outcome, Step, ToolKind, Where
from phoenix.text import digest, keep_latest
from phoenix.yamlio import table

_WRAPPER = "tool_call"  # through which the model reaches the rarer tools
_PATCHED = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.{1,500})", re.MULTILINE)
_MOST_FILES = 200  # of one patch


def text_of(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(part["text"] for part in content if part.get("type") == "text")
    return content if isinstance(content, str) else ""


def _kind(tool: str) -> ToolKind:
    kind: ToolKind = table("hosts/openclaw")["tools"].get(tool, "other")
    return kind


def called(block: Row, state: ReaderState) -> None:
    """Remember a call until its result comes."""
    tool, given = block["name"], Fields(block.get("arguments"))
    if tool == _WRAPPER:
        tool, given = given.text("id").rpartition(":")[2], Fields(given.at("args"))
    call = state.calls[identifier(block.get("id"))] = Call(name(tool))
    keep_latest(state.calls, 64)
    kind, path = _kind(call.tool), given.text("path") or given.text("file_path")
    if kind == "shell":
        call.command = ends(given.text("command"), 1000, 400)
    elif kind == "read":
        call.paths, call.before = [name(path)], digest(f"{given.at('offset')}+{given.at('limit')}")
    elif kind in ("edit", "write"):
        call.paths = [name(each) for each in ([path] if path else _PATCHED.findall(given.text("input")))[:_MOST_FILES]]
        _note_edit(call, given)
    else:
        call.command = head(next(filter(None, map(given.text, ("task", "query", "url", "action"))), ""), 400)


def _note_edit(call: Call, given: Fields) -> None:
    edits = [Fields(each) for each in listed] if isinstance(listed := given.at("edits"), list) else [given]
    old = "\n".join(edit.text("oldText") for edit in edits)
    new = "\n".join(edit.text("newText") or edit.text("content") or edit.text("input") for edit in edits)
    call.before, call.after, call.excerpt = digest(old) if old else "", digest(new), head(new, 300)


def returned(where: Where, message: Row, state: ReaderState) -> list[Event]:
    """Return the steps that a result completes: one, or for a patch, one a file."""
    if not (call := state.calls.pop(identifier(message.get("toolCallId")), None)):
        return []
    kind, outcome, text = _kind(call.tool), _outcome(message), text_of(message.get("content"))
    output = ends(text, 400, 900) if outcome == "failed" else ends(text, 150, 500) if kind == "shell" else ""
    after = digest(text) if kind == "read" else call.after
    return [
        Step(*where, call.tool, kind, outcome, path, call.command, output, len(text), call.before, after, call.excerpt)
        for path in call.paths or [""]
    ]


def _outcome(message: Row) -> Outcome:
    """A command that fails is no error to OpenClaw. One that has not ended, or not begun, has shown nothing yet."""
    details = Fields(message.get("details"))
    if message.get("isError") or details.at("exitCode") or details.text("status") in ("error", "failed"):
        return "failed"
    return "interrupted" if details.text("status") in ("running", "approval-pending", "approval-unavailable") else "ok"
