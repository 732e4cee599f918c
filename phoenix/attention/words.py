"""Text to sentences and terms."""

import re

_WORD = re.compile(r"\w[\w.-]*\w")
_END = re.compile(r"(?<=[.!?。！？])\s+|\n+")
_STOP = frozenset(
    {"the", "and", "for", "that", "this", "with", "you", "not", "are", "was", "but", "it", "is", "to", "of", "in"}
)


def terms(text: str) -> list[str]:
    return [word.removesuffix("s") for word in _WORD.findall(text.lower()) if word not in _STOP]


def sentences(text: str) -> list[str]:
    return [part.strip() for part in _END.split(text) if part.strip()]
