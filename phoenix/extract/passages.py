"""A message cut into passages: whole sentences, word for word, each with those that lean on it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from phoenix.attention import cues, everyday, spans, term_set, word_list
from phoenix.model import TEXT_LIMIT
from phoenix.text import is_question

MOST_LINES = 600  # of one message. More are a document or a log, whose middle is passed over.

_LONGEST = 10_000  # characters of a line that are read
_MARKER = re.compile(r"\s*(?:(?P<heading>#{1,6}) |(?P<row>\|)|(?P<bullet>[-*•+] |\(?\d{1,2}[.)] ))?\s*")
_LABEL = re.compile(
    r"[\s#*|(-]{0,8}+(?:(?i:option|approach|alternative) (\w)\b|([A-Fa-f])\*{0,2}[).:]\*{0,2}\s|(\d\d?)[.)]\*{0,2}\s)"
)
_TITLE = re.compile(r"\*\*[^*]{1,100}(?<![.?])\*\*:?")
_FIRST_WORD = re.compile(r"[\W_]{0,4}([\w']{1,12})")
_POINTS_AHEAD = re.compile(r"\b(?:the following|these|below)\b")
_LETTER = re.compile(r"[^\W_]")
_CLAUSE_ENDS = ("; ", " — ", " - ", ", ", "，", "、", " ")
_FLOURISH = frozenset({"cheer", "assent", "done", "concession", "finding", "surprise"})
_LAID_DOWN = frozenset({"ban", "standing", "directive"})
_TAG = re.compile(
    r"(?:[,，]| [—–-]) ?¿?(?:[^\W\d][\w']{0,9}|got it|will you|all right|de acuerdo) ?[?？]$"
)  # "Never push, ok?"
_SHORT = 28  # bytes: such a sentence only introduces the next

Group = tuple[int, int, frozenset[str]]


@dataclass(slots=True)
class Passage:
    text: str
    cues: frozenset[str]
    start: int  # in the message
    end: int
    shape: str = "prose"  # or heading, intro (to a list or to code), bullet, row, clause, rest (of a cut sentence)
    lead: str = ""  # the intro or heading that it stands under
    label: str = ""  # the number or letter of its place in a list: "2", "b", or "option 2"
    option: str = ""  # the heading of the option that it describes
    opens_line: bool = True
    asks: bool = False

    def __post_init__(self) -> None:
        self.asks = is_question(self.text.rstrip('*)" ')) and not (self.cues & _LAID_DOWN and _TAG.search(self.text))

    @classmethod
    def of(cls, text: str) -> "Passage":
        return cls(text, cues(text), 0, len(text))


def passages(text: str, *, apart: frozenset[str] = frozenset()) -> list[Passage]:
    """Return the passages of Markdown or plain text, code left out.

    `apart` is for the user's text: no sentence is too slight there, and one with such a cue is joined to no other.
    """
    found: list[Passage] = []
    outline = _Outline(apart)
    for offset, line in _lines(text):
        shape, indent, label = _shape_indent_and_label(line)
        body = line[indent:].rstrip("| \t")
        if _LETTER.search(body):
            above = found[-1] if found and offset - found[-1].end < 4 else None
            found += outline.read(line, body, offset + indent, outline.shape_below(above, body, shape), label)
        elif shape == "row" and "--" in body and found and found[-1].shape == "row":
            found.pop()  # the rule under a table's header
    return found


class _Outline:
    """The heading, option and lead-ins under which the next line of a message stands."""

    def __init__(self, apart: frozenset[str]) -> None:
        self.apart = apart
        self.heading = self.option = ""
        self.in_bare_list = False  # the last line is an entry of a list without bullets
        self.intros: dict[int, str] = {}  # the lead-ins in force, by their depth; -1 for one that is in no list itself

    def shape_below(self, above: Passage | None, body: str, shape: str) -> str:
        """Return a line's shape, given the passage right above, which may turn out to lead in to a list."""
        if shape == "bullet" and above and above.shape == "prose" and _leads_in_without_colon(above.text):
            self.intros = {-1: above.text}
        self.in_bare_list = bool(
            shape == "prose" and self.apart and above and _is_bare_entry(body, above, in_bare_list=self.in_bare_list)
        )
        return "bullet" if self.in_bare_list else shape

    def read(self, line: str, body: str, at: int, shape: str, label: str) -> list[Passage]:
        """Return a line's passages, and remember the line if it is a heading or a lead-in."""
        depth = len(line) - len(line.lstrip()) if shape in ("bullet", "row") else -1
        self.intros = {outer: intro for outer, intro in self.intros.items() if outer < depth}
        if shape == "heading":
            self.heading, self.option = "", body if label and not label.isdecimal() else ""
        found = self._cut(body, at, shape, label)
        if shape == "heading":
            self.heading = found[-1].text
        elif body.rstrip("*").endswith((":", "：")):
            found[-1].shape, self.intros[depth] = "intro", found[-1].text
        return found

    def _cut(self, body: str, at: int, shape: str, label: str) -> list[Passage]:
        lead = next(reversed(self.intros.values()), self.heading)
        sentences = [(0, len(body))] if shape in ("row", "heading") else spans(body)
        return [
            Passage(
                body[start:end],
                shown,
                at + start,
                at + end,
                "rest" if body[start].isspace() else shape,
                lead,
                "" if place else label,
                self.option,
                not start,
            )
            for place, (start, end, shown) in enumerate(_groups(body, sentences, self.apart))
        ]


