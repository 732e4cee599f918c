"""What a dead end gave up, without the verdict on it and the reason, which a retry would not repeat."""

from collections.abc import Iterator

from phoenix.attention import everyday, sentences, terms
from phoenix.memory.records import Memory, Naming
from phoenix.memory.wording import pattern, prose
from phoenix.model import Item

_LONGEST = 14  # terms


def naming(dead_end: Item) -> Naming:
    """Which words say what was given up. The reason for refusing a call names no approach."""
    return "declared" if dead_end.basis == "report" or dead_end.says else "text" if dead_end.basis == "stated" else ""


def approach(dead_end: Memory) -> str:
    """Empty unless the words name it plainly and briefly."""
    where = "declared" if dead_end.pinned else dead_end.story.naming if dead_end.story else ""
    text = prose(dead_end.text)
    tellings = [text] if dead_end.is_reading else _tellings(text)  # a model is asked to name the approach first
    for words in tellings if where else ():
        named = pattern("verdict").split(pattern("speaker").sub("", words), maxsplit=1)[0].strip(" ,.:?")
        if set(found := terms(named)) - everyday() and (len(found) <= _LONGEST or where == "declared"):
            return named
    return ""


def _tellings(text: str) -> Iterator[str]:
    said = sentences(text)
    yield from (each[cue.end() :] for each in said if (cue := pattern("dropping").search(each)))
    yield from said[:1]
