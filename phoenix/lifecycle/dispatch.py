"""From a hook's payload to its output."""

import os
import time
from contextlib import closing, suppress

from phoenix import repo, settings
from phoenix.hosts import process
from phoenix.hosts.claude.payload import reply
from phoenix.lifecycle import endings, upkeep
from phoenix.lifecycle.events import HANDLERS
from phoenix.lifecycle.hook import Hook
from phoenix.lifecycle.keeper import Busy, OpenSession, SessionManager, new_session
from phoenix.model import Session
from phoenix.monitor import pressure
from phoenix.paths import Env, data_home
from phoenix.store.database import Damaged, Unusable

_SPOKEN_AT = ("SessionStart", "UserPromptSubmit", "PostToolBatch", "PostToolUse", "Stop")
_PLAIN = ("PreCompact", "StatusLine")  # their output is text, not JSON
_REBUILT_AT_ONCE = 10


def handle(data: object, env: Env, keeper: SessionManager | None = None) -> str:
    """What the hook prints. It never raises, and reads neither `os.environ` nor the working folder."""
    hook = data if isinstance(data, Hook) else Hook.of(data)
    summariser = hook.event == "SubagentStop" and not hook.agent_type
    if hook.event not in HANDLERS or not hook.session_id or (hook.agent and not summariser):
        return ""
    own = keeper is None
    keeper = keeper or SessionManager(data_home(env))
    to_model, to_user = "", list[str]()
    with keeper.errors.catch(hook.event), suppress(Busy):
        try:
            to_model, to_user = _visit(keeper, hook, env)
        except Damaged as damage:
            keeper.errors.warn(str(damage))
            to_model, to_user = _visit(keeper, hook, env)
        except Unusable as problem:
            keeper.errors.warn(str(problem))
            if not hook.is_tick:
                with closing((stand_in := keeper.stand_in()).database):
                    to_model, to_user = _visit(stand_in, hook, env)
                    stand_in.finish()
    keeper.finish()
    if own:
        keeper.database.close()
    if hook.event in _PLAIN:
        return to_model
    if hook.event in ("SessionStart", "UserPromptSubmit"):
        warnings = keeper.errors.take(at_start=hook.event == "SessionStart")
        to_user += [f"Phoenix warning: {warning}" for warning in warnings]
    return reply(hook.event, to_model=to_model, to_user="\n".join(to_user))


def _visit(keeper: SessionManager, hook: Hook, env: Env) -> tuple[str, list[str]]:
    folder = env.get("CLAUDE_PROJECT_DIR") or hook.folder
    if not os.path.isabs(folder):
        return "", []
    known = bool(keeper.sessions.revision(hook.session_id)) if keeper.resident else False
    if not known or hook.event == "SessionStart":
        project = repo.project_at(folder)
        chosen = settings.load(env, project.root)
        for problem in chosen.problems:
            keeper.errors.warn(problem)
        if chosen.excludes(folder):
            return "", []
        with keeper.errors.catch("rebuild", Damaged):
            upkeep.rebuild(keeper, project, env, most=_REBUILT_AT_ONCE)
        if hook.event == "SessionStart" and hook.source != "compact":
            endings.bury_dead(keeper, but=hook.session_id, project=project.key)

    def new() -> Session:
        session = new_session(hook.session_id, repo.project_at(folder), env)
        session.start = os.path.realpath(folder)
        session.forking = hook.source not in ("startup", "clear")  # older clients announce no fork
        return session

    with keeper.visit(hook.session_id, new, tick=hook.is_tick) as visit:
        session = visit.session
        _attend(visit, hook, env)
        if visit.settings.excludes(folder):
            return "", []
        if visit.settings.excludes(hook.folder or folder):
            session.off = True  # it has moved into an excluded folder, whose work its transcript now holds
        silent = session.off and hook.event != "SessionEnd" and not hook.request
        to_model = "" if silent else HANDLERS[hook.event](visit, hook)
        if hook.event not in _SPOKEN_AT:
            return to_model, []
        to_user, session.messages = session.messages, []
    return to_model, to_user


def _attend(visit: OpenSession, hook: Hook, env: Env) -> None:
    """Note what every event tells of its session."""
    session, gauge = visit.session, visit.session.gauge
    if hook.event == "StatusLine":  # it has another environment, and may trail the session's end
        session.transcript = session.transcript or hook.transcript
    else:
        session.env, session.transcript = env, hook.transcript or session.transcript
        # The summary's own events may trail the end of a headless run.
        if session.state == "live" or hook.event not in ("SubagentStop", "PostCompact"):
            session.state, session.cleared, session.active = "live", False, time.time()
        pid = int(pid_text) if (pid_text := env.get("CLAUDE_PID", "")).isdecimal() and len(pid_text) < 10 else 0
        if pid != session.client or hook.event == "SessionStart":
            session.client, session.client_born = pid, process.birth(pid)
            gauge.flag = settings.size(process.option(pid, "--autocompact"))
        by_sdk = env.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")
        session.attended = env.get("CLAUDE_CODE_SESSION_ATTENDED", "0" if by_sdk else "1") != "0"
    if not visit.tick and os.path.isabs(hook.folder) and (at := repo.project_at(hook.folder)).key == session.project:
        session.folder = str(at.root)  # it may have entered a worktree
    pressure.use_model(gauge, hook.model)
    gauge.nominal = hook.window or gauge.nominal
