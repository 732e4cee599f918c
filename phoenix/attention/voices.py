"""An item's score and tier."""

from dataclasses import dataclass

from phoenix.model.item import Item
from phoenix.model.ledger import Ledger


@dataclass(frozen=True, slots=True)
class Placement:
    score: float
    tier: str
    voices: dict[str, tuple[float, str]]


def fade(value: float, elapsed: float, half_life: float) -> float:
    """What is left of a value that halves every `half_life`."""
    return float(value * 0.5 ** (max(elapsed, 0) / half_life))


def place(item: Item, ledger: Ledger) -> Placement:
    core = item.pinned or item.kind in ("goal", "rule")
    score = 1.0 if core else fade(0.8 if item.kind == "dead_end" else 0.5, ledger.turn - item.turn, 50)
    names = ("salience", "judgement", "memory", "risk", "novelty", "witness")
    return Placement(score, "CORE" if core else "HOT" if score > 0.4 else "WARM", dict.fromkeys(names, (score, "")))
