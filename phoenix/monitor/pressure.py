"""How full the context is, and how far the checkpoint and the compaction are."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby

from phoenix.model import Compacted, Event, Gauge, Point, Usage, Window
from phoenix.settings import Settings

ZONES = {"standard": (50, 65, 80), "conservative": (25, 40, 50)}  # where yellow, orange and red start
LEAD = 7_000  # the checkpoint comes at least this many tokens before the compaction

_MOST_POINTS = 400
_LEAST_SAMPLE = 500  # below this, the client's own additions outweigh what was counted


@dataclass(frozen=True, slots=True)
class Reading:
    """Sizes in tokens. None: unknown."""

    tokens: int | None
    window: int | None
    percent: float | None
    zone: str
    checkpoint_at: int | None
    compacts_at: int | None

    @property
    def due(self) -> bool:
        return bool(self.tokens and self.checkpoint_at and self.tokens >= self.checkpoint_at)


def reading(gauge: Gauge, window: Window, settings: Settings) -> Reading:
    zones = ZONES[settings.profile]
    threshold = int(window.size * (settings.checkpoint_at or zones[-1]) / 100)
    if window.compacts_at > LEAD:
        threshold = min(threshold, window.compacts_at - LEAD)
    percent = gauge.total * 100 / window.size if gauge.total and window.size else None
    zone = "unknown" if percent is None else ("green", "yellow", "orange", "red")[bisect_right(zones, percent)]
    shown = percent and round(percent, 1)
    return Reading(gauge.total or None, window.size or None, shown, zone, threshold or None, window.compacts_at or None)


def advance(gauge: Gauge, events: Iterable[Event]) -> None:
    for event in events:
        if isinstance(event, Usage):
            use_model(gauge, event.model)
            gauge.nominal = event.window or gauge.nominal
            _calibrate(gauge, event)
            gauge.survived = max(gauge.survived, min(gauge.tokens, event.tokens - event.output))
            _restart(gauge, event.tokens, event.offset)
            _plot(gauge, event)
        elif isinstance(event, Compacted):
            if event.trigger == "auto":
                gauge.compacted_at = event.tokens
            forget_reading(gauge)


def forget_reading(gauge: Gauge) -> None:
    """After a compaction the size is unknown until the next reply."""
    _restart(gauge, 0, 0)
    gauge.survived = 0


def use_model(gauge: Gauge, model: str) -> None:
    """What was learnt of one model's window does not hold for another."""
    if not model or model == gauge.model.partition("[")[0]:  # a reply's row may drop the suffix
        return
    if gauge.model and not (model.startswith(gauge.model) or gauge.model.startswith(model)):
        gauge.nominal = gauge.shown = gauge.compacted_at = gauge.survived = 0
    gauge.model = model


def add(gauge: Gauge, texts: Iterable[str], upto: int, count: Callable[[str], int]) -> None:
    """Count the text between `gauge.counted` and the offset `upto`."""
    gauge.raw += sum(map(count, texts))
    gauge.counted, gauge.added = upto, round(gauge.raw * gauge.ratio)


def _restart(gauge: Gauge, tokens: int, offset: int) -> None:
    gauge.tokens, gauge.offset, gauge.counted, gauge.raw, gauge.added = tokens, offset, offset, 0, 0


def _calibrate(gauge: Gauge, usage: Usage) -> None:
    if gauge.tokens and gauge.raw >= _LEAST_SAMPLE:
        ratio = (usage.tokens - usage.output - gauge.tokens) / gauge.raw
        if 0.7 <= ratio <= 2.2:  # outside this, something else entered or left the context
            gauge.ratio += (ratio - gauge.ratio) * min(gauge.raw / 10_000, 0.5)


def _plot(gauge: Gauge, usage: Usage) -> None:
    curve = gauge.curve
    if len(curve) >= _MOST_POINTS:  # keep the lowest and the highest point of each of equal stretches
        stretches = groupby(curve, lambda point: point.line * (_MOST_POINTS // 4) // usage.line)
        ranked = [sorted(points, key=lambda point: point.tokens) for _, points in stretches]
        kept = {point.line: point for points in ranked for point in (points[0], points[-1])}
        curve[:] = [kept[line] for line in sorted(kept)]
    curve.append(Point(line=usage.line, at=usage.at, tokens=usage.tokens))
