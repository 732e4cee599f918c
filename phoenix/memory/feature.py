"""Memory's part in the cycle. Only the prompt hook waits for memory, and never for the model to load."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from types import MappingProxyType
from typing import TYPE_CHECKING

from pydantic import BaseModel

from phoenix.attention import everyday, term_set
from phoenix.errors import UserError
from phoenix.memory import fixes, indexing, memories, model, requests
from phoenix.memory import render as wording
from phoenix.memory.auto_recall import AutoRecall, attempt_in
from phoenix.memory.confidence import confidence, says_the_same
from phoenix.memory.episodes import typed
from phoenix.memory.intentions import served_by
from phoenix.memory.records import Memory
from phoenix.memory.search import MemorySearch
from phoenix.model import (
    REMARK_LIMIT,
    Curation,
    Event,
    FileChange,
    Item,
    Ledger,
    Prompt,
    Remark,
    Sections,
    Session,
    Step,
)
from phoenix.model.conversation import is_conversation
from phoenix.paths import Env
from phoenix.session import Feature, OpenSession, SessionManager

if TYPE_CHECKING:
    from phoenix.session.moving import Arrival, Departure

_PROMPT_WAITS, _STEP_WAITS = 0.06, 10  # seconds, for the worker
_INDEX_DELAY = 3  # seconds: several ticks share one transaction
_LATEST = 12  # events. The model has moved on from earlier ones.
Judge = Callable[[AutoRecall], list[Remark]]


class MemoryFeature(Feature):
    name = "memory"
    requests = MappingProxyType({"recall": requests.recall, "list": requests.sessions, "expand": requests.expand})

    def on_events(self, opened: OpenSession, events: list[Event], is_news: bool) -> Iterable[Remark]:
        if not is_news:
            return ()
        indexing.index_later(opened, _INDEX_DELAY)
        return _on_work(opened, events) if _may_speak(opened) else ()

    def on_prompt(self, opened: OpenSession, prompt: Prompt) -> Iterable[Remark]:
        if not _may_speak(opened):
            return ()
        with suppress(UserError):
            indexing.index_pins(opened.manager)
        is_ready = indexing.embedding_client(opened.manager.home).ready
        auto_recall = _auto_recall(opened, _PROMPT_WAITS if is_ready else None)
        judge = partial(_on_words, opened.session, typed(prompt))
        remarks = judge(auto_recall) or _on_error(opened.session, fixes.error_in(prompt.text), auto_recall)
        if not (remarks or is_ready) and model.files(opened.env):
            _judge_in_background(opened, "prompt", judge)
        return remarks

    def on_end(self, opened: OpenSession) -> None:
        indexing.index_later(opened, 0.15)  # after the start that follows a /clear

    def on_forget(self, manager: SessionManager, project: str, entry: Curation) -> None:
        """The curation hides the item from now on; this keeps it from counting as wisdom."""
        with manager.database.write(1) as db:
            memories.set_aside(db, entry.project, entry.id, True)

    def on_undo(self, manager: SessionManager, project: str, entry: Curation) -> None:
        with manager.database.write(1) as db:
            memories.set_aside(db, entry.project, entry.id, False)

    def on_erase(self, opened: OpenSession) -> None:
        indexing.index_pins(opened.manager)

    def exported(self, departure: "Departure") -> dict[str, object]:
        from phoenix.memory import moving

        return moving.exported(departure)

    def export_kind(self) -> type[BaseModel]:
        from phoenix.memory import moving

        return moving.Part

    def on_import(self, arrival: "Arrival", part: BaseModel) -> None:
        from phoenix.memory import moving

        assert isinstance(part, moving.Part)
        moving.take_in(arrival, part)

    def file_changes(self, manager: SessionManager, env: Env, project: str | None, name: str) -> list[FileChange]:
        indexing.catch_up_to_read(manager, project)
        condition = "kind = 'file' AND (?1 IS NULL OR project = ?1) AND instr(text, ?2) ORDER BY line"
        with manager.database.read() as db:
            found = memories.select(db, condition, project, name)
        shown = indexing.memory_search(manager, env, None).corrected(found)
        return [FileChange(each.session, each.line, each.at, each.text, each.about) for each in shown]

    def items_with_id(self, opened: OpenSession, name: str) -> list[Item]:
        from phoenix.memory import searching  # no other hook needs it

        memory = searching.named(opened.manager, opened.env, opened.session.project, name)
        return [searching.as_item(memory)] if memory else []

    def sections(self, source: OpenSession, reader: OpenSession, ledger: Ledger) -> Sections:
        manager, project = reader.manager, reader.session.project
        search = indexing.memory_search(manager, reader.env, None, reader.settings.wisdom, project)
        with manager.database.read() as db:
            wise = memories.wisdom(db)
        if not reader.is_copy:
            _announce(reader, [each for each in wise if each.standing == "new" and not is_conversation(project)])
            manager.in_background(f"memory {project}", partial(_prepare, manager, reader.session), 0.3)
        intentions = _intentions(source, reader, ledger.live("intention")[:4], search)
        return {"Intentions": intentions, "Found to hold across projects": _wisdom(search.wisdom(wise), ledger)}


def _intentions(source: OpenSession, reader: OpenSession, items: list[Item], search: MemorySearch) -> list[str]:
    """Return a line for each intention, which says whether any work has served it."""
    if items and source.session.cursor.rows:
        with suppress(UserError):
            indexing.index(source, 0.05)  # its latest work may be the one that did
    pinned_at = {key: pin.at for key, pin in reader.curated.added.items()}
    served = [served_by(search, reader.session.project, item.text, pinned_at.get(item.id, 0)) for item in items]
    return [
        wording.intention_line(item.text, item.pinned or "session", by) for item, by in zip(items, served, strict=True)
    ]


def _wisdom(wise: list[Memory], ledger: Ledger) -> list[str]:
    """Return the lines of wisdom that bear on the work, the surest first, within a remark's length."""
    lines, room = list[str](), REMARK_LIMIT
    for memory in sorted(wise, key=lambda each: -confidence(each, time.time())):
        if _bears_on(memory, ledger.live()) and len(line := wording.wisdom_line(memory)) <= room:
            lines.append(line)
            room -= len(line)
    return lines


