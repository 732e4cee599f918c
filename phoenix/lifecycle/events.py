"""One short function for each hook event. Each returns the text for the model."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from phoenix.lifecycle import continuing, handing, requests, starts, triggers
from phoenix.maintenance import backup
from phoenix.model import Hook, HookEvent
from phoenix.render.gauge import status_line
from phoenix.render.instructions import instructions
from phoenix.render.outlook import late_note
from phoenix.session import (
    OpenSession,
    compaction,
    corrections,
    edits,
    endings,
    gate,
    notes,
    read_pressure,
    rules,
    saving,
    standing,
    sync_transcript,
)
from phoenix.session.sync import await_prompt_row

_NOTE = 5000  # characters. A longer answer is a note, which leaves no room under the host's cap for a remark.


def on_start(opened: OpenSession, hook: Hook) -> str:
    session = opened.session
    # Or else its first checkpoint would wait for git.
    opened.manager.in_background(f"operator {session.id}", partial(saving.name_operator, opened), 0.2)
    with opened.manager.errors.catch("rules"):
        rules.gather(opened.manager, session.project)
        edits.absorb_rule_edits(opened)
    if hook.source in ("startup", "clear", "fork") and (session.ancestors or session.ledger.turn):
        return starts.resume(opened)  # it has started before
    ways = {"startup": starts.startup, "clear": starts.clear, "compact": starts.compact, "fork": starts.fork}
    ways |= {"emptied": starts.emptied, "first": starts.first}
    return ways.get(hook.source, starts.resume)(opened)


def on_prompt(opened: OpenSession, hook: Hook) -> str:
    parts = [requests.serve(opened, *hook.request) if hook.request else ""]
    if opened.has_answered:  # nothing else may be said, since no model may hear it
        return parts[0]
    triggers.tick(opened)
    if (prompt := hook.prompt) and prompt.text and not hook.request:
        opened.session.prompted = (time.time(), opened.session.ledger.turn)
        if hook.attended:
            corrections.hold_again(opened, prompt)
        parts.append(continuing.on_prompt(opened, prompt.text))
        if not any(parts) and handing.amount(opened, "startup") != "off":
            parts.append("\n\n".join(filter(None, [standing.news(opened), _late(opened)])))
        opened.offer(opened.manager.each_feature(lambda feature: feature.on_prompt(opened, prompt)))
    return _with_remark(opened, "".join(parts))


def _late(opened: OpenSession) -> str:
    """Return what the scribe has added to earlier work since the model got its note."""
    ledger = opened.session.ledger
    late, ledger.late = set(ledger.late), []
    return late_note(opened.view(), late, opened.session.gate.shown, opened.host.measure) if late else ""


def _with_remark(opened: OpenSession, text: str) -> str:
    return text if len(text) > _NOTE else f"{text}\n\n{gate.speak(opened.session)}".strip()


def on_step(opened: OpenSession, hook: Hook) -> str:
    compaction.carry_on(opened.session, hook.last_call)
    triggers.tick(opened)
    return _with_remark(opened, continuing.on_step(opened))


def on_turn_end(opened: OpenSession, hook: Hook) -> str:
    triggers.tick(opened)
    opened.manager.each_feature(lambda feature: feature.on_turn_end(opened))
    return ""  # any word to the model from here would cost a request


def on_subagent_start(opened: OpenSession, hook: Hook) -> str:
    await_prompt_row(opened)  # it may hold a rule
    return "" if handing.amount(opened, "startup") == "off" else notes.for_subagent(opened).text


def before_compaction(opened: OpenSession, hook: Hook) -> str:
    """Write the checkpoint, and return what the summariser is told to keep."""
    compaction.announce(opened)
    if opened.is_off or not (opened.session.cursor.rows or opened.session.ledger.items):
        return ""
    triggers.check_pressure(opened, announce=False)  # one step may have jumped past the threshold
    with opened.manager.errors.catch("checkpoint"):
        saving.write(opened, "compaction")
    return instructions(opened.view(), ask=opened.settings.self_report)


def on_summary(opened: OpenSession, hook: Hook) -> str:
    compaction.hear_summary(opened, hook.summary)
    compaction.hear_block(opened, hook.block)
    return ""


def after_compaction(opened: OpenSession, hook: Hook) -> str:
    compaction.carry_on(opened.session)
    missed = compaction.hear_block(opened, hook.block)  # unless the summary's own hook has brought it
    opened.session.ledger.late += missed
    triggers.tick(opened)
    return ""


def on_end(opened: OpenSession, hook: Hook) -> str:
    endings.end(opened, cleared=hook.source == "clear")
    if hook.source != "clear":
        opened.manager.after_reply("upkeep", partial(backup.daily, opened.manager, opened.env), 2)
    return ""


def on_status_line(opened: OpenSession, hook: Hook) -> str:
    session = opened.session
    opened.host.learn(session.gauge, replace(hook, env=opened.env), Path(session.folder))
    sync_transcript(opened, 0.02)
    this_cycle = (write.trigger for write in session.history[-20:] if write.cycle == session.ledger.cycle)
    return status_line(read_pressure(opened), saved=any(trigger != "crystallization" for trigger in this_cycle))


HANDLERS: dict[HookEvent, Callable[[OpenSession, Hook], str]] = {
    "start": on_start,
    "prompt": on_prompt,
    "step": on_step,
    "turn_end": on_turn_end,
    "subagent_start": on_subagent_start,
    "before_compaction": before_compaction,
    "summary": on_summary,
    "after_compaction": after_compaction,
    "end": on_end,
    "status_line": on_status_line,
}
