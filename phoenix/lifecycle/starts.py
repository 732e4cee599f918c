"""SessionStart: what each kind of start is handed. Each function returns the text for the model."""

import time
from itertools import product
from pathlib import Path

from phoenix.ledger.inheritance import inherit
from phoenix.lifecycle import edits, forks, gate, handoff, notes, saving
from phoenix.lifecycle.follow import follow, start_over
from phoenix.lifecycle.keeper import OpenSession
from phoenix.model import FULL_NOTE, STARTUP_NOTE, Ledger, Listing, Note
from phoenix.monitor import pressure
from phoenix.render.drift import drift_note
from phoenix.store.checkpoints import SUFFIX
from phoenix.text import count

STALE = 14 * 86400  # seconds after which a session is only pointed to
_NAMED = {"rule": "rule", "dead_end": "dead end", "decision": "decision", "thread": "open thread"}


def _amount(visit: OpenSession, source: str) -> str:
    settings = visit.settings
    return str(getattr(settings, f"on_{source}")) if visit.session.attended or settings.headless_notes else "off"


def compact(visit: OpenSession) -> str:
    session = visit.session
    follow(visit)
    edits.absorb(visit)
    ledger = session.ledger
    # The boundary is usually not on the disk yet, and PreCompact may never have run.
    recorded = ledger.cycle > session.compacting if session.compacting else bool(ledger.summary)
    number = ledger.cycle - recorded
    summary = session.summary or (ledger.summary if recorded else "")
    session.summary, session.compacting, session.triggers.pressure, session.messages = "", 0, number, []
    pressure.forget_reading(session.gauge)
    if not session.repo:
        saving.look_at_repo(visit)
    amount = _amount(visit, "compact")
    if amount != "full":
        found = _pointer(visit, visit) if amount == "pointer" else Note("")
    elif (found := notes.after_compaction(visit, number, summary)).text:
        back = f"put back {count(len(found.restored), 'item')} that the summary dropped (`phoenix diff`)"
        visit.tell(f"Phoenix: {back if found.restored else 'kept ' + _tally(visit.view(), found)}.")
    session.restored = dict([*session.restored.items(), (number, found.restored if summary else found.shown)][-20:])
    gate.open_cycle(session, number + 1, found.shown)
    return found.text


def clear(visit: OpenSession) -> str:
    """Nothing links the new session to the cleared one but the client that ran both."""
    session, sessions = visit.session, visit.keeper.sessions
    same = {"client": session.client} if session.client else {"folder": session.folder, "state": "ended"}
    for listing in sessions.find(5, **same):
        if listing.id != session.id and listing.project == session.project:
            source = visit.keeper.peek(listing.id)
            earlier = source.session
            if earlier.client_born in (session.client_born, "") and (earlier.cleared or session.client):
                session.lineage = [*earlier.lineage[-50:], earlier.id]
                follow(source)
                if (
                    not (earlier.ledger.turn or earlier.fresh)
                    and earlier.ancestors
                    and sessions.revision(earlier.ancestors[-1])
                ):
                    source = visit.keeper.peek(earlier.ancestors[-1])  # it was empty, and ages nothing
                return _hand_on(source, visit, _amount(visit, "clear"), FULL_NOTE, {})
    return _hand_on(None, visit, _amount(visit, "clear"), FULL_NOTE, {})


def startup(visit: OpenSession) -> str:
    session, amount = visit.session, _amount(visit, "startup")
    saving.look_at_repo(visit)
    last = latest(visit)
    source = visit.keeper.peek(last.id) if last else None
    if not source and amount == "full" and (offered := handoff.offer(visit)):
        return offered
    passed = {session.id, *([source.session.id, *source.session.ancestors] if source else [])}
    others = [
        _name(each)
        for each in visit.keeper.sessions.find(12, project=session.project)
        if each.id not in passed and each.worked and each.state != "imported" and time.time() - each.active < STALE
        if each.attended or each.state == "live"
    ]
    if last and amount == "full" and time.time() - last.active > STALE:
        amount = "pointer"
    return _hand_on(
        source, visit, amount, STARTUP_NOTE, {"Other sessions of this project": others[:3]} if others else {}
    )


