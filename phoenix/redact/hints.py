"""Finds the words near which a secret may stand. Most text has none, so this is most of the time that is spent."""

import re
from functools import cache
from typing import NamedTuple

from phoenix.redact.values import Span, words
from phoenix.yamlio import table

Hint = tuple[int, str]  # an offset, and the word in lower case

# Lower-cases letters, and turns whatever is neither letter nor digit into a space.
_FOLD = bytes(ord(each.lower()) if each.isalnum() else 32 for each in map(chr, range(256)))
# Every byte but those that start Cyrillic, Chinese, Japanese and Korean letters in UTF-8.
_NOT_OTHER_SCRIPTS = bytes({*range(256)} - {0xD0, 0xD1, *range(0xE3, 0xEE)})
_CROWD = 1000  # hints
_CROWD_WIDTH = 20_000  # characters. Real text has some fifty hints in as many


class _Searches(NamedTuple):
    stems: list[str]
    whole_words: frozenset[bytes]
    other_scripts: re.Pattern[str]


def find(text: str, encoded: bytes) -> list[Hint]:
    """Return the hints in a text, in order. `encoded` is the text in Latin-1."""
    stems, whole_words, other_scripts = _searches()
    letters = encoded.translate(_FOLD)
    folded = letters.decode("latin-1")
    found: list[Hint] = []
    for each in whole_words.intersection(letters.split()):
        word = each.decode("latin-1")
        _add(found, word, f" {folded} ", f" {word} ")
    for stem in stems:
        if stem in folded:
            _add(found, stem, folded, stem)
    if "://" in text:
        _add(found, "://", text, "://")
    if not text.isascii() and text.encode().translate(None, _NOT_OTHER_SCRIPTS):
        found += [(match.start(), match[0].lower()) for match in other_scripts.finditer(text)]
    found.sort()
    return found


def without_crowds(found: list[Hint]) -> tuple[list[Hint], list[Span]]:
    """Return the hints that are worth judging, and the stretches of little but hints, which would take too long."""
    if len(found) < _CROWD:
        return found, []
    kept, crowds = [], []
    for first in range(0, len(found), _CROWD):
        some = found[first : first + _CROWD]
        start, end = some[0][0], some[-1][0]
        if len(some) == _CROWD and end - start < _CROWD_WIDTH:
            crowds.append((start, end))
            some = some[-5:]  # their values may stand after the stretch
        kept += some
    return kept, crowds


def _add(found: list[Hint], hint: str, text: str, needle: str) -> None:
    at = text.find(needle)
    while at >= 0:
        found.append((at, hint))
        at = text.find(needle, at + 1)


@cache
def _searches() -> _Searches:
    stems = sorted(words("names", "stems"))
    wide = {name for name in of_names() if max(name) > "\xff"}
    latin = {name for name in of_names() - wide if not any(stem in name for stem in stems)}
    latin |= {hint for place in table("secrets")["places"] for hint in place["hints"].split()}
    spellings = {spelling for name in wide for spelling in (name, name.title(), name.upper())}
    longest_first = "|".join(sorted(spellings, reverse=True))
    return _Searches(stems, frozenset(word.encode("latin-1") for word in latin - {*stems}), re.compile(longest_first))


@cache
def of_names() -> frozenset[str]:
    """Return the hints that are names of secrets, or parts of them."""
    return frozenset().union(*(words("names", kind) for kind in ("password", "key", "vague", "stems")))