def _leads_in_without_colon(sentence: str) -> bool:
    return sentence[-1].isalnum() or bool(_POINTS_AHEAD.search(sentence))


def _is_bare_entry(line: str, above: Passage, *, in_bare_list: bool) -> bool:
    """Whether a line without a bullet belongs to a list of things that the user forbids, as in "Never touch:"."""
    if line.rstrip("*").endswith((":", "：")):
        return False
    if above.shape == "intro":
        return "ban" in cues(above.text)
    return in_bare_list and (len(line.split()) < 3 or line[0].isupper() == above.text[0].isupper()) and line[-1] != "?"


def _lines(text: str) -> Iterator[tuple[int, str]]:
    lines, offset, fenced = text.split("\n"), 0, False
    middle = range(MOST_LINES // 2, len(lines) - MOST_LINES // 2)
    for n, line in enumerate(lines):
        if line.lstrip().startswith(("```", "~~~")):
            fenced ^= line.count("```") < 2
        elif line and not fenced and n not in middle:
            yield offset, line[:_LONGEST]
        offset += len(line) + 1


def _shape_indent_and_label(line: str) -> tuple[str, int, str]:
    named = _LABEL.match(line)
    label = (f"option {named[1]}" if named[1] else named[2] or named[3]).lower() if named else ""
    if line[0].isalpha():
        return "prose", 0, label
    if _TITLE.fullmatch(line.strip()):
        return "intro" if line.rstrip("* ").endswith(":") and not label else "heading", 0, label
    marker = _MARKER.match(line)
    assert marker  # it matches the empty text
    return marker.lastgroup or "prose", marker.end(), label


def _groups(line: str, sentences: list[tuple[int, int]], apart: frozenset[str]) -> list[Group]:
    groups: list[Group] = []
    for start, end in _cut_long_sentences(line, sentences) if len(line) > TEXT_LIMIT else sentences:
        group = (start, end, cues(line[start:end]))
        if groups and (merged := _merged(line, groups[-1], group, apart)):
            groups[-1] = merged
        else:
            groups.append(group)
    return groups


def _merged(line: str, earlier: Group, later: Group, apart: frozenset[str]) -> Group | None:
    (first, last, before), (start, end, shown) = earlier, later
    slight = not apart and last - first < _SHORT and len(line[first:last].encode()) < _SHORT
    if slight and _is_interjection(line[first:last], before):
        return start, end, shown | before - {"cheer", "assent"}
    belongs = (slight and shown.isdisjoint({"next", "announcement"})) or leans(line[start:end])
    return (
        (first, end, before | shown) if belongs and end - first <= TEXT_LIMIT and not apart & (shown | before) else None
    )


def _is_interjection(text: str, shown: frozenset[str]) -> bool:
    """Whether a sentence is like "Done." or "Found it!", which are not quoted but colour what follows."""
    exclaims = bool(shown & _FLOURISH) or text.rstrip("*").endswith(("!", "！"))
    bad_news, bold_goes_on = shown & {"negation", "failure", "harm"}, text.count("**") % 2
    return exclaims and not (bad_news or bold_goes_on) and term_set(text) <= everyday()


def _cut_long_sentences(line: str, sentences: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    for start, end in sentences:
        while end - start > TEXT_LIMIT:
            stops = (line.rfind(mark, start + TEXT_LIMIT // 2, start + TEXT_LIMIT) + 1 for mark in _CLAUSE_ENDS)
            yield start, (start := next(filter(None, stops), start + TEXT_LIMIT))
        yield start, end


def leans(sentence: str) -> bool:
    """Whether a sentence makes no sense without the one before it."""
    word = first[1].lower() if (first := _FIRST_WORD.match(sentence)) else ""
    return word in word_list("leaning") or (word > "\u3000" and word.startswith(tuple(word_list("leaning"))))
