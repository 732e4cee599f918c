"""Finds secrets that need no name: keys of a known form, and private keys."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from phoenix.redact.values import Span, is_random
from phoenix.yamlio import table

# Turns every character that a key may hold into `x`, so that a plain search finds the long runs of them.
_RUNS = bytes(120 if re.match(r"[\w.~+/=-]", chr(code), re.ASCII) else 32 for code in range(256))
_SHORTEST = b"x" * 18
_PARTS = bytes(32 if chr(code) in "./" else 120 for code in range(256))
_LONG_PART = b"x" * 16
_LOWER_CASE = b"abcdefghijklmnopqrstuvwxyz_.~+/=-"
_REST = re.compile(r"(?:[\w~+-]|\.(?=[\w-]))*+(?:[\w+/]{16,}+)?=*+", re.ASCII)
_CUT_KEY = 240  # a little less than the margin with which text is cut

_ARMOUR = re.compile(r"(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{3,5}")
_BASE64 = re.compile(r"(?<!\\)(?:[A-Za-z0-9+/=]|\\/){16,}+")
_CUT_LINE = re.compile(r"[A-Za-z0-9+/]{1,39}(?:\n|\\n)")
_LONGEST_GAP = 120  # between two lines of a private key: quotes, a log's prefix, a header


def find_secrets(text: str, encoded: bytes) -> list[Span]:
    """Return the secrets that their shape gives away. `encoded` is the text in Latin-1."""
    spans = list(_private_keys(text)) if "PRIVATE KEY" in text else []
    runs = encoded.translate(_RUNS) + b" "
    start = runs.find(_SHORTEST)
    if start < 0:
        return spans
    while start >= 0:
        end = runs.find(b" ", start)
        if _may_be_key(encoded[start:end]):
            spans += _known_keys(text, start, end)
        start = runs.find(_SHORTEST, end)
    # The end of a long text is cut out before it is redacted, and so may start inside a key.
    first_end = runs.find(b" ")
    if first_end >= _CUT_KEY and is_random(text[:_CUT_KEY]) and text.count("/", 0, _CUT_KEY) < 12:
        spans.append((0, first_end))
    return spans


def _may_be_key(run: bytes) -> bool:
    """Say whether a run has a long part and some capitals or digits. Most are paths and identifiers, without them."""
    return len(run.translate(None, _LOWER_CASE)) >= 4 and _LONG_PART in run.translate(_PARTS)


@cache
def _key_start() -> re.Pattern[str]:
    secrets = table("secrets")
    by_letter = groupby(sorted(secrets["prefixes"].split()), lambda prefix: prefix[0])  # `re` tries choices one by one
    prefixes = "|".join(f"{letter}(?:{'|'.join(re.escape(each[1:]) for each in group)})" for letter, group in by_letter)
    shapes = "|".join(secrets["shapes"])
    prefixed = rf"(?:{prefixes})(?P<body>[\w+-][\w.+/-]{{14,60}}[\w+-])"
    return re.compile(rf"[^A-Za-z0-9](?=.{{18}})(?P<key>{shapes}|{prefixed})", re.ASCII)


def _known_keys(text: str, start: int, end: int) -> Iterator[Span]:
    if text.startswith("\\n", start - 1):
        start += 1
    run = " " + text[start:end]
    at = 0
    while match := _key_start().search(run, at):
        at = match.start() + 1
        if match["body"] is None or _is_body_of_key(match["body"]):
            at = (_REST.match(run, match.end()) or match).end()
            yield start + match.start(), start + at - 1


def _is_body_of_key(body: str) -> bool:
    return is_random(body.partition("/")[0] if re.search("/[a-z]{3,}/", body) else body)


def _private_keys(text: str) -> Iterator[Span]:
    """Yield each private key, whatever stands between its lines, even if its start or its end is cut off."""
    armours = list(_ARMOUR.finditer(text))
    floor = 0
    for armour, following in zip(armours, [*armours[1:], None], strict=False):
        span = _key_after(text, armour, following) if armour[1] == "BEGIN" else _key_before(text, floor, armour)
        if span:
            yield span
        floor = armour.end()


def _key_after(text: str, begin: re.Match[str], following: re.Match[str] | None) -> Span | None:
    end = begin.end()
    for line in _lines_of_key(text, end, following.start() if following else len(text)):
        if line.start() - end > _LONGEST_GAP:
            break
        end = line.end()
    if end == begin.end():
        return None
    if following and following[1] == "END" and following.start() - end <= 2 * _LONGEST_GAP:
        end = following.end()
    dashes = text[max(begin.start() - 5, 0) : begin.start()].count("-")
    return begin.start() - dashes, end


def _key_before(text: str, floor: int, end: re.Match[str]) -> Span | None:
    start = end.start()
    for line in reversed(_lines_of_key(text, floor, start)):
        if start - line.end() > _LONGEST_GAP:
            break
        start = line.start()
    if start == end.start():
        return None
    is_cut = start <= _LONGEST_GAP and _CUT_LINE.match(text)
    return 0 if is_cut else start, end.end()


def _lines_of_key(text: str, start: int, end: int) -> list[re.Match[str]]:
    lines = _BASE64.finditer(text, start, end)
    return [line for line in lines if len(line[0]) >= 40 or is_random(line[0]) or line[0].startswith("MI")]
