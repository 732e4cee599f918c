"""What each kind of start is handed. Each function returns the text for the model."""

import time

from phoenix.lifecycle import continuing, earlier, handing
from phoenix.model import FULL_NOTE, STARTUP_NOTE, Note, Sections
from phoenix.render.drift import drift_note
from phoenix.session import (
    OpenSession,
    compaction,
    edits,
    endings,
    forks,
    gate,
    notes,
    saving,
    standing,
    sync_transcript,
)
from phoenix.text import ago, count


def compact(opened: OpenSession) -> str:
    session = opened.session
    sync_transcript(opened)
    edits.absorb(opened)
    number, summary = compaction.finish(session)
    if not session.repo:
        saving.look_at_repo(opened)
    amount = handing.amount(opened, "compact")
    if amount != "full":
        found = _pointer(opened, opened) if amount == "pointer" else Note("")
    elif (found := notes.after_compaction(opened, number, summary)).text:
        back = f"put back {count(len(found.restored), 'item')} that the summary dropped (`phoenix diff`)"
        opened.tell(f"Phoenix: {back if found.restored else 'kept ' + handing.tally(opened.view(), found)}.")
    session.restored = dict([*session.restored.items(), (number, found.restored if summary else found.shown)][-20:])
    gate.open_cycle(session, number + 1, found.shown)
    session.ledger.late = []
    if amount != "off":
        standing.note_told(opened, found)
    return found.text


def emptied(opened: OpenSession) -> str:
    """The user has gone back before the first prompt, and the context has lost even what the start was handed."""
    sync_transcript(opened)
    if handing.amount(opened, "startup") == "off":
        return ""
    return _begin_with(opened, notes.standing_only(opened, STARTUP_NOTE))


def clear(opened: OpenSession) -> str:
    earlier.catch_up(opened)
    if source := earlier.cleared(opened):
        before = source.session
        opened.session.lineage = [*before.lineage[-50:], before.id]
        sync_transcript(source)
        if before.off:
            _stay_off(opened)
        if not (before.ledger.turn or before.fresh) and before.ancestors:  # from its parent, so that nothing ages
            is_stored = opened.manager.sessions.revision(before.ancestors[-1])
            source = opened.manager.peek(before.ancestors[-1]) if is_stored else source
        elif before.continuation == "declined" and not before.worked and (last := earlier.latest(opened)):
            source = opened.manager.peek(last.id)  # it was only a passing question
    return _hand_on(source, opened, handing.amount(opened, "clear"), FULL_NOTE, {})


def startup(opened: OpenSession) -> str:
    if _follows_on_in_its_client(opened) or (opened.session.shares_client and earlier.left_off(opened)):
        return clear(opened)
    if not opened.session.announces_end and _was_just_off(opened):
        _stay_off(opened)
        return ""
    amount = handing.amount(opened, "startup")
    saving.look_at_repo(opened)
    earlier.catch_up(opened)
    last = earlier.latest(opened)
    source = opened.manager.peek(last.id) if last else None
    is_wanted = amount in ("full", "auto")
    if is_wanted and not last and (text := from_project(opened)):
        return f"{text}\n\n{standing.news(opened)}".strip()
    if is_wanted and last and time.time() - last.active > earlier.STALE:
        amount = "pointer"
    return _hand_on(source, opened, amount, STARTUP_NOTE, earlier.other_sessions(opened, source))


def first(opened: OpenSession) -> str:
    """A conversation's first session has no earlier work, unless somebody has left a handoff in its folder."""
    amount = handing.amount(opened, "startup")
    return from_project_at_first(opened) or _hand_on(None, opened, amount, STARTUP_NOTE, {})


def from_project_at_first(opened: OpenSession) -> str:
    """Return the note of the project's handoff, if it is wanted and the project has no other session."""
    session = opened.session
    is_first = all(each.id == session.id for each in opened.manager.sessions.find(2, project=session.project))
    is_wanted = handing.amount(opened, "startup") in ("full", "auto") and not session.fresh
    return from_project(opened) if is_first and is_wanted else ""


def _stay_off(opened: OpenSession) -> None:
    opened.switch_off(0)
    opened.tell("Phoenix: still off in this client, until `/phoenix on`.")