def _bears_on(memory: Memory, items: list[Item]) -> bool:
    """Rules hold for any work, and the rest must touch on this one. What the note says anyway is left out."""
    own = term_set(memory.text)
    shared = {term for item in items for term in own & term_set(item.text)} - everyday()
    if memory.kind != "rule" and items and len(shared) < 2:
        return False
    return not any(own & term_set(item.text) and says_the_same(memory.text, item.text) for item in items)


def _announce(opened: OpenSession, new: list[Memory]) -> None:
    if new and opened.settings.wisdom == "ask" and opened.session.attended:
        with opened.manager.database.write(0.1) as db:
            for memory in new:
                memories.set_standing(db, memory, "proposed")
        opened.tell("Phoenix: something has come up in several projects; `phoenix wisdom` lets it reach the others.")


def _prepare(manager: SessionManager, session: Session) -> None:
    """Get memory ready while the user types the first prompt."""
    with suppress(UserError):
        indexing.catch_up(manager, session.project, 0.1, but=manager.held())  # those are indexed as they go
    if manager.sessions.find(2, project=session.project)[1:]:
        indexing.embed_later(manager, session.env, load=True)


def _may_speak(opened: OpenSession) -> bool:
    session, settings = opened.session, opened.settings
    return settings.auto_recall and not session.fresh and (session.attended or settings.headless_notes)


def _auto_recall(opened: OpenSession, wait: float | None) -> AutoRecall:
    session = opened.session
    boundary = session.ledger.compactions[-1].line if session.ledger.compactions else 0
    lifted = {item.id for item in session.ledger.items if item.closed}  # memory may be a few seconds behind
    seen = {item.id for item in session.ledger.items if not item.source.session and item.source.line > boundary}

    def is_news(memory: Memory) -> bool:
        if memory.pinned:
            return memory.session in ("", session.id, *session.lineage)
        return memory.key not in lifted | seen and (memory.session != session.id or memory.line < boundary)

    search = indexing.memory_search(opened.manager, opened.env, wait, opened.settings.wisdom, session.project)
    return AutoRecall(search, session.project, is_news)


def _on_words(session: Session, text: str, auto_recall: AutoRecall) -> list[Remark]:
    if remarks := _on_attempt(session, text, auto_recall):
        return remarks
    if not (match := auto_recall.resembled(text)) or (episode := match.memory).session == session.id:
        return []
    # If the note of that session is in the context and shows the request, the gate keeps this back.
    place = (episode.session, episode.line)
    asked = [item.id for item in session.ledger.items if (item.source.session, item.source.line) == place]
    shown = next((name for name in asked if name in session.gate.shown), "")
    return [Remark(key=f"work {episode.session}", text=wording.recognition(match, session.folder), item=shown)]


def _on_attempt(session: Session, text: str, auto_recall: AutoRecall, *, by_model: bool = False) -> list[Remark]:
    """Warn of a dead end that is taken up again, even if the note listed it: evidently that was not enough."""
    if not (match := auto_recall.retried(text, by_model=by_model)):
        return []
    return [Remark(key=f"dead end {match.memory.key}", text=wording.warning(match.memory, session.project))]


def _on_error(session: Session, error: str, auto_recall: AutoRecall) -> list[Remark]:
    if not (error and (fix := auto_recall.fixed(error))):
        return []
    return [Remark(key=f"error {fixes.fingerprint(error)}", text=wording.known_fix(fix, session.folder))]


def _on_work(opened: OpenSession, events: list[Event]) -> Iterator[Remark]:
    """Yield the known fixes of the latest errors, and have what the model sets out to do judged after the reply."""
    start = max((n for n, event in enumerate(events) if isinstance(event, Prompt)), default=0)
    latest = events[start:][-_LATEST:]
    steps = [event for event in latest if isinstance(event, Step)]
    for error in filter(None, map(fixes.error_of, steps[-2:])):
        yield from _on_error(opened.session, error, _auto_recall(opened, None))
    if attempt := "\n".join(filter(None, map(attempt_in, latest))):
        judge = partial(_on_attempt, opened.session, attempt, by_model=True)
        if not _judge_in_background(opened, str(events[-1].line), judge):  # then keywords must do
            opened.manager.after_reply(f"guard {events[-1].line}", partial(_judge, opened, judge, None))


def _judge_in_background(opened: OpenSession, name: str, judge: Judge) -> bool:
    job = partial(_judge, opened, judge, _STEP_WAITS)
    return opened.manager.in_background(f"guard {opened.session.id} {name}", job, 0.02)


def _judge(opened: OpenSession, judge: Judge, wait: float | None) -> None:
    opened.offer_later(judge(_auto_recall(opened, wait)))


FEATURE = MemoryFeature()
