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
_ESCAPE = re.compile(r"^\\(?=[#>*+=|~_`-])|\\(?=<[a-zA-Z/!?]|!\[)")


def key(name: object) -> str:
    """`## 2. Next_Steps (by priority):` and `nextSteps` both give `next steps`."""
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
        entries, bare = found[-1][1], line.strip()
        bullet = None if level else _BULLET.match(line)
        label = None if level or bullet else labelled(bare, known)
        if level and level > depth > 0 and key(bare) not in known:
            lead = f"{bare.strip('*_: ')}: "
        elif label and label[1] and key(label[0]) in facts:
            found += [(label[0], [label[1]]), (found[-1][0], [])]
        elif level or label or (not open_entry and _is_title(bare) and key(bare) in known):
            name, rest = label or labelled(bare, known) or (bare, "")
            found.append((name, [rest] if rest else []))
            depth, lead = level * (key(name) in known and level > 1), ""
        elif bullet and not (len(bullet[1].expandtabs(4)) > 1 and open_entry and entries[-1].endswith(":")):
            entries.append(("Done: " if bullet[2] else lead) + bullet[3])
        elif bare.startswith("|"):
            entries.append(lead + " | ".join(cell.strip() for cell in bare.strip("|").split("|")))
        elif bare and open_entry:
            entries[-1] = f"{entries[-1][:2000]} {bullet[3] if bullet else bare}"
        elif bare:
            entries.append(lead + bare)
        open_entry = bool(bare and not level and found[-1][1])
    return [(name, list(filter(None, map(_standing, lines)))) for name, lines in found]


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
            line, hidden = _uncommented("<!--" * hidden + line)
            if not line:
                continue
        line = line if fenced else line.removeprefix("> ")
        bare, below = line.strip(), "".join(lines[number + 1 : number + 2]).strip()
        if bare.startswith(("```", "~~~")) and bare.count("```") < 2:
            fenced = not fenced and not (bare.strip("`~ ") in ("markdown", "md") and not number)
        elif fenced:
            yield 0, f"`{bare}`" if bare else ""
        elif _RULE.fullmatch(bare) or (below.startswith("|") and _RULE.fullmatch(below)):  # or a table's head
            yield 0, ""
        elif heading := _HEADING.match(line):
            yield len(heading[1]), heading[2].rstrip("# \t")
        elif bare and len(below) > 2 and below.strip(below[0]) == "" and below[0] in "=-" and _is_title(bare):
            yield 1 if below[0] == "=" else 2, bare
        else:
            yield 0, line


def _uncommented(line: str) -> tuple[str, bool]:
    """The line without its comments, and whether the last of them goes on."""
    goes_on = any(found[2] is not None for found in _COMMENT.finditer(line))
    if goes_on and not line.lstrip().startswith("<!--"):  # in the middle of a line, that is mere text
        return line, False
    return _COMMENT.sub(r"\1", line).strip(), goes_on


def _is_title(line: str) -> bool:
    return len(line) < 40 and not (_BULLET.match(line) or line.endswith(".") or ": " in line)
