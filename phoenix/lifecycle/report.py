"""Gathers what the report shows. All its text comes from the ledger as the user has corrected it."""

from collections.abc import Iterator
from contextlib import suppress

from phoenix.errors import UserError
from phoenix.lifecycle import edits, endings, rhythm
from phoenix.lifecycle.follow import follow, reading
from phoenix.lifecycle.keeper import OpenSession, SessionManager
from phoenix.monitor.pressure import ZONES
from phoenix.report.page import Row, Story, page
from phoenix.rhythm import project
from phoenix.rhythm.records import RhythmIndex

IN_FULL = 12  # sessions of a project's page; the others have only their row


def of_session(visit: OpenSession) -> str:
    return page(visit.project.name, [_story(visit)])


def of_project(current: OpenSession) -> str:
    """The project's sessions, with this one open."""
    rows, index = overview(current.keeper, current.session.project)
    others = [row.entry.session_id for row in rows if row.entry.session_id != current.session.id]
    visits = [current, *_visits(current.keeper, others[: IN_FULL - 1])]
    return page(current.project.name, list(map(_story, visits)), rows, index.cross_session_rhythm)


def overview(keeper: SessionManager, project_key: str) -> tuple[list[Row], RhythmIndex]:
    """The latest sessions in which the user spoke, latest first, and their index."""
    endings.bury_dead(keeper, project_key)
    listed = keeper.sessions.find(project.MOST_SESSIONS, project=project_key)
    rows = [_row(visit) for visit in _visits(keeper, [each.id for each in listed]) if visit.session.ledger.turn]
    index = project.index(row.entry for row in rows)
    by_id = {row.entry.session_id: row for row in rows}
    return [by_id[each.session_id] for each in reversed(index.sessions)], index


def _visits(keeper: SessionManager, ids: list[str]) -> Iterator[OpenSession]:
    for session_id in ids:
        with suppress(UserError):  # erased meanwhile, or past reading
            visit = keeper.peek(session_id)
            if visit.session.state == "live":
                follow(visit)
            edits.absorb(visit)
            yield visit


def _goal(visit: OpenSession) -> str:
    own = [item for item in visit.session.ledger.items if item.kind == "goal" and not item.source.session]
    shown = visit.curated.view(visit.session.ledger.model_copy(update={"items": own[:1]}))
    return next((item.text for item in shown.items if item.kind == "goal"), "")


def _row(visit: OpenSession) -> Row:
    session, found = visit.session, rhythm.of(visit.session)
    return Row(
        entry=rhythm.indexed(visit, found),
        goal=_goal(visit),
        compactions=session.ledger.cycle - 1,
        tokens=[point.tokens for point in session.gauge.curve],
        pulses=[each.tau_h for each in found.samples],
        fatigues=[each.fatigue for each in found.samples],
    )


def _story(visit: OpenSession) -> Story:
    session = visit.session
    return Story(session, visit.view(), _goal(visit), reading(visit), ZONES[visit.settings.profile], rhythm.of(session))
