"""An item's score and tier. Six voices each weigh some of its signals; config/voices.yaml says which."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from math import exp, log
from operator import mul

from phoenix.model import OUTLOOK, Item, Ledger
from phoenix.yamlio import table

# The least score of each tier. Below the last an item is COLD.
TIERS = {"CORE": 1.0, "HOT": 0.15, "WARM": 0.035, "COOL": 0.02}


@dataclass(frozen=True, slots=True)
class Placement:
    score: float
    tier: str
    voices: dict[str, tuple[float, str]]  # name: its score from 0 to 1, and why


def fade(value: float, elapsed: float, half_life: float) -> float:
    """What is left of a value that halves every `half_life`, in any unit."""
    return float(value * 0.5 ** (max(elapsed, 0) / half_life))


@cache
def heard() -> frozenset[str]:
    """The names of the signals that some voice listens to."""
    return frozenset(name for signals in table("voices")["voices"].values() for name in signals)


def evidence(item: Item) -> dict[str, float]:
    """All that `worth` weighs: the item's signals, and those that its state gives."""
    return item.signals | {"recurs": _recurs(item), "sure": bool(item.basis)}


def _recurs(item: Item) -> float:
    return log(min(item.mentions, 6)) if item.mentions > 1 else 0


@cache
def _weights(by_user: bool) -> dict[str, float]:
    priors = {name: prior for signals in table("voices")["voices"].values() for name, (prior, _) in signals.items()}
    return defaultdict(float, priors | table("weights")["user" if by_user else "assistant"])


def chance(signals: dict[str, float], by_user: bool = False, more: float = 0) -> float:
    """How likely a successor is to need words with these signals. `more` adds to the log odds."""
    weights = _weights(by_user)
    odds = weights["bias"] + more + sum(map(mul, map(weights.__getitem__, signals), signals.values()))
    return 1 / (1 + exp(-max(odds, -50)))


def worth(item: Item) -> float:
    """The chance that a successor needs the item, before any fading."""
    weights = _weights(by_user := item.source.speaker == "user")
    more = weights["recurs"] * _recurs(item) + weights["sure"] * bool(item.basis)
    return chance(item.signals, by_user, more)


def score(item: Item, ledger: Ledger) -> float:
    """Return an item's score: 1 or more for what is always there. A dead end never fades out of the note."""
    settings = table("voices")
    if item.pinned:
        return 2
    if item.kind in ("goal", "rule", *OUTLOOK):
        return 1.5
    value = max(worth(item), item.signals.get("listed", 0), settings["floors"].get(item.kind, 0))
    half_life = settings["half_lives"]["pasted" if "pasted" in item.signals else item.kind]
    value = fade(value, ledger.turn - item.turn, half_life)
    if item.idle:
        value = fade(value, item.idle, settings["sessions_half_life"])
    return max(value, settings["floors"]["dead_end"]) if item.kind == "dead_end" else value


def tier(value: float) -> str:
    return next((name for name, least in TIERS.items() if value >= least), "COLD")


def place(item: Item, ledger: Ledger) -> Placement:
    """Where an item stands, and what each voice says of it. A voice at 0.5 is indifferent."""
    weights, signals, voices = _weights(item.source.speaker == "user"), evidence(item), {}
    for voice, listens in table("voices")["voices"].items():
        pulls = {name: pull for name in listens if abs(pull := weights[name] * signals.get(name, 0)) >= 0.05}
        reasons = [
            f"{'+' if pulls[name] > 0 else '-'} {listens[name][1]}"
            for name in sorted(pulls, key=lambda name: -abs(pulls[name]))
        ]
        voices[voice] = (round(1 / (1 + exp(-sum(pulls.values()))), 2), "; ".join(reasons[:4]) or "nothing to say")
    value = score(item, ledger)
    return Placement(round(min(value, 1), 3), "COLD" if item.closed else tier(value), voices)
