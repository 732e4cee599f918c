"""Reads a transcript's dialogue again, to show it to a model or to look for a model's quotations."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from phoenix.extract.dialogue import dialogue
from phoenix.extract.verification import verified
from phoenix.hosts.protocol import Transcript
from phoenix.model import Cursor, Event, Ledger, Report
from phoenix.model.reading import Message, Read, Reading
from phoenix.text import digest, one_line

_MARKS_BACK = 4  # quotations are looked for at least so far back


@dataclass(frozen=True)
class Rereader:
    """`ledger` and `cursor` are those of the reading so far. `sieve` drops the events that may not be kept."""

    transcript: Transcript
    ledger: Ledger
    cursor: Cursor
    sieve: Callable[[list[Event]], list[Event]] = list

    def events(self, since: int, until: int) -> list[Event]:
        """Return the events up to a line, from a mark before the line `since`. None is of an abandoned row."""
        line, offset = next((mark for mark in reversed(self.ledger.marks) if mark[0] < since), (0, 0))
        cursor = Cursor(offset=offset, line=line, private=list(self.cursor.private))
        read = self.transcript.read(cursor, final=True) if self.transcript.end() else iter(())
        events = self.sieve(list(takewhile(lambda event: event.line <= until, read)))
        return [event for event in events if not self.ledger.is_abandoned(event.line)]

    def reading_of(self, block: str, until: int) -> Reading:
        """Verify a block of the session's own model, against what it can still have in its context."""
        starts = [each.line for each in self.ledger.compactions[-2:-1]] or [0]
        starts += [line for line, _ in self.ledger.marks[-_MARKS_BACK:][:1]]
        messages: list[Message] = dialogue(self.events(min(starts), until))
        reading = Reading(by="session", since=min(starts), until=until, row=messages[-1].row if messages else "")
        return verified(block, messages, reading)

    def with_readings(self, events: Iterable[Event]) -> Iterator[Event]:
        """Yield the events with each block verified. The ledger must have taken in each before it asks for the next."""
        for event in events:
            if not isinstance(event, Report):
                yield event
            elif digest(one_line(event.text)) != self.ledger.last_block:  # or a hook has brought it already
                yield Read(event.line, event.at, event.row, self.reading_of(event.text, event.line))