def _was_just_off(opened: OpenSession) -> bool:
    """Whether an editor's last session here was off. Its /clear may have started another process."""
    listed = opened.manager.sessions.find(2, folder=opened.session.folder)
    last = next((each for each in listed if each.id != opened.session.id), None)
    if not last or (last.state != "live" and time.time() - last.active > earlier.JUST_NOW):
        return False
    before = opened.manager.peek(last.id).session
    return before.off and not before.announces_end


def _follows_on_in_its_client(opened: OpenSession) -> bool:
    """Whether an editor's client was running another session until now. If so, end that one as cleared."""
    session, manager = opened.session, opened.manager
    running = manager.sessions.find(2, client=session.client, state="live") if not session.announces_end else []
    for listing in running if session.client else []:
        if listing.id != session.id and listing.client_born == session.client_born:
            with manager.open(listing.id) as before:
                endings.end(before, cleared=True)
            return True
    return False


def from_project(opened: OpenSession) -> str:
    """Return the note of a handoff that came with the project, or nothing."""
    if not (found := notes.from_outside(opened)):
        return ""
    gate.open_cycle(opened.session, opened.session.ledger.cycle, found.shown)
    standing.mark_told(opened.session, opened.curated.pins())
    return found.text


def _hand_on(source: OpenSession | None, opened: OpenSession, amount: str, budget: int, more: Sections) -> str:
    if amount == "off":
        return ""
    if source and (source.session.fresh or source.is_off):
        return _begin_with(opened, notes.standing_only(opened, STARTUP_NOTE))
    if source and (amount == "full" or (amount == "auto" and not opened.manager.can_save(opened.session))):
        return handing.take_over(source, opened, budget, more)
    if source and amount == "pointer":
        when = ago(source.session.active)
        opened.tell(f"Phoenix: the last session here was {when}; `/phoenix resume` brings it back.")
        return _begin_with(opened, _pointer(source, opened, more))
    if source and (ledger := handing.bequest(source, opened)).items:
        handing.adopt(source, opened, ledger)
        more = {"Earlier work": notes.outline(source, opened, ledger)} | more
        opened.tell(
            f"Phoenix: session {source.session.short} is at hand if you continue it. `/phoenix fresh` drops it."
        )
    if amount == "auto" and not opened.is_off:
        continuing.await_prompt(opened)
    return _begin_with(opened, notes.standing_only(opened, STARTUP_NOTE, more))


def _begin_with(opened: OpenSession, found: Note) -> str:
    gate.open_cycle(opened.session, 1, [*found.shown, *map(notes.line_key, found.text.split("\n"))])
    if found.shown and not opened.session.messages:
        opened.tell(f"Phoenix: {count(len(found.shown), 'standing item')} handed on; `/phoenix rules` lists them.")
    standing.note_told(opened, found)
    return found.text


def _pointer(source: OpenSession, opened: OpenSession, more: Sections | None = None) -> Note:
    session = source.session
    line = f"`phoenix resume {session.short}` prints the note of a session last active {ago(session.active)}."
    return notes.standing_only(opened, STARTUP_NOTE, {"Earlier work": [line]} | (more or {}))


def resume(opened: OpenSession, source_name: str = "resume") -> str:
    """The history is in the context already; only the repository may have moved on."""
    session, amount = opened.session, handing.amount(opened, source_name)
    before = opened.manager.copy_of(session.model_copy())
    saving.look_at_repo(opened)
    drift = notes.drift_since(before, opened)
    if amount in ("full", "pointer") and "resumed" not in session.gate.said:
        session.gate.said.append("resumed")  # the client replays the note that an earlier resume got
        sync_transcript(opened)
        return (
            notes.handed_on(opened, opened, opened.view(), drift) if amount == "full" else _pointer(opened, opened)
        ).text
    if amount == "off" or not drift:
        return ""
    opened.tell("Phoenix: the repository has changed since this session was last active.")
    return drift_note(drift)


def fork(opened: OpenSession) -> str:
    opened.session.repo = forks.link(opened, by_client=not opened.session.shares_client)
    return resume(opened, "fork")
