"""Gravity wells: the identifiers and phrases that the kept words return to, turn after turn."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice
from math import exp

from phoenix.attention.words import everyday, is_unspaced, terms, words
from phoenix.model.checkpoint import Well
from phoenix.model.item import Item
from phoenix.model.ledger import Ledger
from phoenix.yamlio import table

MOST_WELLS = 8
_LEAST = 5  # a session with fewer recurring subjects is filled up with those named once
_SCALE = 14  # messages that must name a subject for a strength of 0.63; 0.9 takes 32
_RECENT = 3  # turns

_BREAK = re.compile(r"[,;:!?()\[\]\"*|—→]|\.\s|https?://\S+|\s-\s")
_IDENTIFIER = re.compile(r"[^\W\d][\w-]*(?:[_.][^\W\d]|[a-z][A-Z])")
_RUN = "[\u30a1-\u30fc]{3,12}|[\u3400-\u9fff]{2,4}|[\uac00-\ud7af]{2,6}"  # katakana, Han, Hangul
_NOT_A_NOUN = re.compile(r"(?:ly|ed|ble|ful|ous|est)$|^\d|'")

Named = tuple[str, str, float]  # key, as written, how much of a name it is


@lru_cache(maxsize=512)
def _names(text: str) -> tuple[Named, ...]:
    return tuple({name[0]: name for clause in _BREAK.split(text) for name in _named_in(words(clause))}.values())


def _named_in(clause: list[str]) -> Iterator[Named]:
    """Identifiers, and nouns alone or in pairs. Without a grammar, a noun is what follows an article or the like."""
    phrase: list[tuple[str, str]] | None = None  # the noun phrase so far; None outside one
    for place, word in enumerate(clause):
        stem = "".join(terms(word)[:1])
        if is_unspaced(word):
            yield from ((run, run, 0.8) for run in re.findall(_RUN, word) if set(terms(run)) - everyday())
        elif word.lower() in _before_noun():
            phrase = []
        elif not stem or not 2 < len(word) < 50 or _NOT_A_NOUN.search(word):
            phrase = None if phrase or not stem else phrase
        elif _IDENTIFIER.match(word):
            yield stem, word, 1.1
        elif phrase is not None or not word.isascii() or (place and word[0].isupper()):
            word = word if (len(word) < 6 if word.isupper() else place) else word.lower()
            if stem not in everyday() and not word.endswith("ing"):
                yield stem, word, 0.7
            if phrase and not {stem, phrase[-1][0]} <= everyday():
                yield f"{phrase[-1][0]} {stem}", f"{phrase[-1][1]} {word}", 1.5
            phrase = [*(phrase or ()), (stem, word)] if len(phrase or ()) < 2 else None


@cache
def _before_noun() -> frozenset[str]:
    return frozenset(table("words")["before_noun"].split())


@lru_cache(maxsize=4)
def _ranked(said: tuple[tuple[int, str], ...]) -> list[tuple[float, Named, list[int]]]:
    """Each subject with its pull and the places that name it, one a line: strongest first, and none within another."""
    places: dict[str, dict[int, int]] = defaultdict(dict)
    names: dict[str, Named] = {}
    for place, (line, text) in enumerate(said):
        for name in _names(text):
            places[name[0]][line], names[name[0]] = place, name
    ranked = [(len(lines) * names[key][2], key) for key, lines in places.items() if len(lines) > 1]
    if len(ranked) < _LEAST * 2:
        ranked += [(names[key][2] / 2, key) for key, lines in places.items() if len(lines) == 1]
    found, taken = [], set[str]()
    for pull, key in sorted(ranked, key=lambda each: -each[0])[: MOST_WELLS * 8]:
        if taken.isdisjoint(parts := set(key.split()) - everyday()):
            taken |= parts
            found.append((pull, names[key], list(places[key].values())))
    return found


def _gather(ledger: Ledger) -> Iterator[tuple[float, Named, list[Item]]]:
    items = [item for item in ledger.live() if "pasted" not in item.signals and "permission" not in item.signals]
    for pull, name, places in _ranked(tuple([(item.source.line, item.text) for item in items])):
        yield pull, name, [items[place] for place in places]


def wells(ledger: Ledger) -> list[Well]:
    """The subjects of the session, strongest first. Strength is absolute: 0.9 takes some thirty messages."""
    found = []
    for pull, (key, name, _), items in islice(_gather(ledger), MOST_WELLS):
        told = [item for item in items if item.kind in ("insight", "decision")] or items
        insight = max(told, key=lambda item: ("finding" in item.signals, "cause" in item.signals, item.mentions))
        stem = key.replace(" ", "_")
        file = next((path for path in ledger.files if stem in path.rpartition("/")[2].lower()), None)
        found.append(Well(name=name, strength=round(1 - exp(-pull / _SCALE), 2), insight=insight.text, file=file))
    return found


def rising(ledger: Ledger) -> list[str]:
    """The subjects that came up mostly in the last few turns of a longer session."""
    if ledger.turn <= _RECENT:
        return []
    since = ledger.exchanges[-_RECENT:][0].line
    return [
        name
        for _, (_, name, _), items in _gather(ledger)
        if sum(item.source.line >= since and not item.source.session for item in items) > max(1, len(items) * 0.6)
    ][:3]
