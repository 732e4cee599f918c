"""A session's `Transcript`: the rows of a conversation from one /new or /reset to the next."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from phoenix.hosts.fields import identifier, seconds
from phoenix.hosts.jsonl import MISSHAPEN
from phoenix.hosts.openclaw import audience, database, rows
from phoenix.hosts.openclaw.database import Database, Row
from phoenix.hosts.openclaw.state import state_of
from phoenix.model import Cursor, Event, Place, Rewind, Where

_SCHEME = "sqlite:"
_ROW = 2048  # Offsets are taken for bytes, so each row counts as one of a usual size. A line is a row's number.


@dataclass(frozen=True)
class Stretch:
    path: Path  # of the database
    session: str  # OpenClaw's id, which a reset keeps and a rewind changes
    reset: str = ""  # the id of the row after which it starts
    in_group: bool = False
    since: float = 0  # older rows were copied from another conversation
    folder: str = ""  # the workspace

    @classmethod
    def at(cls, location: str) -> "Stretch":
        path, _, query = location.removeprefix(_SCHEME).rpartition("?")
        given = dict.fromkeys(("session", "reset", "group", "since", "folder"), "") | dict(parse_qsl(query))
        since = int(given["since"]) / 1000 if given["since"].isdecimal() else 0
        return cls(Path(path), given["session"], given["reset"], bool(given["group"]), since, given["folder"])

    @property
    def location(self) -> str:
        given = {"session": self.session, "reset": self.reset, "group": int(self.in_group)}
        given |= {"since": round(self.since * 1000), "folder": self.folder}
        return f"{_SCHEME}{self.path}?{urlencode({key: value for key, value in given.items() if value})}"

    def bounds(self, db: Database) -> tuple[int, int]:
        """Return the numbers that its rows lie between."""
        start = db.number_of(self.session, self.reset) if self.reset else 0
        return (0, 0) if start is None else (start, db.next_reset(self.session, start))

    def end(self) -> int | None:
        if not self.path.is_file():
            return None
        with database.opened(self.path) as db:
            last = db.last(self.session, self.bounds(db)[1])
        return None if last is None else last * _ROW

    def modified(self) -> float:
        if (end := self.end()) is None:
            return 0
        with database.opened(self.path) as db:
            found = db.rows(self.session, end // _ROW - 1, end // _ROW + 1)
            return max((seconds(row.get("timestamp")) for _, row in found), default=0)

    def is_complete(self) -> bool:
        return True

    def continues(self, cursor: Cursor) -> bool:
        with database.opened(self.path) as db:
            return not cursor.offset or db.id_of(self.session, cursor.offset // _ROW) == cursor.seal

    def read(self, cursor: Cursor, *, most: int | None = None, final: bool = False) -> Iterator[Event]:
        """A message that has no answer yet waits, since the prompt hook brings it first."""
        with database.opened(self.path) as db:
            start, stop = self.bounds(db)
            after = max(cursor.offset // _ROW, start)
            if not final and stop == database.END:
                stop = min((number for number, _ in self.unanswered(db, after)[:1]), default=stop)
            if most is not None:
                stop = min(stop, after + most // _ROW + 2)
            if cursor.state is None:
                self._find_turn(db, cursor, start, after)
            for number, row in db.rows(self.session, after, stop):
                yield from self._events(db, number, row, cursor)
                cursor.offset, cursor.line, cursor.seal = number * _ROW, number, identifier(row.get("id"))

    def unanswered(self, db: Database, after: int) -> list[tuple[int, Row]]:
        """Return the messages at the end that nothing has answered, the latest first."""
        found = []
        for number, row in db.rows(self.session, after, database.END, backwards=True):
            if audience.role_of(row) == "user":
                found.append((number, row))
            elif audience.role_of(row) or row.get("type") in (None, "compaction", "leaf"):
                break
        return found

    def _find_turn(self, db: Database, cursor: Cursor, start: int, last: int) -> None:
        """Have a cursor that starts midway know whose turn it is in."""
        state, replies = state_of(cursor), list[Row]()
        for _, row in db.rows(self.session, start, last + 1, backwards=True):
            if not row or audience.role_of(row) == "user":
                rows.begin_turn(row, state, self.in_group)
                break
            replies.append({"message": {"__openclaw": {"runId": audience.run_of(row)}}})
        for row in reversed(replies):
            rows.follow_run(row, state)

    def _events(self, db: Database, number: int, row: Row, cursor: Cursor) -> list[Event]:
        where = (number, seconds(row.get("timestamp")), identifier(row.get("id")))
        try:
            if row and where[1] < self.since:
                rows.note_private(row, cursor, self.in_group)
                return []
            if row["type"] == "leaf":
                return self._rewind(db, where, row)
            found = rows.events(where, row, number * _ROW, cursor, self.in_group)
        except MISSHAPEN:
            cursor.skipped += 1
            state_of(cursor).is_kept = False  # it may have begun somebody else's turn
            return []
        if found and cursor.folder != self.folder:
            cursor.folder = self.folder
            found.insert(0, Place(*where, self.folder, ""))
        return found

    def _rewind(self, db: Database, where: Where, row: Row) -> list[Event]:
        since = (db.number_of(self.session, identifier(row.get("targetId"))) or 0) + 1
        return [Rewind(*where, since)] if since < where[0] else []

    def has_result(self, cursor: Cursor, call: str) -> bool:
        return call not in state_of(cursor).calls

    def added_text(self, start: int, end: int) -> Iterator[str]:
        with database.opened(self.path) as db:
            for _, row in db.rows(self.session, start // _ROW, end // _ROW + 1):
                with suppress(*MISSHAPEN):
                    yield rows.sent_text(row)
