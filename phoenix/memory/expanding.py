"""Opens whatever Phoenix prints as a reference. It needs only the store, since the client deletes its transcripts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from phoenix import settings, when
from phoenix.errors import UserError
from phoenix.memory import indexing, memories
from phoenix.memory.records import Memory
from phoenix.memory.render import cited
from phoenix.model import Item
from phoenix.paths import Env
from phoenix.render.quoting import kind_name, line_of, quoted, quoted_command
from phoenix.session import SessionManager, naming, privacy, sync_transcript
from phoenix.session.timeline import glance
from phoenix.text import clean, one_line, short_id

PASSAGES = 4
_END = 1 << 62
_IN_SESSION = re.compile(r"(?P<session>[\w-]{4,200}):l?(?P<line>[0-9]{1,9})")
_AS_IN_A_NOTE = re.compile(r"l(?P<line>[0-9]{1,9})(?:@(?P<session>[\w-]{4,200}))?")
_DEEDS = ("command", "file")
_MOST_DEEDS = 12


@dataclass(frozen=True, slots=True)
class Opened:
    named: str  # the item or hit that was asked for, in a line. Empty for a line of a transcript.
    session: str = ""
    title: str = ""
    line: int = 0
    passages: tuple[Memory, ...] = ()
    rewound: frozenset[int] = frozenset()  # the lines among them that the user took back


@dataclass(frozen=True)
class Expander:
    manager: SessionManager
    env: Env
    project: str
    current: str  # the session that asks; may be empty
    anywhere: bool = False  # whether other projects may be opened

    def expand(self, reference: str, passages: int = PASSAGES) -> Opened:
        """Return the dialogue around an id, a session's end, `SESSION:LINE`, `L12` or `L12@6f1c`."""
        name = clean(reference).strip(" \t\n`'\"()[],.").lower()
        indexing.catch_up_to_read(self.manager, self.project)
        if found := self._of_id(name):
            named, session, line = found
            return self._around(named, session, line, passages) if line else Opened(named)
        if place := _IN_SESSION.fullmatch(name) or _AS_IN_A_NOTE.fullmatch(name):
            line = int(place["line"])
            session = self.session_named(place["session"]) if place["session"] else self._session_of_note(line)
            return self._around("", session, line, passages)
        return self._around("", self.session_named(name), _END, passages)

    def _of_id(self, name: str) -> tuple[str, str, int] | None:
        with self.manager.database.read() as db:
            found = memories.select(db, "key = ? ORDER BY project != ?", name, self.project)
        found = [each for each in found if self.anywhere or each.project in (self.project, "")]
        if memory := next(iter(self._corrected(found)), None):
            return cited(memory) if memory.kind != "dialogue" else "", memory.session, memory.line
        if item := next((each for each in self._items() if each.id == name), None):
            return (
                f"{item.id}  {kind_name(item.kind)}: {line_of(item)}",
                item.source.session or self.current,
                item.source.line,
            )
        return None

    def _items(self) -> list[Item]:
        """Return what memory may lack: a model's own words, and what came by a checkpoint file."""
        if opened := naming.shown_copy(self.manager, self.env, self.current):
            return opened.view().items
        return naming.standing_items(self.manager, self.env, self.project)

    def session_named(self, start: str) -> str:
        """Return the id that starts so. Raises `UserError` unless there is just one."""
        found = self.manager.sessions.starting_with(clean(start).strip().lower()) if len(start.strip()) >= 4 else []
        names = [each.id for each in found if each.project == self.project]
        names = names or [each.id for each in found if self.anywhere]
        asking = self.manager.load(self.current) if names[1:] else None
        names = [name for name in names if asking and name in (asking.id, *asking.ancestors)] or names
        if names[1:]:
            raise UserError(f"`{start}` fits several sessions: {', '.join(names)}.")
        if not names:
            raise UserError(
                f"Nothing in this project is called `{one_line(start, 40)}`. "
                "Give the id of a hit, an item or a session, or SESSION:LINE, or a note's L12."
            )
        return names[0]

    def _session_of_note(self, line: int) -> str:
        """Return the session whose line a note means. Until a compaction, the note in hand is the earlier one's."""
        if not self.current:
            raise UserError(f"No session is known here. Name one, as in 6f1c2a90:{line}.")
        sync_transcript(opened := self.manager.peek(self.current))
        asking = opened.session
        names = [asking.id, *asking.ancestors[-1:]]
        names = names if asking.ledger.compactions else names[::-1]
        with self.manager.database.read() as db:
            return next(
                (name for name in names if memories.select(db, "session = ? AND line = ?", name, line)), names[0]
            )

    def _around(self, named: str, session: str, line: int, passages: int) -> Opened:
        if session in privacy.excluded_sessions(self.manager, settings.load(self.env)):
            raise UserError("That session's folder is excluded in your settings.")
        stored = self.manager.load(session)
        if stored and _END > line > stored.cursor.line and not named and stored.state != "live":
            raise UserError(f"Session {stored.short} has only {stored.cursor.line} lines.")
        found = self._corrected(self._passages(session, line, passages))
        if not (found or named):
            raise UserError(f"No dialogue of session {short_id(session)} is kept.")
        title = glance(self.manager.copy_of(stored)).title if stored else ""
        rewound = frozenset(each.line for each in found if stored and stored.ledger.is_abandoned(each.line))
        return Opened(named, session, title, line, tuple(found), rewound)

    def _passages(self, session: str, line: int, passages: int) -> list[Memory]:
        """Return the message at a line, whole, so many passages on either side, and what was done between them."""
        said = "session = ? AND kind = 'dialogue' AND line"
        with self.manager.database.read() as db:
            before = memories.select(db, f"{said} < ? ORDER BY line DESC, id DESC LIMIT ?", session, line, passages)
            own = memories.select(db, f"{said} = ? ORDER BY id", session, line)
            after = memories.select(db, f"{said} > ? ORDER BY line, id LIMIT ?", session, line, passages)
            span = (before[-1].line if before else 0, after[-1].line if len(after) == passages else _END)
            done = "session = ? AND kind IN (?, ?) AND line BETWEEN ? AND ? ORDER BY abs(line - ?) LIMIT ?"
            deeds = memories.select(db, done, session, *_DEEDS, *span, line, _MOST_DEEDS)
        return sorted([*before, *own, *after, *deeds], key=lambda each: (each.line, each.id))

    def _corrected(self, found: list[Memory]) -> list[Memory]:
        asker = "" if self.anywhere else self.project
        return indexing.memory_search(self.manager, self.env, None, asker=asker).corrected(found)


