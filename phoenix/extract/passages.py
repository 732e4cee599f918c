"""A message cut into passages: whole sentences, word for word, each with those that lean on it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from phoenix.attention.cues import cues
from phoenix.attention.words import everyday, spans, term_set
from phoenix.model.item import TEXT_LIMIT
from phoenix.text import one_line
from phoenix.yamlio import table

MOST_LINES = 600  # of one message. More are a document or a log, whose middle is passed over.

_MARKER = re.compile(r"\s*(?:(?P<heading>#{1,6}) |(?P<row>\|)|(?P<bullet>[-*•+] |\(?\d{1,2}[.)] ))?\s*")
_LABEL = re.compile(
    r"[\s#*|(-]{0,8}(?:(?i:option|approach|alternative) (\w)\b|([A-Fa-f])\**[).:]\**\s|(\d{1,2})[.)]\**\s)"
)
_TITLE = re.compile(r"\*\*[^*]{1,100}\*\*:?")
_FIRST_WORD = re.compile(r"[\W_]{0,4}([\w']{1,12})")
_CLAUSE_ENDS = ("; ", " — ", " - ", ", ", "，", "、", " ")
_FLOURISH = frozenset({"cheer", "assent", "done", "concession", "finding", "surprise"})
_LABEL_SIZE = 28  # a shorter sentence only introduces the next


@dataclass(slots=True)
class Passage:
    text: str
    cues: frozenset[str]
    start: int  # in the message
    end: int
    shape: str = "prose"  # or heading, intro (to a list or to code), bullet, row
    lead: str = ""  # the intro or heading that it stands under
    label: str = ""  # the number or letter of its place in a list: "2", "b", or "option 2"
    option: str = ""  # the heading of the option that it describes
    asks: bool = field(init=False)

    def __post_init__(self) -> None:
        self.asks = self.text.rstrip('*)" ').endswith(("?", "？"))

    @classmethod
    def of(cls, text: str) -> "Passage":
        return cls(text, cues(text), 0, len(text))


def passages(text: str, *, apart: frozenset[str] = frozenset()) -> list[Passage]:
    """The passages of Markdown or plain text, code left out. A sentence with a cue of `apart` is joined to none."""
    found: list[Passage] = []
    heading = intro = option = ""
    for offset, line in _lines(text):
        marker = _MARKER.match(line)
        assert marker
        shape, body = marker.lastgroup or "prose", line[marker.end() :].rstrip("| \t")
        if shape == "row" and not body.strip("|-: "):
            found[-1:] = [each for each in found[-1:] if each.shape != "row"]  # that was the table's header
        if not any(map(str.isalnum, body)):
            continue
        if shape == "prose" and _TITLE.fullmatch(body) and not body.endswith((".**", "?**")):
            shape = "intro" if body.rstrip("*").endswith(":") else "heading"
        named = _LABEL.match(line)
        label = (f"option {named[1]}" if named[1] else named[2] or named[3]).lower() if named else ""
        lead = "" if shape == "heading" else (shape in ("bullet", "row") and intro) or heading
        for start, end, shown in _groups(body, shape in ("row", "heading"), apart):
            at = offset + marker.end()
            found.append(Passage(one_line(body[start:end]), shown, at + start, at + end, shape, lead, label, option))
            label = ""
        if shape == "heading":
            heading, intro, option = found[-1].text, "", found[-1].text if named and not named[3] else ""
        elif body.rstrip("*").endswith((":", "：")):
            found[-1].shape, intro = "intro", found[-1].text
        elif shape == "prose":
            intro = ""
    return found


def _lines(text: str) -> Iterator[tuple[int, str]]:
    lines, offset, fenced = text.split("\n"), 0, False
    for n, line in enumerate(lines):
        if line.lstrip().startswith(("```", "~~~")):
            fenced ^= line.count("```") < 2
        elif line and not fenced and not MOST_LINES // 2 <= n < len(lines) - MOST_LINES // 2:
            yield offset, line
        offset += len(line) + 1


def _groups(line: str, whole: bool, apart: frozenset[str]) -> list[tuple[int, int, frozenset[str]]]:
    groups: list[tuple[int, int, frozenset[str]]] = []
    for sentence in [(0, len(line))] if whole else spans(line):
        for start, end in _pieces(line, *sentence):
            shown = cues(line[start:end])
            if groups and not apart and _is_interjection(line[slice(*groups[-1][:2])], groups[-1][2]):
                groups[-1] = (start, end, shown | groups[-1][2] - {"cheer", "assent"})
                continue
            if groups and end - groups[-1][0] <= TEXT_LIMIT:
                first, last, before = groups[-1]
                short = not apart and len(line[first:last].encode()) < _LABEL_SIZE
                if (short or leans(line[start:end])) and not apart & (shown | before):
                    groups[-1] = (first, end, before | shown)
                    continue
            groups.append((start, end, shown))
    return groups


def _is_interjection(text: str, shown: frozenset[str]) -> bool:
    """ "Done." and "Found it!" are not quoted, but they colour what follows."""
    return (
        len(text) < _LABEL_SIZE
        and bool(shown & _FLOURISH)
        and "negation" not in shown
        and term_set(text) <= everyday()
        and "*" not in text
    )


def _pieces(line: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A sentence, in clauses if it is too long for an item."""
    while end - start > TEXT_LIMIT:
        stops = (line.rfind(mark, start + TEXT_LIMIT // 2, start + TEXT_LIMIT) + 1 for mark in _CLAUSE_ENDS)
        cut = next(filter(None, stops), start + TEXT_LIMIT)
        yield start, cut
        start = cut
    yield start, end


def leans(sentence: str) -> bool:
    """Whether a sentence makes no sense without the one before it."""
    first = _FIRST_WORD.match(sentence)
    if not first:
        return False
    word = first[1].lower()
    return word in _leaning() or (word[0] > "\u3000" and word.startswith(tuple(_leaning())))


@cache
def _leaning() -> frozenset[str]:
    return frozenset(table("words")["leaning"].split())
