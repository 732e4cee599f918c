"""Gravity wells: the things that the work is about. A well is a name that both sides return to, turn after turn."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from math import exp
from typing import NamedTuple

from phoenix.attention.voices import worth
from phoenix.attention.words import everyday, is_unspaced, term_set, terms, word_list, words
from phoenix.model import OUTLOOK, Item, Ledger, Well

MOST_WELLS = 4

_SCALE = 14  # messages that must name a subject for a strength of 0.63; 0.9 takes 32
_PHRASE = 1.6  # the pull of one mention of a name of several words
_RECENT = 3  # turns
_LONG_SESSION = 6  # turns
_WEAKEST = 0.6  # of the strongest subject's pull
_OPENING = 60  # characters: a sentence is about what it names within them
_SENTENCE = 40  # characters from which a quotation can say something about a subject

_NO_STATEMENT = frozenset({"fragment", "row", "rest", "announcement", "answer", "plan", "many_lines"})
_BREAK = re.compile(r"[,;:!?()\[\]\"*|—→]|\.\s|https?://\S+|\s-\s|[/+`]")
_TITLE = re.compile(r"(?<=[a-z*] )(?:[A-Z][\w-]{1,20} ){1,2}[A-Z][a-z]{2,20}\b")  # "Command Center", within a sentence
_IDENTIFIER = re.compile(r"[^\W\d][\w-]*(?:[_.][^\W\d]{2}|[a-z][A-Z])")
_RUN = re.compile("[\u30a1-\u30fc]{3,12}|[\u3400-\u9fff]{2,4}|[\uac00-\ud7af]{2,6}")  # katakana, Han, Hangul
_NOT_A_NOUN = re.compile(r"(?:ly|ed|ble|ful|ous|est)$|^\d|'|^..?$|^.{50}")

_Phrase = list[tuple[str, str]]  # the stem and the written form of each noun


class Name(NamedTuple):
    key: str
    written: str
    pull: float  # how much one mention counts: a phrase or an identifier is more of a name than a word


class _Subject(NamedTuple):
    name: Name
    pull: float
    items: list[Item]
    insight: str = ""  # a model's


class _Mention(NamedTuple):
    """All that the ranking needs of an item. A note and a checkpoint rank the same ones, so the result is cached."""

    text: str
    message: tuple[str, int]
    exchange: tuple[str, int]
    is_typed: bool
    says_something: bool


@lru_cache(maxsize=512)
def _names(text: str) -> tuple[Name, ...]:
    titles = [Name(" ".join(terms(title)), title, 1.8) for title in _TITLE.findall(text) if _is_title(title)]
    others = [name for clause in _BREAK.split(text) for name in _named_in(words(clause))]
    return tuple({name.key: name for name in (*others, *titles)}.values())


def _is_title(text: str) -> bool:
    return len(terms(text)) > 1 and not term_set(text) <= everyday()


def _named_in(clause: list[str]) -> Iterator[Name]:
    """Yield identifiers, and nouns alone or in pairs. Lacking a grammar, a noun is what follows an article or such."""
    phrase: _Phrase | None = None  # the noun phrase so far; None outside one
    for place, word in enumerate(clause):
        if is_unspaced(word):
            yield from (Name(run, run, 0.8) for run in _RUN.findall(word) if set(terms(run)) - everyday())
        elif word.lower() in word_list("before_noun"):
            phrase = []
        else:
            names, phrase = _names_and_phrase_after(word, phrase, is_proper=place > 0 and word[0].isupper())
            yield from names


def _names_and_phrase_after(word: str, phrase: _Phrase | None, *, is_proper: bool) -> tuple[list[Name], _Phrase | None]:
    stem = "".join(terms(word)[:1])
    if not stem or _NOT_A_NOUN.search(word):
        return [], None if phrase or not stem else phrase
    if _IDENTIFIER.match(word):
        return [] if word.lower() in word_list("no_subject") else [Name(stem, word, 1.1)], None
    if phrase is None and not is_proper:
        return [], None
    return _names_and_phrase_after_noun(stem, word, phrase or [], is_proper=is_proper)


def _names_and_phrase_after_noun(
    stem: str, word: str, phrase: _Phrase, *, is_proper: bool
) -> tuple[list[Name], _Phrase | None]:
    word, pull = (word, 1) if is_proper else (word.lower(), 0.6)
    names = [Name(stem, word, pull)] if _is_particular(stem, word) and not word.endswith("ing") else []
    if phrase and _is_particular(*phrase[-1]) and phrase[-1][1].isalpha():
        names.append(Name(f"{phrase[-1][0]} {stem}", f"{phrase[-1][1]} {word}", _PHRASE))
    return names, [*phrase, (stem, word)] if len(phrase) < 2 else None


def _is_particular(stem: str, word: str) -> bool:
    return stem not in everyday() and word.lower() not in word_list("no_subject")


def _ranked_subjects(ledger: Ledger) -> list[_Subject]:
    items = [item for item in ledger.live() if "pasted" not in item.signals and "permission" not in item.signals]
    items = [item for item in items if item.kind not in OUTLOOK]
    if named := ledger.live("well"):
        return sorted((_named_subject(well, items) for well in named), key=lambda subject: -subject.pull)
    ranked = _ranked(tuple(map(_mention, items)), ledger.turn)
    return [_Subject(name, pull, [items[place] for place in places]) for name, pull, places in ranked]


def _named_subject(well: Item, items: list[Item]) -> _Subject:
    """A model gives the name and the insight. The strength is counted as for any other name."""
    wanted = term_set(well.says)
    naming = [item for item in items if len(wanted & (term_set(item.text) | term_set(item.says))) * 2 > len(wanted)]
    messages = {(item.source.session, item.source.line): item.is_typed for item in naming}
    pull = (max(len(messages), 1) + sum(messages.values())) / 2 * _PHRASE
    return _Subject(Name(" ".join(terms(well.says)), well.says, _PHRASE), pull, naming, well.text)


def _mention(item: Item) -> _Mention:
    session, line = item.source.session, item.source.line
    is_typed = item.is_typed and "many_lines" not in item.signals
    return _Mention(item.text, (session, line), (session, item.prompt or line), is_typed, _is_whole_statement(item))


@lru_cache(maxsize=4)
def _ranked(mentions: tuple[_Mention, ...], turns: int) -> list[tuple[Name, float, list[int]]]:
    """Return each subject's name and pull, and the places of the mentions that name it."""
    prompts: dict[str, set[tuple[str, int]]] = defaultdict(set)  # term: the messages in which the user typed it
    for mention in mentions:
        for term in term_set(mention.text) if mention.is_typed else ():
            prompts[term].add(mention.message)
    ranked = []
    for name, places in _recurring_names(mentions):
        naming = [mentions[place] for place in places]
        typed = len(set.intersection(*(prompts[term] for term in name.key.split())))
        if _is_subject(name, naming, typed, turns):
            messages = len({mention.message for mention in naming})
            ranked.append((name, (messages + typed) / 2 * name.pull, places))
    return list(_strong_and_distinct(sorted(ranked, key=lambda each: -each[1])))


