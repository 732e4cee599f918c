"""Beats to samples, and samples to the signature of a session."""

from datetime import UTC, datetime
from statistics import fmean, median

from phoenix.rhythm import measures
from phoenix.rhythm.records import (
    Beat,
    Breath,
    BreathingEvent,
    Components,
    Label,
    Rhythm,
    Sample,
    SessionRhythm,
    Signature,
    Trend,
)
from phoenix.yamlio import table


def record(rhythm: Rhythm, session_id: str, model: str, created: float) -> SessionRhythm:
    """A session's rhythm as its file holds it."""
    samples, events = _samples(rhythm)
    pulses, fatigues = [each.tau_h for each in samples] or [0], [each.fatigue for each in samples] or [0]
    mean = fmean(pulses)
    trend = _fatigue_trend(fatigues)
    first = rhythm.beats[0].at if 0 < len(rhythm.beats) == rhythm.turns else 0
    return SessionRhythm(
        session_id=session_id,
        model=model,
        started=_moment(first or created),
        total_turns=rhythm.turns,
        signature=Signature(
            mean_tau_h=round(mean, 3),
            tau_h_variance=round(fmean([(pulse - mean) ** 2 for pulse in pulses]), 4),
            mean_fatigue=round(fmean(fatigues), 3),
            peak_fatigue=max(fatigues),
            fatigue_trend=trend,
            dominant_rhythm=_label(samples, trend),
            curvature_integral=round(sum(beat.turning for beat in rhythm.beats), 2),
            breathing_events=events,
        ),
        samples=samples,
    )


def _moment(seconds: float) -> datetime | None:
    return datetime.fromtimestamp(int(seconds), UTC) if seconds > 0 else None


def _samples(rhythm: Rhythm) -> tuple[list[Sample], list[BreathingEvent]]:
    unveiled = {pod.turn: pod.ripeness for pod in rhythm.pods.values() if pod.state == "unveiled"}
    samples: list[Sample] = []
    events: list[BreathingEvent] = []
    for turn, beat in enumerate(rhythm.beats, rhythm.turns - len(rhythm.beats) + 1):
        fatigue, limits, before = measures.fatigue(beat), measures.thresholds(beat), samples[-2:]
        status = measures.status(fatigue, limits)
        sizes = _changes_of_pace(beat, before)
        if status != "fresh" and all(each.fatigue_status == "fresh" for each in before):
            sizes["fatigue_onset"] = fatigue
        if turn in unveiled:
            sizes["pod_unveiled"] = unveiled[turn]
        events += [BreathingEvent(type=kind, turn=turn, size=size) for kind, size in sizes.items()]
        samples.append(
            Sample(
                turn=turn,
                line=beat.line,
                ts=_moment(beat.at),
                tau_h=beat.pulse,
                fatigue=fatigue,
                fatigue_status=status,
                components=Components(DP=beat.dp, SC=beat.sc, CC=beat.cc),
                thresholds=limits,
                events=list(sizes),
            )
        )
    return samples, events


def _changes_of_pace(beat: Beat, before: list[Sample]) -> dict[Breath, float]:
    numbers = table("rhythm")["events"]
    sizes: dict[Breath, float] = {"pause": round(beat.delay)} if beat.delay and beat.delay >= numbers["pause"] else {}
    # The first turn has no delay and no direction to leave, so a rise from it says nothing.
    rise = beat.pulse - min((each.tau_h for each in before if each.turn > 1), default=1)
    if rise >= numbers["acceleration"] and not any("acceleration" in each.events for each in before):
        sizes["acceleration"] = round(rise, 3)
    return sizes


def trend_of(earlier: list[float], later: list[float], least: float) -> Trend:
    change = fmean(later) - fmean(earlier)
    return "rising" if change >= least else "falling" if change <= -least else "stable"


def _fatigue_trend(fatigues: list[float]) -> Trend:
    numbers = table("rhythm")["labels"]
    if len(fatigues) < numbers["least_turns"]:
        return "unknown"
    return trend_of(fatigues[: -numbers["lately"]], fatigues[-numbers["lately"] :], numbers["trend"])


def _label(samples: list[Sample], trend: Trend) -> Label:
    if trend == "unknown":
        return "unknown"
    numbers, last = table("rhythm")["labels"], samples[-1]
    peak = max((each.fatigue for each in samples if each.fatigue_status != "fresh"), default=0)
    if last.fatigue_status == "fresh" and peak - last.fatigue >= numbers["recovery"]:
        return "recovered"
    if peak or (trend == "rising" and last.fatigue >= numbers["tiring"]):
        return "fatiguing"
    pulses = [each.tau_h for each in samples[1:]]
    if (usual := median(pulses)) >= numbers["high_pulse"]:
        return "exploratory"
    return "reflective_with_burst" if max(pulses) - usual >= numbers["burst"] else "reflective"
