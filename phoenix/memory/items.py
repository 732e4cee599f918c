"""The ledger's items and the user's pins, as observations."""

from collections.abc import Sequence
from dataclasses import replace
from sqlite3 import Connection

from phoenix.attention import sentences
from phoenix.ledger.curation import Curated
from phoenix.memory import memories
from phoenix.memory.approaches import naming
from phoenix.memory.confidence import LASTING, corroborate, says_the_same
from phoenix.memory.records import Memory, Progress, Story
from phoenix.memory.wording import type_of, unindexed
from phoenix.model import Curation, Item, Session
from phoenix.text import digest, one_line


def changed(progress: Progress, items: Sequence[Item]) -> list[Item]:
    """The items that memory does not hold as they are now. `progress` takes them for stored.

    What a summary says is left out: the dialogue has it at first hand, and it may be Phoenix's own note come back.
    """
    known, progress.items = progress.items, {}
    for item in items:
        if item.source.speaker not in ("summary", "scribe") and item.source.line:
            quotes = [quote.text for quote in (item, item.about, item.why) if quote]
            progress.items[item.id] = digest(
                f"{item.kind} {quotes}{item.says} {item.closed} {item.again} {bool(item.later)}"
            )
    return [item for item in items if known.get(item.id) != progress.items.get(item.id)]


def store(db: Connection, session: Session, items: Sequence[Item]) -> None:
    """Store the items as memories. Call it once the dialogue that they come from is stored."""
    newest = memories.put(db, [_observed(db, session, item) for item in items if not item.source.session])
    memories.close(db, session.project, [item.id for item in items if item.closed])
    doubted = [item.id for item in items if item.later or not item.basis]
    memories.unlabel(db, memories.labelled(db, session.project, doubted))
    for item in filter(_is_lasting, items):
        _confirm(db, session, item, newest)


def _is_lasting(item: Item) -> bool:
    return item.kind in LASTING and not (item.closed or item.later or "permission" in item.signals)


def _confirm(db: Connection, session: Session, item: Item, newest: int) -> None:
    if memory := memories.by_key(db, session.project, item.id):
        again = [said for line, _ in item.again if (said := _restatement(db, session, memory, line))]
        for said in again:
            memories.echo(db, memory, said)
        if again or memory.id > newest:
            corroborate(db, memory)


def _restatement(db: Connection, session: Session, memory: Memory, line: int) -> Memory | None:
    """Return the passage that the ledger merged into an item, if it was the user's and no mere mention."""
    said = memories.said_at(db, session.id, line)
    if not said or (said.line, said.speaker) != (line, "user"):
        return None
    return said if any(says_the_same(memory.text, text) for text in (said.text, *sentences(said.text))) else None


def _observed(db: Connection, session: Session, item: Item) -> Memory:
    speaker, line = item.source.speaker, item.source.line
    said = memories.said_at(db, session.id, line)
    about, why = (quote.text if quote else "" for quote in (item.about, item.why))
    about = item.text if item.says else about  # a model's reading stands alone, and so is what a search should find
    memory = _memory(item.id, session.project, session.id, item.kind, speaker, item.gist, about, why)
    memory.line = line
    memory.turn, memory.at = (said.turn, said.at) if said else (0, session.created)
    if item.kind == "dead_end":
        episode = memories.episode_of(db, replace(memory, line=line - 1))  # a refusal may begin one of its own
        task = one_line(episode.text, 120) if episode else ""
        memory.story = Story(task=task, naming=naming(item), retry=item.retry)
        memory.extra = f"{memory.extra} {item.retry}".strip()
    if item.says:
        memory.story = (memory.story or Story()).model_copy(update={"is_reading": True})
    # Most items are part of a passage, whose vector finds them.
    memory.unembedded = 2 if item.kind == "dead_end" or item.says or not said or said.line != line else 0
    return memory


def _memory(key: str, project: str, session: str, kind: str, speaker: str, text: str, about: str, why: str) -> Memory:
    return Memory(
        key=key,
        project=project,
        session=session,
        kind=kind,
        type=type_of(kind, speaker, text),
        speaker=speaker,
        line=0,
        turn=0,
        at=0,
        text=text,
        about=about,
        why=why,
        extra=unindexed(f"{about} {text} {why}"),
        unembedded=2,
    )


def pins_in(entries: Sequence[Curation]) -> dict[tuple[str, str], Memory]:
    """All that was remembered or added by hand and still stands, by key and project."""
    found = {}
    for project, session in {(each.project, each.session if each.scope == "session" else "") for each in entries}:
        curated = Curated(entries, project, [session] if session else [])
        for pin in curated.pins():
            entry, now = curated.added[pin.id], curated.edits[pin.id]
            place = (
                "" if entry.scope == "global" else entry.project,
                entry.session if entry.scope == "session" else "",
            )
            memory = _memory(pin.id, *place, pin.kind, pin.source.speaker, now.text, now.about, now.why)
            found[pin.id, memory.project] = replace(memory, at=entry.at, pinned=entry.scope)
    return found


def store_pins(db: Connection, pins: dict[tuple[str, str], Memory]) -> None:
    memories.delete(db, [pin for pin in memories.pins(db) if (pin.key, pin.project) not in pins])
    newest = memories.put(db, list(pins.values()))
    for pin in memories.pins(db):
        if pin.id > newest and pin.project and pin.kind in LASTING:
            corroborate(db, pin)
