"""The geometry of the report's charts, in percent of the plot, so that a chart stretches and its text does not."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from math import exp

from phoenix.attention import term_set
from phoenix.attention.wells import wells
from phoenix.model import Compaction, Ledger, Point, Well, Write

Pair = tuple[float, float]

_SPREAD = 2.5  # percent of the axis over which one mention is smoothed


@dataclass(frozen=True, slots=True)
class Axis:
    low: float
    high: float
    upward: bool = False

    def __call__(self, value: float) -> float:
        share = min(max((value - self.low) / (self.high - self.low), 0), 1) if self.high > self.low else 0.5
        return round(100 * (1 - share if self.upward else share), 2)

    def ticks(self, most: int = 5) -> range:
        """Round whole numbers."""
        steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
        step = next(step for step in steps if self.high - self.low <= step * most)
        return range(-(-int(self.low) // step) * step, int(self.high) + 1, step)


def polyline(x: Axis, y: Axis, pairs: Iterable[Pair]) -> str:
    return " ".join(f"{x(across):g},{y(up):g}" for across, up in pairs)


def spark(values: Sequence[float], top: float = 0) -> str:
    """A small line of at most 60 points, each the highest of its stretch."""
    step = -(-len(values) // 60) or 1
    peaks = [max(values[n : n + step]) for n in range(0, len(values), step)]
    return polyline(Axis(0, len(peaks) - 1), Axis(0, top or max(peaks, default=0), True), enumerate(peaks))


def sawtooth(curve: Sequence[Point], compactions: Sequence[Compaction]) -> list[Pair]:
    """Tokens by line. The context falls at a compaction, and not on the way to the reply after it."""
    pairs: list[Pair] = [(point.line, point.tokens) for point in curve[:1]]
    for before, after in pairwise(curve):
        if fall := next((each for each in compactions if before.line < each.line <= after.line), None):
            pairs += [(fall.line, max(fall.tokens, before.tokens)), (fall.line, after.tokens)]
        pairs.append((after.line, after.tokens))
    return pairs


def checkpoints(history: Sequence[Write], curve: Sequence[Point], ledger: Ledger) -> list[tuple[Point, list[Write]]]:
    """Each write at the point of its cycle that is nearest in size. A write knows its cycle, but not its line."""
    falls, first = [each.line for each in ledger.compactions], ledger.cycle - len(ledger.compactions)
    cycles: dict[int, list[Point]] = {}
    for point in curve:
        cycles.setdefault(first + bisect_left(falls, point.line), []).append(point)
    placed: dict[int, tuple[Point, list[Write]]] = {}
    for write in history:
        if points := cycles.get(write.cycle):
            point = min(points, key=lambda each: abs(each.tokens - write.tokens))
            placed.setdefault(point.line, (point, []))[1].append(write)
    return list(placed.values())


def ridges(ledger: Ledger, x: Axis) -> list[tuple[Well, list[Pair]]]:
    """Each well, with how densely this session's kept quotations name it along `x`. The highest ridge reaches 1."""
    said = _terms_by_line(ledger)
    found = [(well, _density(well, said, x)) for well in wells(ledger)]
    top = max((max(heights) for _, heights in found), default=0) or 1
    return [(well, [(at, round(height / top, 2)) for at, height in enumerate(heights)]) for well, heights in found]


def _terms_by_line(ledger: Ledger) -> list[tuple[int, frozenset[str]]]:
    quotes = [quote for item in ledger.items for quote in (item, item.about, item.why) if quote]
    return [(q.source.line, term_set(q.text)) for q in quotes if q.source.line and not q.source.session]


def _density(well: Well, said: list[tuple[int, frozenset[str]]], x: Axis) -> list[float]:
    places = [x(line) for line in {line for line, terms in said if term_set(well.name) <= terms}]
    return [sum(exp(-(((at - each) / _SPREAD) ** 2)) for each in places) for at in range(101)]
