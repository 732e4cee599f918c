"""Text to sentences and terms, in any script."""

import re
from functools import cache, lru_cache
from itertools import chain

from phoenix.yamlio import table

# Scripts that put no space between words (Thai, Lao, Myanmar, Khmer, kana, Han), and Hangul, which glues on endings.
UNSPACED = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af"
_RANGES = tuple(zip(UNSPACED[::3], UNSPACED[2::3], strict=True))
_VOWEL_SIGNS = "\u0300-\u036f\u0900-\u0963\u0970-\u0dff"  # to `\w` they are no letters
_ASCII_WORD = re.compile(r"\w+(?:['.-]\w+)*", re.ASCII)
_NEAR_WORD = re.compile(_ASCII_WORD.pattern)
FAR_LETTER = re.compile(r"[^\W\x00-\u07ff]")
_GRAMMAR = re.compile("[\u3041-\u309f]{2}|.?[的了吗呢吧].?")  # pairs that hold no subject: hiragana, particles
_END = re.compile(
    r"""[.!?।؟。！？] (?: (?<=[。！？]) [！？」』）”]{0,3} \s*
    | (?=[\s)"'”*_]) (?<!\.\.) (?<!\b[ei]\.[ge]\.) (?<!\b[vc][sf]\.) (?<!\betc\.) [)"'”*_]{0,3} \s+ )""",
    re.VERBOSE,
)
_RUSSIAN_ENDING = re.compile("(?<=[а-я]{3})(?:ами|ями|ого|его|ать|ить|[аяоеыиую][йемхюя]|ов|[аяоеыиуюь])$")
_ASIDE = 300  # a bracket or backtick that is still open after so many characters was never meant to close


def sentences(text: str) -> list[str]:
    """The sentences of a text, word for word. A line break ends one too."""
    return [line[start:end] for line in text.split("\n") for start, end in spans(line)]


def spans(line: str) -> list[tuple[int, int]]:
    """Where each sentence of one line starts and ends."""
    found, start = [], len(line) - len(line.lstrip())
    for stop in _END.finditer(line):
        said = line[start : stop.end()].rstrip()
        if len(said) < _ASIDE and (said.count("`") % 2 or said.count("(") > said.count(")") or _is_number(said)):
            continue
        found.append((start, start + len(said)))
        start = stop.end()
    if (end := len(line.rstrip())) > start:
        found.append((start, end))
    return found


def _is_number(said: str) -> bool:
    return said.strip("*#.- ").isdecimal()


def words(text: str) -> list[str]:
    """The words and identifiers of a text, in their own case. A run of an unspaced script is one word."""
    return _ASCII_WORD.findall(text) if text.isascii() else _wide_words(text.replace("’", "'"))


def _wide_words(text: str) -> list[str]:
    # Patterns of these ranges are slow to compile, and most texts that are not ASCII only have a dash or an emoji.
    if not FAR_LETTER.search(text):
        return _NEAR_WORD.findall(text)
    return re.findall(rf"[{UNSPACED}]+|(?:[^\W{UNSPACED}]|[{_VOWEL_SIGNS}]|['.-](?<=\w.)(?=[^\W{UNSPACED}]))+", text)


def is_unspaced(word: str) -> bool:
    return word[0] > "\u0e00" and any(first <= word[0] <= last for first, last in _RANGES)


def terms(text: str) -> list[str]:
    """Content words, in order: lower-cased and lightly stemmed. Unspaced scripts give pairs of characters."""
    return list(chain.from_iterable(map(_terms_of, words(text.lower()))))


@lru_cache(maxsize=1280)
def term_set(text: str) -> frozenset[str]:
    """The terms of a quotation. Remembered for a few sessions' worth, since every view asks for every item's."""
    return frozenset(terms(text))


@lru_cache(maxsize=1280)
def subject(text: str) -> frozenset[str]:
    """The terms that tell a quotation from others: the uncommon ones, unless it has none."""
    return term_set(text) - everyday() or term_set(text)


@lru_cache(maxsize=8192)
def _terms_of(word: str) -> tuple[str, ...]:
    if is_unspaced(word):
        return tuple(pair for n in range(len(word) - 1) if not _GRAMMAR.fullmatch(pair := word[n : n + 2]))
    if "'" in word:
        word = "" if word.endswith("n't") else max(word.split("'"), key=len)
    if word in _stop_words() or (len(word) < 2 and not word.isdecimal()):
        return ()
    return (_stem(word) if word.isalpha() else word,)


def _stem(word: str) -> str:
    if not word.isascii():
        return _RUSSIAN_ENDING.sub("", word).removesuffix("s")
    if len(word) > 4 and word.endswith(("ies", "ied")):
        return word[:-3] + "y"
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    return _without_verb_ending(word)


def _without_verb_ending(word: str) -> str:
    for ending in ("ing", "ed"):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith(("eed", "ring")):
            word = word.removesuffix(ending)
            return word[:-1] if word[-1] == word[-2] and word[-1] not in "lsd" else word
    return word.removesuffix("e") if len(word) > 3 else word


@cache
def word_list(name: str) -> frozenset[str]:
    """Return one of the plain lists in config/words.yaml."""
    return frozenset(table("words")[name].split())


@cache
def _stop_words() -> frozenset[str]:
    return frozenset(" ".join(table("words")["stop"].values()).split())


@cache
def everyday() -> frozenset[str]:
    """Terms that come up in any session, and so say little of which subject is meant."""
    return frozenset(chain.from_iterable(map(_terms_of, " ".join(table("words")["everyday"].values()).split())))
