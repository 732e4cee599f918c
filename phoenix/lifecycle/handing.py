"""Hands an earlier session's work to a new one."""

from functools import partial

from phoenix.ledger import branches
from phoenix.ledger.inheritance import inherit, without_words
from phoenix.model import FULL_NOTE, Ledger, Note, Sections
from phoenix.session import OpenSession, SessionManager, edits, gate, notes, saving, standing, sync_transcript
from phoenix.session.sync import start_over
from phoenix.text import count

_OF_THE_WORK = ("items", "log", "plan_log", "exchanges", "files", "last_test", "inherited_readings")
_NAMED = {"rule": "rule", "dead_end": "dead end", "decision": "decision", "thread": "open thread"}


def amount(opened: OpenSession, source: str) -> str:
    """Return how much a kind of start gets, by the settings."""
    settings = opened.settings
    return str(getattr(settings, f"on_{source}")) if opened.session.attended or settings.headless_notes else "off"


def bequest(source: OpenSession, opened: OpenSession) -> Ledger:
    """Return what the source has to hand to this session."""
    sync_transcript(source)  # the client may have written its last rows after its end
    edits.absorb(source)
    if not opened.session.repo:
        saving.look_at_repo(opened)
    ledger, then, now = source.bequest(to_a_person=opened.session.attended), source.session.repo, opened.session.repo
    if then and now and then.branch != now.branch:
        branches.leave(ledger, then.branch)
    return ledger


def adopt(source: OpenSession, opened: OpenSession, ledger: Ledger) -> None:
    """Have the session start from the source's ledger, besides what it has inherited before."""
    session, earlier = opened.session, source.session
    heir = inherit(ledger, earlier.id)
    if earlier.repo and session.repo and earlier.repo.branch != session.repo.branch:
        heir.last_test = None
    taken = {item.id for item in heir.items}
    heir.items[:0] = [item for item in session.ledger.live() if item.source.session and item.id not in taken]
    start_over(session, heir)
    session.cursor.private = list(dict.fromkeys([*earlier.cursor.private, *session.cursor.private]))
    session.ancestors = [*earlier.ancestors[-20:], earlier.id]


def drop(opened: OpenSession) -> None:
    """Have the session keep nothing that it inherited."""
    session = opened.session
    start_over(session, Ledger())
    session.ancestors, session.lineage, session.continuation = [], [], ""


def take_over(source: OpenSession, opened: OpenSession, budget: int = FULL_NOTE, more: Sections | None = None) -> str:
    """Have the session inherit the source's ledger, and return the note, without the rules that the model has."""
    adopt(source, opened, inherited := bequest(source, opened))
    return _hand(source, opened, inherited, budget, more, " `/phoenix fresh` drops it.")


def take_back(source: OpenSession, opened: OpenSession) -> str:
    """Have a session go on from where its successor left the work, and return the note of what that one added."""
    session, own = opened.session, opened.session.ledger
    saving.look_at_repo(opened)
    heir = inherit(inherited := bequest(source, opened), source.session.id)
    for item in heir.items:  # it is the same work, so the way back ages nothing
        item.turn, item.idle = item.turn + own.turn, max(item.idle - 1, 0)
    session.ledger = own.model_copy(update={name: getattr(heir, name) for name in _OF_THE_WORK})
    session.ancestors = [*(each for each in source.session.ancestors[-20:] if each != session.id), source.session.id]
    session.cursor.private = list(dict.fromkeys([*source.session.cursor.private, *session.cursor.private]))
    news = without_words(inherited, lambda quote: quote.source.session == session.id)
    return _hand(source, opened, news, FULL_NOTE, None, "")


def _mark_as_left(manager: SessionManager, session_id: str) -> None:
    with manager.open(session_id) as left:
        sync_transcript(left)
        left.session.left_at = left.session.ledger.last_line


def _hand(
    source: OpenSession, opened: OpenSession, inherited: Ledger, budget: int, more: Sections | None, advice: str
) -> str:
    session, earlier = opened.session, source.session
    if source.host is not opened.host and not opened.is_copy:
        opened.manager.after_reply(f"leave {earlier.id}", partial(_mark_as_left, opened.manager, earlier.id))
    ledger = branches.on_branch(opened.with_standing(inherited), session.repo, session.folder)
    found = notes.handed_on(source, opened, ledger, notes.drift_since(source, opened), budget, more)
    told = [seen.id for seen in session.rules_seen if seen.state == "told"]
    gate.open_cycle(session, session.gate.cycle or 1, [*told, *found.shown])
    standing.note_told(opened, Note("", session.gate.shown))
    session.continuation = ""
    if found.text:
        ending = " after a crash" if earlier.state == "crashed" else ""
        host = "" if source.host is opened.host else f" from {source.host.title}"
        opened.tell(f"Phoenix: picked up session {earlier.short}{host}{ending}: {tally(ledger, found)}.{advice}")
    return found.text


def tally(ledger: Ledger, found: Note) -> str:
    shown = set(found.shown)
    kinds = [item.kind for item in ledger.items if item.id in shown]
    parts = [count(kinds.count(kind), name) for kind, name in _NAMED.items() if kind in kinds]
    return ", ".join(parts) or "what was said, and where the work stands"
