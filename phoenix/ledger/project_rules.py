"""What a session adds to its project's rules, and how those join a session's ledger."""

from collections.abc import Container, Sequence

from phoenix.attention import is_permission
from phoenix.ledger import revisions
from phoenix.ledger.forgetting import sentence_marks
from phoenix.model import Item, Ledger, Quote, Source
from phoenix.model.rules import ProjectRule

_LONG_AGO = -20  # the turn of another session's rule: it says nothing of what this work circles


def taken_in(rules: list[ProjectRule], ledger: Ledger, session_id: str, folder: str, since: int) -> list[ProjectRule]:
    """Return the rules with what the user said in a session from that line on. Doing it again changes nothing."""
    known = {rule.item.id: rule for rule in rules}
    said = [item for item in ledger.items if item.is_typed and not item.source.session and item.source.line >= since]
    for item in said:
        for rule in known.values():
            if not rule.lifted and rule.item.source.session != session_id and item.at > rule.item.at and not item.says:
                _revise(rule, item, session_id)
        if item.kind == "rule" and item.scope == "project" and item.id not in known:
            known[item.id] = ProjectRule(item=placed(item, session_id), folder=folder)
    for item in ledger.items:  # the session's own reading is closer than `_revise`
        held = known.get(item.id)
        if held and item.at > held.item.at and not item.source.session:  # the user has typed it again
            held.item.at, held.lifted = item.at, None
        if held and not held.lifted:
            _follow(held, item, session_id, since)
            held.item.says = held.item.says or item.says
    return sorted(known.values(), key=lambda rule: rule.item.at)


def placed(item: Item, session_id: str) -> Item:
    """Return a copy of a rule for the project's record, in which every quotation names its session."""
    copy = item.model_copy(update={"turn": _LONG_AGO, "again": [], "idle": 0, "closed": 0, "later": []}, deep=True)
    for quote in copy.quotes:
        quote.source.session = quote.source.session or session_id
    return copy


def _revise(rule: ProjectRule, new: Item, session_id: str) -> None:
    if any(
        revisions.lifts(new, rule.item.model_copy(update={"text": text})) for text in {rule.item.text, rule.item.gist}
    ):
        rule.lifted = Source(speaker="user", line=new.source.line, session=session_id)
    elif revisions.changes_for_good(new, rule.item):
        _add_later(rule, new, session_id)


def _follow(rule: ProjectRule, item: Item, session_id: str, since: int) -> None:
    if item.closed and item.closed >= since:
        rule.lifted = Source(speaker="user", line=item.closed, session=session_id)
    for words in item.later:
        if (
            words.source.line >= since
            and not is_permission(words.text)
            and revisions.announces_change(words.text, item.text)
        ):
            _add_later(rule, words, session_id)


def _add_later(rule: ProjectRule, words: Quote, session_id: str) -> None:
    source = words.source.model_copy(update={"session": words.source.session or session_id})
    if all(known.text != words.text for known in rule.item.later):
        rule.item.later = [*rule.item.later, Quote(text=words.text, source=source)][-revisions.MOST_LATER :]


def without_lines(rules: list[ProjectRule], session_id: str, lines: range, *, revive: bool) -> list[ProjectRule]:
    """Return the rules without what was said in those lines of a session. With `revive`, also without its liftings."""

    def is_gone(source: Source | None) -> bool:
        return bool(source and source.session == session_id and source.line in lines)

    for rule in rules:
        rule.item.later = [words for words in rule.item.later if not is_gone(words.source)]
        if is_gone(rule.lifted):
            rule.lifted = None if revive else Source(speaker="user")
    return [rule for rule in rules if not is_gone(rule.item.source)]


def with_rules(ledger: Ledger, rules: Sequence[ProjectRule], edited: Container[str] = ()) -> Ledger:
    """Return the ledger with the project's rules as they stand. It shares records, so only read it."""
    if not rules:
        return ledger
    recorded = {rule.item.id: rule for rule in rules}
    standing = [rule.item for rule in rules if not rule.lifted]
    # Of rules that say the same, the latest stands for all. One that the user has rewritten says something else.
    latest = {item.id if item.id in edited else sentence_marks(item.text): item.id for item in standing}
    typed = [item for item in ledger.items if item.is_typed and not (item.pinned or item.says)]
    own = {item.id for item in ledger.items if not item.source.session}
    others = [_with_words_since(recorded[name].item, typed) for name in latest.values() if name not in own]
    items = [
        _as_recorded(item, recorded[item.id], is_latest=item.id in latest.values()) if item.id in recorded else item
        for item in ledger.items
        if item.id in own or item.id not in recorded
    ]
    return ledger.model_copy(update={"items": [*others, *items]})


def _with_words_since(rule: Item, typed: list[Item]) -> Item:
    """In one session a rule stands with all that may have changed it there, though little of that is passed on."""
    known = {words.text for words in rule.later}
    since = [item for item in typed if item.at > rule.at and item.text not in known and item.text != rule.text]
    since = [item for item in since if "read" not in item.signals or revisions.announces_change(item.text, rule.text)]
    return rule.model_copy(update={"later": revisions.later_words(rule, since)})


def _as_recorded(item: Item, rule: ProjectRule, *, is_latest: bool) -> Item:
    known = {words.text for words in item.later}
    later = [*item.later, *(words for words in rule.item.later if words.text not in known)]
    return item.model_copy(update={"later": later, "closed": item.closed or int(not is_latest)})
