"""`<private>…</private>` in a prompt. Those words are never kept, nor where the assistant or a summary repeats them."""

import re
from collections.abc import Collection, Iterable

from phoenix.attention import everyday, term_set
from phoenix.model import Cursor, Prompt, Tasks
from phoenix.text import digest

MARK = "[private]"
_OPENING = re.compile(r"<private>", re.IGNORECASE)
_SPAN = re.compile(r"<private>(.*?)(?:</private>|\Z)", re.IGNORECASE | re.DOTALL)
_WORD = re.compile(r"\w{3,}")
_WORDED = ("text", "prose", "about", "question", "command", "output", "excerpt", "path")
_MOST_WORDS = 2000


def without_private(text: str) -> str:
    """Return the text without its private parts. One that is never closed goes on to the end."""
    return _SPAN.sub(MARK, text)


def note_words(prompt: str, cursor: Cursor) -> None:
    """Have the cursor remember the telling words that the prompt has only in its private parts."""
    if _OPENING.search(prompt):
        hidden = set(_WORD.findall(" ".join(_SPAN.findall(prompt)).lower()))
        hidden -= set(_WORD.findall(without_private(prompt).lower()))
        marks = sorted(digest(word) for word in hidden if term_set(word) - everyday())
        cursor.private = list(dict.fromkeys([*cursor.private, *marks]))[-_MOST_WORDS:]


def hidden(text: str, marks: Collection[str]) -> str:
    known = set(marks)
    return _WORD.sub(lambda word: MARK if digest(word[0].lower()) in known else word[0], text) if known else text


def hide_words(records: Iterable[object], marks: Collection[str]) -> None:
    """Take the private words out of events, in place. What the user says openly later is theirs to say."""
    for record in records:
        for name in () if isinstance(record, Prompt) else _WORDED:
            if isinstance(text := getattr(record, name, None), str):  # a `Usage` has a number as its `output`
                setattr(record, name, hidden(text, marks))
        if isinstance(record, Tasks):
            hide_words(record.tasks, marks)
