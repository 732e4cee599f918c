"""The user's corrections, laid over a ledger. They are never folded in, so no later extraction can undo them."""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import sha256
from typing import TypeVar
from zlib import crc32

from pydantic import BaseModel

from phoenix.attention import sentences, terms
from phoenix.attention.cues import cues
from phoenix.ledger.revisions import later_words
from phoenix.model.curation import Curation
from phoenix.model.item import LABELS, Item, Quote, Source
from phoenix.model.ledger import Ledger

_ECHO = 0.75  # a summary's sentence that holds this share of a forgotten one's words is its paraphrase
_LEAST_TERMS = 2  # fewer ("No.") would match sentences that have nothing to do with it

_NOT = frozenset({0})  # in the mark of a sentence that negates: its opposite is another sentence

Record = TypeVar("Record")


@lru_cache(maxsize=1024)
def _split(text: str) -> tuple[tuple[str, frozenset[int]], ...]:
    return tuple((each, _mark(each)) for each in sentences(text))


def _mark(sentence: str) -> frozenset[int]:
    return frozenset(crc32(term.encode()) for term in terms(sentence)) | (
        _NOT if "negation" in cues(sentence) else set()
    )


def new_id(kind: str, text: str, place: str) -> str:
    """The id of an item that no transcript holds. Saying the same again in one place gives the same id."""
    return "p" + sha256(f"{kind} {text.casefold()} {place}".encode()).hexdigest()[:6]


def marks(text: str) -> list[list[int]]:
    """What recognises the sentences of a text later, without keeping them."""
    return [sorted(mark) for _, mark in _split(text) if len(mark - _NOT) >= _LEAST_TERMS]


class Curated:
    """The corrections that apply to one project, and to a session with those that it continues."""

    def __init__(self, entries: Iterable[Curation], project: str, sessions: Iterable[str] = ()) -> None:
        self.added: dict[str, Curation] = {}
        self.edits: dict[str, Curation] = {}
        self.forgotten: set[str] = set()
        self._marks: set[frozenset[int]] = set()
        scopes = {"global": ("",), "project": (project,), "session": tuple(sessions)}
        for entry in entries:
            if {"global": "", "project": entry.project, "session": entry.session}[entry.scope] in scopes[entry.scope]:
                self._apply(entry)

    def _apply(self, entry: Curation) -> None:
        self._marks.update(map(frozenset, entry.marks))
        if entry.action == "forget":
            self.forgotten.add(entry.id)
            self.added.pop(entry.id, None)
            return
        self._marks.difference_update(mark for _, mark in _split(entry.text))
        self.forgotten.discard(entry.id)
        self.edits[entry.id] = entry
        if entry.action != "edit":
            self.added[entry.id] = entry

    def pins(self) -> list[Item]:
        """What was remembered, and then what was added by hand."""
        return [
            self._edited(Item(id=e.id, kind=e.kind, text=e.text, source=Source(speaker=e.speaker), pinned=e.scope))
            for e in sorted(self.added.values(), key=lambda entry: entry.action != "remember")
        ]

    def without_forgotten(self, text: str, *, paraphrases: bool = False, exact: bool = False) -> str:
        """Unless `exact`, a sentence also goes if it holds a forgotten one: an item can be a clause of another."""
        if not self._marks:
            return text
        if "\n" in text:  # a reply keeps its lines
            lines = [(line, self.without_forgotten(line, paraphrases=paraphrases)) for line in text.split("\n")]
            return "\n".join(kept for line, kept in lines if kept or not line).strip()
        split = _split(text)
        kept = [
            sentence
            for sentence, mark in split
            if mark not in self._marks and (exact or not self._holds(mark, paraphrases))
        ]
        return text if len(kept) == len(split) else " ".join(kept)

    def _holds(self, mark: frozenset[int], paraphrases: bool) -> bool:
        return any(
            len(words & mark) >= _ECHO * len(words) if paraphrases else gone <= mark and gone & _NOT == mark & _NOT
            for gone in self._marks
            if len(words := gone - _NOT) > _LEAST_TERMS
        )

    def view(self, ledger: Ledger) -> Ledger:
        """The ledger as the user has corrected it, pins first. It shares records with the original: only read it."""
        if not (self.edits or self.forgotten or self._marks):
            return ledger
        pins = self.pins()
        pinned = {tuple(mark for _, mark in _split(pin.text)) for pin in pins}
        items = [
            self._edited(item) if item.id in self.edits else self._scrubbed(item)
            for item in ledger.items
            if item.id not in self.forgotten and item.id not in self.added
        ]
        kinds = {pin.kind for pin in pins}
        items = [
            item
            for item in items
            if item.text and not (item.kind in kinds and tuple(mark for _, mark in _split(item.text)) in pinned)
        ]
        for pin in pins:
            if pin.kind in ("rule", "decision"):
                pin.later = later_words(pin, (item for item in items if item.at > self.edits[pin.id].at))
        rest = self._scrubbed(ledger.model_copy(update={"items": []}))
        return rest.model_copy(update={"items": [*pins, *items]})

    def _edited(self, item: Item) -> Item:
        edit = self.edits[item.id]

        def quote(before: Quote | None, text: str) -> Quote | None:
            if before and before.text == text:
                return before
            return Quote(text=text, source=Source(speaker=edit.speaker)) if text else None

        about, why = quote(item.about, edit.about), quote(item.why, edit.why)
        changes: dict[str, object] = {
            "kind": edit.kind,
            "text": edit.text,
            "status": edit.status,
            "about": about,
            "why": why,
        }
        changes["basis"] = (item.basis or "user") if edit.kind in LABELS else None
        changes["later"] = self._scrubbed(item.later) if edit.text == item.text else []
        return item.model_copy(update=changes | {"closed": 0})

    def _scrubbed(self, record: Record) -> Record:
        """A copy in which no quotation, at any depth, holds a forgotten sentence. Emptied quotations are dropped."""
        if not self._marks:
            return record
        changed: object = record
        if isinstance(record, BaseModel):
            fields = {name: self._part(value) for name, value in record if isinstance(value, BaseModel | list | dict)}
            if isinstance(record, Quote):
                speaker = record.source.speaker
                exact = speaker == "user" and isinstance(record, Item) and record.kind == "rule"  # it may be a new one
                retold = speaker == "summary" or (speaker == "assistant" and not isinstance(record, Item))
                fields["text"] = self.without_forgotten(record.text, paraphrases=retold, exact=exact)
            changed = record.model_copy(update=fields)
        elif isinstance(record, list) and record and isinstance(record[0], BaseModel):
            changed = [part for each in record if (part := self._part(each)) is not None]
        elif isinstance(record, dict) and isinstance(next(iter(record.values()), None), BaseModel):
            changed = {key: part for key, each in record.items() if (part := self._part(each)) is not None}
        assert isinstance(changed, type(record))
        return changed

    def _part(self, value: object) -> object:
        value = value if isinstance(value, Source) else self._scrubbed(value)
        return None if isinstance(value, Quote) and not value.text else value
