"""The size of what a hook may hand to the model."""

from bisect import bisect_right
from collections.abc import Callable

from phoenix.model import FULL_NOTE


def utf8_bytes(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-8", "replace"))


def capped(text: str, measure: Callable[[str], int]) -> str:
    """Cut a text to the client's cap, past which the model would get a file's path in its place."""
    if measure(text) <= FULL_NOTE + 400:
        return text
    too_long = bisect_right(range(FULL_NOTE + 1), FULL_NOTE, key=lambda length: measure(text[:length]))
    return text[: too_long - 1] + "…"
