"""How the records of two machines become one. Joining the same again changes nothing."""

from collections.abc import Iterator
from heapq import merge

from phoenix.ledger.revisions import MOST_LATER
from phoenix.model import Curation, Session
from phoenix.model.rules import ProjectRule
from phoenix.store.curations import Curations


def is_further(theirs: Session, ours: Session) -> bool:
    """Whether the other machine's state of a session takes the place of this one's. A running one keeps its own."""

    def progress(session: Session) -> tuple[int, bool, int, int]:
        return session.cursor.offset, session.state != "imported", session.ledger.readings, len(session.history)

    return ours.state != "live" and ours.project == theirs.project and progress(theirs) > progress(ours)


def rules(theirs: list[ProjectRule], ours: list[ProjectRule]) -> list[ProjectRule]:
    """Return the rules of both. One that either lifted is lifted, unless it was typed again since."""
    joined = {rule.item.id: rule for rule in ours}
    for rule in theirs:
        own = joined.setdefault(rule.item.id, rule)
        if rule.item.at > own.item.at:
            own.item.at, own.lifted = rule.item.at, rule.lifted
        elif rule.item.at == own.item.at:
            own.lifted = own.lifted or rule.lifted
        known = {words.text for words in own.item.later}
        own.item.later = [*own.item.later, *(each for each in rule.item.later if each.text not in known)][-MOST_LATER:]
        own.item.says = own.item.says or rule.item.says
    return sorted(joined.values(), key=lambda rule: rule.item.at)


def corrections(theirs: list[Curation], file: Curations) -> list[Curation]:
    """Put the entries that the file lacks among its own, by their time, since the last word holds. Return those."""
    known = set(map(_identity, file.read()))
    if not (new := [entry for entry in theirs if _identity(entry) not in known]):
        return []
    file.append(*new)
    arrived = set(map(_identity, new))

    def in_order() -> Iterator[Curation]:  # it begins once `rewrite` holds the lock
        ours = [entry for entry in file.read() if _identity(entry) not in arrived]
        yield from merge(ours, new, key=lambda entry: entry.at)

    ordered = in_order()
    file.rewrite(lambda _: next(ordered, None))
    return new


def _identity(entry: Curation) -> tuple[object, ...]:
    """An export may have taken an entry's words out, and so have changed its action."""
    return entry.id, entry.at, entry.scope, entry.project
