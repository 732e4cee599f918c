"""Finds a model's quotation in the dialogue. Case, spacing and punctuation may differ, and no letter may."""

import re
from collections.abc import Sequence

from phoenix.attention import cues
from phoenix.model import TEXT_LIMIT
from phoenix.model.reading import Anchor, Message
from phoenix.text import one_line

_NO_LETTER = re.compile(r"[\W_]+")
_CLAUSE = re.compile(r"[^.,;:!?\n。，]{0,80}\Z")
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|[\n。！？]")
_AROUND = 200  # characters
_TELLING = 12  # bytes of letters. A shorter quotation could be found anywhere.
_CURT = 80  # characters of a message in which a short one is still telling


def letters(text: str) -> str:
    return _NO_LETTER.sub("", text.casefold())


class Quotable:
    def __init__(self, messages: Sequence[Message]) -> None:
        self._messages = [(message, letters(message.own)) for message in messages if message.own]

    def find(self, quote: str, hint: int, *, typed: bool = False) -> Anchor | None:
        """Return the dialogue's own words, from the message nearest to the line `hint`. `typed`: only the user's."""
        wanted = letters(quote)
        found = [
            message
            for message, own in self._messages
            if wanted and wanted in own and (message.speaker == "user" or not typed)
            if len(wanted.encode()) >= _TELLING or _stands_out(quote, message, hint)
        ]
        if not found:
            return None
        message = min(found, key=lambda each: (abs(each.line - hint), each.speaker != "user"))
        assert message.speaker != "tool"
        start, end = _span(quote, text := message.own)
        return Anchor(
            text=one_line(text[start:end], TEXT_LIMIT),
            sentence=_whole_sentences(text, start, end),
            speaker=message.speaker,
            line=message.line,
            row=message.row,
            at=message.at,
        )


def _whole_sentences(text: str, start: int, end: int) -> str:
    before = _SENTENCE_END.split(text[max(start - _AROUND, 0) : start])[-1]
    after = _SENTENCE_END.split(text[end - 1 : end + _AROUND])[0]
    return one_line(before + text[start : end - 1] + after)


def _stands_out(quote: str, message: Message, hint: int) -> bool:
    is_whole_words = re.search(rf"(?<![a-z]){re.escape(quote.strip().casefold())}(?![a-z])", message.own.casefold())
    return bool(is_whole_words) and (message.line == hint or len(message.own) <= _CURT)


def _span(quote: str, text: str) -> tuple[int, int]:
    """Return where in the text a quotation starts and ends. A negation that was cut off before it is put back."""
    if (start := text.find(quote)) >= 0:
        end = start + len(quote)
    else:
        places = [place for place, character in enumerate(text) for _ in letters(character)]
        first = letters(text).index(letters(quote))
        start, end = places[first], places[min(first + len(letters(quote)), len(places)) - 1] + 1
    before = _CLAUSE.search(text[max(start - 80, 0) : start])
    is_negated = before and cues(" ".join(before[0].split()[-3:])) & {"negation", "ban"}
    return start - len(before[0]) if before and is_negated else start, end
