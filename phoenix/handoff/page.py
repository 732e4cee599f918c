"""HANDOFF.md: its form, its text, and whether a file is as Phoenix wrote it."""

import re
from zlib import crc32

from phoenix.handoff import markdown
from phoenix.handoff.loose import names
from phoenix.handoff.outline import MOST_STEPS, fitted
from phoenix.handoff.records import Outline
from phoenix.text import one_line
from phoenix.yamlio import table

LIMIT = 2_000  # bytes, which leaves a checkout with CRLF within 2 KiB
HEADINGS = ("Current Work", "Stopping Point", "Key Outcomes", "Open Questions", "Next Steps")
NOTHING = "None recorded."

_KNOWN = {markdown.key(heading): heading for heading in HEADINGS}
_MARK = re.compile(r"^<!-- phoenix ([0-9a-f]{8}) ?(\S{0,200}) -->[ \t]*$", re.MULTILINE)
_ACTIVE = re.compile(r"(`[^`]{1,300}`)|(?=<[a-zA-Z/!?]|!\[)|^(?=[#>*+=|~_-]|```)")  # HTML, an image, a block's start


def text_of(whole: Outline, checkpoint: str = "") -> str:
    """Return the page, in at most `LIMIT` bytes. `checkpoint` is the path of the file that holds the rest."""
    return _marked(fitted(whole, lambda part: len(_marked(part, checkpoint).encode()) <= LIMIT), checkpoint)


def _marked(outline: Outline, checkpoint: str) -> str:
    bodies = (
        [_paragraph(outline.current)],
        [_paragraph(outline.stopped)],
        [f"- {_escaped(line)}" for line in (*outline.rules, *outline.dead_ends, *outline.findings)],
        [f"- {_escaped(line)}" for line in outline.questions],
        [f"{number}. {_escaped(line)}" for number, line in enumerate(outline.steps, 1)],
    )
    texts = ("\n".join(lines) or NOTHING for lines in bodies)
    body = "".join(f"\n## {heading}\n{text}\n" for heading, text in zip(HEADINGS, texts, strict=True))
    return f"# Handoff\n<!-- phoenix {_sum(f'# Handoff {body}')} {checkpoint}".rstrip() + f" -->\n{body}"


def _paragraph(line: str) -> str:
    """Return a line that stands alone. A label that would open a section, such as `Rule:`, loses its colon."""
    label = markdown.labelled(line, names())
    return _escaped(f"{label[0]} — {label[1]}" if label else line)


def _escaped(line: str) -> str:
    return _ACTIVE.sub(lambda found: found[1] or "\\", line)


def _sum(text: str) -> str:
    """Return a checksum that ignores line endings, spacing, letter case and the order of sections."""
    sections = sorted("".join(part.split()).casefold() for part in re.split(r"(?m)^#+ ", text))
    return f"{crc32(''.join(sections).encode('utf-8', 'replace')):08x}"


def is_untouched(text: str) -> bool:
    mark = _MARK.search(text)
    return mark is not None and mark[1] == _sum(text[: mark.start()] + text[mark.end() :])


def checkpoint_of(text: str) -> str | None:
    """The checkpoint that a page of Phoenix's names, edited or not. None for any other page."""
    return mark[2] if (mark := _MARK.search(text)) else None


def problems(text: str, size: int) -> list[str]:
    """How a page of `size` bytes departs from the form, each with what to do."""
    parts = [(name, lines) for name, lines in markdown.sections(text, _KNOWN) if name]
    if parts and markdown.key(parts[0][0]) not in _KNOWN and not parts[0][1]:  # the title
        parts.pop(0)
    present = {_KNOWN[key]: lines for name, lines in parts if (key := markdown.key(name)) in _KNOWN}
    return [
        *([f"It has {size:,} bytes; keep it within 2 KB."] if size > 2048 else []),
        *_heading_problems(list(present), [name for name, _ in parts]),
        *_entry_problems(present),
    ]


def _heading_problems(present: list[str], names: list[str]) -> list[str]:
    return [
        *(f"Add the section `{heading}`." for heading in HEADINGS if heading not in present),
        *(
            f"`{one_line(name, 60)}` is none of the five sections; move what lasts to MEMORY.md."
            for name in names
            if markdown.key(name) not in _KNOWN
        ),
        *(
            []
            if present == sorted(present, key=HEADINGS.index)
            else [f"Put the sections in this order: {', '.join(HEADINGS)}."]
        ),
    ]


def _entry_problems(present: dict[str, list[str]]) -> list[str]:
    found = [f"`{name}` should be one line." for name in HEADINGS[:2] if len(present.get(name, ())) > 1]
    if (steps := len(present.get("Next Steps", ()))) > MOST_STEPS:
        found.append(f"`Next Steps` has {steps} entries; keep the {MOST_STEPS} most important.")
    found += [
        f'"{one_line(line, 60)}" is an activity; say what came of it.'
        for line in present.get("Key Outcomes", ())
        if re.match(table("handoff")["form"]["activity"], line, re.IGNORECASE)
    ]
    return found + [
        f'"{one_line(line, 60)}" is not actionable; ask the question, or say what would settle it.'
        for line in present.get("Open Questions", ())
        if not re.search(table("handoff")["form"]["actionable"], line[:500], re.IGNORECASE)
    ]
