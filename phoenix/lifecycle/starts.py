"""What each kind of start is handed. Each function returns the text for the model."""

import time
from itertools import product
from pathlib import Path

from phoenix.ledger.inheritance import inherit
from phoenix.model import FULL_NOTE, STARTUP_NOTE, Ledger, Listing, Note, Sections, Session
from phoenix.render.drift import drift_note
from phoenix.session import (
    OpenSession,
    compaction,
    edits,
    endings,
    forks,
    gate,
    notes,
    privacy,
    saving,
    sync_transcript,
)
from phoenix.session.sync import start_over
from phoenix.store.checkpoints import SUFFIX
from phoenix.text import ago, count

STALE = 14 * 86400  # seconds after which a session is only pointed to
_JUST_NOW = 3600  # seconds
_NAMED = {"rule": "rule", "dead_end": "dead end", "decision": "decision", "thread": "open thread"}


def _amount(opened: OpenSession, source: str) -> str:
    settings = opened.settings
    return (
        str(getattr(settings, f"on_{source}")).replace("auto", "full")
        if opened.session.attended or settings.headless_notes
        else "off"
    )


def compact(opened: OpenSession) -> str:
    session = opened.session
    sync_transcript(opened)
    edits.absorb(opened)
    number, summary = compaction.finish(session)
    if not session.repo:
        saving.look_at_repo(opened)
    amount = _amount(opened, "compact")
    if amount != "full":
        found = _pointer(opened, opened) if amount == "pointer" else Note("")
    elif (found := notes.after_compaction(opened, number, summary)).text:
        back = f"put back {count(len(found.restored), 'item')} that the summary dropped (`phoenix diff`)"
        opened.tell(f"Phoenix: {back if found.restored else 'kept ' + _tally(opened.view(), found)}.")
    session.restored = dict([*session.restored.items(), (number, found.restored if summary else found.shown)][-20:])
    gate.open_cycle(session, number + 1, found.shown)
    return found.text


def clear(opened: OpenSession) -> str:
    source = _cleared(opened)
    if source:
        earlier = source.session
        opened.session.lineage = [*earlier.lineage[-50:], earlier.id]
        sync_transcript(source)
        if earlier.off:
            _stay_off(opened)
        had_no_turns = not (earlier.ledger.turn or earlier.fresh)
        if had_no_turns and earlier.ancestors and opened.manager.sessions.revision(earlier.ancestors[-1]):
            source = opened.manager.peek(earlier.ancestors[-1])  # inherit from its parent, so that nothing ages
    return _hand_on(source, opened, _amount(opened, "clear"), FULL_NOTE, {})


def _cleared(opened: OpenSession) -> OpenSession | None:
    """Return the session that was cleared. Nothing links it to the new one but the client that ran both."""
    session = opened.session
    same = {"client": session.client} if session.client else {"folder": session.folder, "state": "ended"}
    for listing in opened.manager.sessions.find(5, **same):
        if (
            listing.id != session.id
            and listing.project == session.project
            and listing.client_born in (session.client_born, "")
        ):
            source = opened.manager.peek(listing.id)
            if source.session.cleared or session.client:
                return source
    return None


def startup(opened: OpenSession) -> str:
    if _follows_on_in_its_client(opened):
        return clear(opened)
    if not opened.session.announces_end and _was_just_off(opened):
        _stay_off(opened)
        return ""
    amount = _amount(opened, "startup")
    saving.look_at_repo(opened)
    last = latest(opened)
    source = opened.manager.peek(last.id) if last else None
    if amount == "full" and not last and (text := from_project(opened)):
        return text
    if amount == "full" and last and time.time() - last.active > STALE:
        amount = "pointer"
    return _hand_on(source, opened, amount, STARTUP_NOTE, _other_sessions(opened, source))


def _stay_off(opened: OpenSession) -> None:
    opened.switch_off(0)
    opened.tell("Phoenix: still off in this client, until `/phoenix on`.")


def _was_just_off(opened: OpenSession) -> bool:
    """Whether an editor's last session here was off. Its /clear may have started another process."""
    listed = opened.manager.sessions.find(2, folder=opened.session.folder)
    last = next((each for each in listed if each.id != opened.session.id), None)
    if not last or (last.state != "live" and time.time() - last.active > _JUST_NOW):
        return False
    earlier = opened.manager.peek(last.id).session
    return earlier.off and not earlier.announces_end


def _follows_on_in_its_client(opened: OpenSession) -> bool:
    """Whether an editor's client was running another session until now. If so, end that one as cleared."""
    session, manager = opened.session, opened.manager
    running = manager.sessions.find(2, client=session.client, state="live") if not session.announces_end else []
    for listing in running if session.client else []:
        if listing.id != session.id and listing.client_born == session.client_born:
            with manager.open(listing.id) as earlier:
                endings.end(earlier, cleared=True)
            return True
    return False


