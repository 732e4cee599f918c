"""Where a model said that the work stands, and what it has added since a note was given."""

from collections.abc import Callable, Container

from phoenix.ledger.inheritance import without_permissions
from phoenix.model import STARTUP_NOTE, Item, Ledger
from phoenix.render.page import Page
from phoenix.render.quoting import kind_name, line_number, line_of, model_s_words

STANDS = "Where the work stands"
_STILL_TELLING = 3  # turns after which neither the goal nor the state is shown
_ADDED, _ENDED = "Also from that work", "No longer holds"


def outlook(ledger: Ledger) -> list[Item]:
    """Return the goal and the state that a model gave, unless the work has long gone on."""
    found = [*ledger.live("aim")[-1:], *ledger.live("state")[-1:]]
    return [item for item in found if ledger.turn - item.turn <= _STILL_TELLING]


def heading(ledger: Ledger) -> str:
    shown = outlook(ledger)
    if ledger.state or not shown or not shown[-1].source.line:
        return STANDS
    return f"Where the work stood at {line_number(shown[-1].source)}; more happened after it"


def late_note(ledger: Ledger, ids: Container[str], shown: Container[str], measure: Callable[[str], int]) -> str:
    """Return the note of these items, which a reading has added or ended. `shown` are those that the model has."""
    top = "# Phoenix note: an addition to the last one\nA model's reading of the cited lines, not new requests."
    page = Page(top, [_ADDED, _ENDED], STARTUP_NOTE, measure)
    for item in without_permissions(ledger).items:
        if item.id not in ids or bool(item.closed) != (item.id in shown):
            continue
        if item.kind == "state":
            line = f"Where it stood at {line_number(item.source)}: {model_s_words(item.text)}"
        else:
            line = f"{kind_name(item.kind).capitalize()}: {line_of(item)}"
        page.put(_ENDED if item.closed else _ADDED, line)
    return str(page) if str(page) != top else ""
