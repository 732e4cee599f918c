"""Takes secrets out of text, by the table in config/secrets.yaml."""

import re
from functools import cache

from phoenix.text import clean
from phoenix.yamlio import table

MARK = "[redacted]"


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    return [(hint, re.compile(row["pattern"], re.ASCII)) for row in table("secrets") for hint in row["hints"]]


def _mask(match: re.Match[str]) -> str:
    if "secret" not in match.re.groupindex:
        return MARK
    start, end = match.span("secret")
    return match.string[match.start() : start] + MARK + match.string[end : match.end()]


def redact(text: str) -> str:
    """Return the text cleaned (see `text.clean`) and without secrets. Call it before shortening anything."""
    text = clean(text)
    lowered = text.lower()
    for pattern in dict.fromkeys([pattern for hint, pattern in _patterns() if hint in lowered]):
        text = pattern.sub(_mask, text)
    return text
