"""Memory's part in the cycle. Only the prompt hook waits for memory, and never for the model to load."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from phoenix.attention import everyday, term_set
from phoenix.errors import UserError
from phoenix.lifecycle import gate, indexing, pruning
from phoenix.lifecycle.keeper import OpenSession, SessionManager
from phoenix.memory import fixes, memories, model
from phoenix.memory import render as wording
from phoenix.memory.auto_recall import AutoRecall, attempt_in
from phoenix.memory.confidence import confidence, says_the_same
from phoenix.memory.episodes import typed
from phoenix.memory.intentions import served_by
from phoenix.memory.records import Memory
from phoenix.memory.search import MemorySearch
from phoenix.model import Curation, Event, Ledger, Prompt, Remark, Session, Step
from phoenix.paths import Env

_PROMPT_WAITS, _STEP_WAITS = 0.06, 10  # seconds, for the worker
_INDEX_DELAY = 3  # seconds: several ticks share one transaction
_LATEST = 12  # events. The model has moved on from earlier ones.


def sections(reader: OpenSession, ledger: Ledger) -> dict[str, list[str]]:
    """Further sections for a note that `reader` is about to get, which holds `ledger`."""
    keeper, session = reader.keeper, reader.session
    library = indexing.library(keeper, reader.env, None, reader.settings.wisdom)
    with keeper.database.read() as db:
        wise = memories.wisdom(db)
    if reader.saved:
        _announce(reader, [each for each in wise if each.standing == "new"])
        if keeper.resident:
            keeper.later(f"memory {session.project}", partial(_prepare, keeper, session), 0.3)
    pinned_at = {key: pin.at for key, pin in reader.curated.added.items()}
    intentions = [
        wording.intention_line(
            item.text,
            item.pinned or "session",
            served_by(library, session.project, item.text, pinned_at.get(item.id, 0)),
        )
        for item in ledger.live("intention")[:4]
    ]
    return {"Intentions": intentions, "Found to hold across projects": _wisdom(library.wisdom(wise), ledger)}


def _wisdom(wise: list[Memory], ledger: Ledger) -> list[str]:
    """Rules hold for any work; the rest must touch on this one. What the note says anyway is left out."""
    items = ledger.live() if wise else []
    subjects = {term for item in items for term in term_set(item.text)} - everyday()
    lines, room = list[str](), gate.REMARK_LIMIT
    for memory in sorted(wise, key=lambda each: -confidence(each, time.time())):
        own = term_set(memory.text)
        if memory.kind == "rule" or not items or len(own & subjects) >= 2:
            known = any(own & term_set(item.text) and says_the_same(memory.text, item.text) for item in items)
            if not known and len(line := wording.wisdom_line(memory)) <= room:
                lines, room = [*lines, line], room - len(line)
    return lines


def _announce(visit: OpenSession, new: list[Memory]) -> None:
    if new and visit.settings.wisdom == "ask" and visit.session.attended:
        with visit.keeper.database.write(0.1) as db:
            for memory in new:
                memories.set_standing(db, memory, "proposed")
        visit.tell("Phoenix: something has come up in several projects; `phoenix wisdom` lets it reach the others.")


def _prepare(keeper: SessionManager, session: Session) -> None:
    """While the user types the first prompt."""
    with suppress(UserError):
        indexing.catch_up(keeper, session.project, 0.1)
    if keeper.sessions.find(2, project=session.project)[1:]:
        indexing.embed_later(keeper, session.env, load=True)


def _may_speak(visit: OpenSession) -> bool:
    session, settings = visit.session, visit.settings
    return settings.auto_recall and not session.fresh and (session.attended or settings.headless_notes)


def _auto_recall(visit: OpenSession, wait: float | None) -> AutoRecall:
    session = visit.session
    boundary = session.ledger.compactions[-1].line if session.ledger.compactions else 0
    lifted = {item.id for item in session.ledger.items if item.closed}  # memory may be a few seconds behind
    seen = {item.id for item in session.ledger.items if not item.source.session and item.source.line > boundary}

    def is_news(memory: Memory) -> bool:
        if memory.pinned:
            return memory.session in ("", session.id, *session.lineage)
        return memory.key not in lifted | seen and (memory.session != session.id or memory.line < boundary)

    library: MemorySearch = indexing.library(visit.keeper, visit.env, wait, visit.settings.wisdom)
    return AutoRecall(library, session.project, is_news)


def on_prompt(visit: OpenSession, prompt: Prompt) -> None:
    """The user has just typed this; it is not yet in the transcript."""
    if not _may_speak(visit):
        return
    keeper, session = visit.keeper, visit.session
    with suppress(UserError):
        indexing.index_pins(keeper)
    ready = keeper.resident and indexing.meaning(keeper.home).ready
    auto_recall, text = _auto_recall(visit, _PROMPT_WAITS if ready else None), typed(prompt)
    judge = partial(_on_words, session, text)
    if remark := judge(auto_recall) or _on_error(session, fixes.error_in(prompt.text), auto_recall):
        gate.offer(session, remark)
    elif keeper.resident and not ready and model.files(visit.env):
        _in_background(visit, "prompt", judge)


def _on_words(session: Session, text: str, auto_recall: AutoRecall) -> Remark | None:
    if remark := _on_attempt(session, text, auto_recall):
        return remark
    if not (match := auto_recall.resembled(text)) or (episode := match.memory).session == session.id:
        return None
    # If the note of that session is in the context and shows the request, the gate keeps this back.
    place = (episode.session, episode.line)
    asked = [item.id for item in session.ledger.items if (item.source.session, item.source.line) == place]
    shown = next((name for name in asked if name in session.gate.shown), "")
    return Remark(key=f"work {episode.session}", text=wording.recognition(match, session.folder), item=shown)


def _on_attempt(session: Session, text: str, auto_recall: AutoRecall, *, by_model: bool = False) -> Remark | None:
    """It speaks even of a dead end that the note listed: evidently that was not enough."""
    if not (match := auto_recall.retried(text, by_model=by_model)):
        return None
    return Remark(key=f"dead end {match.memory.key}", text=wording.warning(match.memory, session.project))


def _on_error(session: Session, error: str, auto_recall: AutoRecall) -> Remark | None:
    if not (error and (fix := auto_recall.fixed(error))):
        return None
    return Remark(key=f"error {fixes.fingerprint(error)}", text=wording.known_fix(fix, session.folder))


def _in_background(visit: OpenSession, name: str, judge: Callable[[AutoRecall], Remark | None]) -> None:
    """Judge once the reply has gone. What is found waits in the gate for the next tick."""
    keeper, session_id = visit.keeper, visit.session.id

    def job() -> None:
        remark = judge(_auto_recall(visit, _STEP_WAITS if keeper.resident else None))
        if remark and keeper.sessions.revision(session_id):
            with keeper.visit(session_id, brief=True) as later:
                gate.offer(later.session, remark)

    keeper.later(f"guard {session_id} {name}", job, 0.02)


def on_events(visit: OpenSession, events: list[Event], news: bool) -> None:
    """The ledger has just taken these in. `news` is false for a backlog and for a private copy."""
    keeper, session = visit.keeper, visit.session
    if not news or session.off:
        return
    indexing.index_later(keeper, session, _INDEX_DELAY)
    if not _may_speak(visit):
        return
    start = max((n for n, event in enumerate(events) if isinstance(event, Prompt)), default=0)
    latest = events[start:][-_LATEST:]
    steps = [event for event in latest if isinstance(event, Step)]
    for error in filter(None, map(fixes.error_of, steps[-2:])):
        if remark := _on_error(session, error, _auto_recall(visit, None)):
            gate.offer(session, remark)
    if attempt := "\n".join(filter(None, map(attempt_in, latest))):
        _in_background(visit, str(events[-1].line), partial(_on_attempt, session, attempt, by_model=True))


def on_end(visit: OpenSession) -> None:
    """The session is over and its checkpoint written."""
    indexing.index_later(visit.keeper, visit.session, 0.15)  # after the start that follows a /clear


def on_forget(keeper: SessionManager, entry: Curation) -> None:
    """The user has just forgotten an item. The curation hides it from now on; this keeps it from counting as wisdom."""
    with keeper.errors.catch("recall"), keeper.database.write(1) as db:
        memories.delete(db, filter(None, [memories.by_key(db, entry.project, entry.id)]))


def prune(keeper: SessionManager, env: Env) -> None:
    """Once a day, before the backup."""
    pruning.prune(keeper, env)
