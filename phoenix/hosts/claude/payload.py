"""What a hook receives, and what it prints."""

import json
from dataclasses import dataclass
from typing import Any

from phoenix.model import FULL_NOTE
from phoenix.text import clean, units


@dataclass(frozen=True, slots=True)
class Payload:
    """Fields that are missing or of the wrong type are empty. `prompt` and `summary` are not yet redacted."""

    event: str
    session_id: str
    transcript: str
    folder: str
    source: str  # of a start; the reason of an end; the trigger of a compaction
    agent: str
    agent_type: str
    prompt: str
    summary: str
    model: str
    window: int
    last_call: str
    tokens: int  # from the status line, like `percent`
    percent: float


def parse(data: Any) -> Payload:
    def at(*path: str) -> Any:
        value = data
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def text(*path: str) -> str:
        return value if isinstance(value := at(*path), str) else ""

    def name(*path: str) -> str:
        return clean(text(*path)[:4096])

    def number(*path: str) -> float:
        value = at("context_window", *path)
        return value if isinstance(value, int | float) and 0 <= value < 1e9 else 0

    calls = at("tool_calls")
    last = calls[-1].get("tool_use_id") if isinstance(calls, list) and calls and isinstance(calls[-1], dict) else ""
    inputs = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
    return Payload(
        event=name("hook_event_name"),
        session_id=name("session_id")[:200],
        transcript=name("transcript_path"),
        folder=name("workspace", "project_dir") or name("cwd"),
        source=name("source") or name("reason") or name("trigger"),
        agent=name("agent_id"),
        agent_type=name("agent_type"),
        prompt=text("prompt"),
        summary=text("compact_summary") or text("last_assistant_message"),
        model=name("model") or name("model", "id"),
        window=int(number("context_window_size")),
        last_call=clean(last) if isinstance(last, str) else "",
        tokens=int(sum(number("current_usage", key) for key in inputs)),
        percent=number("used_percentage"),
    )


def reply(event: str, *, to_model: str = "", to_user: str = "") -> str:
    """A hook's output. It never holds a decision, so it never blocks."""
    fields: dict[str, object] = {"systemMessage": _capped(clean(to_user))} if to_user else {}
    if to_model:
        fields["hookSpecificOutput"] = {"hookEventName": event, "additionalContext": _capped(to_model)}
    return json.dumps(fields) if fields else ""


def _capped(text: str) -> str:
    """Past the client's cap, the model would get a file's path in place of the text."""
    if units(text) <= FULL_NOTE + 400:
        return text
    return text.encode("utf-16-le")[: FULL_NOTE * 2].decode("utf-16-le", "ignore") + "…"
