"""Pulse and fatigue, and the thresholds that the pulse moves."""

from collections.abc import Sequence

from phoenix.rhythm.records import Beat, Heard, Thresholds, Tiredness
from phoenix.yamlio import table

WINDOW = 5  # turns

_LEAST_PULSE = 0.01


def closeness(cosine: float) -> float:
    """From 0 for unrelated turns to 1 for turns that say the same, in whatever words."""
    numbers = table("rhythm")["vectors"]
    return float(min(cosine / numbers["same"], 1) ** numbers["curve"])


def components(recent: Sequence[Heard]) -> tuple[float, float, float]:
    """DP, SC and CC of the last five turns. A turn that has not happened yet is unrelated to all others."""
    rows = [heard.closeness[:n] for n, heard in enumerate(recent[-WINDOW:]) if n and heard.closeness]
    steps = WINDOW - 1
    # The squared length of the turns' sum runs from 5, if they all point apart, to 25.
    one_direction = sum(map(sum, rows)) / (WINDOW * steps / 2)
    # The participation ratio of their Gram matrix: in effect, how many dimensions they span.
    dimensions = WINDOW**2 / (WINDOW + 2 * sum([each * each for row in rows for each in row]))
    # Going back to an earlier turn is no turn to anywhere new.
    unturned = sum(map(max, rows)) / steps
    return round(one_direction, 3), round((WINDOW - dimensions) / steps, 3), round(unturned, 3)


def fatigue(beat: Beat) -> float:
    weights = table("rhythm")["fatigue"]["weights"]
    return float(round(weights["DP"] * beat.dp + weights["SC"] * beat.sc + weights["CC"] * beat.cc, 3))


def pace(delay: float | None, before: Beat | None) -> float:
    """An unknown delay, or an absence, leaves the pace as it was."""
    numbers = table("rhythm")["pulse"]
    if delay is None or delay > numbers["absence"]:
        return before.pace if before else 0.5
    return float(round(1 / (1 + (delay / numbers["half_pace"]) ** numbers["steepness"]), 3))


def pulse(before: Beat | None, pace: float, novelty: float, turning: float, size: int) -> float:
    numbers = table("rhythm")["pulse"]
    weights, length = numbers["weights"], size / (size + numbers["half_length"])
    now = (
        weights["pace"] * pace
        + weights["novelty"] * novelty
        + weights["turning"] * turning
        + weights["length"] * length
    )
    smoothed = before.pulse + (now - before.pulse) * numbers["smoothing"] if before else now
    return float(max(round(smoothed, 3), _LEAST_PULSE))


def thresholds(beat: Beat) -> Thresholds:
    """A quick pulse lowers them all, and a slow one raises them."""
    numbers = table("rhythm")
    scale = numbers["scale"]["base"] - numbers["scale"]["slope"] * beat.pulse
    return Thresholds(
        soft=round(numbers["fatigue"]["soft"] * scale, 3),
        hard=round(numbers["fatigue"]["hard"] * scale, 3),
        pod_high=round(numbers["pods"]["high"] * scale, 3),
        pod_soft=round(numbers["pods"]["soft"] * scale, 3),
    )


def status(fatigue: float, limits: Thresholds) -> Tiredness:
    return "hard" if fatigue >= limits.hard else "soft" if fatigue >= limits.soft else "fresh"
