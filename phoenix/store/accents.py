"""Words without their accents, which is how people type them into a search."""

import re
import unicodedata
from functools import cache

# Latin and Greek letters with a mark, Russian ё, and the marks that are written apart.
LETTERS = "À-ÖØ-öø-\u024f\u0300-\u036f\u0386-\u0390\u03aa-\u03b0\u03ca-\u03ceЁё\u1e00-\u1eff"
_ACCENTED = re.compile(f"[{LETTERS}]")
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")
_UNMARKED = {"đ": "d", "ð": "d", "ł": "l", "ø": "o", "ı": "i", "ħ": "h", "ß": "ss", "æ": "ae", "œ": "oe", "þ": "th"}


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return _ACCENTED.sub(lambda found: _plain(found[0]), unicodedata.normalize("NFC", text))


@cache
def _plain(letter: str) -> str:
    base = "".join(each for each in unicodedata.normalize("NFD", letter) if not unicodedata.combining(each))
    plain = _UNMARKED.get(base.lower(), base.lower())
    return plain.upper() if base.isupper() else plain


def plain_spellings(text: str) -> str:
    """Return the accented words of a text without their accents. SQLite's tokenizer drops only some of those."""
    if text.isascii() or not _ACCENTED.search(text):
        return ""
    accented = filter(_ACCENTED.search, _WORD.findall(text))
    return " ".join(dict.fromkeys(unaccented(word).lower() for word in accented))
