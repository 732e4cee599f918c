"""One short function for each hook event. Each returns the text for the model."""

import time
from collections.abc import Callable
from functools import partial

from phoenix import repo
from phoenix.hosts.claude.state import state_of
from phoenix.lifecycle import (
    endings,
    gate,
    recall,
    reminders,
    requests,
    rhythm,
    saving,
    starts,
    triggers,
    upkeep,
    wrapup,
)
from phoenix.lifecycle.follow import follow, limits, reading
from phoenix.lifecycle.hook import Hook
from phoenix.lifecycle.keeper import OpenSession
from phoenix.monitor import window
from phoenix.render.gauge import status_line
from phoenix.render.instructions import instructions
from phoenix.transcript import summary_text

_LAG = 0.12  # seconds by which the client's writing of a row may trail its hook


def session_start(visit: OpenSession, hook: Hook) -> str:
    session = visit.session
    if visit.keeper.resident:  # or else its first checkpoint would wait for git
        visit.keeper.later(f"operator {session.id}", partial(_name_operator, visit), 0.2)
    if hook.source in ("startup", "clear", "fork") and (session.ancestors or session.ledger.turn):
        return starts.resume(visit)  # it has started before
    ways = {"startup": starts.startup, "clear": starts.clear, "compact": starts.compact, "fork": starts.fork}
    return ways.get(hook.source, starts.resume)(visit)


def _name_operator(visit: OpenSession) -> None:
    visit.session.operator = visit.session.operator or repo.user_name(visit.project.root, visit.env)


def user_prompt_submit(visit: OpenSession, hook: Hook) -> str:
    answer = ""
    if hook.request and not (hook.prompt.startswith("/handoff") and wrapup.is_theirs(visit)):
        answer = requests.serve(visit, *hook.request)
    _tick(visit)
    if not hook.request and hook.said.text:
        for part in (reminders, recall, rhythm):
            with visit.keeper.errors.catch(part.__name__.rpartition(".")[2]):
                part.on_prompt(visit, hook.said)
    # A note leaves no room under the client's cap: a remark then waits for the next event.
    return answer if len(answer) > 5000 else f"{answer}\n\n{gate.speak(visit.session)}".strip()


def post_tool_batch(visit: OpenSession, hook: Hook) -> str:
    visit.session.awaited = hook.last_call
    _tick(visit)
    return gate.speak(visit.session)


def stop(visit: OpenSession, hook: Hook) -> str:
    _tick(visit)
    wrapup.on_stop(visit)
    return ""  # any word to the model from here would cost a request


def _tick(visit: OpenSession) -> None:
    keeper, session = visit.keeper, visit.session
    if session.off:
        return
    if caught_up := follow(visit, 0.02 if keeper.resident else 0.15):
        triggers.check_pressure(visit)
    if caught_up and (session.triggers.due == "asked" or session.triggers.reported or not keeper.resident):
        triggers.check_crystals(visit)
    if keeper.resident:
        keeper.later(f"tend {session.id}", partial(triggers.tend, keeper, session.id), 0.05)


def pre_compact(visit: OpenSession, hook: Hook) -> str:
    session = visit.session
    with visit.keeper.errors.catch("transcript"):
        follow(visit)
        deadline = time.monotonic() + _LAG
        while (
            session.awaited and session.awaited not in state_of(session.cursor).answered and time.monotonic() < deadline
        ):
            time.sleep(0.01)
            follow(visit)
    session.awaited, session.compacting, session.summary = "", session.ledger.cycle, ""
    if not (session.cursor.rows or session.ledger.items):
        return ""
    triggers.check_pressure(visit, announce=False)  # one step may have jumped past the threshold
    with visit.keeper.errors.catch("checkpoint"):
        saving.write(visit, "compaction")
    return instructions(visit.view())


def subagent_stop(visit: OpenSession, hook: Hook) -> str:
    """The summariser's reply is the only sight of the summary before the note is due."""
    if visit.session.compacting and "</summary>" in hook.summary:
        visit.session.summary = summary_text(hook.summary)
    return ""


def post_compact(visit: OpenSession, hook: Hook) -> str:
    visit.session.summary, visit.session.compacting = "", 0  # the summary's row, once written, is what gets harvested
    _tick(visit)
    return ""


def session_end(visit: OpenSession, hook: Hook) -> str:
    endings.end(visit, cleared=hook.source == "clear")
    if hook.source != "clear":
        visit.keeper.later("upkeep", partial(upkeep.daily, visit.keeper, visit.env), 2)
    return ""


def statusline(visit: OpenSession, hook: Hook) -> str:
    session = visit.session
    window.learn(session.gauge, limits(visit), hook.tokens, hook.percent)
    follow(visit, 0.02)
    saved = any(
        write.cycle == session.ledger.cycle and write.trigger != "crystallization" for write in session.history[-20:]
    )
    return status_line(reading(visit), saved)


HANDLERS: dict[str, Callable[[OpenSession, Hook], str]] = {
    "SessionStart": session_start,
    "UserPromptSubmit": user_prompt_submit,
    "PostToolBatch": post_tool_batch,
    "PostToolUse": post_tool_batch,  # on clients that have no PostToolBatch
    "Stop": stop,
    "PreCompact": pre_compact,
    "SubagentStop": subagent_stop,
    "PostCompact": post_compact,
    "SessionEnd": session_end,
    "StatusLine": statusline,
}
