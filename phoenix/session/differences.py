"""The curation entries that bring a session in line with an edited checkpoint."""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import cast

from phoenix.ledger.curation import Curated, new_id
from phoenix.ledger.forgetting import marks
from phoenix.model import Checkpoint, Curation, Entry, Kind, Speaker
from phoenix.session.opened import OpenSession
from phoenix.text import one_line

Entries = dict[str, tuple[Kind, Entry]]

_DELETED = "deleted from the checkpoint"  # the `why` that tells a deletion, which can be undone, from `forget`


def entries_of(document: Checkpoint) -> Entries:
    """Return a checkpoint's entries by id. A new entry, or one made from a copy, is given an id."""
    found: Entries = {}
    for section, entries in document.sections().items():
        for entry in entries:
            kind = _kind(section, entry)
            copied = entry.id in found and (found[entry.id][0], found[entry.id][1].text) != (kind, entry.text)
            if copied or not re.fullmatch(r"[\w-]{1,40}", entry.id or ""):
                entry.id = new_id(kind, entry.text, document.session_id)
            if entry.id and entry.text.strip():
                found[entry.id] = (kind, entry)
    return found


def _kind(section: str, entry: Entry) -> Kind:
    """Return the item's kind. An earlier goal and an unfinished request are listed under another."""
    if section == "words" and "goal" in (entry.marks or ()):
        return "goal"
    return "words" if section == "step" and "unfinished" in (entry.marks or ()) else cast(Kind, section)


def hand_edits(opened: OpenSession, since: float, until: float) -> list[Curation]:
    """Return what was taken in from the session's checkpoint between these times."""
    own = (entry for entry in opened.manager.curations.read() if entry.session == opened.session.id)
    return [entry for entry in own if since < entry.at < until and _is_by_hand(entry)]


def _is_by_hand(entry: Curation) -> bool:
    return entry.action in ("add", "edit") or (entry.action, entry.why) == ("forget", _DELETED)


def _content(kind: str, entry: Entry | Curation) -> tuple[object, ...]:
    return kind, *(one_line(words or "") for words in (entry.text, entry.about, entry.why)), entry.status


def _effect(entry: Curation) -> tuple[object, ...]:
    return (entry.id,) if entry.action == "forget" else (entry.id, *_content(entry.kind, entry))


@dataclass
class Comparison:
    """A checkpoint's entries before and after an edit, and whose edit it is."""

    opened: OpenSession
    before: Entries
    after: Entries
    speaker: Speaker

    @cached_property
    def _curated(self) -> Curated:
        return self.opened.curated

    @cached_property
    def _recorded(self) -> list[Curation]:
        project = self.opened.session.project
        return [
            each for each in self.opened.manager.curations.read() if each.project == project or each.scope == "global"
        ]

    @cached_property
    def _latest(self) -> dict[str, Curation]:
        return {entry.id: entry for entry in self._recorded}

    def changes(self, written: float, replaced: float, saved: float) -> list[Curation]:
        """Return what is not yet recorded. The times are when its version was written and replaced, and the file saved.

        A file with nothing new in it is an old one put back, and undoes every edit since. Any other undoes only those
        made to its own version: it may be an editor's stale buffer, which knows nothing of the later ones.
        """
        shown = list(self._differences())
        ids = {change.id for change in shown}
        made = {_effect(entry) for entry in hand_edits(self.opened, written, saved)}
        is_put_back = made >= set(map(_effect, shown))
        undone = hand_edits(self.opened, written, saved if is_put_back else replaced)
        changes = [change for change in shown if not self._is_recorded(change)]
        for entry in {entry.id: entry for entry in reversed(undone) if entry.id not in ids}.values():
            changes += self._undoing(entry)
        return sorted(changes, key=lambda change: change.action != "forget")

    def _is_recorded(self, change: Curation) -> bool:
        return change.id in self._latest and _effect(self._latest[change.id]) == _effect(change)

    def _differences(self) -> Iterator[Curation]:
        for item_id in self.before.keys() - self.after.keys():
            yield self._change("forget", *self.before[item_id], gone=self.before[item_id][1].text)
        extracted = {item.id for item in self.opened.session.ledger.items}
        for item_id, (kind, entry) in self.after.items():
            if item_id in self.before:
                old_kind, old = self.before[item_id]
                if entry.says and entry.says != old.says and entry.text == old.text:  # it is now the editor's wording
                    entry, old = entry.model_copy(update={"text": entry.says}), old.model_copy(update={"text": ""})
                if _content(old_kind, old) != _content(kind, entry):
                    yield from self._restoring(kind, entry, gone="" if old.text == entry.text else old.text)
            elif item_id not in extracted:
                yield self._change("edit" if item_id in self._curated.added else "add", kind, entry)

    def _undoing(self, first: Curation) -> list[Curation]:
        """Return what brings an item back to how the file shows it. `first` is the earliest edit to be undone."""
        latest = self._latest.get(first.id, first)
        if not _is_by_hand(latest):  # `forget` or `remember` has had the last word
            return []
        if first.id in self.after:
            kind, entry = self.after[first.id]
            return [] if _effect(latest) == (first.id, *_content(kind, entry)) else self._restoring(kind, entry)
        if first.action == "add" and latest.action != "forget":
            return [self._change("forget", latest.kind, Entry(id=first.id, text=""))]
        return []

    def _restoring(self, kind: Kind, entry: Entry, gone: str = "") -> list[Curation]:
        """Return the edit that gives an item these words. A pin that was deleted is first pinned again."""
        edit = self._change("edit", kind, entry, gone)
        pins = [each for each in self._recorded if each.id == entry.id and each.action in ("remember", "add")]
        if not pins or entry.id in self._curated.added:
            return [edit]
        words = edit.model_dump(include={"at", "kind", "text", "about", "why", "status"})
        return [pins[-1].model_copy(update=words), edit.model_copy(update={"scope": pins[-1].scope})]

    def _change(self, action: str, kind: Kind, entry: Entry, gone: str = "") -> Curation:
        """Return the entry for the curation file. `gone` is the text that the change takes away."""
        session, pin = self.opened.session, self._curated.added.get(entry.id or "")
        scope = pin.scope if pin else "session" if action == "add" else "project"
        where = {"scope": scope, "project": session.project, "session": session.id, "at": time.time()}
        what = {"action": action, "id": entry.id, "kind": kind, "status": entry.status, "speaker": self.speaker}
        words = {name: one_line(getattr(entry, name) or "") for name in ("text", "about", "why")}
        muted = marks(gone) if self.speaker == "user" else []  # marks reach the same words in anybody's mouth
        said = {"why": _DELETED} if action == "forget" else words
        return Curation.model_validate(what | where | said | {"marks": muted})

    def touches_the_user(self, change: Curation) -> bool:
        """Whether a change alters or replaces what the user said, pinned, edited or forgot."""
        if change.id in self._latest and self._latest[change.id].speaker == "user":
            return True
        if self._curated.without_forgotten(change.text) != change.text:
            return True
        for item in self.opened.view().items:
            is_copy = change.action == "add" and item.text.casefold() == change.text.casefold()
            if (item.id == change.id or is_copy) and any(quote.source.speaker == "user" for quote in item.quotes):
                return True
        return change.id in self.before and self.before[change.id][1].source.speaker == "user"
