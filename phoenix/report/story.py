"""A session as the report tells it: its lists of items, and what its charts are drawn from."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property

from phoenix.attention import place
from phoenix.model import OUTLOOK, Compaction, Item, Ledger, Quote, Session
from phoenix.monitor.pressure import ZONES, Reading
from phoenix.session import OpenSession, read_pressure
from phoenix.session.timeline import Glance, glance

# By its heading, the kinds of item that a list holds. An item of no such kind is an excerpt.
_LISTS = {
    "Rules": ("rule",),
    "Decisions": ("decision",),
    "Dead ends": ("dead_end",),
    "Left open": ("thread", "step", "forming", "intention", "idea"),
}
_LABELLED = frozenset(kind for kinds in _LISTS.values() for kind in kinds)


@dataclass(frozen=True, slots=True)
class Loss:
    """What one compaction did to the ledger's items."""

    number: int
    compaction: Compaction
    noted: bool  # whether it is known what the note after it held
    back: list[Item]
    left: list[Item]  # dropped, and not in that note


@dataclass(frozen=True, slots=True)
class Contents:
    """The items that the page has of a session, each list oldest first."""

    lists: dict[str, list[Item]]  # by heading, without the empty ones
    excerpts: list[Item]
    left_out: int


@dataclass(frozen=True)
class Story:
    """Take words only from this record's own properties: `session` still holds what was forgotten."""

    opened: OpenSession

    @property
    def session(self) -> Session:
        return self.opened.session

    @cached_property
    def ledger(self) -> Ledger:
        return self.opened.view()

    @cached_property
    def glance(self) -> Glance:
        return glance(self.opened)

    @property
    def aim(self) -> Item | None:
        return next((item for item in reversed(self.ledger.live("aim")) if not item.source.session), None)

    @property
    def last_replies(self) -> list[Quote]:
        return [reply for reply in self.ledger.last_replies if not reply.source.session]

    def contents(self, room: int | None = None) -> Contents:
        """Return the session's own items that still hold. Short of room, the least of the excerpts go first."""
        own = [item for item in self.ledger.live() if not item.source.session and _belongs_to_a_session(item)]
        kept = own
        if room is not None and len(own) > room:
            kept = sorted(own, key=lambda item: (item.kind not in _LABELLED, *self._weight(item)))[:room]
        kept = sorted(kept, key=lambda item: item.source.line)
        lists = {heading: [item for item in kept if item.kind in kinds] for heading, kinds in _LISTS.items()}
        return Contents(
            lists={heading: items for heading, items in lists.items() if items},
            excerpts=[item for item in kept if item.kind not in _LABELLED],
            left_out=len(own) - len(kept),
        )

    def carried_over(self, standing: Container[str]) -> list[Item]:
        """Return the labelled items that came from earlier sessions, without the ids that are `standing`."""
        return [item for item in self.ledger.live(*_LABELLED) if item.source.session and item.id not in standing]

    @property
    def ended_for_others(self) -> set[str]:
        """The ids of the items that the session took over from earlier ones, and ended."""
        return {item.id for item in self.ledger.items if item.closed and item.source.session}

    @cached_property
    def reading(self) -> Reading:
        return read_pressure(self.opened)

    @property
    def zones(self) -> tuple[int, int, int]:
        return ZONES[self.opened.settings.profile]

    def _weight(self, item: Item) -> tuple[bool, float]:
        return not item.pinned, -place(item, self.ledger).score

    @cached_property
    def losses(self) -> list[Loss]:
        """Those that the ledger still itemises. Each lists first what no earlier one had dropped."""
        ledger, restored, found, before = self.ledger, self.session.restored, [], set[str]()
        ranked = sorted(ledger.items, key=self._weight)
        for number, compaction in enumerate(ledger.compactions, ledger.cycle - len(ledger.compactions)):
            if not (compaction.kept or compaction.dropped):
                continue
            returned = set(restored.get(number, ())).difference(compaction.kept)
            gone = returned.union(compaction.dropped)
            items = sorted((item for item in ranked if item.id in gone), key=lambda item: item.id in before)
            back, left = [i for i in items if i.id in returned], [i for i in items if i.id not in returned]
            before |= gone
            found.append(Loss(number, compaction, number in restored, back, left))
        return found


def _belongs_to_a_session(item: Item) -> bool:
    """A project's pins are listed once, at the top, and a model's outlook is no quotation."""
    return item.pinned not in ("project", "global") and item.kind not in OUTLOOK
