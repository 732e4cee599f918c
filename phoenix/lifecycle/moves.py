"""A client that the user has taken to another project, or whose folder is gone. The host goes on naming the first."""

import os
import uuid
from dataclasses import replace

from phoenix import projects
from phoenix.model import Hook, Ledger, Project
from phoenix.session import OpenSession, SessionManager, endings, readings, saving, sync_transcript
from phoenix.store import purge

_BETWEEN_TURNS = ("prompt", "end", "before_compaction")  # a change of folder within a turn is the model's `cd`


def project_of(manager: SessionManager, hook: Hook) -> Project:
    """Return the project that a hook names."""
    if hook.conversation:
        return projects.of_conversation(projects.key_of(hook.conversation), hook.started_in)
    return manager.project_at(hook.started_in)


def beginning(manager: SessionManager, hook: Hook) -> tuple[Project, str]:
    """Return the project of a new session, and the folder that it starts in."""
    named = project_of(manager, hook), os.path.realpath(hook.started_in)
    if (hook.folder == hook.started_in and os.path.isdir(hook.started_in)) or not hook.client:
        return named
    earlier = next(iter(manager.sessions.find(1, client=hook.client)), None)
    if not earlier or earlier.project == named[0].key:
        return named
    if os.path.isdir(hook.folder):
        here = manager.project_at(hook.folder)
        return (here, os.path.realpath(hook.folder)) if here.key == earlier.project else named
    return manager.peek(earlier.id).project, earlier.start


def follow(opened: OpenSession, hook: Hook) -> OpenSession:
    """Return the session in the project that the user is now in. The work so far stays behind, as an ended session."""
    session, manager = opened.session, opened.manager
    if hook.event == "status_line" or hook.folder == session.cwd or not os.path.isabs(hook.folder):
        return opened
    before, session.cwd = session.cwd, hook.folder
    if not before or hook.conversation or hook.event not in _BETWEEN_TURNS or not os.path.isdir(hook.folder):
        return opened
    project = manager.project_at(hook.folder)
    if project.key == session.project or project.root.is_relative_to(session.folder):
        return opened
    sync_transcript(opened)
    _leave_behind(opened)
    manager.register(project, hook.env)
    session.project, session.folder, session.start = project.key, str(project.root), os.path.realpath(hook.folder)
    return replace(opened)


def _leave_behind(opened: OpenSession) -> None:
    session, manager = opened.session, opened.manager
    first_part = session.model_copy(update={"id": str(uuid.uuid4()), "moved_on": True, "file": ""}, deep=True)
    saving.delete_files(opened)
    readings.leave_with(opened, first_part)
    with manager.database.write() as db:
        purge.delete_memories(db, [session.id])
        purge.delete_checkpoints(db, session.id)
    with manager.open(first_part.id, lambda: first_part) as left:
        endings.end(left)
        left.session.client = 0  # so that the next /clear does not take it for the one that was cleared
    session.ledger, session.steps, session.folds = (
        Ledger(folder=session.cwd, earlier_cycles=session.ledger.cycle - 1),
        0,
        {},
    )
    session.file, session.history, session.repo, session.ancestors, session.lineage = "", [], None, [], []
    session.continuation, session.rules_seen = "", []
    session.gaps = [[0, session.cursor.line + 1], *(gap for gap in session.gaps if gap[1] > session.cursor.line)]