def shown(opened: Opened) -> str:
    """Return it as lines. All that anybody said is in quotation marks, and the line that was asked for is marked."""
    lines = [opened.named] if opened.named else []
    if opened.passages:
        title = f" {quoted(opened.title)}" if opened.title else ""
        lines.append(f"Session {short_id(opened.session)}{title}, {when.local(opened.passages[0].at):%Y-%m-%d %H:%M}:")
        lines += _dialogue(opened)
        lines.append(f"To read on, expand {short_id(opened.session)}:LINE.")
    return "\n".join(lines)


def _dialogue(opened: Opened) -> Iterator[str]:
    for (line, kind), group in groupby(opened.passages, lambda each: (each.line, each.kind)):
        parts, mark = list(group), "→" if line == opened.line else " "
        place = f"{mark} L{line}{' (rewound)' if line in opened.rewound else ''}"
        if kind == "command":
            yield from (f"{place} ran {quoted_command(each.text)}: {quoted(each.why)}" for each in parts)
        elif kind == "file":
            yield f"{place} changed {', '.join(quoted(each.text) for each in parts)}"
        else:
            about = f", asked {quoted(parts[0].about)}" if parts[0].about else ""
            yield f"{place} {parts[0].speaker}{about}: {quoted(' '.join(each.text for each in parts))}"
