"""Gathers what the report shows. All its text comes from the ledger as the user has corrected it."""

from phoenix.report.page import Story, page
from phoenix.session import OpenSession, lookup

IN_FULL = 12  # sessions of a project's page; the others have only their row


def of_session(opened: OpenSession) -> str:
    return page(opened.project.name, [Story(opened)], [], _parts([opened]))


def of_project(current: OpenSession) -> str:
    """Return the page of the project's sessions, with this one open."""
    listed = lookup.spoken_in(current.manager, current.session.project)
    rows = sorted(map(Story, listed), key=lambda story: (story.started, story.session.id), reverse=True)
    others = [story for story in rows if story.session.id != current.session.id]
    return page(current.project.name, [Story(current), *others[: IN_FULL - 1]], rows, _parts([*listed, current]))


def _parts(sessions: list[OpenSession]) -> dict[str, object]:
    return {feature.name: feature.report_part(sessions) for feature in sessions[0].manager.features}
