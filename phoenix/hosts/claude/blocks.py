"""The shapes that all rows share."""

from datetime import datetime
from functools import lru_cache
from typing import Any

from phoenix.redact import redact

Row = dict[str, Any]

_MARGIN = 250  # more than `redact` needs to see of a secret, so that a cut never hides one from it


def blocks(content: Any) -> list[Row]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in content or () if isinstance(block, dict)]


def text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(block["text"] for block in blocks(content) if block.get("type") == "text")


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
