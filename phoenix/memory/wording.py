"""What a text is about and what it asks for, by its words alone."""

import re
from functools import cache, lru_cache

from phoenix.attention import sentences, terms
from phoenix.attention.words import UNSPACED, words
from phoenix.memory.records import Memory, Story
from phoenix.store.accents import plain_spellings
from phoenix.yamlio import table

_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_HUMPED = re.compile(r"\b[A-Za-z0-9]{0,40}?[a-z][A-Z]\w{1,80}", re.ASCII)
_JOINT = re.compile(r"[_./-]")
_UNSPACED = re.compile(f"[{UNSPACED}]+")
_CLAUSE_END = re.compile(r"[,;:!?—，。；]|\.(?:\s|$)|\b(?:but|because|since|so|with)\b")
_MARKUP = re.compile(r"https?://\S+|(?:[\w.~-]{0,80}/){2,20}|[*`#|_{}\[\]<>=\\─-╿]+|-{2,}")


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(table("memory")["wording"][name].replace(" |", "|"), re.IGNORECASE)


def parts(text: str) -> list[str]:
    """The words of a text with identifiers taken apart, as the keyword index has them."""
    found = words(_JOINT.sub(" ", _HUMP.sub(" ", text)).lower())
    return found if text.isascii() else [part for word in found for part in _pairs(word)]


def _pairs(word: str) -> list[str]:
    return [word[n : n + 2] for n in range(max(len(word) - 1, 1))] if _UNSPACED.match(word) else [word]


@lru_cache(maxsize=256)
def stems(text: str) -> tuple[str, ...]:
    """The terms by which texts are compared: those of the parts, and each compound whole."""
    compounds = [word.lower() for word in words(text) if not word.isalpha() or not word[1:].islower()]
    apart = terms(_JOINT.sub(" ", _HUMP.sub(" ", text)))
    return (*apart, *(term for word in compounds for term in terms(word) if term not in apart))


def unindexed(text: str) -> str:
    """The terms that SQLite's tokenizer would not find: inside camelCase, in scripts without spaces, under accents."""
    hidden = _HUMPED.findall(text) + ([] if text.isascii() else _UNSPACED.findall(text))
    inner = parts(" ".join(hidden) if text.isascii() else text) if hidden else []
    return " ".join([*inner, plain_spellings(text)]).strip()


def prose(text: str) -> str:
    """The text as the model reads it best: without markup, addresses and folders."""
    return " ".join(_MARKUP.sub(" ", text).split())


def affirmed(sentence: str, *cues: str) -> str:
    """The sentence without what it denies: `Use X, not Y` asks for X alone. `cues` name further patterns."""
    for cue in map(pattern, ("denial", *cues)):
        position = 0
        while denial := cue.search(sentence, position):
            end = _CLAUSE_END.search(sentence, denial.end())
            position = denial.start()
            sentence = sentence[:position] + (sentence[end.start() :] if end else "")
    return sentence


@lru_cache(maxsize=256)
def claim(text: str) -> frozenset[str]:
    """Its terms, the denied ones marked, so that `tabs, not spaces` differs from `spaces, not tabs`."""
    wanted = {term for sentence in sentences(text) for term in terms(affirmed(sentence))}
    return frozenset(term if term in wanted else f"not {term}" for term in terms(text))


def gist(memory: Memory) -> str:
    """The text whose meaning stands for a memory."""
    story, why = memory.story or Story(), "" if memory.why in memory.text else memory.why
    about = "" if memory.is_reading else memory.about
    return prose(f"{story.task} {story.retry} {about} {memory.text} {why}")


@cache
def _types() -> re.Pattern[str]:
    return re.compile(r"\b(?:" + "|".join(f"(?P<{name}>{cue})" for name, cue in table("memory")["types"].items()) + ")")


def type_of(kind: str, speaker: str, text: str) -> str:
    if named := table("memory")["kinds"].get(kind):
        return str(named)
    cue = _types().search(text[:200].lower())
    return (cue and cue.lastgroup) or ("feature" if speaker == "user" else "discovery")
