"""From a hook's payload to its output."""

import os
import time
from contextlib import closing, suppress

from phoenix import repo, settings
from phoenix.host import config, process
from phoenix.host.payload import Payload, parse, reply
from phoenix.lifecycle import endings, requests, upkeep
from phoenix.lifecycle.events import HANDLERS
from phoenix.lifecycle.keeper import Busy, Keeper, Visit, new_session
from phoenix.model.session import Session
from phoenix.monitor import pressure
from phoenix.paths import Env, data_home
from phoenix.store.database import Damaged, Unusable

_TICKS = ("UserPromptSubmit", "PostToolBatch", "PostToolUse", "Stop", "PostCompact", "StatusLine")
_SPOKEN_AT = ("SessionStart", "UserPromptSubmit", "PostToolBatch", "PostToolUse", "Stop")
_PLAIN = ("PreCompact", "StatusLine")  # their output is text, not JSON
_REBUILT_AT_ONCE = 10


def is_tick(payload: Payload) -> bool:
    """Whether the event must be quick, and may leave work for later."""
    return payload.event in _TICKS and not (payload.prompt and requests.parse(payload.prompt))


def handle(data: object, env: Env, keeper: Keeper | None = None) -> str:
    """What the hook prints. It never raises, and reads neither `os.environ` nor the working folder."""
    payload = data if isinstance(data, Payload) else parse(data)
    summariser = payload.event == "SubagentStop" and not payload.agent_type
    if payload.event not in HANDLERS or not payload.session_id or (payload.agent and not summariser):
        return ""
    own = keeper is None
    keeper = keeper or Keeper(data_home(env))
    to_model, to_user = "", list[str]()
    with keeper.trouble.contained(payload.event), suppress(Busy):
        try:
            to_model, to_user = _visit(keeper, payload, env)
        except Damaged as damage:
            keeper.trouble.warn(str(damage))
            to_model, to_user = _visit(keeper, payload, env)
        except Unusable as problem:
            keeper.trouble.warn(str(problem))
            if not is_tick(payload):
                with closing((stand_in := keeper.stand_in()).database):
                    to_model, to_user = _visit(stand_in, payload, env)
    keeper.finish()
    if own:
        keeper.database.close()
    if payload.event in _PLAIN:
        return to_model
    if payload.event in ("SessionStart", "UserPromptSubmit"):
        warnings = keeper.trouble.take(at_start=payload.event == "SessionStart")
        to_user += [f"Phoenix warning: {warning}" for warning in warnings]
    return reply(payload.event, to_model=to_model, to_user="\n".join(to_user))


def _visit(keeper: Keeper, payload: Payload, env: Env) -> tuple[str, list[str]]:
    folder = env.get("CLAUDE_PROJECT_DIR") or payload.folder
    if not os.path.isabs(folder):
        return "", []
    known = bool(keeper.sessions.revision(payload.session_id)) if keeper.resident else False
    if not known or payload.event == "SessionStart":
        project = repo.project_at(folder)
        chosen = settings.load(env, project.root)
        for problem in chosen.problems:
            keeper.trouble.warn(problem)
        if chosen.excludes(folder):
            return "", []
        with keeper.trouble.contained("rebuild", Damaged):
            upkeep.rebuild(keeper, project, env, most=_REBUILT_AT_ONCE)
        if payload.event == "SessionStart" and payload.source != "compact":
            endings.bury_dead(keeper, but=payload.session_id, project=project.key)

    def new() -> Session:
        session = new_session(payload.session_id, repo.project_at(folder), env)
        session.start = os.path.realpath(folder)
        session.forking = payload.source not in ("startup", "clear")  # older clients announce no fork
        return session

    with keeper.visit(payload.session_id, new, tick=is_tick(payload)) as visit:
        session = visit.session
        _attend(visit, payload, env)
        if visit.settings.excludes(folder):
            return "", []
        if visit.settings.excludes(payload.folder or folder):
            session.off = True  # it has moved into an excluded folder, whose work its transcript now holds
        silent = session.off and payload.event != "SessionEnd" and not requests.parse(payload.prompt)
        to_model = "" if silent else HANDLERS[payload.event](visit, payload)
        if payload.event not in _SPOKEN_AT:
            return to_model, []
        to_user, session.messages = session.messages, []
    return to_model, to_user


def _attend(visit: Visit, payload: Payload, env: Env) -> None:
    """Note what every event tells of its session."""
    session, gauge = visit.session, visit.session.gauge
    if payload.event == "StatusLine":  # it has another environment, and may trail the session's end
        session.transcript = session.transcript or payload.transcript
    else:
        session.env, session.transcript = env, payload.transcript or session.transcript
        # The summary's own events may trail the end of a headless run.
        if session.state == "live" or payload.event not in ("SubagentStop", "PostCompact"):
            session.state, session.cleared, session.active = "live", False, time.time()
        pid = int(pid_text) if (pid_text := env.get("CLAUDE_PID", "")).isdecimal() and len(pid_text) < 10 else 0
        if pid != session.client or payload.event == "SessionStart":
            session.client, session.client_born = pid, process.birth(pid)
            gauge.flag = config.size(process.option(pid, "--autocompact"))
        by_sdk = env.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")
        session.attended = env.get("CLAUDE_CODE_SESSION_ATTENDED", "0" if by_sdk else "1") != "0"
    if (
        not visit.tick
        and os.path.isabs(payload.folder)
        and (at := repo.project_at(payload.folder)).key == session.project
    ):
        session.folder = str(at.root)  # it may have entered a worktree
    pressure.use_model(gauge, payload.model)
    gauge.nominal = payload.window or gauge.nominal
