"""From a hook's payload to its output: opens the session, and hands it to the event's function."""

import json
import os
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from phoenix import settings
from phoenix.errors import Busy
from phoenix.hosts import host_of, process
from phoenix.lifecycle import conversations, moves
from phoenix.lifecycle.events import HANDLERS
from phoenix.maintenance import rebuilding, redacting
from phoenix.model import Hook, Project, Response, Session
from phoenix.monitor import pressure
from phoenix.paths import Env
from phoenix.session import OpenSession, SessionManager, endings, privacy
from phoenix.session.manager import new_session
from phoenix.store.database import Damaged, Unusable

_SPOKEN_AT = ("start", "prompt", "step", "turn_end")  # the events at which a host shows the user a message
_REBUILT_AT_ONCE = 10


def parse(manager: SessionManager, role: str, payload: bytes, env: Env) -> Hook | None:
    """Return the hook that a payload announces. What its host does not know, or is not JSON, is met with silence."""
    try:
        data = json.loads(payload.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return None
    role, _, name = role.partition("@")
    host = manager.host(name)
    return host.parse(role, data, env) if name in ("", host.name) else None


def handle(manager: SessionManager, hook: Hook | None) -> tuple[str, list[list[str]]]:
    """Return what the hook prints, and the workers that it starts."""
    if not hook:
        return "", []
    response = respond(manager, hook)
    return manager.host(hook.host).reply(hook, response), response.workers


def may_hand_over(manager: SessionManager, hook: Hook) -> bool:
    """Whether a tick's reply may be the note of earlier work, which must not be lost to a short timeout."""
    session = manager.held().get(hook.session_id)
    return hook.event == "prompt" and (not session or bool(session.continuation) or session.left_at is not None)


def respond(manager: SessionManager, hook: Hook) -> Response:
    """Return what the model and the user are told. This never raises: a failure becomes a warning."""
    response = Response()
    with manager.errors.catch(hook.event), suppress(Busy):
        response = _despite_the_store(manager, hook)
    manager.runtime.finish()
    if hook.event in ("start", "prompt") and _is_seen_by_the_user_alone(hook):
        warnings = manager.errors.take(at_start=hook.event == "start")
        response.to_user += [f"Phoenix warning: {warning}" for warning in warnings]
    return response


def _is_seen_by_the_user_alone(hook: Hook) -> bool:
    """A warning is given once, and may name another project's files."""
    return not hook.conversation or (not hook.conversation.is_group and bool(hook.prompt or hook.request))


def _despite_the_store(manager: SessionManager, hook: Hook) -> Response:
    """Handle the hook. After damage to the store try again, and while it is unusable work from the checkpoints."""
    try:
        return _in_session(manager, hook)
    except Damaged as damage:
        manager.errors.warn(str(damage))
        return _in_session(manager, hook)
    except Unusable as problem:
        manager.errors.warn(str(problem))
    if hook.is_tick:
        return Response()
    with closing(manager.stand_in()) as stand_in:
        return _in_session(stand_in, hook)


def _in_session(manager: SessionManager, hook: Hook) -> Response:
    if not os.path.isabs(hook.started_in) or _is_astray(manager, hook) or not _prepare_project(manager, hook):
        return Response()
    if hook.conversation and not conversations.is_wanted(manager, hook, moves.project_of(manager, hook).key):
        return Response()
    brief = hook.event == "before_compaction" or hook.source == "compact"  # the checkpoint is on the disk in any case
    with manager.open(hook.session_id, partial(_new_session, manager, hook), tick=hook.is_tick, brief=brief) as opened:
        opened.session.env = opened.session.env if hook.event == "status_line" else hook.env  # its own is another
        if opened.settings.excludes(hook.started_in):
            return Response()
        if opened.settings.excludes(hook.folder or hook.started_in):
            opened.switch_off()  # it has moved into an excluded folder, whose work its transcript now holds
        opened = moves.follow(opened, hook)
        _note_facts(opened, hook)
        response = _served(opened, hook)
        response.is_answer = opened.has_answered
        if hook.event in _SPOKEN_AT:
            response.to_user, opened.session.messages = opened.session.messages, []
        if hook.event != "status_line":  # a worker needs the environment of a hook
            response.workers = opened.workers
    return response


def _served(opened: OpenSession, hook: Hook) -> Response:
    if hook.conversation and hook.event == "prompt":
        note, to_model = conversations.on_turn(opened, hook)
        return Response(to_model, note=note)
    is_served = hook.event == "end" or hook.request or not opened.is_off
    return Response(HANDLERS[hook.event](opened, hook) if is_served else "")


def _is_astray(manager: SessionManager, hook: Hook) -> bool:
    """Whether another client has run the first host's hook, as it does once it has imported that one's settings."""
    if hook.host != manager.hosts[0].name:
        return False
    held = manager.held().get(hook.session_id)
    owner = manager.host(held.host) if held else host_of(manager.hosts, Path(hook.transcript))
    return owner.name != hook.host


def _prepare_project(manager: SessionManager, hook: Hook) -> bool:
    """At a start, or for a session not yet in hand, put the project in order. Return False if it is excluded."""
    is_start = hook.event == "start" and hook.source != "compact"
    if hook.event != "start" and hook.session_id in manager.held() and manager.sessions.revision(hook.session_id):
        return True
    project = moves.project_of(manager, hook)
    chosen = settings.load(hook.env, project.root)
    for problem in filter(None, [*chosen.problems, hook.problem]):
        manager.errors.warn(problem)
    if is_start and (notice := privacy.excluded_notice(manager, hook.env)):
        manager.errors.warn(notice, once=True)
    if chosen.excludes(hook.started_in):
        return False
    _restore(manager, project, hook.env, is_start=is_start)
    if is_start:
        endings.finalize_crashed_sessions(manager, project.key, but=hook.session_id)
    return True


def _restore(manager: SessionManager, project: Project, env: Env, *, is_start: bool) -> None:
    if is_start:
        with manager.errors.catch("upkeep", Damaged):
            manager.register(project, env)
            redacting.redact_soon(manager)
    with manager.errors.catch("rebuild", Damaged, *([Unusable] if is_start else [])):
        rebuilding.rebuild(manager, project, env, most=_REBUILT_AT_ONCE, after_failed_save=is_start)


def _new_session(manager: SessionManager, hook: Hook) -> Session:
    project, start = moves.beginning(manager, hook)
    session = new_session(hook.session_id, project, hook.env)
    session.host, session.start, session.cwd = hook.host, start, hook.folder
    may_have_begun = hook.source not in ("startup", "clear")  # its start may have been missed
    session.forking = may_have_begun and not hook.conversation
    return session


def _note_facts(opened: OpenSession, hook: Hook) -> None:
    """Note what every event tells of its session."""
    session, gauge = opened.session, opened.session.gauge
    if hook.event == "status_line":  # it has another environment, and may trail the session's end
        session.transcript = session.transcript or hook.transcript
    else:
        _note_transcript(opened, hook.transcript)
        _note_client(opened, hook)
    if (
        not opened.is_tick
        and os.path.isabs(hook.folder)
        and (at := opened.manager.project_at(hook.folder)).key == session.project
    ):
        session.folder = str(at.root)  # it may have entered a worktree
    pressure.use_model(gauge, hook.model)
    gauge.nominal = hook.window or gauge.nominal


def _note_transcript(opened: OpenSession, named: str) -> None:
    """A hook can name a transcript that is not there. One that is there is not given up for it."""
    if named and named != opened.session.transcript:
        is_better = opened.host.transcript(named).end() is not None or opened.transcript.end() is None
        opened.session.transcript = named if is_better else opened.session.transcript


def _note_client(opened: OpenSession, hook: Hook) -> None:
    session = opened.session
    # The summary's own events may trail the end of a headless run.
    if session.state == "live" or hook.event not in ("summary", "after_compaction"):
        session.state, session.cleared = "live", False
        session.active = session.active if hook.shares_client and hook.event == "end" else time.time()
    if hook.client != session.client or hook.event == "start":
        session.client, session.client_born = hook.client, process.birth(hook.client) if hook.client else ""
        opened.host.learn(session.gauge, hook, Path(session.folder))
    session.attended, session.announces_end = hook.attended, hook.announces_end
    session.shares_client = hook.shares_client
