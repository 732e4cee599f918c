"""What the voices of attention are told of a passage: its cues, and its form."""

import re
from math import log

from phoenix.attention.voices import heard
from phoenix.attention.words import subject
from phoenix.extract.passages import Passage

ALL = False
_NAME = re.compile(r"`|\w[_./]\w|[a-z][A-Z]|\s--\w")
_FIGURE = re.compile(r"\d(?:[\d,.]{2}|\s?(?:[%×xkKs]|ms|[MG]i?B)\b)")


def signals_of(said: Passage, *circumstances: str) -> dict[str, float]:
    text = said.text
    found = dict.fromkeys(sorted(heard().intersection([*said.cues, said.shape, *circumstances]) if not ALL else {*said.cues, said.shape, *circumstances}-{""}), 1.0)
    found["substance"] = round(log(1 + len(subject(text))), 1)
    found["length"] = round(log(min(len(text.encode()), 300) / 100), 1)
    if said.shape in ("bullet", "row") and "statement" not in said.cues:
        found["fragment"] = 1
    if said.asks:
        found["question"] = 1
    if "**" in text:
        found["bold"] = 1
    if _NAME.search(text):
        found["names"] = 1
    if _FIGURE.search(text):
        found["figures"] = 1
    return found
