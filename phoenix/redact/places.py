"""Finds secrets by where they stand: in a URL, after a command's flag, in a statement."""

import re
from functools import cache

from phoenix.redact.hints import Hint
from phoenix.redact.values import Look, Span, look_of
from phoenix.yamlio import table

_ARGS = r"(?:[^\n|;&\\]|\\\n?|&(?![& ])){0,240}?"
_VALUE = r"""(?P<quote>["'])?(?P<value>(?(quote)[^\n"']{1,300}+|[^\s"'`;|-][^\s"'`;|]{0,300}+))"""


def find_secrets(text: str, hints: list[Hint]) -> list[Span]:
    """Return the secrets in the places that start at the hints."""
    spans: list[Span] = []
    for at, hint in hints:
        for pattern, least in _places(hint):
            if spans and at < spans[-1][1]:
                break
            match = pattern.match(text, at)
            if match and look_of(match["value"][:300]) >= least:
                spans.append(match.span("value"))
    return spans


@cache
def _places(hint: str) -> list[tuple[re.Pattern[str], Look]]:
    rows = [row for row in table("secrets")["places"] if hint in row["hints"].split()]
    return [(_compile(row["pattern"]), Look[row.get("least", "word").upper()]) for row in rows]


def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern.replace("ARGS", _ARGS).replace("VALUE", _VALUE), re.ASCII)
