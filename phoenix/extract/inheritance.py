"""What passes from one session to the next."""

from phoenix.model.item import Item
from phoenix.model.ledger import Ledger

LAPSE = 3  # sessions in which an item did not come up


def inherit(ledger: Ledger, session_id: str) -> Ledger:
    """A fresh ledger that starts from what session `session_id` knew. No permission is in it."""
    old = Ledger.model_validate_json(ledger.model_dump_json())  # several times quicker than a deep copy
    items = [item for item in old.live() if item.idle < LAPSE and "permission" not in item.signals]
    heir = Ledger(items=items, stopping_point=old.stopping_point, files=old.files, last_test=old.last_test)
    quotes = [quote for item in items for quote in (item, item.about, item.why, *item.others)]
    for quote in (*quotes, heir.stopping_point):
        if quote:
            quote.source.session = quote.source.session or session_id
    for item in items:
        _carry(item, old.turn)
    for file in heir.files.values():
        file.line = 0
    if heir.last_test:
        heir.last_test.session = heir.last_test.session or session_id
    return heir


def _carry(item: Item, turns: int) -> None:
    """Lines and turns start again in the new session, and an item keeps its age."""
    if item.settled:
        item.signals["answered"] = 1
    item.turn, item.settled, item.again = item.turn - turns, 0, []
    item.idle += bool(turns)  # a session in which the user said nothing is no chance to come up
