"""A thread's rollout files as one transcript, which is only ever read."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import BinaryIO, Literal

from phoenix.hosts.codex import files, rows
from phoenix.hosts.codex.tools import Row
from phoenix.hosts.fields import Fields, seconds
from phoenix.hosts.jsonl import MISSHAPEN, JsonLines, lines, seal
from phoenix.hosts.private import hide_words
from phoenix.hosts.protocol import Pause
from phoenix.model import Cursor, Delegated, Event, Rewind, Step

# Most bytes are in rows that say nothing new, and name their type first. They are passed over unparsed.
_BULK = re.compile(
    rb'\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(?:world_state"'
    rb'|response_item","payload":\{"type":"(?:message|reasoning|additional_tools)")'
)
_ROW_START = b'{"timestamp":"'
_SUBAGENT_LIMIT = 16 << 20  # bytes at the end of a subagent's rollout that are read
_UNKNOWN = files.Header("", False, False, False, False, "", 0)


class Rollout(JsonLines):
    """A `Transcript` of Codex. Its offsets and lines count through all of the thread's files."""

    def __init__(self, path: Path | str) -> None:
        self.path = files.located(Path(path))
        super().__init__(self.path)

    def _open(self) -> BinaryIO:
        parts = files.parts(self.path)
        return io.BufferedReader(files.Joined(parts), 1 << 16) if parts[1:] else super()._open()

    def read(self, cursor: Cursor, *, most: int | None = None, final: bool = False) -> Iterator[Event]:
        header, rewinds = files.header(self.path) or _UNKNOWN, files.rewinds(files.parts(self.path))
        cursor.session_id = header.thread
        with self._open() as file:
            offset, line, start = cursor.offset, cursor.line, cursor.offset
            for data, size in lines(file, offset, final):
                line += 1
                if offset in rewinds:
                    yield Rewind(line, 0, "", self._line_at(rewinds[offset]))
                yield from (self._completed(event, cursor) for event in _events(data, line, offset, cursor, header))
                offset += size
                if most is not None and offset - start >= most:
                    break
            if offset != start:
                cursor.offset, cursor.line, cursor.seal = offset, line, seal(file, offset)

    def _line_at(self, offset: int) -> int:
        with self._open() as file:
            blocks = (file.read(min(1 << 20, offset - start)) for start in range(0, offset, 1 << 20))
            return sum(block.count(b"\n") for block in blocks) + 1

    def _completed(self, event: Event, cursor: Cursor) -> Event:
        """Add a subagent's steps, which only its own file tells."""
        if isinstance(event, Delegated) and (path := files.find(event.agent, self.path)):
            with suppress(OSError):
                event.steps = _changing_steps(path, event)
        if cursor.private and isinstance(event, Delegated):
            hide_words(event.steps, cursor.private)
        return event

    def has_result(self, cursor: Cursor, call: str) -> bool:
        """The client writes its rows before it runs a hook."""
        return True

    def added_text(self, start: int, end: int) -> Iterator[str]:
        for data in self.lines_between(start, end):
            with suppress(*MISSHAPEN):
                yield rows.sent_text(json.loads(data))

    def pause(self) -> Pause:
        for kind, data in _unpacked(JsonLines(self.path).last_rows()):
            if kind in ("task_complete", "turn_aborted"):
                return "limit" if Fields(data).text("error", "codex_error_info") == "usage_limit_exceeded" else "idle"
            if kind == "task_started" or kind in rows.REPLIES:
                break
        return ""

    def context(self) -> Literal["empty", "compacted", "whole"]:
        """Return what the model has of the conversation, as the rows in force end."""
        for kind, _ in _unpacked(files.rows_in_force(self.path)):
            if kind in rows.COMPACTIONS:
                return "compacted"
            if kind in rows.PROMPTS or kind in rows.REPLIES or kind.endswith("_output"):
                return "whole"
        return "empty"


def _unpacked(found: Iterator[Row]) -> Iterator[tuple[str, Row]]:
    for row in found:
        with suppress(*MISSHAPEN):
            yield rows.unpacked(row)


def _events(data: bytes, line: int, offset: int, cursor: Cursor, header: files.Header) -> list[Event]:
    if data.isspace() or (_BULK.match(data) and data.find(_ROW_START, 1) < 0):
        return []
    try:
        row = _row_in(data, cursor)
        kind, content = rows.unpacked(row)
        if kind not in rows.READERS:
            return []
        where = (line, seconds(row.get("timestamp")), blake2b(data[:1000], digest_size=18).hexdigest())
        return rows.events(kind, rows.Entry(where, offset, content, cursor, header))
    except MISSHAPEN:
        cursor.skipped += 1
        return []


def _row_in(data: bytes, cursor: Cursor) -> Row:
    """Return a line's row. After a client was killed while writing, its next row follows on the same line."""
    try:
        return dict(json.loads(data.decode("utf-8-sig", "replace"), strict=False))
    except ValueError:
        row = dict(json.loads(data[data.rindex(_ROW_START, 1) :]))
        cursor.skipped += 1
        return row


def _changing_steps(path: Path, report: Delegated) -> list[Step]:
    """Return what a subagent did since its last report. Its file starts with a copy of its parent's rows."""
    rollout = Rollout(path)
    since = max(report.since, seconds(Fields(rollout.first_row()).at("payload", "timestamp")))
    header, cursor = files.header(path) or _UNKNOWN, Cursor()
    with path.open("rb") as file:
        tail = lines(file, max(path.stat().st_size - _SUBAGENT_LIMIT, 0), final=True)
        found = [event for data, _ in tail for event in _events(data, report.line, 0, cursor, header)]
    steps = (event for event in found if isinstance(event, Step) and since <= event.at <= report.at)
    return [step for step in steps if step.outcome == "ok" and (step.edits or step.kind == "shell")][-200:]
