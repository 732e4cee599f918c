"""Texts as vectors of their terms."""

from math import hypot

from phoenix.attention import terms
from phoenix.attention.words import everyday
from phoenix.model.rhythm import Vector
from phoenix.yamlio import table

END = 200  # characters read at each end of a prompt, and at the end of a reply


def vector(text: str, reply: str = "") -> Vector:
    """The direction of a text. The `reply` that it answers tells the subject where it says little, as "yes" does."""
    if len(text) > 2 * END:  # the middle of a long prompt is mostly pasted
        text = f"{text[:END]} {text[-END:]}"
    weights = _weighed(text)
    lacking = table("rhythm")["vectors"]["enough"] - hypot(*weights.values()) ** 2
    if lacking > 0 and (answered := _weighed(reply)):
        share = lacking**0.5 / hypot(*answered.values())
        weights = {term: weight * share for term, weight in answered.items()} | weights
    length = hypot(*weights.values())
    return {term: weight / length for term, weight in weights.items()}


def _weighed(text: str) -> Vector:
    weights = dict.fromkeys(terms(text), 1.0)
    return weights | dict.fromkeys(everyday().intersection(weights), table("rhythm")["vectors"]["everyday"])


def cosine(one: Vector, other: Vector) -> float:
    return round(sum([one[term] * other[term] for term in one.keys() & other.keys()]), 4)
