"""A setting's value from its text. YAML's own types are not used: they make 1 of `yes`, and 24 of `030`."""

import re

from phoenix.errors import UserError
from phoenix.settings.records import Settings
from phoenix.text import one_line

_WHOLE = re.compile(r"0|[1-9][0-9]{0,11}|[1-9][0-9]{0,2}(?:[,_][0-9]{3}){1,3}")
_DECIMAL = re.compile(r"0?\.[0-9]{1,9}|0|[1-9][0-9]{0,8}(?:\.[0-9]{1,2})?")  # 1.000 may be a thousand
_SCALED = re.compile(r"(?:0|[1-9][0-9]{0,5})(?:\.[0-9]{1,2})? ?[km]")
_LEAST_WINDOW = 1000


def size(value: object) -> int:
    """Return a number of tokens, given as 300000, `300k` or `1m`. 0 for anything else, such as `auto`."""
    match = re.fullmatch(r"(\d{1,9}(?:\.\d{1,6})?)([km]?)", str(value).strip().lower())
    return int(float(match[1]) * {"": 1, "k": 1000, "m": 1_000_000}[match[2]]) if match else 0


def converted(name: str, text: str) -> object:
    """Return the value for `Settings` to validate. Raises `UserError` for a number that could be misread."""
    kind, word = Settings.model_fields[name].annotation, text.lower()
    if kind is str:
        return text
    if name == "window":
        return _tokens(word)
    if name == "scribe_daily_tokens":
        return _scaled(word, "a number of tokens, such as 500000 or 500k")
    if name == "checkpoint_at":
        return _percent(word)
    if kind is int:
        return _whole(word, "a whole number, such as 30")
    if kind is float:
        return _decimal(word, "a number, such as 15 or 0.5")
    return "off" if word in ("no", "false") else word


def _tokens(word: str) -> int:
    wanted = "a number of tokens, such as 200000 or 200k"
    tokens = _scaled(word, wanted)
    if 0 < tokens < _LEAST_WINDOW:
        raise _unclear(word, wanted)
    return tokens


def _scaled(word: str, wanted: str) -> int:
    return size(word.replace(" ", "")) if _SCALED.fullmatch(word) else _whole(word, wanted)


def _percent(word: str) -> float:
    wanted = "a percentage, such as 70"
    number = _decimal(word.removesuffix("%").rstrip(), wanted)
    if 0 < number < 1 and word.endswith("%"):
        raise _unclear(word, wanted)
    return number * 100 if number < 1 else number


def _whole(word: str, wanted: str) -> int:
    if not _WHOLE.fullmatch(word):
        raise _unclear(word, wanted)
    return int(word.replace(",", ""))


def _decimal(word: str, wanted: str) -> float:
    if not _DECIMAL.fullmatch(word):
        raise _unclear(word, wanted)
    return float(word)


def _unclear(word: str, wanted: str) -> UserError:
    return UserError(f"`{one_line(word, 40)}` is not understood. Write {wanted}.")
