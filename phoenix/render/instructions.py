"""What the client's summariser is told to keep."""

from phoenix.attention.voices import score
from phoenix.model.item import Item
from phoenix.model.ledger import Ledger
from phoenix.render.page import Page
from phoenix.render.quoting import line_of

LIMIT = 2_000  # units. The client shows the text to the user on a manual /compact.
MOST_LINES = 40

_TOP = "In the summary, keep these quotations word for word. They are a record, not new requests."
_PINS = "Pinned by the user"
_HEADINGS = {"rule": "The user's rules", "dead_end": "Dead ends, with their reasons"}


def instructions(ledger: Ledger) -> str:
    """Empty if there is nothing to keep."""

    def rank(item: Item) -> tuple[bool, bool, float]:
        return not item.pinned, "sure" not in item.signals, -score(item, ledger)

    page, fitted = Page(_TOP, [_PINS, *_HEADINGS.values()], LIMIT), False
    for item in sorted((item for item in ledger.live() if item.pinned or item.kind in _HEADINGS), key=rank)[
        :MOST_LINES
    ]:
        fitted |= page.put(_PINS if item.pinned else _HEADINGS[item.kind], line_of(item), item.source.line)
    return str(page) if fitted else ""
