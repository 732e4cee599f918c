"""Memory as it may be shown: corrected by the user's curation."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from phoenix.ledger.curation import Curated
from phoenix.memory import memories
from phoenix.memory.embedding_client import LONG_TIMEOUT, EmbeddingClient, Nearness
from phoenix.memory.records import ACTIVITY, Memory, Reach
from phoenix.memory.wording import prose
from phoenix.model import Curation, are_sealed_off
from phoenix.paths import Env
from phoenix.store.database import Database


@dataclass
class MemorySearch:
    database: Database
    curation: Sequence[Curation]
    env: Env
    embeddings: EmbeddingClient | None = None  # None: keywords only
    wait: float = LONG_TIMEOUT  # seconds, for the worker
    crossing: str = "off"  # the setting `wisdom`
    hidden: Collection[str] = ()  # the sessions of excluded folders, and the projects that have no others
    asker: str = ""  # the project that asks. Empty: the user, from whom no conversation is sealed off.
    _curated: dict[tuple[str, str], Curated] = field(default_factory=dict)

    def near(
        self, text: str, weights: dict[str, float], reach: Reach, also: list[int], limit: int
    ) -> dict[int, Nearness] | None:
        return (
            self.embeddings.near(self.env, prose(text), weights, reach, also, limit, self.wait)
            if self.embeddings
            else None
        )

    def compare(self, pairs: list[tuple[str, str]]) -> list[float]:
        """Empty without the worker."""
        return (self.embeddings.compare(self.env, pairs, self.wait) if self.embeddings and pairs else None) or []

    def get(self, ids: Iterable[int]) -> list[Memory]:
        with self.database.read() as db:
            return self.corrected(memories.by_id(db, ids))

    def wisdom(self, found: Iterable[Memory]) -> list[Memory]:
        """Those that may be told in any project."""
        allowed = {"ask": ("accepted",), "auto": ("accepted", "proposed", "new")}.get(self.crossing, ())
        return self.corrected(each for each in found if each.standing in allowed and not each.closed)

    def corrected(self, found: Iterable[Memory]) -> list[Memory]:
        """Without what was forgotten, wherever it is quoted, and with what was edited. Nothing bypasses it."""
        found = (memory for memory in found if memory.session not in self.hidden and memory.project not in self.hidden)
        found = (memory for memory in found if not (self.asker and are_sealed_off(self.asker, memory.project)))
        return [kept for memory in found if (kept := self._corrected(memory)).text]

    def _corrected(self, memory: Memory) -> Memory:
        if not self.curation:
            return memory
        if (place := (memory.project, memory.session)) not in self._curated:
            self._curated[place] = Curated(self.curation, memory.project, [memory.session])
        curated = self._curated[place]
        memory = replace(memory, closed=True) if memory.key in curated.done else memory
        if memory.pinned:  # pins are stored as corrected
            return memory
        if memory.key in curated.forgotten:
            return replace(memory, text="")
        if edit := curated.edits.get(memory.key):
            return replace(
                memory,
                kind=edit.kind,
                text=edit.text,
                about=edit.about,
                why=edit.why,
                story=None if memory.is_reading else memory.story,
            )
        if memory.kind in ACTIVITY:
            return _corrected_deed(memory, curated)

        def kept(record: object, *names: str) -> dict[str, str]:
            return {name: curated.without_forgotten(getattr(record, name), paraphrases=True) for name in names}

        story = memory.story
        story = story and story.model_copy(update=kept(story, "task", "struggle", "breakthrough", "outcome", "command"))
        if story:
            story.files = [path for path in story.files if not curated.is_forgotten_file(path)]
        text, about, why = kept(memory, "text", "about", "why").values()
        is_unfounded = memory.is_reading and about != memory.about
        return replace(memory, text="" if is_unfounded else text, about=about, why=why, story=story)


def _corrected_deed(memory: Memory, curated: Curated) -> Memory:
    """A command or a path is shown whole or not at all, since a part of one would be another."""
    is_forgotten = curated.without_forgotten(memory.text) != memory.text or curated.is_forgotten_file(memory.text)
    if is_forgotten or (memory.kind == "command" and curated.shows_forgotten(f"{memory.text}\n{memory.why}")):
        return replace(memory, text="")
    return replace(memory, about=curated.without_forgotten(memory.about, paraphrases=True))
