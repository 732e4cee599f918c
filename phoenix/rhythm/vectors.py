"""Texts as vectors of their terms."""

import re
from functools import cache
from math import hypot

from phoenix.attention import everyday, terms
from phoenix.rhythm.records import Vector
from phoenix.yamlio import table

END = 200  # characters read at each end of a prompt, and at the end of a reply

_MOST_BORROWED = 30  # terms; or a chain of "again" would grow without end


def vector(text: str, reply: str = "", before: Vector | None = None) -> Vector:
    """The direction of a text.

    One that says little takes its subject from elsewhere: "same error again" from the turn `before`, and "yes" from
    the `reply` that it answers.
    """
    if len(text) > 2 * END:  # the middle of a long prompt is mostly pasted
        text = f"{text[:END]} {text[-END:]}"
    weights, numbers = _weighed(text), table("rhythm")["vectors"]
    size = hypot(*weights.values()) ** 2
    if before and size < numbers["enough"] and _again().search(text.lower()):
        weights = _filled(weights, before, numbers["enough"] - size)
    elif size < numbers["bare"]:
        weights = _filled(weights, _weighed(reply), numbers["enough"] - size)
    length = hypot(*weights.values())
    return {term: weight / length for term, weight in weights.items()}


@cache
def _again() -> re.Pattern[str]:
    words = table("rhythm")["again"]
    return re.compile(rf"\b(?:{'|'.join(words['spaced'])})\b|{'|'.join(words['unspaced'])}")


def _filled(weights: Vector, source: Vector, lacking: float) -> Vector:
    share = lacking**0.5 / (hypot(*source.values()) or 1)
    strongest = sorted(source, key=source.__getitem__)[-_MOST_BORROWED:]
    return weights | {term: weights.get(term, 0) + source[term] * share for term in strongest}


def _weighed(text: str) -> Vector:
    weights = dict.fromkeys(terms(text), 1.0)
    return weights | dict.fromkeys(everyday().intersection(weights), table("rhythm")["vectors"]["everyday"])


def cosine(one: Vector, other: Vector) -> float:
    return round(sum([one[term] * other[term] for term in one.keys() & other.keys()]), 4)
