"""The fenced `phoenix` block in which the assistant reports what it alone knows.

It is read line by line and not as YAML, because a stray colon or quotation mark must not cost the whole report.
"""

import re

from phoenix.model import Report, Reported, Where

MOST_ENTRIES = 24

_OPENING = re.compile(r"^ {0,3}(?:`{3,4}|~{3})[ ]?phoenix[ \t]*\n", re.MULTILINE | re.IGNORECASE)
_CLOSING = re.compile(r"^ {0,3}(?:`{3,4}|~{3})[ \t]*$", re.MULTILINE)
_KEY = re.compile(r"([A-Za-z][A-Za-z _-]{1,24}):(?:\s+|$)")
_WHY = re.compile(r"[|;,]? (?:why|reason): | \| ", re.IGNORECASE)
_KINDS: dict[str, Reported] = {
    "dead end": "dead_end",
    "paths not taken": "dead_end",
    "decision": "decision",
    "almost formed": "forming",
    "next": "step",
    "next step": "step",
}
_EMPTY = ("", "none", "n/a", "nothing", "[]", "-", "…", "...")


def split(where: Where, text: str) -> tuple[str, list[Report]]:
    """A reply's prose without the block, and the block's entries."""
    if not (opening := _OPENING.search(text)):
        return text, []
    closing = _CLOSING.search(text, opening.end())
    body = text[opening.end() : closing.start() if closing else None]
    rest = text[: opening.start()] + (text[closing.end() :] if closing else "")
    return rest.strip(), _entries(where, body)[:MOST_ENTRIES]


def _entries(where: Where, body: str) -> list[Report]:
    entries: list[Report] = []
    kind = None
    for line in body.splitlines():
        listed = line.lstrip().startswith(("- ", "* "))
        line = line.strip().lstrip("-*{ ")
        name, value = _key_and_value(line)
        if name in ("why", "reason", "because"):
            if entries and kind:
                entries[-1].why = _bare(value)
            continue
        if known := _KINDS.get(name.removesuffix("s")):
            kind = known
        elif name not in ("text", "what", "approach", "tried"):
            if not listed:
                kind = None if name else kind
                continue
            value = line
        entries += _reports(where, kind, value) if kind else []
    return entries


def _key_and_value(line: str) -> tuple[str, str]:
    key = _KEY.match(line)
    return (re.sub("[_-]", " ", key[1].lower()), line[key.end() :]) if key else ("", line)


def _reports(where: Where, kind: Reported, value: str) -> list[Report]:
    text, *why = _WHY.split(value, maxsplit=1)
    is_placeholder = _bare(text).lower().rstrip(".") in _EMPTY or text.startswith("<")
    return [] if is_placeholder else [Report(*where, kind, _bare(text), _bare("".join(why).removeprefix("why:")))]


def _bare(value: str) -> str:
    value = value.strip(" |")
    value = value.removesuffix("}") if "{" not in value else value
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" else value
