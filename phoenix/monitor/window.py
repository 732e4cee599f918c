"""The window that the client really uses, and the point at which it compacts."""

import re
from dataclasses import dataclass
from typing import Any

from phoenix.model import Gauge
from phoenix.yamlio import table

LARGE, USUAL = 1_000_000, 200_000


@dataclass(frozen=True, slots=True)
class Limits:
    """What the client has been told, by its settings and its environment. 0: nothing."""

    window: int = 0
    percent: float = 0
    reply: int = 0
    no_large: bool = False
    compacts: bool = True


@dataclass(frozen=True, slots=True)
class Window:
    size: int  # 0 if unknown
    compacts_at: int  # 0 if the client does not compact ahead of time


def window(gauge: Gauge, limits: Limits, chosen: int = 0) -> Window:
    """From the weakest evidence to the strongest: the table, settings, what was seen, and the user's `chosen` size."""
    facts = table("models")
    row: dict[str, Any] = next((row for row in facts["models"] if re.search(row["match"], gauge.model)), {})
    nominal = gauge.nominal or (LARGE if "[1m]" in gauge.model.lower() else row.get("window", 0))
    if limits.no_large and not gauge.nominal:
        nominal = USUAL
    if gauge.survived > nominal and gauge.survived > USUAL:
        nominal = LARGE
    if not (nominal or chosen or gauge.shown):
        return Window(0, 0)
    asked = max(limits.window, facts["least"]) if limits.window else 0
    reply = min(limits.reply or facts["reply"], facts["reply"])
    reserve = facts["margin"] + reply
    size = min(nominal, asked or (0 if limits.percent else row.get("auto", 0)) or nominal)
    if gauge.survived > size and limits.compacts:
        size = nominal
    seen = gauge.compacted_at if gauge.compacted_at >= max(facts["least"] // 2, gauge.survived) else 0
    if seen and not limits.percent and seen + reserve < 0.9 * size:
        size = max((seen + reserve) // 10_000 * 10_000, facts["least"])
    size = chosen or gauge.shown or size
    if not limits.compacts or not (row.get("ahead", True) or asked or seen):
        return Window(size, 0)
    points = [size - reserve, int(limits.percent / 100 * (size - reply)), seen]
    return Window(size, min((point for point in points if point > 0), default=0))


def learn(gauge: Gauge, limits: Limits, tokens: int, percent: float) -> None:
    """Take the window that the status line implies, where it contradicts what was believed."""
    if percent < 4 or percent >= 100 or tokens <= 0:
        return  # too coarse, or capped
    least, most = tokens * 100 / (percent + 0.51), tokens * 100 / (percent - 0.51)
    if least <= window(gauge, limits).size <= most:
        return
    if limits.window and least <= gauge.nominal <= most:
        return  # older clients show the share of the nominal window whatever is set
    steps = (LARGE, 100_000, 50_000, 10_000, 1000, 1)
    gauge.shown = next((size for step in steps if (size := int(most // step * step)) >= least), 0)
