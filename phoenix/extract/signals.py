"""What the voices of attention are told of a passage: its cues, and its form."""

import re
from math import log

from phoenix.attention import everyday, heard, subject, term_set
from phoenix.extract.passages import Passage

OBJECTING = frozenset({"refusal", "dislike", "failure", "undo"})
# The user's words with one of these say how the work should go.
INSTRUCTING = OBJECTING | {"ban", "standing", "directive", "norm", "wish", "contrast", "choice", "deferral", "change"}

_NAME = re.compile(r"[_./A-Z-](?:(?<=\w[_./])\w|(?<=[a-z][A-Z])|(?<=--)\w)")
_FIGURE = re.compile(r"\d(?:[\d,.]{2}|\s?(?:[%×xkKs]|ms|[MG]i?B)\b)")
_POINTED = frozenset({"request", "negation", "norm", "wish", "contrast", "dislike", "offer"})  # more than curiosity
_FULL = 300  # bytes: more do not make a statement fuller
_LOG = [round(log(max(n, 1)), 1) for n in range(_FULL + 1)]


def signals_of(said: Passage, *circumstances: str) -> dict[str, float]:
    """`circumstances` are further signals; empty ones are passed over."""
    text = said.text
    found = dict.fromkeys(sorted(heard() & said.cues.union(circumstances, (said.shape,))), 1.0)
    found["substance"] = _LOG[min(len(subject(text)) + 1, _FULL)]
    found["length"] = _LOG[min(len(text.encode()), _FULL)]
    if said.shape in ("bullet", "row") and "statement" not in said.cues:
        found["fragment"] = 1
    if text[0] > "\u2600" and not text[0].isalnum() and "harm" not in said.cues:
        found["cheer"] = 1  # an emoji
    if "curiosity" in said.cues:
        found["question" if said.cues & _POINTED - {"request"} else "inquiry"] = 1
    elif said.asks:
        found["question" if said.cues & _POINTED else "inquiry"] = 1
    if len(term_set(text) - everyday()) < 2:
        found["slight"] = 1
    if "`" in text and len("".join(text.split("`")[1::2])) * 2 > len(text):
        found["code"] = 1
    if said.option or (said.label and not said.label.isdecimal()):
        found["option"] = 1
        if said.cues & {"drawback", "advice"}:
            found["weighed"] = 1
    if "**" in text:
        found["bold"] = 1
    if "`" in text or _NAME.search(text):
        found["names"] = 1
    if _FIGURE.search(text):
        found["figures"] = 1
    return found
