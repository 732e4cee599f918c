"""Takes values out of a payload or a row, in a form that is safe to keep."""

from datetime import datetime
from functools import lru_cache
from typing import Any

from phoenix.redact import redact
from phoenix.text import clean

PROSE_LIMIT = 200_000  # characters of one message; the middle of a longer one is passed over
_MARGIN = 250  # more than `redact` needs to see of a secret, so that a cut never hides one from it


class Fields:
    """Reads a payload of any shape. What is missing or of the wrong type is empty."""

    def __init__(self, payload: object) -> None:
        self._payload = payload

    def at(self, *path: str | int) -> object:
        value: Any = self._payload
        try:
            for key in path:
                value = value[key]
        except (LookupError, TypeError):
            return None
        return value

    def text(self, *path: str | int) -> str:
        return value if isinstance(value := self.at(*path), str) else ""

    def name(self, *path: str | int) -> str:
        return clean(self.text(*path)[:4096])

    def size(self, *path: str) -> float:
        value = self.at(*path)
        return value if isinstance(value, int | float) and 0 <= value < 1e9 else 0


def identifier(value: object) -> str:
    """The id of a row or a call. Empty if it is one that could not be stored or shown."""
    return value if isinstance(value, str) and value.isascii() and value.isprintable() else ""


def seconds(stamp: object) -> float:
    """A row's time in seconds since the epoch; 0 if it has none."""
    try:
        return min(max(datetime.fromisoformat(str(stamp)).timestamp(), 0), 2e11)
    except (ValueError, OverflowError, OSError):
        return 0


def head(text: str, limit: int) -> str:
    """The redacted start of a text of any size."""
    return redact(text[: limit + _MARGIN])[:limit] if text else ""


@lru_cache(maxsize=512)
def _name(text: str) -> str:
    return head(text, 500)


def name(text: str) -> str:
    """The same for a tool's name or a path, which come up again and again."""
    return _name(text[: 500 + _MARGIN])


def ends(text: str, first: int, last: int) -> str:
    """The redacted start and end of a text of any size."""
    if len(text) <= first + last + _MARGIN:
        return redact(text)
    tail = redact(text[-last - _MARGIN :])[_MARGIN:]  # in the margin, a secret may have lost what introduces it
    return f"{head(text, first)}\n…\n{tail[-last:]}"


def prose(text: str) -> str:
    return ends(text, PROSE_LIMIT // 2, PROSE_LIMIT // 2).strip()
