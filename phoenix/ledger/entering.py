"""How a new item enters a ledger, or merges with one that it restates."""

from hashlib import blake2s
from math import log

from phoenix.attention import cues, subject, term_set
from phoenix.ledger.index import ItemIndex, topic
from phoenix.model import Item, Ledger

_SAME = 0.8  # a passage with this share of its terms in an item says nothing new
_LETTERS = (b"abcdefghjkmnpqrstuvwxyz" * 12)[:256]
_CHARACTERS = b"abcdefghjkmnpqrstuvwxyz023456789" * 8


def item_id(row: str, text: str) -> str:
    """Six characters that start with a letter, so that YAML never takes them for a number."""
    digest = blake2s(f"{row}\n{text}".encode(), digest_size=6).digest()
    return (digest[:1].translate(_LETTERS) + digest[1:].translate(_CHARACTERS)).decode()


def add(ledger: Ledger, index: ItemIndex, item: Item, *, merge: bool) -> Item:
    """Enter an item and return it, or return the earlier one that it restates."""
    twin = index.by_id.get(item.id)  # one row may say "yes" to several questions, or be quoted with and without a label
    if twin and (twin.about != item.about or (item.basis and not twin.basis)):
        item.id = item_id(item.id, item.about.text if item.about else item.kind)
    restated = _mention_related(ledger, index, item, merge=merge) or index.by_id.get(item.id)
    if not restated:
        enter(ledger, index, item)
    elif item.status == "needs-user-input":
        restated.status = item.status
    elif item.scope == "project":
        restated.at = item.at  # so it holds again if another session has lifted it
    return restated or item


def _mention_related(ledger: Ledger, index: ItemIndex, new: Item, *, merge: bool) -> Item | None:
    """Count a mention for each live item that the new one takes up. Return the last that it only restates."""
    if new.source.speaker == "summary":
        return None
    restated, size = None, len(subject(new.text))
    for old, shared in index.near(new.text, 1 if size < 5 else 2):
        if old.closed:
            continue
        if merge and shared >= _SAME * size and _restates(new, old):
            restated = old
        if restated is old or shared * 2 >= max(len(subject(old.text)), 4):
            _mention(old, new.source.line, ledger.turn)
    return restated


def _mention(item: Item, line: int, turn: int) -> None:
    is_its_own_message = item.source.line == line and not item.source.session
    is_counted = item.again and item.again[-1][0] == line
    if not (is_its_own_message or is_counted):
        item.again = [*item.again[-2:], (line, item.turn)]
        item.mentions, item.turn, item.idle = item.mentions + 1, turn, 0


def enter(ledger: Ledger, index: ItemIndex, item: Item) -> None:
    """Append an item. The last word on a subject counts for more than the first, which was often a guess."""
    items, line, familiar = ledger.items, item.source.line, 0
    for term in topic(item):
        places = index.places[term]
        if places and items[places[0]].source.line != line:
            familiar += 1
            if (last := items[places[-1]]).source.line != line and item.source.speaker != "summary":
                last.signals["overtaken"] = min(last.signals.get("overtaken", 0) + 0.25, 2.5)
    if familiar:
        item.signals["familiar"] = round(log(1 + familiar), 1)
    index.append(item)


def _restates(new: Item, old: Item) -> bool:
    """Whether nothing is lost by keeping only the older: not a label, a speaker's standing, a negation or a detail."""
    if old.later or _claims_more(new, old) or ("negation" in cues(new.text)) != ("negation" in cues(old.text)):
        return False
    fresh = term_set(new.text) - term_set(old.text)
    if new.source.speaker == "user":
        return old.is_typed == new.is_typed and old.kind == new.kind and not fresh and not new.about
    return len(fresh) <= (1 - _SAME) * len(term_set(new.text)) and all(map(str.isalpha, fresh))


def _claims_more(new: Item, old: Item) -> bool:
    has_another_label = new.basis and (new.kind, new.basis, new.scope) != (old.kind, old.basis, old.scope)
    return bool(has_another_label or (new.why and not old.why))
