"""The steps in a plan's text. A plan has many lists, so one counts only if its form or its heading says so."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

MOST_STEPS = 30  # a longer list is an inventory
LABEL = re.compile(r"(?:(?:Step|Phase|Stage|Part|Task) )?\d{1,2}")

_HEADING = re.compile(r"(#{1,6}) +(.*)")
_ENTRY = re.compile(
    r"(?P<bullet>[-*+] )?(?P<box>\[[ xX]\] )?(?:✅ ?)?"
    r"(?:(?P<word>(?i:step|phase|stage|part|task)) (?P<nth>\d{1,2})(?:[.:)]| ?[—–-]) |(?P<number>\d{1,2})[.)] )?"
    r"(?P<inner_box>\[[ xX]\] )?(?:✅ ?)?(?P<text>.*)"
)
_OF_STEPS = re.compile(
    r"(?:proposed |implementation |execution |migration |next |the )?"
    r"(?:steps|phases|tasks|to-?dos?|checklist|plan|implementation|order(?: of \w+)?|sequence|changes(?: needed)?)"
    r"(?: ?\(.*\))?:?",
    re.IGNORECASE,
)


class Entry(NamedTuple):
    label: str  # "2" or "Phase 2"; empty for an entry of a checklist
    text: str
    ticked: bool


@dataclass(slots=True)
class _Section:
    level: int
    title: str
    entries: list[Entry] = field(default_factory=list)  # of its lists, without their sub-lists
    parts: list[Entry] = field(default_factory=list)  # its numbered subheadings


def entry_in(line: str) -> Entry | None:
    """Return the entry that a line or a heading is, if it has a number or a checkbox."""
    found = _ENTRY.match(line.replace("**", "").lstrip("# ").rstrip())
    assert found  # it matches the empty text
    label = f"{found['word'].title()} {found['nth']}" if found["word"] else found["number"] or ""
    box, text = found["box"] or found["inner_box"] or "", found["text"]
    ticked = "x" in box.lower() or "✅" in line[:12] or text.endswith("✅")
    return Entry(label, text.rstrip(" ✅:"), ticked) if text and (label or box) else None


def steps_in(plan: str) -> list[Entry]:
    """Return a plan's steps, or none if it is not plain which list they are."""
    sections = _sections(plan)
    named = [entry for section in sections for entry in (*section.parts, *section.entries) if " " in entry.label]
    headed = [each.parts or each.entries for each in sections if _OF_STEPS.fullmatch(each.title.strip("* "))]
    top = [each.entries or each.parts for each in sections[:2] if each.level <= 1]
    for candidates in ([named], headed, top):
        if lists := list(filter(_is_one_list, candidates)):
            return lists[0] if len(lists) == 1 else []
    return []


def _is_one_list(entries: list[Entry]) -> bool:
    """Whether the entries are a checklist, or are numbered in order under one name."""
    if not 1 < len(entries) <= MOST_STEPS:
        return False
    labels = [entry.label for entry in entries]
    word = labels[0].rstrip("0123456789")
    counted = [[f"{word}{start + n}" for n in range(len(labels))] for start in (0, 1)]
    return not any(labels) or labels in counted


def _sections(plan: str) -> list[_Section]:
    sections = [_Section(0, "")]
    for line in _lines_outside_code(plan):
        entry = entry_in(line[:400])
        if heading := _HEADING.match(line):
            level = len(heading[1])
            if entry and level > 1:
                next(each for each in reversed(sections) if each.level < level).parts.append(entry)
            sections.append(_Section(level, heading[2]))
        elif entry:
            sections[-1].entries.append(entry)
    return sections


def _lines_outside_code(plan: str) -> Iterator[str]:
    fenced = False
    for line in plan.split("\n"):
        if line.lstrip().startswith(("```", "~~~")):
            fenced ^= line.count("```") < 2
        elif line[:1].strip() and not fenced:
            yield line
