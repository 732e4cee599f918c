"""One short function for each hook event. Each returns the text for the model."""

import time
from collections.abc import Callable
from functools import partial

from phoenix import repo
from phoenix.host.payload import Payload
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
from phoenix.lifecycle.keeper import Visit
from phoenix.monitor import window
from phoenix.render.gauge import status_line
from phoenix.render.note import instructions
from phoenix.transcript import human_text, summary_text

_LAG = 0.12  # seconds by which the client's writing of a row may trail its hook


def session_start(visit: Visit, payload: Payload) -> str:
    session = visit.session
    if visit.keeper.resident:  # or else its first checkpoint would wait for git
        visit.keeper.later(f"operator {session.id}", partial(_name_operator, visit), 0.2)
    if payload.source in ("startup", "clear", "fork") and (session.ancestors or session.ledger.turn):
        return starts.resume(visit)  # it has started before
    ways = {"startup": starts.startup, "clear": starts.clear, "compact": starts.compact, "fork": starts.fork}
    return ways.get(payload.source, starts.resume)(visit)


def _name_operator(visit: Visit) -> None:
    visit.session.operator = visit.session.operator or repo.user_name(visit.project.root, visit.env)


def user_prompt_submit(visit: Visit, payload: Payload) -> str:
    answer = ""
    if (request := requests.parse(payload.prompt)) and not (
        payload.prompt.startswith("/handoff") and wrapup.is_theirs(visit)
    ):
        answer = requests.serve(visit, *request)
    _tick(visit)
    if not request and (prompt := human_text(payload.prompt)):
        for part in (reminders, recall, rhythm):
            with visit.keeper.trouble.contained(part.__name__.rpartition(".")[2]):
                part.on_prompt(visit, prompt)
    # A note leaves no room under the client's cap: a remark then waits for the next event.
    return answer if len(answer) > 5000 else f"{answer}\n\n{gate.speak(visit.session)}".strip()


def post_tool_batch(visit: Visit, payload: Payload) -> str:
    visit.session.awaited = payload.last_call
    _tick(visit)
    return gate.speak(visit.session)


def stop(visit: Visit, payload: Payload) -> str:
    _tick(visit)
    wrapup.on_stop(visit)
    return ""  # any word to the model from here would cost a request


def _tick(visit: Visit) -> None:
    keeper, session = visit.keeper, visit.session
    if session.off:
        return
    if caught_up := follow(visit, 0.02 if keeper.resident else 0.15):
        triggers.check_pressure(visit)
    if caught_up and (session.triggers.due == "asked" or session.triggers.reported or not keeper.resident):
        triggers.check_crystals(visit)
    if keeper.resident:
        keeper.later(f"tend {session.id}", partial(triggers.tend, keeper, session.id), 0.05)


def pre_compact(visit: Visit, payload: Payload) -> str:
    session = visit.session
    with visit.keeper.trouble.contained("transcript"):
        follow(visit)
        deadline = time.monotonic() + _LAG
        while session.awaited and session.awaited not in session.cursor.answered and time.monotonic() < deadline:
            time.sleep(0.01)
            follow(visit)
    session.awaited, session.compacting, session.summary = "", session.ledger.cycle, ""
    if not (session.cursor.rows or session.ledger.items):
        return ""
    triggers.check_pressure(visit, announce=False)  # one step may have jumped past the threshold
    with visit.keeper.trouble.contained("checkpoint"):
        saving.write(visit, "compaction")
    return instructions(visit.view())


def subagent_stop(visit: Visit, payload: Payload) -> str:
    """The summariser's reply is the only sight of the summary before the note is due."""
    if visit.session.compacting and "</summary>" in payload.summary:
        visit.session.summary = summary_text(payload.summary)
    return ""


def post_compact(visit: Visit, payload: Payload) -> str:
    visit.session.summary, visit.session.compacting = "", 0  # the summary's row, once written, is what gets harvested
    _tick(visit)
    return ""


def session_end(visit: Visit, payload: Payload) -> str:
    endings.end(visit, cleared=payload.source == "clear")
    if payload.source != "clear":
        visit.keeper.later("upkeep", partial(upkeep.daily, visit.keeper, visit.env), 2)
    return ""


def statusline(visit: Visit, payload: Payload) -> str:
    session = visit.session
    window.learn(session.gauge, limits(visit), payload.tokens, payload.percent)
    follow(visit, 0.02)
    saved = any(
        write.cycle == session.ledger.cycle and write.trigger != "crystallization" for write in session.history[-20:]
    )
    return status_line(reading(visit), saved)


HANDLERS: dict[str, Callable[[Visit, Payload], str]] = {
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
