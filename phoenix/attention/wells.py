"""Gravity wells: the things that the work is about. A well is a name that both sides return to, turn after turn."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from math import exp
from typing import NamedTuple

from phoenix.attention.voices import worth
from phoenix.attention.words import everyday, is_unspaced, term_set, terms, words
from phoenix.model.checkpoint import Well
from phoenix.model.item import Item
from phoenix.model.ledger import Ledger
from phoenix.yamlio import table

MOST_WELLS = 4

_SCALE = 14  # messages that must name a subject for a strength of 0.63; 0.9 takes 32
_RECENT = 3  # turns
_LONG_SESSION = 6  # turns
_WEAKEST = 0.6  # of the strongest subject's pull
_OPENING = 60  # characters: a sentence is about what it names within them
_SENTENCE = 40  # characters from which a quotation can say something about a subject

_BREAK = re.compile(r"[,;:!?()\[\]\"*|—→]|\.\s|https?://\S+|\s-\s|[/+`]")
_TITLE = re.compile(r"(?<=[a-z*] )(?:[A-Z][\w-]{1,20} ){1,2}[A-Z][a-z]{2,20}\b")  # "Command Center", within a sentence
_IDENTIFIER = re.compile(r"[^\W\d][\w-]*(?:[_.][^\W\d]{2}|[a-z][A-Z])")
_RUN = re.compile("[\u30a1-\u30fc]{3,12}|[\u3400-\u9fff]{2,4}|[\uac00-\ud7af]{2,6}")  # katakana, Han, Hangul
_NOT_A_NOUN = re.compile(r"(?:ly|ed|ble|ful|ous|est)$|^\d|'")


class Name(NamedTuple):
    key: str
    written: str
    pull: float  # how much one mention counts: a phrase or an identifier is more of a name than a word


@dataclass
class _Subject:
    name: Name
    items: list[Item] = field(default_factory=list)

    @property
    def messages(self) -> int:
        return len({(item.source.session, item.source.line) for item in self.items})

    @property
    def exchanges(self) -> int:
        return len({(item.source.session, item.prompt or item.source.line) for item in self.items})


@lru_cache(maxsize=512)
def _names(text: str) -> tuple[Name, ...]:
    titles = [Name(" ".join(terms(title)), title, 1.8) for title in _TITLE.findall(text) if _is_title(title)]
    others = [name for clause in _BREAK.split(text) for name in _named_in(words(clause))]
    return tuple({name.key: name for name in (*others, *titles)}.values())


def _is_title(text: str) -> bool:
    return len(terms(text)) > 1 and not term_set(text) <= everyday()


def _named_in(clause: list[str]) -> Iterator[Name]:
    """Identifiers, and nouns alone or in pairs. Without a grammar, a noun is what follows an article or the like."""
    phrase: list[tuple[str, str]] | None = None  # the noun phrase so far; None outside one
    for place, word in enumerate(clause):
        stem = "".join(terms(word)[:1])
        if is_unspaced(word):
            yield from (Name(run, run, 0.8) for run in _RUN.findall(word) if set(terms(run)) - everyday())
        elif word.lower() in _listed("before_noun"):
            phrase = []
        elif not stem or not 2 < len(word) < 50 or _NOT_A_NOUN.search(word):
            phrase = None if phrase or not stem else phrase
        elif _IDENTIFIER.match(word):
            phrase = None
            if word.lower() not in _listed("no_subject"):
                yield Name(stem, word, 1.1)
        elif phrase is not None or (place and word[0].isupper()):
            is_proper = bool(place) and word[0].isupper()
            word = word if is_proper else word.lower()
            if _is_particular(stem, word) and not word.endswith("ing"):
                yield Name(stem, word, 1 if is_proper else 0.6)
            if phrase and _is_particular(*phrase[-1]) and phrase[-1][1].isalpha():
                yield Name(f"{phrase[-1][0]} {stem}", f"{phrase[-1][1]} {word}", 1.6)
            phrase = [*(phrase or ()), (stem, word)] if len(phrase or ()) < 2 else None


def _is_particular(stem: str, word: str) -> bool:
    return stem not in everyday() and word.lower() not in _listed("no_subject")


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(table("words")[name].split())


def _subjects(ledger: Ledger) -> list[tuple[float, _Subject]]:
    """Each subject with its pull: strongest first, and none within another."""
    items = [item for item in ledger.live() if "pasted" not in item.signals and "permission" not in item.signals]
    named: dict[str, _Subject] = {}
    prompts: dict[str, set[int]] = defaultdict(set)  # term: the lines at which the user typed it
    for item in items:
        for name in _names(item.text):
            subject = named.setdefault(name.key, _Subject(name))
            subject.items.append(item)
            if name.pull < subject.name.pull <= 1:  # a word that is also written small is no proper name
                subject.name = name
        for term in term_set(item.text) if item.is_typed and "many_lines" not in item.signals else ():
            prompts[term].add(item.source.line)
    ranked = []
    for key, subject in named.items():
        if len(subject.items) < 2:
            continue
        typed = len(set.intersection(*(prompts[term] for term in key.split())))
        if _is_subject(subject, typed, ledger.turn) and any(map(_says_something, subject.items)):
            ranked.append(((subject.messages + typed) / 2 * subject.name.pull, subject))
    ranked.sort(key=lambda each: -each[0])
    found, taken = [], set[str]()
    for pull, subject in ranked:
        parts = set(subject.name.key.split()) - everyday()
        if taken.isdisjoint(parts) and pull >= _WEAKEST * ranked[0][0]:
            taken |= parts
            found.append((pull, subject))
    return found


def _is_subject(subject: _Subject, typed: int, turns: int) -> bool:
    """A common word must be the user's again and again. A name needs only to recur, if the user has used it too."""
    if subject.messages < 2:
        return False
    if subject.name.pull < 1:
        return typed >= 3 and subject.exchanges >= 3
    needed = 1 if turns < 2 else 2 if turns < _LONG_SESSION else 3
    return subject.exchanges >= (needed if typed else needed + 1)


