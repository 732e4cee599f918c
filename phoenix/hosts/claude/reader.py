"""Lines of a transcript file, which is only ever read."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from phoenix.hosts.claude import rows, subagents
from phoenix.hosts.claude.speech import INTERRUPTED
from phoenix.hosts.claude.state import state_of
from phoenix.hosts.fields import Fields, name
from phoenix.hosts.jsonl import MISSHAPEN, JsonLines, lines, seal
from phoenix.hosts.private import hide_words
from phoenix.hosts.protocol import Pause
from phoenix.model import Cursor, Delegated, Event, Prompt, Step

_SUBAGENT_LIMIT = 16 << 20  # bytes at the end of a subagent's transcript that are read

# Most bytes are bookkeeping that names its type first. Passing over it unparsed is the reader's main saving.
_BOOKKEEPING = (b'{"type":"api-request', b'{"type":"file-history', b'{"type":"progress"')
_decode = json.JSONDecoder(strict=False).raw_decode
_ROW_START = b'{"parentUuid"'
_OBJECT = re.compile(r'\{"\w{1,40}":')
_MOST_TORN = 50  # objects left open on one line


class TranscriptFile(JsonLines):
    """A `Transcript` of Claude Code."""

    def read(self, cursor: Cursor, *, most: int | None = None, final: bool = False) -> Iterator[Event]:
        with self._open() as file:
            offset, line, start = cursor.offset, cursor.line, cursor.offset
            for data, size in lines(file, offset, final):
                line += 1
                if not data.startswith(_BOOKKEEPING) or _ROW_START in data:
                    yield from (self._completed(event, cursor) for event in _events(data, line, offset, cursor))
                offset += size
                if most is not None and offset - start >= most:
                    break
            if offset != start:
                cursor.offset, cursor.line, cursor.seal = offset, line, seal(file, offset)
        if final:
            yield from rows.unrecorded(state_of(cursor))

    def _completed(self, event: Event, cursor: Cursor) -> Event:
        """Add what only other files tell: a subagent's steps, and where a plan that came as a prompt is kept."""
        if isinstance(event, Prompt) and event.via == "plan":
            event.about = _plan_file(Path(self._path), event.about)
        elif isinstance(event, Delegated) and (path := subagents.transcript_of(Path(self._path), event.agent)):
            with suppress(OSError), path.open("rb") as file:
                event.steps = _changing_steps(file, event)
        if cursor.private and isinstance(event, Delegated):
            hide_words(event.steps, cursor.private)
        return event

    def pause(self) -> Pause:
        last = next((row for row in self.last_rows() if row.get("type") in ("user", "assistant")), {})
        if last.get("isApiErrorMessage"):
            return "limit" if last.get("error") in ("rate_limit", "billing_error") else "idle"
        message = Fields(last.get("message"))
        is_interrupted = last.get("type") == "user" and message.text("content", 0, "text").startswith(INTERRUPTED)
        return "idle" if is_interrupted or message.text("stop_reason") == "end_turn" else ""

    def has_result(self, cursor: Cursor, call: str) -> bool:
        return call in state_of(cursor).answered

    def added_text(self, start: int, end: int) -> Iterator[str]:
        for data in self.lines_between(start, end):
            with suppress(*MISSHAPEN):
                yield "" if data.startswith(_BOOKKEEPING) else "".join(map(rows.sent_text, _rows_in(data)))


def _events(data: bytes, line: int, offset: int, cursor: Cursor) -> list[Event]:
    found: list[Event] = []
    for row in _rows_in(data):
        try:
            found += rows.events(row, line, offset, cursor)
        except MISSHAPEN:
            cursor.skipped += 1
    return found


def _plan_file(transcript: Path, slug: str) -> str:
    """Return the path of the plan with this name, if it is in the client's own folder of plans."""
    path = transcript.absolute().parent.parent.parent / "plans" / f"{slug}.md"
    return name(str(path)) if path.stem == slug and os.path.isfile(path) else ""


def _changing_steps(file: BinaryIO, report: Delegated) -> list[Step]:
    calls = subagents.Calls(report)
    for data, _ in lines(file, max(file.seek(0, os.SEEK_END) - _SUBAGENT_LIMIT, 0), final=True):
        if not data.startswith(_BOOKKEEPING) and calls.may_be_in(data):
            for row in _rows_in(data):
                with suppress(*MISSHAPEN):
                    calls.read(row)
    return calls.steps


def _rows_in(data: bytes) -> list[Any]:
    """Return a line's rows. A torn one is None. A writer that was killed, or two at once, leave several on a line."""
    text = data.decode("utf-8", "replace").lstrip("\ufeff \t")
    found: list[Any] = []
    position, failures = 0, 0
    if text.isspace():
        return found
    while failures < _MOST_TORN:
        try:
            row, position = _decode(text, position)
            if not failures or "sessionId" in row:  # or it is only a part of the torn row
                found.append(row)
        except MISSHAPEN:
            position, failures = position + 1, failures + 1
        if not (following := _OBJECT.search(text, position)):
            break
        position = following.start()
    return [*found, None] if failures else found
