"""The compact summary's abbreviations. The codex alone decodes it."""

import re
from collections import Counter
from typing import Any

VERSION = 1
RULES = [
    "Replace each key of encoding with its value, in one pass.",
    "Entries are parted by ' | ' and start with their kind.",
]

# Each is one token, with or without a space before it, and is used only if the text does not hold it.
_SIGNS = "αβγδελμπστφ"
_ENTRY = 5  # tokens that an entry of the codex costs beside its value
_LONGEST = 10  # words
# Tokenizers never merge across these pieces, so their number is a floor under any text's tokens.
_PIECE = re.compile(r"[^\r\n\w]?[^\W\d_]+|_[^\W\d_]+|\d{1,3}| ?[^\s\w]+")
_WORD = re.compile(r"[^\W_]+")


def _saving(phrase: str, uses: int) -> int:
    """The least that abbreviating saves, with its entry paid for. A sign may part a word from a mark beside it."""
    tokens = len(_PIECE.findall(phrase))
    return uses * (tokens - 2) - tokens - _ENTRY


def encode(text: str) -> tuple[str, dict[str, Any]]:
    """The text with repeated phrases abbreviated, where that saves tokens, and its codex."""
    encoding: dict[str, str] = {}
    for sign in (each for each in _SIGNS if each not in text):
        unabbreviated = filter(encoding.keys().isdisjoint, _repeated_phrases(text))
        saving, phrase = max(
            ((_saving(each, _alone(each).subn("", text)[1]), each) for each in unabbreviated), default=(0, "")
        )
        if saving <= 0:
            break
        text, encoding[sign] = _alone(phrase).sub(sign, text), phrase
    return text, {"version": VERSION, "encoding": encoding, "rules": RULES}


def _repeated_phrases(text: str) -> list[str]:
    spans = [word.span() for word in _WORD.finditer(text)]
    phrases = Counter(text[start:end] for n, (start, _) in enumerate(spans) for _, end in spans[n : n + _LONGEST])
    return [phrase for phrase, uses in phrases.items() if uses > 1]


def _alone(phrase: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_]){re.escape(phrase)}(?![^\W_])")


def decode(summary: str, codex: object) -> str:
    """Return the summary with its abbreviations written out. The codex may be another tool's.

    Only whole words are replaced, and a value counts up to 400 characters.
    """
    encoding = codex.get("encoding") if isinstance(codex, dict) else None
    if not isinstance(encoding, dict):
        return summary
    values = {
        key: value[:400]
        for key, value in list(encoding.items())[:200]
        if isinstance(key, str) and isinstance(value, str) and 0 < len(key) <= 40
    }
    either = "|".join(
        _alone(key).pattern if key.isalnum() else re.escape(key) for key in sorted(values, key=len, reverse=True)
    )
    return re.sub(either, lambda found: values[found[0]], summary) if values else summary