def _recurring_names(mentions: tuple[_Mention, ...]) -> list[tuple[Name, list[int]]]:
    names: dict[str, Name] = {}
    places: dict[str, list[int]] = defaultdict(list)
    for place, mention in enumerate(mentions):
        for name in _names(mention.text):
            places[name.key].append(place)
            if name.pull < names.setdefault(name.key, name).pull <= 1:  # also written small, it is no proper name
                names[name.key] = name
    return [(names[key], places[key]) for key in places if len(places[key]) > 1]


def _strong_and_distinct(ranked: list[tuple[Name, float, list[int]]]) -> Iterator[tuple[Name, float, list[int]]]:
    taken: set[str] = set()
    for name, pull, places in ranked:
        parts = set(name.key.split()) - everyday()
        if taken.isdisjoint(parts) and pull >= _WEAKEST * ranked[0][1]:
            taken |= parts
            yield name, pull, places


def _is_subject(name: Name, mentions: list[_Mention], typed: int, turns: int) -> bool:
    """Whether a name recurs enough. A common word must be the user's again and again, a name far less often."""
    if len({each.message for each in mentions}) < 2 or not any(each.says_something for each in mentions):
        return False
    exchanges = len({each.exchange for each in mentions})
    if name.pull < 1:
        return typed >= 3 and exchanges >= 3
    needed = min(max(turns, 1), 2) if turns < _LONG_SESSION else 3
    return exchanges >= (needed if typed else needed + 1)


