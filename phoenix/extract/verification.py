"""A model's reply as a reading. Whatever is malformed, oversized or without a true quotation is dropped and counted."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from phoenix.attention import is_permission, subject, terms
from phoenix.extract import scope
from phoenix.extract.quotations import Quotable
from phoenix.model import TEXT_LIMIT, Kind
from phoenix.model.reading import Anchor, Claim, Ending, Message, NamedWell, Reading
from phoenix.redact import redact
from phoenix.text import clean, digest, one_line

Checked = TypeVar("Checked")
REPLY_LIMIT = 100_000  # characters
MOST_OPERATIONS = 60  # of each sort
MOST_WELLS = 4

_KINDS: dict[str, Kind] = {
    "rule": "rule",
    "dead_end": "dead_end",
    "decision": "decision",
    "open": "thread",
    "step": "step",
    "forming": "forming",
}
_KEYS = {"goal", "state", "add", "end", "wells"}
_STATE_LIMIT, _NAME_LIMIT = 800, 60
_OBJECT = re.compile(r'\{\s*["}]')
_ATTEMPTS = 300
_decode = json.JSONDecoder(strict=False).raw_decode


class _Invalid(ValueError):
    pass


def verified(reply: str, messages: Sequence[Message], reading: Reading) -> Reading:
    """Fill a reading in with what of a reply the dialogue bears out, and return it."""
    reading.digest = digest(one_line(reply))
    if (data := _object_in(reply)) is None:
        reading.dropped = 1
        return reading
    checker = _Checker(messages)
    reading.goal, reading.state = (checker.sentence(data.get(key)) for key in ("goal", "state"))
    reading.add = checker.each(data.get("add"), checker.claim, MOST_OPERATIONS)
    reading.end = checker.each(data.get("end"), checker.ending, MOST_OPERATIONS)
    reading.wells = checker.each(data.get("wells"), _well, MOST_WELLS)
    reading.dropped = checker.dropped
    return reading


def _object_in(reply: str) -> dict[str, Any] | None:
    """Return the last JSON object that looks like an answer. Prose, fences and drafts may stand around it."""
    found, position = None, 0
    for _ in range(_ATTEMPTS if len(reply) <= REPLY_LIMIT else 0):
        if not (start := _OBJECT.search(reply, position)):
            break
        try:
            data, position = _decode(reply, start.start())
        except (ValueError, RecursionError):
            position = start.start() + 1
            continue
        found = data if data.keys() & _KEYS or (found is None and not data) else found
    return found


def _text(value: object, limit: int = TEXT_LIMIT) -> str:
    if value is not None and not (isinstance(value, str) and len(value) <= limit):
        raise _Invalid
    text = one_line(redact(clean(value or "")))
    is_placeholder = text.strip(".…") == "" or re.fullmatch(r"<[^<>]*>", text)
    return "" if is_placeholder else text


def _well(entry: dict[str, Any]) -> NamedWell:
    well = NamedWell(name=_text(entry.get("name"), _NAME_LIMIT), insight=_text(entry.get("insight")))
    if not (well.name and well.insight):
        raise _Invalid
    return well


class _Checker:
    def __init__(self, messages: Sequence[Message]) -> None:
        self._messages, self._quotable, self.dropped = messages, Quotable(messages), 0

    def sentence(self, value: object) -> str:
        try:
            return _text(value, _STATE_LIMIT)
        except _Invalid:
            self.dropped += 1
            return ""

    def each(self, entries: object, check: Callable[[dict[str, Any]], Checked], most: int) -> list[Checked]:
        listed = entries if isinstance(entries, list) else [entries] if entries else []
        kept = []
        for entry in listed[:most]:
            with suppress(_Invalid):
                kept += [check(entry)] if isinstance(entry, dict) else []
        self.dropped += len(listed) - len(kept)
        return kept

    def claim(self, entry: dict[str, Any]) -> Claim:
        if not (kind := _KINDS.get(re.sub("[ -]", "_", _text(entry.get("kind")).lower()))):
            raise _Invalid
        anchor, says = self._anchor(entry, typed=kind == "rule"), _text(entry.get("says"))
        if kind == "rule" and self._retells_a_paste(says):
            raise _Invalid
        grants = entry.get("permission") is True or (anchor.speaker == "user" and is_permission(says or anchor.text))
        is_lasting = kind == "rule" and entry.get("scope") == "project" and not (grants or scope.is_timed(anchor.text))
        return Claim(
            **dict(anchor),
            kind=kind,
            says=says,
            why=_text(entry.get("why")),
            scope="project" if is_lasting else "task",
            is_permission=grants,
        )

    def ending(self, entry: dict[str, Any]) -> Ending:
        return Ending(**dict(self._anchor(entry, typed=False)), id=_text(entry.get("id"), 40).strip("[]").lower())

    def _anchor(self, entry: dict[str, Any], *, typed: bool) -> Anchor:
        quote, line = _text(entry.get("quote")), str(entry.get("line")).lstrip("L")
        if not (found := self._quotable.find(quote, int(line) if re.fullmatch("[0-9]{1,9}", line) else 0, typed=typed)):
            raise _Invalid
        return found

    def _retells_a_paste(self, says: str) -> bool:
        """Whether a rule has its substance from pasted text, whatever typed words it quotes."""
        named = subject(says)
        pasted = {term for each in self._messages if each.pasted for term in named.intersection(terms(each.pasted))}
        typed = {term for each in self._messages if pasted and each.speaker == "user" for term in terms(each.own)}
        return len(pasted - typed) * 2 > len(named)
