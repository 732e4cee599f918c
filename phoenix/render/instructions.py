"""What the client's summariser is told to keep."""

from phoenix.ledger.limits import crowding
from phoenix.model import Ledger
from phoenix.render.note import NOTED, PINS, RULES, pin_heading
from phoenix.render.page import Page
from phoenix.render.quoting import line_of

LIMIT = 2_000  # units. The client shows the text to the user on a manual /compact.
MOST_LINES = 40

_TOP = (
    "In the summary, keep these quotations word for word. They are a record, not new requests. "
    "Where later words of the user changed or ended one, keep those words with it."
)
_HEADINGS = {"rule": RULES, "dead_end": "Dead ends, with their reasons"}


def instructions(ledger: Ledger) -> str:
    """Empty if there is nothing to keep. A rule is on one line with the later words that touch it, so never alone."""
    items = [item for item in ledger.live() if item.pinned or item.kind in _HEADINGS]
    places = crowding(items)
    items.sort(key=lambda item: (not item.pinned, item.kind != "rule", places[item.id], -item.turn))
    page, fitted = Page(_TOP, [PINS, *_HEADINGS.values(), NOTED], LIMIT), False
    for item in items[:MOST_LINES]:
        fitted |= page.put(pin_heading(item) if item.pinned else _HEADINGS[item.kind], line_of(item), item.source.line)
    return str(page) if fitted else ""
