"""The fenced `phoenix` block, in which a reply or a summary gives its reading of the dialogue."""

import re

_OPENING = re.compile(r"(?:`{3,4}|~{3})[ ]?phoenix[ \t]*(?=[\n{])", re.IGNORECASE)
_CLOSING = re.compile(r"^ {0,3}(?:`{3,4}|~{3})[ \t]*$|(?<=\})[ ]?```|(?=</(?:analysis|summary)>)", re.MULTILINE)
_MOST_BLOCKS = 20


def split(text: str) -> tuple[str, str]:
    """Return a text without its blocks, and the content of the last."""
    block = ""
    for _ in range(_MOST_BLOCKS):
        if not (opening := _OPENING.search(text)):
            break
        closing = _CLOSING.search(text, opening.end())
        block = text[opening.end() : closing.start() if closing else None].strip()
        text = (text[: opening.start()] + (text[closing.end() :] if closing else "")).strip()
    return text, block