def from_project(opened: OpenSession) -> str:
    """Return the note of a handoff that came with the project, or nothing."""
    if not (found := notes.from_outside(opened)):
        return ""
    gate.open_cycle(opened.session, opened.session.ledger.cycle, found.shown)
    return found.text


def _other_sessions(opened: OpenSession, source: OpenSession | None) -> Sections:
    passed = {opened.session.id, *([source.session.id, *source.session.ancestors] if source else [])}
    recent = opened.manager.sessions.find(12, project=opened.session.project)
    passed |= privacy.excluded_sessions(opened.manager, opened.settings)
    others = [_name(each) for each in recent if each.id not in passed and _is_worth_naming(each)]
    return {"Other sessions of this project": others[:3]} if others else {}


def _is_worth_naming(other: Listing) -> bool:
    is_recent_work = other.worked and other.state != "imported" and time.time() - other.active < STALE
    return is_recent_work and (other.attended or other.state == "live")


def latest(opened: OpenSession) -> Listing | None:
    """Return the last session that did work in this worktree and is over, or in an editor, may be.

    Attended goes before headless, this branch before others, and one started in this very folder before the rest.
    """
    session = opened.session
    branch = session.repo.branch if session.repo else ""
    for attended, also in product((True, False), ({"branch": branch}, {})):
        found = opened.manager.sessions.find(
            20, over=session.announces_end, folder=session.folder, worked=True, attended=attended, **also
        )
        if found := [each for each in found if _may_precede(each, session)]:
            return min(found, key=lambda each: (each.start or each.folder) != (session.start or session.folder))
    return None


def _may_precede(other: Listing, session: Session) -> bool:
    return other.project == session.project and other.id != session.id and other.state != "imported"


def _name(other: Listing) -> str:
    topic = Path(other.file).name.removesuffix(SUFFIX)[11:]
    when = "still running" if other.state == "live" else f"ended {ago(other.active)}"
    facts = ", ".join(fact for fact in (topic, other.branch and f"branch {other.branch}", when) if fact)
    return f"`phoenix resume {other.id[:8]}`: {facts}"


def _hand_on(source: OpenSession | None, opened: OpenSession, amount: str, budget: int, more: Sections) -> str:
    session = opened.session
    if amount == "off":
        return ""
    if source and (source.session.fresh or source.is_off):
        found = notes.pins_only(opened, budget)
    elif not source:
        found = notes.pins_only(opened, budget, more)
    elif amount == "pointer":
        found = _pointer(source, opened, more)
        opened.tell(
            f"Phoenix: the last session here was {ago(source.session.active)}; `/phoenix resume` brings it back."
        )
    else:
        return take_over(source, opened, budget, more)
    gate.open_cycle(session, 1, found.shown)
    if found.shown and not session.messages:
        opened.tell(f"Phoenix: {count(len(found.shown), 'pinned item')} handed on.")
    return found.text


def take_over(source: OpenSession, opened: OpenSession, budget: int = FULL_NOTE, more: Sections | None = None) -> str:
    """Have the session inherit the source's ledger, and return the note."""
    session, earlier = opened.session, source.session
    sync_transcript(source)  # the client may have written its last rows after its end
    edits.absorb(source)
    corrected = source.bequest(to_a_person=session.attended)
    heir = inherit(corrected, earlier.id)
    taken = {item.id for item in heir.items}
    heir.items[:0] = [item for item in session.ledger.live() if item.source.session and item.id not in taken]
    start_over(session, heir)
    session.ancestors = [*earlier.ancestors[-20:], earlier.id]
    if not session.repo:
        saving.look_at_repo(opened)
    ledger = opened.curated.view(corrected)
    found = notes.handed_on(source, opened, ledger, notes.drift_since(source, opened), budget, more)
    gate.open_cycle(session, session.gate.cycle or 1, found.shown)
    if found.text:
        ending = " after a crash" if earlier.state == "crashed" else ""
        opened.tell(
            f"Phoenix: picked up session {earlier.short}{ending}: {_tally(ledger, found)}. `/phoenix fresh` drops it."
        )
    return found.text


def _pointer(source: OpenSession, opened: OpenSession, more: Sections | None = None) -> Note:
    earlier = source.session
    line = f"`phoenix resume {earlier.short}` prints the note of a session last active {ago(earlier.active)}."
    return notes.pins_only(opened, STARTUP_NOTE, {"Earlier work": [line]} | (more or {}))


def resume(opened: OpenSession, source_name: str = "resume") -> str:
    """The history is in the context already; only the repository may have moved on."""
    session, amount = opened.session, _amount(opened, source_name)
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
    opened.session.repo = forks.link(opened, by_client=True)
    return resume(opened, "fork")


def _tally(ledger: Ledger, found: Note) -> str:
    shown = set(found.shown)
    kinds = [item.kind for item in ledger.items if item.id in shown]
    parts = [count(kinds.count(kind), name) for kind, name in _NAMED.items() if kind in kinds]
    return ", ".join(parts) or "what was said, and where the work stands"
