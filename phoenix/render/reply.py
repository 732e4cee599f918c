"""A whole reply of the assistant, with its lists, cut down to a given room."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate

from phoenix.attention import cues
from phoenix.render.quoting import without_markup
from phoenix.text import one_line, units

_GAP = "…"
_LONGEST_LINE = 600  # characters
_CODE_LINES = 3  # a longer block of code is left out
_ENTRY = re.compile(r"\s*(?:[-*•+] |\d{1,2}[.)] |\|)")
_HEADING = re.compile(r"#{1,6} ")
_LETTER = re.compile(r"[^\W_]")
_STILL_TO_DO = frozenset({"next", "open", "loose_end", "deferral", "offer", "advice"})


def abridged(
    reply: str, room: int, telling: list[str], overhead: int = 3, measure: Callable[[str], int] = units
) -> list[str]:
    """The reply's lines, or those of them that say most about where the work stands, with a mark at each gap.

    They take at most `room` units, if each costs `overhead` more. `telling` are passages worth keeping, best first.
    """
    lines = [_without_middle(line, min(_LONGEST_LINE, max(room // 2, 20))) for line in _lines(reply)]
    if sum(measure(line) + overhead for line in lines) <= room:
        return lines
    leads, kept = _leads(lines), set[int]()
    starts = [without_markup(text)[:40] for text in telling]

    def need(place: int) -> tuple[int, int]:
        line, lead = lines[place], lines[leads[place]]
        if place in (0, len(lines) - 1):
            return 0, -place
        if line.endswith("?") or (cues(line[:200]) | cues(lead[:200])) & _STILL_TO_DO:
            return 1, -leads[place]
        rank = next((rank for rank, start in enumerate(starts) if start in line), None)
        return (3 + bool(_ENTRY.match(line)), place) if rank is None else (2, rank)

    room -= measure(_GAP) + overhead
    for place in sorted(range(len(lines)), key=need):
        wanted = {leads[place], place, place + _introduces(lines, place)} - kept
        if (cost := sum(measure(lines[each]) + overhead + len(" …") for each in wanted)) <= room:
            kept, room = kept | wanted, room - cost
    return _with_gaps(lines, kept)


def _with_gaps(lines: list[str], kept: set[int]) -> list[str]:
    shown = [lines[n] if n + 1 in kept or n + 1 == len(lines) else f"{lines[n]} {_GAP}" for n in sorted(kept)]
    return shown if 0 in kept or not shown else [_GAP, *shown]


def _lines(reply: str) -> Iterator[str]:
    """The lines that have words, without Markdown's headings and emphasis. Each block of code is one line."""
    for number, part in enumerate(re.split(r"(?m)^[ \t]*```.*$", reply)):
        lines = [line for line in part.split("\n") if _LETTER.search(line)]
        if number % 2 == 0:
            for line in lines:
                indent, text = "  " if line.startswith(("  ", "\t")) else "", without_markup(one_line(line))
                yield f"{_HEADING.sub('', text, count=1).rstrip(':')}:" if _HEADING.match(text) else indent + text
        elif lines:
            yield f"`{'; '.join(map(one_line, lines))}`" if len(lines) <= _CODE_LINES else "[code]"


def _without_middle(line: str, limit: int) -> str:
    return line if len(line) <= limit else f"{one_line(line, limit // 2)} {line[-limit // 2 :].partition(' ')[2]}"


def _leads(lines: list[str]) -> list[int]:
    """For each entry of a list, the place of its lead-in. For any other line, its own."""
    return list(accumulate((0 if _ENTRY.match(line) else place for place, line in enumerate(lines)), max))


def _introduces(lines: list[str], place: int) -> bool:
    return place + 1 < len(lines) and lines[place].endswith((":", "："))