def wells(ledger: Ledger) -> list[Well]:
    """The subjects of the session, strongest first. Strength is absolute: 0.9 takes some thirty messages."""
    found: list[Well] = []
    for pull, subject in _subjects(ledger):
        used = {well.insight for well in found}
        told = [item for item in subject.items if _says_something(item) and item.text not in used]
        if not told or len(found) == MOST_WELLS:
            continue
        insight = max(told, key=lambda item: _telling(item, subject))
        stem = subject.name.key.replace(" ", "_")
        file = next((path for path in ledger.files if stem in path.rpartition("/")[2].lower()), None)
        strength = round(1 - exp(-pull / _SCALE), 2)
        found.append(Well(name=subject.name.written, strength=strength, insight=insight.text, file=file))
    return found


def _says_something(item: Item) -> bool:
    """Whether it is a whole statement, and no question, request or piece of a list."""
    asks = "?" in item.text or item.text.endswith(":") or "request" in item.signals
    is_piece = item.signals.keys() & {"fragment", "row", "rest", "announcement", "answer", "plan", "many_lines"}
    return len(item.text.encode()) >= _SENTENCE and not asks and not is_piece


def _telling(item: Item, subject: _Subject) -> float:
    """A conclusion that is about the subject says most, and of two the later one is more likely to stand."""
    lateness = subject.items.index(item) / len(subject.items)
    is_about_it = subject.name.written.lower() in item.text[:_OPENING].lower()
    concludes = item.basis or "final" in item.signals or item.signals.keys() & {"norm", "wish", "directive"}
    stands_alone = not item.about and item.text[0] == item.text[0].upper()
    return worth(item) * (1 + 2 * lateness) * (1 + 2 * is_about_it) * (1 + bool(concludes)) * (1 + stands_alone)


def rising(ledger: Ledger) -> list[str]:
    """The subjects that came up mostly in the last few turns of a longer session."""
    if ledger.turn <= 2 * _RECENT:
        return []
    since = ledger.exchanges[-_RECENT:][0].line
    found = []
    for _, subject in _subjects(ledger):
        recent = sum(item.source.line >= since and not item.source.session for item in subject.items)
        if recent > max(1, len(subject.items) * 0.6):
            found.append(subject.name.written)
    return found[:3]
