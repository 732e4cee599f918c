"""A project's rhythm, from those of its sessions."""

from collections.abc import Iterable
from statistics import fmean

from phoenix.rhythm.fold import MOST_BEATS
from phoenix.rhythm.records import Brief, CrossSession, Indexed, RhythmIndex, SessionRhythm
from phoenix.rhythm.signature import trend_of
from phoenix.yamlio import table

MOST_SESSIONS = 200


def entry(found: SessionRhythm, file: str, *, unresolved: bool) -> Indexed:
    return Indexed(
        session_id=found.session_id,
        file=file,
        started=found.started,
        total_turns=found.total_turns,
        signature=Brief(**found.signature.model_dump(include=set(Brief.model_fields))),
        unresolved=unresolved,
    )


def index(entries: Iterable[Indexed]) -> RhythmIndex:
    """The index of the latest sessions. Only those long enough to have a label count towards the patterns."""
    numbers = table("rhythm")["project"]
    ordered = sorted(entries, key=lambda each: (each.started.timestamp() if each.started else 0, each.session_id))
    sessions = ordered[-MOST_SESSIONS:]
    known = [each for each in sessions if each.signature.dominant_rhythm != "unknown"]
    turning = [each.signature.curvature_integral / max(min(each.total_turns, MOST_BEATS) - 1, 1) for each in known]
    across = CrossSession(
        overall_trend="unknown",
        session_count=len(sessions),
        avg_curvature=round(fmean(turning or [0]), 3),
        fatigue_pattern="unknown",
    )
    if len(known) >= numbers["least_sessions"]:
        pulses, half = [each.signature.mean_tau_h for each in known], len(known) // 2
        tired = fmean([each.signature.dominant_rhythm in ("fatiguing", "recovered") for each in known])
        across.overall_trend = trend_of(pulses[:half], pulses[half:], numbers["trend"])
        across.fatigue_pattern = "frequent" if tired >= numbers["frequent"] else "occasional" if tired else "none"
    return RhythmIndex(sessions=sessions, cross_session_rhythm=across)
