"""A verified reading as operations on a ledger. It may come in long after the lines that it covers."""

from phoenix.attention import subject
from phoenix.extract.quotations import letters
from phoenix.ledger import revisions
from phoenix.ledger.entering import item_id
from phoenix.ledger.writer import LedgerWriter
from phoenix.model import Annotate, End, Explain, Item, Kind, Ledger, Quote, Source
from phoenix.model.reading import Claim, Ending, Read, Reading


def read_reading(writer: LedgerWriter, event: Read) -> None:
    ledger, reading = writer.ledger, event.reading
    known = list(writer.index.labelled)
    changed = [_end(writer, ending, event.session) for ending in reading.end if _stands(ledger, event, ending.line)]
    changed += [_add(writer, claim, event, known) for claim in reading.add if _stands(ledger, event, claim.line)]
    if _stands(ledger, event, reading.until) and _is_credible(ledger, reading):
        changed += _replace_outlook(writer, event)
    if reading.is_thorough:
        _stand_in_for_excerpts(writer, event)
    if reading.by == "scribe":
        ledger.read_turn = ledger.turn
        ledger.read_until = ledger.read_until if event.session else max(ledger.read_until, reading.until)
    ledger.last_block = reading.digest
    if _is_late(ledger, event):
        ledger.late = [*ledger.late, *filter(None, changed)]


def _is_credible(ledger: Ledger, reading: Reading) -> bool:
    """Whether to believe what has no quotation. Not of a model whose quotations have all been false so far."""
    return bool(reading.add or reading.end) or not reading.dropped or any(item.says for item in ledger.items)


def _is_late(ledger: Ledger, event: Read) -> bool:
    """Whether a reading covers work whose note has been given already."""
    if event.session or not ledger.compactions:
        return bool(event.session)
    return event.reading.since < ledger.compactions[-1].line if event.reading.by == "scribe" else bool(ledger.summary)


def _stands(ledger: Ledger, event: Read, line: int) -> bool:
    return bool(event.session) or not ledger.is_abandoned(line)


def may_end(item: Item | None, ending: Ending, session: str = "") -> bool:
    """Whether these words can end the item. Only the user's can end a rule, and no model ends a pin."""
    if not (item and item.basis) or item.closed or item.pinned:
        return False
    if item.source.session == session and ending.line <= item.source.line:  # it may only take back a label of code's
        return ending.line == item.source.line and item.basis != "report" and item.scope == "task"
    return item.kind != "rule" or (ending.speaker == "user" and ending.can_lift)


def _end(writer: LedgerWriter, ending: Ending, session: str) -> str:
    item = writer.get(ending.id)
    if not may_end(item, ending, session) or (session and item and not item.source.session):
        return ""
    is_mislabelled = item and item.source.session == session and item.source.line == ending.line
    writer.apply(End("unlabel" if is_mislabelled else "close", ending.id, 1 if session else ending.line))
    return ending.id


def _add(writer: LedgerWriter, claim: Claim, event: Read, known: list[Item]) -> str:
    if event.session and claim.is_permission:
        return ""
    item = _item(writer.ledger, claim, event)
    if writer.get(item.id):
        return ""
    if twin := next((old for old in known if _is_the_same(old, item)), None):
        if not twin.says:
            writer.apply(Explain(twin.id, item))
        return ""
    if item.kind == "rule":
        item.later = revisions.later_words(item, _unread(writer.ledger, event))
    return writer.add(item, merge=False).id


def _item(ledger: Ledger, claim: Claim, event: Read) -> Item:
    by_model = Source(speaker="scribe", line=claim.line, session=event.session)
    signals = {"reported": True, "scribed": event.reading.by == "scribe", "permission": claim.is_permission}
    return Item(
        id=item_id(claim.row or str(claim.line), f"{claim.kind} {claim.text}"),
        kind=claim.kind,
        basis="report",
        text=claim.text,
        says=claim.says,
        retry=claim.retry,
        why=Quote(text=claim.why, source=by_model) if claim.why else None,
        source=Source(speaker=claim.speaker, line=claim.line, session=event.session),
        status="noted" if claim.kind == "thread" else None,
        scope=claim.scope,
        at=claim.at,
        turn=_turn(ledger, event),
        signals={name: 1 for name, holds in signals.items() if holds},
    )


def _turn(ledger: Ledger, event: Read) -> int:
    """Return the turn at which the reading ends."""
    return 0 if event.session else ledger.turn - sum(each.line > event.reading.until for each in ledger.exchanges)


def _is_the_same(old: Item, new: Item) -> bool:
    if old.kind != new.kind or old.basis in ("task", "plan"):
        return False
    if old.source == new.source:
        ours, theirs = sorted((letters(old.text), letters(new.text)), key=len)
        return ours in theirs and not (old.closed and not old.says and old.kind != "rule")
    return not old.closed and bool(subject(new.says)) and subject(old.says) == subject(new.says)


def _unread(ledger: Ledger, event: Read) -> list[Item]:
    """Return the excerpts of what was said after the reading."""
    own = [item for item in ledger.items if not (item.source.session or item.says)]
    return own if event.session else [item for item in own if item.source.line > event.reading.until]


def _replace_outlook(writer: LedgerWriter, event: Read) -> list[str]:
    """Put the goal, the state and the wells in place of earlier ones. Return the id of a new state."""
    reading = event.reading
    given: dict[Kind, list[tuple[str, str]]] = {
        "aim": [(reading.goal, "")] if reading.goal else [],
        "well": [(well.insight, well.name) for well in reading.wells],
        "state": [(reading.state, "")] if reading.state else [],
    }
    source, added = Source(speaker="scribe", line=reading.until, session=event.session), list[Item]()
    for kind, texts in given.items():
        before = writer.ledger.live(kind)
        if not texts or any(_is_later(old.source, source) for old in before):
            continue
        for old in before:
            writer.apply(End("close", old.id, 1 if event.session else reading.until))
        for text, name in texts:
            item = Item(
                id=item_id(f"{reading.row} {reading.digest}", f"{kind} {name} {text}"),
                kind=kind,
                text=text,
                says=name,
                source=source.model_copy(),
            )
            item.turn = _turn(writer.ledger, event)
            added.append(writer.add(item, merge=False))
    return [item.id for item in added if item.kind == "state"]


def _is_later(one: Source, other: Source) -> bool:
    return one.line > other.line if one.session == other.session else not one.session


def _stand_in_for_excerpts(writer: LedgerWriter, event: Read) -> None:
    """Mark the stretch's excerpts as read. Of the words beside a rule, only plain changes stay."""
    reading = event.reading

    def was_read(quote: Quote) -> bool:
        return quote.source.session == event.session and reading.since < quote.source.line <= reading.until

    for item in writer.ledger.items:
        if was_read(item) and not item.says:
            writer.apply(Annotate(item.id, "read"))
        if item.later:
            later = [each for each in item.later if not was_read(each) or revisions.plainly_changes(each, item)]
            writer.apply(Annotate(item.id, later=later))
