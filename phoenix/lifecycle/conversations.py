"""The turns of a conversation. Its host announces no start, and forgets the note after every turn.

So a turn finds out for itself whether its session is new or was compacted, and the note is stored and returned again.
The note stays the same to the byte until what it rests on changes, so that the host's prompt cache holds.
"""

import time
from dataclasses import replace

from phoenix.lifecycle import continuing, events, handing, requests, starts, triggers
from phoenix.model import FULL_NOTE, Carried, Hook, Prompt, Summarising
from phoenix.session import (
    OpenSession,
    SessionManager,
    corrections,
    endings,
    gate,
    notes,
    standing,
    sync_transcript,
)
from phoenix.text import digest

_NOTE_OPENING = "# Phoenix note"


def is_wanted(manager: SessionManager, hook: Hook, project: str) -> bool:
    """Whether a hook concerns Phoenix. Nothing is stored of a conversation until the user has spoken in it."""
    if hook.event != "prompt":
        return bool(manager.sessions.find(1, id=hook.session_id, state="live"))
    return bool(hook.prompt or hook.request or manager.sessions.find(1, project=project))


def on_turn(opened: OpenSession, hook: Hook) -> tuple[str, str]:
    """Return the note, and what the model is told for this turn alone."""
    carried = opened.session.carried = opened.session.carried or _start(opened, hook)
    outcome = requests.serve(opened, *hook.request) if hook.request else ""
    sync_transcript(opened)
    if opened.is_off:
        opened.session.carried = Carried()
        return "", outcome
    _refresh(opened, carried)
    triggers.tick(opened)
    if outcome.startswith(_NOTE_OPENING):  # `resume` has brought it
        _add(opened, carried, outcome)
    elif hook.prompt and not hook.request:
        outcome = _on_words(opened, carried, hook.prompt)
    return carried.text, outcome


def _start(opened: OpenSession, hook: Hook) -> Carried:
    """End the conversation's last session as cleared, and return what a start gets."""
    session, manager = opened.session, opened.manager
    if session.ancestors or session.ledger.turn:  # it was restored from its checkpoint
        return Carried()
    earlier = [each.id for each in manager.sessions.find(2, project=session.project) if each.id != session.id]
    if earlier:
        with manager.open(earlier[0]) as before:
            if not before.session.cleared:
                endings.end(before, cleared=True)
    text = events.on_start(opened, replace(hook, source="clear" if earlier else "first"))
    return Carried(text=text, basis=_basis(opened))


def _on_words(opened: OpenSession, carried: Carried, prompt: Prompt) -> str:
    """Take up the earlier work if the user's words continue it. Return a remark, if there is one."""
    session = opened.session
    session.prompted = (time.time(), session.ledger.turn)
    corrections.hold_again(opened, prompt)
    was_undecided = _is_undecided(opened)
    if handed := continuing.on_prompt(opened, prompt.text):
        _add(opened, carried, handed)
    elif was_undecided:  # the start's outline is of work that is not taken up
        carried.text, carried.basis = _note_now(opened), _basis(opened)
    opened.offer(opened.manager.each_feature(lambda feature: feature.on_prompt(opened, prompt)))
    return gate.speak(session)


def _is_undecided(opened: OpenSession) -> bool:
    """Whether there is earlier work that waits for a prompt, as there is again after a rewind to the start."""
    return opened.session.continuation == "undecided" and bool(opened.session.ancestors)


def _add(opened: OpenSession, carried: Carried, text: str) -> None:
    carried.text, carried.basis = f"{carried.text}\n\n{text}".strip(), _basis(opened)
    if opened.host.measure(carried.text) > 2 * FULL_NOTE:
        carried.text = text


def _refresh(opened: OpenSession, carried: Carried) -> None:
    """Write the note anew after a compaction, after a late reading, or if it says what no longer holds."""
    session = opened.session
    if session.ledger.cycle > carried.cycle:
        session.compaction = Summarising(cycle=session.ledger.cycle - 1)
        carried.text = starts.compact(opened)
    elif session.ledger.late or carried.basis != _basis(opened):
        carried.text = _note_now(opened)
    else:
        return
    carried.cycle, carried.basis = session.ledger.cycle, _basis(opened)


def _basis(opened: OpenSession) -> str:
    """Return a digest of the user's corrections, and of the rules in the note as they stand now."""
    session = opened.session
    entries = [(each.id, each.at) for each in opened.manager.curations.read() if each.project == session.project]
    rules = [(item.id, len(item.later)) for item in opened.view().live("rule") if item.id in session.gate.shown]
    return digest(repr((entries, sorted(rules), session.fresh, _is_undecided(opened))))


def _note_now(opened: OpenSession) -> str:
    session, cycle = opened.session, opened.session.ledger.cycle
    session.ledger.late = []
    amount = handing.amount(opened, "compact" if cycle > 1 else "clear" if session.lineage else "startup")
    if amount == "off":
        return ""
    if cycle > 1 and amount == "full":
        found = notes.after_compaction(opened, cycle - 1, "")
    elif session.ancestors and not session.continuation and amount != "pointer":
        found = notes.kept(opened, opened.view())
    elif cycle == 1 and (text := starts.from_project_at_first(opened)):
        return text
    else:
        found = notes.standing_only(opened, FULL_NOTE)
    session.gate.shown = found.shown
    standing.mark_told(session, standing.in_force(opened).live())
    return found.text
