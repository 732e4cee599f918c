"""Takes secrets out of text, by their shape or by what introduces them. The tables are in config/secrets.yaml."""

import re

from phoenix.redact import hints, places, shapes
from phoenix.redact.values import MARK, Span
from phoenix.text import clean

__all__ = ["MARK", "redact"]

_MOST_PASSES = 6
_SHORTEST = len("pw=1234")


def redact(text: str) -> str:
    """Return the text cleaned (see `text.clean`) and without secrets. Call it before shortening anything.

    Taking one secret out can bring another within reach of its name, so the text is read until nothing more is found.
    A second call therefore changes nothing. Text that is built never to settle goes whole.
    """
    text = clean(text)
    if len(text) < _SHORTEST:
        return text
    for _ in range(_MOST_PASSES):
        spans = _find_secrets(text)
        if not spans:
            return text
        text = _replace(text, spans)
    return MARK


# A path or an id has nothing that could stand between a name and its value.
_may_introduce = re.compile(r"[^\w./-]|hooks\.", re.ASCII).search


def _find_secrets(text: str) -> list[Span]:
    encoded = text.encode("latin-1", "replace")  # one byte a character, so offsets hold
    spans = shapes.find_secrets(text, encoded)
    if _may_introduce(text) and (found := hints.find(text, encoded)):
        from phoenix.redact import names  # its patterns are slow to compile, and many hooks need none

        found, crowds = hints.without_crowds(found)
        spans += crowds
        spans += places.find_secrets(text, found)
        spans += names.find_secrets(text, found)
    return spans


def _replace(text: str, spans: list[Span]) -> str:
    kept, position = [], 0
    for start, end in sorted(spans):
        if start >= position:
            kept += [text[position:start], MARK]
        position = max(position, end)
    return "".join([*kept, text[position:]])
