"""Takes secrets out of stored JSON, by today's rules."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from phoenix.redact import MARK, redact

_PLACES = ("env", "transcript", "file", "folder", "start")  # keys whose values are no text
_WORD = re.compile(r"\w{6,}")


def redacted_again(value: Any) -> Any:
    """Return the JSON without its secrets, also where one stands alone, as a term or a subject's name does."""
    removed: set[str] = set()

    def redacted(text: str) -> str:
        if (cleaned := redact(text)) != text:
            removed.update({*_WORD.findall(text.lower())} - {*_WORD.findall(cleaned.lower())})
        return cleaned

    value = _mapped(value, redacted)
    if not (telling := [word for word in removed if not word.isalpha() or len(word) > 11]):
        return value
    echo = re.compile("|".join(map(re.escape, sorted(telling, key=len, reverse=True))), re.IGNORECASE)
    return _mapped(value, partial(echo.sub, MARK))


def _mapped(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {change(str(key)): each if key in _PLACES else _mapped(each, change) for key, each in value.items()}
    if isinstance(value, list):
        return [_mapped(each, change) for each in value]
    return change(value) if isinstance(value, str) else value
