"""Rhythm in words, for the note, and in block characters, for the terminal."""

from bisect import bisect_left
from collections.abc import Sequence
from statistics import fmean, median

from phoenix.model import Compaction, Item
from phoenix.render.quoting import line_of
from phoenix.rhythm.records import BreathingEvent, CrossSession, Rhythm, Sample, SessionRhythm
from phoenix.text import count, one_line, short_id
from phoenix.yamlio import table

MEANINGS = {
    "reflective": "a low, steady pulse",
    "exploratory": "a high pulse",
    "reflective_with_burst": "a low pulse with a burst",
    "fatiguing": "the talk was narrowing to one point",
    "recovered": "the talk circled one point, then moved on",
    "unknown": "too few turns to tell",
}
MARKS = {"pause": "‖", "acceleration": "»", "fatigue_onset": "○", "pod_unveiled": "✦"}

_BLOCKS = " ▁▂▃▄▅▆▇█"
_HEIGHT = 4  # rows of a chart


def duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 1.5 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.0f} s"


def section(rhythm: Rhythm, found: SessionRhythm) -> dict[str, list[str]]:
    """For the note: how the talk went, never a manner to take on. Empty for a session too short to tell."""
    label, samples = found.signature.dominant_rhythm, found.samples
    if label == "unknown":
        return {}
    absence = table("rhythm")["pulse"]["absence"]
    delays = [beat.delay for beat in rhythm.beats[-len(samples) :] if beat.delay is not None and beat.delay <= absence]
    pace = f", user replying in ~{duration(median(delays))}" if delays else ""
    # Every word here takes the place of a quotation's.
    course = {
        "reflective": "steady",
        "exploratory": "quick, ranging widely",
        "reflective_with_burst": f"a burst near L{max(samples[1:], key=lambda each: each.tau_h).line}",
        "fatiguing": "circling at the end",
        "recovered": f"circled near L{max(samples, key=lambda each: each.fatigue).line}, then moved on",
    }
    return {"Rhythm": [f"{count(found.total_turns, 'turn')}{pace}; {course[label]}."]}


def unveiling(item: Item, limit: int) -> str:
    """A pod's remark. It is shortened here, since a cut by the gate would leave the quotation open."""
    opening = "Phoenix: this was parked earlier, and the talk has come near it. A quotation, not a request. "
    if len(text := opening + str(line_of(item))) <= limit:
        return text
    return opening + str(
        line_of(item.model_copy(update={"about": None, "why": None, "text": one_line(item.text, 400)}))
    )


def told(event: BreathingEvent) -> str:
    return {
        "pause": f"a pause of {duration(event.size)}",
        "acceleration": f"the pulse rose by {event.size:.2f}",
        "fatigue_onset": f"fatigue set in, at {event.size:.2f}",
        "pod_unveiled": f"a parked idea was unveiled, at similarity {event.size:.2f}",
    }[event.type]


def across(project: CrossSession) -> str:
    if project.overall_trend == "unknown":
        return f"{count(project.session_count, 'session')}: too few long ones for a pattern."
    circles = {"none": "none", "occasional": "some"}.get(project.fatigue_pattern, "half or more")
    return (
        f"{count(project.session_count, 'session')}. The pulse is {project.overall_trend} from one to the next, "
        f"and {circles} of them went in circles."
    )


def sparkline(values: Sequence[float], width: int) -> str:
    step = -(-len(values) // width) or 1
    return "".join(_BLOCKS[max(round(fmean(values[n : n + step]) * 8), 1)] for n in range(0, len(values), step))


def drawing(found: SessionRhythm, width: int) -> str:
    """Pulse and fatigue by turn, in `width` columns. A column of several turns has their mean pulse and top fatigue."""
    signature, samples = found.signature, found.samples
    label = signature.dominant_rhythm
    title = (
        f"Session {one_line(short_id(found.session_id))}, {count(found.total_turns, 'turn')}: "
        f"{label.replace('_', ' ')} ({MEANINGS[label]})."
    )
    if not samples:
        return title
    room = max(width - 6, 10)
    step, wide = -(-len(samples) // room), max(min(room // len(samples), 3), 1)
    columns = [samples[n : n + step] for n in range(0, len(samples), step) for _ in range(wide)]
    trend = "" if signature.fatigue_trend == "unknown" else f", {signature.fatigue_trend}"
    return "\n".join(
        [
            title,
            f"\npulse: mean {signature.mean_tau_h:.2f}",
            *_bars([fmean([each.tau_h for each in column]) for column in columns]),
            f"\nfatigue: mean {signature.mean_fatigue:.2f}, peak {signature.peak_fatigue:.2f}{trend}",
            *_bars([max(each.fatigue for each in column) for column in columns]),
            "   0 └" + _event_axis(columns, wide),
            "turn  " + _turn_axis(columns, wide),
            *_legend(signature.breathing_events[-12:]),
        ]
    )


def _bars(values: list[float]) -> list[str]:
    names = {_HEIGHT - 1: "1", _HEIGHT // 2 - 1: "0.5"}
    eighths = [max(round(value * _HEIGHT * 8), 1) for value in values]
    return [
        f"{names.get(row, ''):>4} │{''.join(_BLOCKS[min(max(each - row * 8, 0), 8)] for each in eighths)}".rstrip()
        for row in reversed(range(_HEIGHT))
    ]


def _event_axis(columns: list[list[Sample]], wide: int) -> str:
    marks = (next((MARKS[kind] for each in column for kind in each.events), "─") for column in columns)
    return "".join(mark if n % wide == wide // 2 else "─" for n, mark in enumerate(marks))


def _legend(events: list[BreathingEvent]) -> list[str]:
    return ["", *(f"{MARKS[event.type]} turn {event.turn}: {told(event)}" for event in events)] if events else []


def _turn_axis(columns: list[list[Sample]], wide: int) -> str:
    gap = 5 * wide if wide > 1 else 10
    return (" " * (wide // 2) + "".join(f"{column[0].turn:<{gap}}" for column in columns[::gap])).rstrip()


def turns_at(compactions: Sequence[Compaction], samples: Sequence[Sample]) -> list[float]:
    """Return where the compactions lie between the turns."""
    lines = [each.line for each in samples]
    after = (bisect_left(lines, each.line) for each in compactions)
    return [samples[n].turn - 0.5 for n in after if 0 < n < len(samples)]
