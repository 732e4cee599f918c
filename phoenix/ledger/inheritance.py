"""What passes from one session to the next."""

from collections.abc import Callable
from itertools import chain

from phoenix.attention import is_permission, without_leave_taken
from phoenix.model import OUTLOOK, Exchange, Item, Ledger, Quote

LAPSE = 3  # sessions in which an item did not come up


def without_permissions(ledger: Ledger) -> Ledger:
    """The ledger as another session may see it. It shares records with the original: only read it."""
    items = []
    for item in ledger.items:
        if "permission" in item.signals or (
            item.kind in ("insight", *OUTLOOK) and without_leave_taken(item.text) != item.text
        ):
            continue
        if item.later:
            item = item.model_copy(update={"later": [words for words in item.later if not is_permission(words.text)]})
        items.append(item)
    return ledger.model_copy(update={"items": items, "exchanges": list(map(_without_leave, ledger.exchanges))})


def _without_leave(exchange: Exchange) -> Exchange:
    replies = {"full_reply": exchange.full_reply, "short_reply": exchange.short_reply}
    kept = {name: Quote(text=without_leave_taken(was.text), source=was.source) for name, was in replies.items() if was}
    return exchange.model_copy(update=kept)


def closing_exchange(ledger: Ledger) -> Exchange:
    """One exchange that says where the work stands, as the ledger's latest few do."""
    end = Exchange(lead=ledger.exchange.lead, state=ledger.exchange.state)
    if replies := ledger.last_replies:
        end.full_reply, end.short_reply = (replies[0], replies[-1]) if replies[1:] else (None, replies[0])
    return end


def inherit(ledger: Ledger, session_id: str) -> Ledger:
    """A fresh ledger that starts from what session `session_id` knew. No permission is in it."""
    old = Ledger.model_validate_json(without_permissions(ledger).model_dump_json())  # quicker than a deep copy
    items = [item for item in old.live() if item.idle < LAPSE]
    end = closing_exchange(old)
    heir = Ledger(items=items, exchanges=[end], files=old.files, last_test=old.last_test, overflow=old.overflow)
    heir.inherited_readings, heir.read_turn = old.readings, 0 if old.is_watched else None
    for quote in chain(end.kept_replies, *(item.quotes for item in items)):
        quote.source.session = quote.source.session or session_id
    for item in items:  # lines and turns start again in the new session, and an item keeps its age
        item.turn, item.again = item.turn - old.turn, []
        item.idle += bool(old.turn)  # a session in which the user said nothing is no chance to come up
    for file in heir.files.values():
        file.line = 0
    if heir.last_test:
        heir.last_test.session = heir.last_test.session or session_id
    return heir


def without_words(ledger: Ledger, is_unwanted: Callable[[Quote], bool]) -> Ledger:
    """Return the ledger without some quotations, wherever they stand. It shares records, so only read it."""

    def kept(quote: Quote | None) -> Quote | None:
        return None if quote and is_unwanted(quote) else quote

    def stripped(item: Item) -> Item:
        lists = {"others": list(filter(kept, item.others)), "later": list(filter(kept, item.later))}
        return item.model_copy(update={"about": kept(item.about), "why": kept(item.why), **lists})

    exchanges = [
        each.model_copy(update={"full_reply": kept(each.full_reply), "short_reply": kept(each.short_reply)})
        for each in ledger.exchanges
    ]
    return ledger.model_copy(update={"items": list(map(stripped, filter(kept, ledger.items))), "exchanges": exchanges})
