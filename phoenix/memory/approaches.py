"""What a dead end gave up, without the verdict on it and the reason, which a retry would not repeat."""

from collections.abc import Iterator

from phoenix.attention.words import everyday, sentences, terms
from phoenix.extract.passages import Passage
from phoenix.extract.rebuffs import PROPOSING
from phoenix.extract.trials import is_deed, opens_with_doing
from phoenix.memory.wording import pattern, prose
from phoenix.model.item import Item
from phoenix.model.memory import Memory, Naming

_LONGEST = 14  # terms
_REASONED = 3  # terms: a verdict with more gives its own reason
_VERDICTS = frozenset({"abandoned", "failure", "undo"})


def naming(dead_end: Item) -> Naming:
    """Which words say what was given up. None do in a complaint or an analysis, which would match all on its topic."""
    proposed = dead_end.about and (dead_end.source.speaker, dead_end.about.source.speaker) == ("user", "assistant")
    if "reported" in dead_end.signals:
        return "declared"
    if proposed and dead_end.signals.keys() & {"refusal", "dislike", "undo"}:
        return "proposal" if dead_end.why or len(terms(dead_end.text)) > _REASONED else ""
    return "text" if "sure" in dead_end.signals else ""


def approach(dead_end: Memory) -> str:
    """Empty unless the words name it plainly and briefly."""
    where = "declared" if dead_end.pinned else dead_end.story.naming if dead_end.story else ""
    for words in _proposals(prose(dead_end.about)) if where == "proposal" else _tellings(prose(dead_end.text), where):
        named = pattern("verdict").split(pattern("speaker").sub("", words), maxsplit=1)[0].strip(" ,.:?")
        if set(found := terms(named)) - everyday() and (len(found) <= _LONGEST or where == "declared"):
            return named
    return ""


def _proposals(about: str) -> Iterator[str]:
    for said in map(Passage.of, sentences(about)):
        if said.cues & (PROPOSING | {"announcement", "offer"}) or is_deed(said):
            yield pattern("lead").sub("", said.text, count=1)
            yield said.text


def _tellings(text: str, where: Naming) -> Iterator[str]:
    said = [Passage.of(sentence) for sentence in sentences(text)] if where else []
    yield from (each.text[cue.end() :] for each in said if (cue := pattern("dropping").search(each.text)))
    for first in said[:1]:
        if where == "declared" or first.cues & _VERDICTS or is_deed(first) or opens_with_doing(first):
            yield first.text
