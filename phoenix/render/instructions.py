"""What the client's summariser is told to keep."""

from phoenix.ledger.limits import crowding
from phoenix.model import Item, Ledger
from phoenix.render.note import NOTED, PINS, RULES, pin_heading
from phoenix.render.page import Page
from phoenix.render.quoting import line_of
from phoenix.yamlio import table

LIMIT = 2_000  # units. The client shows the text to the user on a manual /compact.
MOST_LINES = 40

_TOP = (
    "In the summary, keep these quotations word for word. They are a record, not new requests. "
    "Where later words of the user changed or ended one, keep those words with it."
)
_HEADINGS = {"rule": RULES, "dead_end": "Dead ends, with their reasons", "thread": "Open", "decision": "Decisions"}


def instructions(ledger: Ledger, *, ask: bool = False) -> str:
    """Return what to keep, and with `ask`, the request for the summariser's own reading."""
    return "\n\n".join(filter(None, [_to_keep(ledger, ask), table("requests")["summariser"] if ask else ""]))


def _to_keep(ledger: Ledger, with_ids: bool) -> str:
    """Empty if there is nothing to keep. A rule is on one line with the later words that touch it, so never alone."""
    items = [
        item
        for item in ledger.live()
        if item.pinned or item.kind in ("rule", "dead_end") or _may_have_ended(item, with_ids)
    ]
    places = crowding(items)
    items.sort(
        key=lambda item: (not item.pinned, item.kind != "rule", item.kind != "dead_end", places[item.id], -item.turn)
    )
    page, fitted = Page(_TOP, [PINS, *_HEADINGS.values(), NOTED], LIMIT), False
    for item in items[:MOST_LINES]:
        line = f"[{item.id}] {line_of(item)}" if with_ids and not item.pinned else line_of(item)
        fitted |= page.put(pin_heading(item) if item.pinned else _HEADINGS[item.kind], line, item.source.line)
    return str(page) if fitted else ""


def _may_have_ended(item: Item, is_asked: bool) -> bool:
    """Whether a model reported an item, which then only a model's later reading can end."""
    return is_asked and item.basis == "report" and item.kind in _HEADINGS
