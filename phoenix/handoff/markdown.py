"""Markdown as people write it, read as headings with entries."""

import re
from collections.abc import Container, Iterator
from unicodedata import normalize

from phoenix.yamlio import table

_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t]+|(?=[A-Z]))(.+)")
_BULLET = re.compile(r"(\s*)(?:[-*+•]|\d{1,3}[.)])\s+(?:(\[[xX]\]|[✅☑✓✔]\ufe0f?)|\[ \])?\s*(.*)")
_LABEL = re.compile(r"[*_]{0,3}([^:：*_]{2,40})(?:[*_]{0,3}[:：][*_]{0,3}|[*_]{1,3}$)\s*(.*)")
_STRUCK = re.compile(r"~~[^~]{1,2000}~~")
_COMMENT = re.compile(r"(`[^`]{1,300}`)|(?<!\\)<!--.*?(?:-->|($))")
_RULE = re.compile(r"[-=*_|: ]+")
_UNDERLINE = re.compile("={3,}|-{3,}")
_ESCAPE = re.compile(r"^\\(?=[#>*+=|~_`-])|\\(?=<[a-zA-Z/!?]|!\[)")


def key(name: object) -> str:
    """Return a name's words in lower case: `## 2. Next_Steps (by priority):` and `nextSteps` give `next steps`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", normalize("NFKC", str(name)[:100]).partition("(")[0])
    return " ".join(re.findall(r"[^\W\d_]+", spaced.replace("'", "").replace("’", "").casefold()))


def labelled(line: str, known: Container[str]) -> tuple[str, str] | None:
    """The two halves of `**Label:** text`, if the label's key is known."""
    found = _LABEL.match(line)
    if not found or found[1].count("(") > found[1].count(")"):  # as in "Done (last test: 6 passed)"
        return None
    return (found[1], found[2]) if key(found[1]) in known else None


def is_nothing(text: str) -> bool:
    return text.strip(" .*_()-—").casefold() in table("handoff")["nothing"]


def sections(text: str, known: Container[str], facts: Container[str] = ()) -> list[tuple[str, list[str]]]:
    """Each heading with its entries: bullets, paragraphs, a table's rows. What precedes all has the empty heading.

    A `known` name also opens a section as a label or a bare line, and lesser headings under it stay part of it.
    A label among the `facts`, as in `Branch: main`, takes only its own line.
    """
    found: list[tuple[str, list[str]]] = [("", [])]
    depth, lead, open_entry = 0, "", False  # of the known heading in force; a lesser one; whether a line continues
    for level, line in _lines(text):
        section = _opened_section(line, level, known, open_entry)
        if not section:
            _add_line(found[-1][1], line, lead, open_entry)
        elif level > depth > 1 and key(line.strip()) not in known:
            lead = f"{line.strip().strip('*_: ')}: "
        elif _is_fact(*section, level, facts):
            found += [section, (found[-1][0], [])]
        else:
            found.append(section)
            depth, lead = level if key(section[0]) in known else 0, ""
        open_entry = bool(line.strip() and not level and found[-1][1])
    return [(name, list(filter(None, map(_standing, lines)))) for name, lines in found]


def _opened_section(line: str, level: int, known: Container[str], open_entry: bool) -> tuple[str, list[str]] | None:
    bare = line.strip()
    if (level or not _BULLET.match(line)) and (label := labelled(bare, known)):
        return label[0], [label[1]] if label[1] else []
    return (bare, []) if level or (not open_entry and _is_title(bare) and key(bare) in known) else None


def _is_fact(name: str, entries: list[str], level: int, facts: Container[str]) -> bool:
    return not level and bool(entries) and key(name) in facts


def _add_line(entries: list[str], line: str, lead: str, open_entry: bool) -> None:
    bare, bullet = line.strip(), _BULLET.match(line)
    if open_entry and _continues(entries[-1], bare, bullet):
        entries[-1] = f"{entries[-1][:2000]} {bullet[3] if bullet else bare}"
    elif bullet:
        entries.append(("Done: " if bullet[2] else lead) + bullet[3])
    elif bare.startswith("|"):
        entries.append(lead + " | ".join(cell.strip() for cell in bare.strip("|").split("|")))
    elif bare:
        entries.append(lead + bare)


def _continues(entry: str, text: str, bullet: re.Match[str] | None) -> bool:
    if bullet:
        return len(bullet[1].expandtabs(4)) > 1 and entry.endswith(":")
    return bool(text) and not text.startswith("|")


def _standing(entry: str) -> str:
    """An entry without what is struck out. If nothing but a remark follows that, all of it is withdrawn."""
    rest = _STRUCK.sub("", entry).strip()
    withdrawn = _STRUCK.match(entry) and not rest[:1].isalnum()
    return "" if withdrawn or is_nothing(rest) else _ESCAPE.sub("", rest)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line with its level as a heading, or 0. Comments, fences and rules are gone; fenced text is no heading."""
    lines, fenced, hidden = text.split("\n"), False, False
    for number, line in enumerate(lines):
        if hidden or ("<!--" in line and not fenced):
            line, hidden = _uncommented(line, hidden)
            if not line:
                continue
        line = line if fenced else line.removeprefix("> ")
        if _is_fence(line.strip()):
            fenced = not fenced and not _wraps_page(line.strip(), number)
        else:
            yield _with_level(line, "".join(lines[number + 1 : number + 2]).strip(), fenced)


def _is_fence(line: str) -> bool:
    return line.startswith(("```", "~~~")) and line.count("```") < 2


def _wraps_page(fence: str, line_number: int) -> bool:
    return line_number == 0 and fence.strip("`~ ") in ("markdown", "md")


def _with_level(line: str, below: str, fenced: bool) -> tuple[int, str]:
    bare = line.strip()
    if fenced:
        return 0, f"`{bare}`" if bare else ""
    if _RULE.fullmatch(bare) or (below.startswith("|") and _RULE.fullmatch(below)):  # or a table's head
        return 0, ""
    if heading := _HEADING.match(line):
        return len(heading[1]), heading[2].rstrip("# \t")
    if _UNDERLINE.fullmatch(below) and _is_title(bare):
        return 1 if below[0] == "=" else 2, bare
    return 0, line


def _uncommented(line: str, in_comment: bool) -> tuple[str, bool]:
    """The line without its comments, and whether the last of them goes on."""
    line = f"<!--{line}" if in_comment else line
    goes_on = any(found[2] is not None for found in _COMMENT.finditer(line))
    if goes_on and not line.lstrip().startswith("<!--"):  # in the middle of a line, that is mere text
        return line, False
    return _COMMENT.sub(r"\1", line).strip(), goes_on


def _is_title(line: str) -> bool:
    return 0 < len(line) < 40 and not (_BULLET.match(line) or line.endswith(".") or ": " in line)
