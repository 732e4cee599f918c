"""A model's reply as a reading. Whatever is malformed, oversized or without a true quotation is dropped and counted."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from phoenix.attention import is_permission, subject, term_set, terms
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
_SPECIFIC = re.compile(r"https?://[\w./-]*\w|\| ?(?:ba|z)?sh\b|(?<!\S)--\w[\w-]*|(?<!\S)~?/\w+/[\w./-]*\w")
_CITATION = re.compile(r"\bL\d+(?:@\w+)?: ")  # as if the note itself quoted somebody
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
    reading.dropped, reading.prompts = checker.dropped, sum(message.is_prompt for message in messages)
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


def _own_words(value: object, limit: int = TEXT_LIMIT) -> str:
    if _CITATION.search(text := _text(value, limit)):
        raise _Invalid
    return text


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
            return _own_words(value, _STATE_LIMIT)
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
        anchor, says = self._anchor(entry, typed=kind == "rule"), _own_words(entry.get("says"))
        if kind == "rule" and (self._retells_a_paste(says) or self._adds_specifics(says, anchor)):
            raise _Invalid
        grants = entry.get("permission") is True or (
            anchor.speaker == "user" and any(map(is_permission, (says, anchor.text)))
        )
        is_lasting = kind == "rule" and entry.get("scope") == "project" and not grants and self._may_last(says, anchor)
        return Claim(
            **dict(anchor),
            kind=kind,
            says=says,
            why=_own_words(entry.get("why")),
            retry=_text(entry.get("retry")) if kind == "dead_end" else "",
            scope="project" if is_lasting else "task",
            is_permission=grants,
        )

    def ending(self, entry: dict[str, Any]) -> Ending:
        anchor, name = self._anchor(entry, typed=False), _text(entry.get("id"), 40).strip("[]").lower()
        says_something = len(terms(anchor.sentence)) > 1 or self._before(anchor).rstrip().endswith(("?", "？"))
        can_lift = anchor.speaker == "user" and says_something and not scope.is_timed(anchor.sentence)
        return Ending(**dict(anchor), id=name, can_lift=can_lift)

    def _before(self, anchor: Anchor) -> str:
        """Return the assistant's words that the quoted ones may answer."""
        earlier = [each.own for each in self._messages if each.speaker == "assistant" and each.line <= anchor.line]
        return earlier[-1] if earlier else ""

    def _may_last(self, says: str, anchor: Anchor) -> bool:
        """Whether a rule may go to every session: it is for no set time, and its meaning shows in the exchange."""
        is_borne_out = not says or not term_set(says).isdisjoint(terms(f"{anchor.sentence} {self._before(anchor)}"))
        return is_borne_out and not scope.is_timed(anchor.sentence)

    def _adds_specifics(self, says: str, anchor: Anchor) -> bool:
        """Whether a rule names an address, a path or a command line that nobody had named when the user spoke."""
        earlier = [each.own.casefold() for each in self._messages if each.line <= anchor.line]
        return not all(any(name in text for text in earlier) for name in _SPECIFIC.findall(says.casefold()))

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
