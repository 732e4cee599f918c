"""Keeps the project's record of rules in step with its sessions."""

from __future__ import annotations

from functools import partial
from itertools import product
from typing import TYPE_CHECKING

from phoenix.extract import scope
from phoenix.extract.readings import may_end
from phoenix.ledger import project_rules
from phoenix.ledger.forgetting import sentence_marks
from phoenix.model import Answer, Event, Item, Prompt, Rewind, Session, Source
from phoenix.model.reading import Ending, Read
from phoenix.model.rules import ProjectRule, SeenRule
from phoenix.text import one_line

if TYPE_CHECKING:
    from phoenix.session.manager import SessionManager
    from phoenix.session.opened import OpenSession

_GATHERED = 40  # so many of the latest sessions are looked through for a project that has no record


def publish(opened: OpenSession, events: list[Event]) -> None:
    """Record the project rules that the user has just made or lifted, and tell them. Scripts and imports make none."""
    if opened.is_copy or not opened.session.attended or opened.session.state == "imported":
        return
    session, files = opened.session, opened.manager.rules
    for rewind in (event for event in events if isinstance(event, Rewind) and files.read(session.project)):
        lines = range(rewind.since, rewind.line)
        files.change(
            session.project, partial(project_rules.without_lines, session_id=session.id, lines=lines, revive=True)
        )
    read = [event for event in events if isinstance(event, Read)]
    said = [event.line for event in events if isinstance(event, Prompt | Answer)]
    said += [each.line for event in read if not event.session for each in (*event.reading.add, *event.reading.end)]
    said += [1 for event in read if event.session]  # what was said since may bear on a rule that has only now come
    if said:
        _publish_from(opened, min(said), [each for event in read if not event.session for each in event.reading.end])


def _publish_from(opened: OpenSession, line: int, endings: list[Ending]) -> None:
    session, files = opened.session, opened.manager.rules
    if not (files.read(session.project) or any(item.scope == "project" for item in session.ledger.items)):
        return
    gather(opened.manager, session.project)
    before = {rule.item.id: rule for rule in files.read(session.project)}
    taken_in = partial(
        project_rules.taken_in, ledger=session.ledger, session_id=session.id, folder=_place(session), since=line
    )
    endings = [each for each in endings if not session.ledger.is_abandoned(each.line)]
    files.change(session.project, lambda rules: _ended(taken_in(rules), endings, session.id))
    _note_own(session, files.read(session.project))
    if news := _news(before, files.read(session.project), opened.curated.forgotten):
        opened.tell(f"Phoenix: {news}")


def _note_own(session: Session, rules: list[ProjectRule]) -> None:
    """The model knows the rules that were typed to it, and so must hear when one is withdrawn."""
    seen = {each.id for each in session.rules_seen if each.state != "written"}
    for item in (rule.item for rule in rules if rule.item.source.session == session.id and not rule.lifted):
        if item.id not in seen:
            others = [each for each in session.rules_seen if each.id != item.id]
            session.rules_seen = [
                *others,
                SeenRule(id=item.id, source=item.source, sessions=[session.id], state="told"),
            ]


def _ended(rules: list[ProjectRule], endings: list[Ending], session_id: str) -> list[ProjectRule]:
    """Return the rules with those of other sessions lifted that a model has found the user to end."""
    for rule, ending in product(rules, endings):
        is_meant = rule.item.id == ending.id and rule.item.source.session != session_id and ending.at >= rule.item.at
        if is_meant and not rule.lifted and may_end(rule.item, ending):
            rule.lifted = Source(speaker="user", line=ending.line, session=session_id)
    return rules


def _place(session: Session) -> str:
    return session.start or session.folder


def _news(before: dict[str, ProjectRule], now: list[ProjectRule], forgotten: set[str]) -> str:
    standing = {name: sentence_marks(rule.item.text) for name, rule in before.items() if not rule.lifted}
    known = {marks for name, marks in standing.items() if name not in forgotten}
    shown = [rule for rule in now if rule.item.id not in forgotten]
    added = [rule.item for rule in shown if rule.item.id not in standing and not rule.lifted]
    added = [item for item in added if sentence_marks(item.text) not in known]
    lifted = [rule.item for rule in shown if rule.lifted and rule.item.id in standing]
    parts = [f'the project rule "{one_line(item.gist, 80)}" is lifted.' for item in lifted[-1:]]
    if len(added) == 1:
        words, name = one_line(added[0].gist, 80), added[0].id
        parts.append(f'"{words}" is now a project rule, for every session. `/phoenix forget {name}` drops it.')
    elif added:
        parts.append(
            f"{len(added)} sentences are now project rules (`/phoenix rules`). `/phoenix forget ID` drops one."
        )
    return " ".join(parts)


def gather(manager: SessionManager, project: str) -> None:
    """Make the record of a project that has none, from its latest sessions. Release 1.0.0 passed rules along those."""
    if manager.is_stand_in or manager.rules.path(project).exists():
        return
    listed = manager.sessions.find(_GATHERED, project=project, attended=True)
    stored = (manager.load(each.id) for each in reversed(listed) if each.state != "imported")
    rules: list[ProjectRule] = []
    for session in filter(None, stored):
        rules = _with_those_of(manager, session, rules)
    manager.rules.change(project, lambda made_meanwhile: made_meanwhile or rules)


def _with_those_of(manager: SessionManager, session: Session, rules: list[ProjectRule]) -> list[ProjectRule]:
    known = {rule.item.id for rule in rules}
    for item in session.ledger.items:
        item.at = item.at or session.created + (0 if item.source.session else 1)  # that release kept no times
        if item.kind == "rule" and item.id not in known and _was_for_project(manager, item):
            item.scope = "project"
            if item.source.session:
                rules.append(ProjectRule(item=project_rules.placed(item, session.id), folder=_place(session)))
    return project_rules.taken_in(rules, session.ledger, session.id, _place(session), 0)


def _was_for_project(manager: SessionManager, rule: Item) -> bool:
    is_a_script_s = rule.source.session and manager.sessions.find(1, id=rule.source.session, attended=False)
    return not is_a_script_s and "long" not in rule.signals and scope.is_for_project(rule)


def erase(manager: SessionManager, project: str, sessions: set[str], ids: set[str]) -> None:
    """Take the words of erased sessions out of the record. What they lifted stays lifted."""

    def without(rules: list[ProjectRule]) -> list[ProjectRule]:
        for name in sessions:
            rules = project_rules.without_lines(rules, name, range(1 << 62), revive=False)
        return [rule for rule in rules if rule.item.id not in ids]

    with manager.errors.catch("rules"):
        if manager.rules.read(project):
            manager.rules.change(project, without)
    for copy in manager.rules.path(project).parent.glob(f"{manager.rules.path(project).name}.damaged-*"):
        copy.unlink()