def latest(visit: OpenSession) -> Listing | None:
    """The last session that did work in this worktree and is over.

    Attended goes before headless, this branch before others, and one started in this very folder before the rest.
    """
    session = visit.session
    branch = session.repo.branch if session.repo else ""
    for attended, also in product((True, False), ({"branch": branch}, {})):
        found = visit.keeper.sessions.find(20, over=True, folder=session.folder, worked=True, attended=attended, **also)
        if found := [each for each in found if each.project == session.project and each.id != session.id]:
            return min(found, key=lambda each: (each.start or each.folder) != (session.start or session.folder))
    return None


def _name(other: Listing) -> str:
    topic = Path(other.file).name.removesuffix(SUFFIX)[11:]
    when = "still running" if other.state == "live" else f"ended {notes.ago(other.active)}"
    facts = ", ".join(fact for fact in (topic, other.branch and f"branch {other.branch}", when) if fact)
    return f"`phoenix resume {other.id[:8]}`: {facts}"


def _hand_on(source: OpenSession | None, visit: OpenSession, amount: str, budget: int, more: notes.Extras) -> str:
    session = visit.session
    if amount == "off":
        return ""
    if source and (source.session.fresh or source.session.off):
        found = notes.pins_only(visit, budget)
    elif not source:
        found = notes.pins_only(visit, budget, more)
    elif amount == "pointer":
        found = _pointer(source, visit, more)
        visit.tell(
            f"Phoenix: the last session here was {notes.ago(source.session.active)}; `/phoenix resume` brings it back."
        )
    else:
        return take_over(source, visit, budget, more)
    gate.open_cycle(session, 1, found.shown)
    if found.shown and not session.messages:
        visit.tell(f"Phoenix: {count(len(found.shown), 'pinned item')} handed on.")
    return found.text


def take_over(
    source: OpenSession, visit: OpenSession, budget: int = FULL_NOTE, more: notes.Extras | None = None
) -> str:
    """Have the session inherit the source's ledger, and return the note."""
    session, earlier = visit.session, source.session
    follow(source)  # the client may have written its last rows after SessionEnd
    edits.absorb(source)
    corrected = source.corrected()
    heir = inherit(corrected, earlier.id)
    taken = {item.id for item in heir.items}
    heir.items[:0] = [item for item in session.ledger.live() if item.source.session and item.id not in taken]
    start_over(session, heir)
    session.ancestors = [*earlier.ancestors[-20:], earlier.id]
    if not session.repo:
        saving.look_at_repo(visit)
    ledger = visit.curated.view(corrected)
    found = notes.handed_on(source, visit, ledger, notes.drift_since(source, visit), budget, more)
    gate.open_cycle(session, session.gate.cycle or 1, found.shown)
    if found.text:
        ending = " after a crash" if earlier.state == "crashed" else ""
        visit.tell(
            f"Phoenix: picked up session {earlier.short}{ending}: {_tally(ledger, found)}. `/phoenix fresh` drops it."
        )
    return found.text


def _pointer(source: OpenSession, visit: OpenSession, more: notes.Extras | None = None) -> Note:
    earlier = source.session
    line = f"`phoenix resume {earlier.short}` prints the note of a session last active {notes.ago(earlier.active)}."
    return notes.pins_only(visit, STARTUP_NOTE, {"Earlier work": [line]} | (more or {}))


def resume(visit: OpenSession, source_name: str = "resume") -> str:
    """The history is in the context already; only the repository may have moved on."""
    session, amount = visit.session, _amount(visit, source_name)
    before = OpenSession(visit.keeper, session.model_copy(), saved=False)
    saving.look_at_repo(visit)
    drift = notes.drift_since(before, visit)
    if amount in ("full", "pointer") and "resumed" not in session.gate.said:
        session.gate.said.append("resumed")  # the client replays the note that an earlier resume got
        follow(visit)
        return (notes.handed_on(visit, visit, visit.view(), drift) if amount == "full" else _pointer(visit, visit)).text
    if amount == "off" or not drift:
        return ""
    visit.tell("Phoenix: the repository has changed since this session was last active.")
    return drift_note(drift)


def fork(visit: OpenSession) -> str:
    visit.session.repo = forks.link(visit, by_client=True)
    return resume(visit, "fork")


def _tally(ledger: Ledger, found: Note) -> str:
    shown = set(found.shown)
    kinds = [item.kind for item in ledger.items if item.id in shown]
    parts = [count(kinds.count(kind), name) for kind, name in _NAMED.items() if kind in kinds]
    return ", ".join(parts) or "what was said, and where the work stands"
