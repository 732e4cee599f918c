"""The window that the client really uses, and the point at which it compacts."""

import re
from dataclasses import dataclass
from typing import Any

from phoenix.model import Gauge, Window
from phoenix.yamlio import table

LARGE, USUAL = 1_000_000, 200_000
_NAME = re.compile(r"claude-[a-z0-9-]+")
_DATE_AND_VERSION = re.compile(r"(-\d{8})?(-v\d+)?$")


@dataclass(frozen=True, slots=True)
class Limits:
    """What the client has been told, by its settings and its environment. 0: nothing."""

    window: int = 0
    percent: float = 0
    reply: int = 0
    no_large: bool = False
    compacts: bool = True

    @property
    def reply_room(self) -> int:
        most: int = table("hosts/claude")["reply"]
        return min(self.reply or most, most)

    @property
    def reserve(self) -> int:
        """How far below the window the client compacts."""
        return int(table("hosts/claude")["margin"]) + self.reply_room


def model_name(model: str, aliases: dict[str, str]) -> str:
    """Return the name by which the client knows a model, given an alias or any provider's id."""
    plain = model.strip().lower().removesuffix("[1m]")
    plain = aliases.get(plain, plain).lower().removesuffix("[1m]")
    return _DATE_AND_VERSION.sub("", match[0]) if (match := _NAME.search(plain)) else plain


def window(gauge: Gauge, limits: Limits, chosen: int = 0) -> Window:
    """Return the window, from the weakest evidence to the strongest: table, settings, what was seen, `chosen`."""
    facts = table("hosts/claude")
    name = model_name(gauge.model, facts["aliases"]) + ("[1m]" if "[1m]" in gauge.model.lower() else "")
    row: dict[str, Any] = next((row for row in facts["models"] if re.search(row["match"], name)), {})
    nominal = _nominal(gauge, limits, row)
    if not (nominal or chosen or gauge.shown):
        return Window(0, 0)
    seen = gauge.compacted_at if gauge.compacted_at >= max(facts["least"] // 2, gauge.survived) else 0
    size = chosen or gauge.shown or _effective(nominal, gauge, limits, row.get("auto", 0), seen)
    return Window(size, _compacts_at(size, limits, seen, ahead=row.get("ahead", True)))


def _nominal(gauge: Gauge, limits: Limits, row: dict[str, Any]) -> int:
    by_name = LARGE if "[1m]" in gauge.model.lower() else row.get("window", 0)
    nominal: int = gauge.nominal or (USUAL if limits.no_large else by_name)
    return LARGE if gauge.survived > max(nominal, USUAL) else nominal


def _effective(nominal: int, gauge: Gauge, limits: Limits, auto: int, seen: int) -> int:
    """Return the part of the nominal window that the client uses. `seen` is where it last compacted by itself."""
    least = table("hosts/claude")["least"]
    size: int = nominal
    if limits.window:
        size = min(nominal, max(limits.window, least))
    elif auto and not limits.percent:
        size = min(nominal, auto)
    if gauge.survived > size and limits.compacts:
        size = nominal
    if seen and not limits.percent and seen + limits.reserve < 0.9 * size:
        size = max((seen + limits.reserve) // 10_000 * 10_000, least)
    return size


def _compacts_at(size: int, limits: Limits, seen: int, *, ahead: bool) -> int:
    if not limits.compacts or not (ahead or limits.window or seen):
        return 0
    points = [size - limits.reserve, int(limits.percent / 100 * (size - limits.reply_room)), seen]
    return min((point for point in points if point > 0), default=0)


def learn(gauge: Gauge, limits: Limits, tokens: int, percent: float) -> None:
    """Take the window that the status line implies, where it contradicts what was believed."""
    if percent < 4 or percent >= 100 or tokens <= 0:
        return  # too coarse, or capped
    least, most = tokens * 100 / (percent + 0.51), tokens * 100 / (percent - 0.51)
    if least <= window(gauge, limits).size <= most:
        return
    if limits.window and least <= gauge.nominal <= most:
        return  # some clients show the share of the nominal window whatever is set
    steps = (LARGE, 100_000, 50_000, 10_000, 1000, 1)
    gauge.shown = next((size for step in steps if (size := int(most // step * step)) >= least), 0)