def wells(ledger: Ledger) -> list[Well]:
    """The subjects of the session, strongest first. Strength is absolute: 0.9 takes some thirty messages."""
    return _wells(_ranked_subjects(ledger), ledger)


def wells_and_rising(ledger: Ledger) -> tuple[list[Well], list[str]]:
    """Return the wells, and the names of the subjects that came up mostly in the last few turns of a longer session."""
    subjects = _ranked_subjects(ledger)
    return _wells(subjects, ledger), _rising(subjects, ledger)


def names_and_rising(ledger: Ledger, least: float) -> tuple[list[str], list[str]]:
    """Return only the names of the wells of at least this strength, which is quicker, and what is rising."""
    subjects = _ranked_subjects(ledger)
    return [each.name.written for each in subjects[:MOST_WELLS] if each.insight or _strength(each) >= least], _rising(
        subjects, ledger
    )


def _strength(subject: _Subject) -> float:
    return round(1 - exp(-subject.pull / _SCALE), 2)


def _wells(subjects: list[_Subject], ledger: Ledger) -> list[Well]:
    found: list[Well] = []
    for subject in subjects[:MOST_WELLS]:
        used = {well.insight for well in found}
        told = [
            (n, item) for n, item in enumerate(subject.items) if _is_whole_statement(item) and item.text not in used
        ]
        best = max(told, key=lambda each: _telling(each[0], each[1], subject), default=None)
        if insight := subject.insight or (best and best[1].text):
            stem = subject.name.key.replace(" ", "_")
            file = next((path for path in ledger.files if stem in path.rpartition("/")[2].lower()), None)
            found.append(Well(name=subject.name.written, strength=_strength(subject), insight=insight, file=file))
    return found


def _is_whole_statement(item: Item) -> bool:
    asks = "?" in item.text or item.text.endswith(":") or "request" in item.signals
    return not asks and _NO_STATEMENT.isdisjoint(item.signals) and len(item.text.encode()) >= _SENTENCE


def _telling(place: int, item: Item, subject: _Subject) -> float:
    """Return how much an item says of a subject. A conclusion says most, and a later one is more likely to stand."""
    lateness = place / len(subject.items)
    is_about_it = subject.name.written.lower() in item.text[:_OPENING].lower()
    concludes = item.basis or "final" in item.signals or item.signals.keys() & {"norm", "wish", "directive"}
    stands_alone = not item.about and item.text[0] == item.text[0].upper()
    return worth(item) * (1 + 2 * lateness) * (1 + 2 * is_about_it) * (1 + bool(concludes)) * (1 + stands_alone)


def _rising(subjects: list[_Subject], ledger: Ledger) -> list[str]:
    if ledger.turn <= 2 * _RECENT:
        return []
    since = ledger.exchanges[-_RECENT:][0].line
    return [subject.name.written for subject in subjects if _is_mostly_since(subject.items, since)][:3]


def _is_mostly_since(items: list[Item], line: int) -> bool:
    recent = sum(item.source.line >= line and not item.source.session for item in items)
    return recent > max(1, len(items) * 0.6)
