"""Takes secrets out of text, by the table in config/secrets.yaml."""

import re
from collections.abc import Iterator
from functools import cache

from phoenix.text import clean
from phoenix.yamlio import table

MARK = "[redacted]"


@cache
def _patterns() -> dict[str, list[re.Pattern[str]]]:
    found: dict[str, list[re.Pattern[str]]] = {}
    for row in table("secrets"):
        for hint in row["hints"]:
            found.setdefault(hint, []).append(re.compile(row["pattern"], re.ASCII))
    return found


def redact(text: str) -> str:
    """Return the text cleaned (see `text.clean`) and without secrets. Call it before shortening anything."""
    text = clean(text)
    lowered = text.lower() if text.isascii() else text.encode("ascii", "replace").decode().lower()  # the same length
    spans = [span for hint in filter(lowered.__contains__, _patterns()) for span in _secrets(text, lowered, hint)]
    if not spans:
        return text
    kept, position = [], 0
    for start, end in sorted(spans):
        if start >= position:
            kept += [text[position:start], MARK]
        position = max(position, end)
    return "".join([*kept, text[position:]])


def _secrets(text: str, lowered: str, hint: str) -> Iterator[tuple[int, int]]:
    for pattern in _patterns()[hint]:
        at = lowered.find(hint)
        while at >= 0:
            if match := pattern.match(text, at):
                yield match.span("secret" if "secret" in pattern.groupindex else 0)
            at = lowered.find(hint, match.end() if match else at + 1)
