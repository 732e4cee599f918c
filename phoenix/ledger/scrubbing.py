"""Takes what the user forgot out of stored records of any shape. The store keeps those words, and only hides them."""

from dataclasses import replace
from typing import Any
from zlib import crc32

from phoenix.attention import everyday, term_set
from phoenix.ledger import forgetting
from phoenix.ledger.curation import Curated
from phoenix.ledger.operations import apply
from phoenix.model import Edit, Forget, Ledger

_NO_WORDS = ("id", "key", "project", "session", "session_id", "folder", "start", "cwd", "file", "path", "transcript")
_ACCOUNTS = ("goal", "state", "insight", "summary", "resurrection_notes")  # a model's own words may be in these
_SUBJECTS = ("crystals", "rising")  # lists of the names of subjects


class Scrubber:
    """Scrubs for one project, or one session. What it is given stays as it was."""

    def __init__(self, curated: Curated) -> None:
        self._curated = curated
        self._marks = {mark for each in curated.operations(Ledger()) if isinstance(each, Forget) for mark in each.marks}
        self._terms = {term for mark in self._marks for term in mark}

    def ledger(self, ledger: Ledger) -> Ledger:
        """Return the ledger with the user's edits and without what they forgot. The pins stay in the curation file."""
        corrected = ledger.model_copy()
        for operation in self._curated.operations(ledger):
            if isinstance(operation, Forget):
                apply(corrected, replace(operation, ids=set(self._curated.forgotten)))
            elif isinstance(operation, Edit):
                apply(corrected, operation)
        return corrected

    def data(self, value: Any) -> Any:
        """Return JSON without the forgotten sentences, their retellings, and their terms where those stand alone."""
        return self._scrubbed(value, "") if self._marks or self._curated.forgotten else value

    def _scrubbed(self, value: Any, key: str) -> Any:
        if isinstance(value, str):
            return self._text(value, key)
        if isinstance(value, list):
            return [self._scrubbed(each, key) for each in value if not self._is_gone(each, key)]
        return self._record(value) if isinstance(value, dict) else value

    def _text(self, text: str, key: str) -> str:
        if key in _NO_WORDS:
            return text
        if key in ("command", "subject") and forgetting.shows_forgotten(self._marks, text):
            return ""
        if key in _ACCOUNTS:
            text = "\n".join(line for line in text.split("\n") if not forgetting.names_any(line, self._marks))
        return forgetting.without(self._marks, text, paraphrases=True)

    def _record(self, record: dict[str, Any]) -> dict[str, Any]:
        if record and all(isinstance(weight, float) for weight in record.values()):  # a vector of terms
            return {term: weight for term, weight in record.items() if not self._are_forgotten({term})}
        if self._is_gone(record, ""):
            record = record | {name: "" for name in ("text", "says", "about", "why") if _has_text(record, name)}
        kept = (name for name in record if " " not in name or self._text(name, "command") == name)
        return {name: self._scrubbed(record[name], name) for name in kept}

    def _is_gone(self, value: Any, key: str) -> bool:
        """Whether an entry of a list is nothing without the forgotten words."""
        if isinstance(value, str):
            return key in _SUBJECTS and self._are_forgotten(term_set(value))
        if not isinstance(value, dict):
            return False
        if _has_text(value, "name"):
            return self._are_forgotten(term_set(value["name"]))
        if not _has_text(value, "text"):
            return False
        words = [value[name] for name in ("text", "says") if _has_text(value, name)]
        left = [self._text(each, "text") for each in words]
        is_changed_reading = len(words) > 1 and left != words  # a part of a reading would mean something else
        return value.get("id") in self._curated.forgotten or not left[0] or is_changed_reading

    def _are_forgotten(self, terms: set[str] | frozenset[str]) -> bool:
        return any(crc32(term.encode()) in self._terms for term in terms - everyday())


def _has_text(record: dict[str, Any], name: str) -> bool:
    return isinstance(record.get(name), str) and bool(record[name])
