"""The project's rules and pins as one session's model has them, and what has changed since it was told."""

from functools import lru_cache

from phoenix.attention import sentences
from phoenix.ledger.forgetting import Mark, sentence_marks
from phoenix.model import Item, Ledger, Note, Session, Source, is_group
from phoenix.model.rules import SeenRule
from phoenix.render import rules as wording
from phoenix.session.opened import OpenSession
from phoenix.text import count, digest

_LONGEST_LINE = 1000  # characters of a line of instructions that is compared with the rules


def in_force(opened: OpenSession) -> Ledger:
    """Return a ledger of only the pins and the project's rules."""
    return opened.with_standing(Ledger())


def _is_standing(item: Item) -> bool:
    return item.pinned in ("project", "global") or (item.kind == "rule" and item.scope == "project")


def without_loaded(reader: OpenSession, ledger: Ledger) -> Ledger:
    """Return the ledger without the project's rules that the reader's host loads from its own files anyway."""
    rules = [item for item in ledger.live("rule") if item.scope == "project" and not item.later]
    if not rules:
        return ledger
    files = reader.host.boot_files(reader.project.root, reader.env)
    withheld = "memory" if is_group(reader.session.project) else ""
    loaded = [_marks_of(file.text) for file in files if file.kind != withheld]
    known = {item.id for item in rules if any(marks.issuperset(sentence_marks(item.text)) for marks in loaded)}
    return ledger.model_copy(update={"items": [item for item in ledger.items if item.id not in known]})


@lru_cache(maxsize=32)
def _marks_of(text: str) -> frozenset[Mark]:
    lines = (line.strip("-*#> \t")[:_LONGEST_LINE] for line in text.split("\n"))
    return frozenset(mark for line in lines for each in sentences(line) for mark in sentence_marks.__wrapped__(each))


def without_told(session: Session, ledger: Ledger) -> Ledger:
    """Return the ledger without the rules and pins that the model's context holds as they are now."""
    told = {(seen.id, seen.later) for seen in session.rules_seen if seen.state == "told"}
    items = [item for item in ledger.items if (item.id, _later(item)) not in told]
    return ledger.model_copy(update={"items": items})


def _later(item: Item) -> str:
    return digest(" ".join(words.text for words in item.later)) if item.later else ""


def _seen(session: Session, item: Item) -> SeenRule:
    if not (seen := next((each for each in session.rules_seen if each.id == item.id), None)):
        session.rules_seen = [*session.rules_seen, seen := SeenRule(id=item.id)]
    seen.sessions = sorted({*seen.sessions, *(quote.source.session for quote in item.quotes)} - {""})
    seen.source = item.source if item.source.session else seen.source
    return seen


def note_written(session: Session, ledger: Ledger) -> None:
    """The session's checkpoint now holds this ledger."""
    for item in filter(_is_standing, ledger.items):
        _seen(session, item)


def note_told(opened: OpenSession, given: Note) -> None:
    """The model has just been given a note with all that stands. Tell the user of any rule that found no room."""
    now = in_force(opened)
    mark_told(opened.session, now.live())
    wanted = without_loaded(opened, now).live("rule")
    if missing := [item for item in wanted if item.id not in given.shown]:
        opened.tell(
            f"Phoenix: the note had no room for {count(len(missing), 'project rule')}. "
            "`/phoenix rules` lists all; forget some, or move them to the project's instructions."
        )


def mark_told(session: Session, items: list[Item]) -> None:
    """The model knows that these stand, and no others."""
    live = {item.id for item in items}
    for seen in session.rules_seen:
        seen.state = "withdrawn" if seen.id not in live else seen.state
    for item in items:
        seen = _seen(session, item)
        seen.state, seen.later = "told", _later(item)


def news(opened: OpenSession) -> str:
    """Return what the user has laid down or withdrawn elsewhere since the model was last told, or nothing."""
    session, now = opened.session, in_force(opened)
    told = {seen.id for seen in session.rules_seen if seen.state == "told"}
    changed = without_told(session, now).live()
    gone = told - {item.id for item in now.live()}
    if not (changed or gone):
        return ""
    new = Ledger(items=[item for item in changed if _is_from_elsewhere(opened, item, is_known=item.id in told)])
    ended: list[Item | Source] = [*_lifted_elsewhere(opened, gone, now), *_vanished(opened, gone)]
    mark_told(session, now.live())
    return wording.news(without_loaded(opened, new).items, ended, opened.host.measure)


def _lifted_elsewhere(opened: OpenSession, gone: set[str], now: Ledger) -> list[Item]:
    still, ended = {sentence_marks(item.text) for item in now.live()}, gone - opened.curated.forgotten
    return [
        rule.item
        for rule in opened.project_rules
        if rule.item.id in ended and sentence_marks(rule.item.text) not in still
        if not (rule.lifted and rule.lifted.session == opened.session.id)
    ]


def _vanished(opened: OpenSession, gone: set[str]) -> list[Source]:
    """Return where the rules were typed that are forgotten or rewound, and whose words may not be repeated."""
    session, quotable = opened.session, {rule.item.id for rule in opened.project_rules} - opened.curated.forgotten
    sources = [seen.source for seen in session.rules_seen if seen.source and seen.id in gone - quotable]
    return [each for each in sources if each.session != session.id or not session.ledger.is_abandoned(each.line)]


def _is_from_elsewhere(opened: OpenSession, item: Item, *, is_known: bool) -> bool:
    if item.pinned:
        binds = item.is_typed and item.kind in ("rule", "decision", "dead_end")
        return binds and opened.curated.added[item.id].session != opened.session.id
    quotes = item.later if is_known else [item, *item.later]
    return any(quote.source.session != opened.session.id for quote in quotes)
