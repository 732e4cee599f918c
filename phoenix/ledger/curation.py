"""The user's corrections as operations. They are applied last, to a copy, so no later extraction can undo them."""

from collections.abc import Iterable, Iterator
from hashlib import sha256

from phoenix.attention import sentences
from phoenix.ledger import forgetting
from phoenix.ledger.operations import apply, edited
from phoenix.model import Close, Curation, Edit, Forget, Item, Ledger, Operation, Pin, Source, is_conversation


def new_id(kind: str, text: str, place: str) -> str:
    """Return the id of an item that no transcript holds. Saying the same again in one place gives the same id."""
    return "p" + sha256(f"{kind} {text.casefold()} {place}".encode()).hexdigest()[:6]


class Curated:
    """What the entries of the curation file come to, for one project and a session with those that it continues."""

    def __init__(self, entries: Iterable[Curation], project: str, sessions: Iterable[str] = ()) -> None:
        self.added: dict[str, Curation] = {}
        self.edits: dict[str, Curation] = {}
        self.forgotten: set[str] = set()
        self.done: set[str] = set()
        self._marks: set[forgetting.Mark] = set()
        self._sentences: dict[str, set[forgetting.Mark]] = {}  # of each forgotten item
        everywhere = () if is_conversation(project) else ("",)
        scopes = {"global": everywhere, "project": (project,), "session": tuple(sessions)}
        for entry in entries:
            if {"global": "", "project": entry.project, "session": entry.session}[entry.scope] in scopes[entry.scope]:
                self._take_in(entry)

    def _take_in(self, entry: Curation) -> None:
        self._marks.update(map(frozenset, entry.marks))
        if entry.action == "forget":
            self.forgotten.add(entry.id)
            self._sentences[entry.id] = forgetting.whole_sentences(entry.marks)
            self.added.pop(entry.id, None)
            return
        if entry.action == "done":
            self.done.add(entry.id)
            return
        self.done.discard(entry.id)
        if entry.speaker == "user":
            self._lift(entry.text)
        self.forgotten.discard(entry.id)
        self.edits[entry.id] = entry
        if entry.action != "edit":
            self.added[entry.id] = entry

    def _lift(self, text: str) -> None:
        """The user has said this anew, so it is no longer forgotten, nor is an item that had no other words."""
        if said := self._marks & forgetting.all_marks(text):
            self._marks -= said
            self.forgotten -= {name for name, own in self._sentences.items() if own and own.isdisjoint(self._marks)}

    def said_again(self, text: str) -> list[str]:
        """Return the sentences of a text that are forgotten ones, word for word."""
        pairs = zip(sentences(text), forgetting.sentence_marks(text), strict=True) if self._marks else ()
        return [sentence for sentence, mark in pairs if mark in self._marks]

    def pins(self) -> list[Item]:
        """Return what was remembered, and then what was added by hand."""
        return [self._pin(entry) for entry in sorted(self.added.values(), key=lambda each: each.action != "remember")]

    def _pin(self, entry: Curation) -> Item:
        edit, source = self.edits[entry.id], Source(speaker=entry.speaker)
        pin = edited(Item(id=entry.id, kind=entry.kind, text="", source=source, pinned=entry.scope, at=edit.at), edit)
        if entry.speaker != "user" and pin.kind in ("rule", "words", "goal"):  # only the user lays those down
            pin.unlabel()
        elif entry.speaker != "user" and pin.basis:
            pin.basis = "report"
        return pin

    def shows_forgotten(self, command: str) -> bool:
        return forgetting.shows_forgotten(self._marks, command)

    def is_forgotten_file(self, path: str) -> bool:
        return forgetting.path_mark(path) in self._marks

    def without_forgotten(self, text: str, *, paraphrases: bool = False) -> str:
        return forgetting.without(self._marks, text, paraphrases=paraphrases)

    def operations(self, ledger: Ledger) -> Iterator[Operation]:
        """Yield the operations that correct this ledger."""
        yield Forget(self.forgotten | self.added.keys(), self._marks, set(self.edits))
        yield from [Edit(self.edits[item.id]) for item in ledger.items if item.id in self.edits]
        yield from (Pin(pin) for pin in reversed(self.pins()) if pin.id not in self.done)
        yield from [Close(self.done)] if self.done else []

    def view(self, ledger: Ledger) -> Ledger:
        """Return the ledger as the user has corrected it, pins first. It shares records, so only read it."""
        if not (self.edits or self.forgotten or self.done):
            return ledger
        corrected = ledger.model_copy()
        for operation in self.operations(ledger):
            apply(corrected, operation)
        return corrected
