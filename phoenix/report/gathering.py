"""Gathers what the report shows. All its text comes from the ledger as the user has corrected it."""

from collections.abc import Iterator
from itertools import islice

from phoenix.model import Listing
from phoenix.report.page import Report, Told, page
from phoenix.report.story import Story
from phoenix.session import OpenSession, SessionManager, endings, lookup, privacy, rules, standing

IN_FULL = 12  # the latest sessions, which have their charts and all their items
WITH_ITEMS = 200  # an older session has only what the timeline gives
MOST_ITEMS = 10_000  # shared evenly, which keeps the page to a few megabytes


def of_session(opened: OpenSession) -> str:
    story = Story(opened)
    return page(_report(opened, [Told(story, story.contents(), is_in_full=True)]))


def of_project(reader: OpenSession) -> str:
    """Return the page of all sessions in the reader's project, latest first."""
    manager, project = reader.manager, reader.session.project
    endings.finalize_crashed_sessions(manager, project)
    listed = manager.sessions.find(project=project)
    allowed = [each for each in listed if not privacy.is_excluded(each, reader.settings)]
    stories = _stories(manager, allowed)
    latest = list(islice(stories, WITH_ITEMS))
    room = MOST_ITEMS // max(len(latest), 1)
    told = [Told(story, story.contents(), is_in_full=True) for story in latest[:IN_FULL]]
    told += [Told(story, story.contents(room), is_in_full=False) for story in latest[IN_FULL:]]
    report = _report(reader, told)
    report.older = [story.glance for story in stories]
    report.excluded = len(listed) - len(allowed)
    report.empty = len(allowed) - len(told) - len(report.older)
    return page(report)


def _stories(manager: SessionManager, listed: list[Listing]) -> Iterator[Story]:
    """Yield the sessions in which something happened. They are loaded one at a time, since there may be thousands."""
    for session in filter(None, (manager.load(each.id) for each in listed)):
        opened = lookup.up_to_date(manager.copy_of(session))
        has_content = opened.session.ledger.turn or opened.session.steps
        if has_content and not privacy.is_excluded(session, opened.settings):
            yield Story(opened)


def _report(reader: OpenSession, told: list[Told]) -> Report:
    manager, sessions = reader.manager, [each.story.opened for each in told]
    rules.gather(manager, reader.session.project)
    return Report(
        project=reader.project.name,
        standing=[item for item in standing.in_force(reader).live() if item.pinned != "session"],
        told=told,
        parts={feature.name: feature.report_part(sessions) for feature in manager.features},
    )
