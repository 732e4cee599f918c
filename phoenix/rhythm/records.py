"""How a session unfolded: the state of the fold, and the files that show it. Those files hold no quotation."""

from datetime import datetime
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

SCHEMA_VERSION = 1

Vector = dict[str, float]  # term: weight; of length 1, or empty
Tiredness = Literal["fresh", "soft", "hard"]
Trend = Literal["rising", "stable", "falling", "unknown"]
Label = Literal["reflective", "exploratory", "reflective_with_burst", "fatiguing", "recovered", "unknown"]
Breath = Literal["pause", "acceleration", "fatigue_onset", "pod_unveiled"]


class Beat(NamedTuple):
    """One human turn. A tuple, because a session is saved with up to a thousand."""

    line: int
    at: float
    delay: float | None  # seconds since the model stopped; None where it had not, or the rows do not say
    pace: float
    pulse: float
    turning: float
    dp: float
    sc: float
    cc: float


class Heard(NamedTuple):
    """What a recent turn was about."""

    vector: Vector
    closeness: list[float]  # to the turns just before it, nearest first


class Pod(BaseModel):
    ripeness: float = 0  # its similarity to the talk at `turn`
    turn: int = 0
    state: Literal["latent", "offered", "unveiled"] = "latent"  # the gate may drop what is offered


class Rhythm(BaseModel):
    turns: int = 0
    beats: list[Beat] = Field(default_factory=list)  # of the latest turns
    recent: list[Heard] = Field(default_factory=list)  # of the last few of those
    stopped: float = 0  # when the model last did something; 0 if it has not since the last prompt
    reply: str = ""  # the end of its last reply
    pods: dict[str, Pod] = Field(default_factory=dict)  # by the item's id


class Shown(BaseModel):
    model_config = ConfigDict(defer_build=True, allow_inf_nan=False)  # most hooks never use these


class Components(Shown):
    DP: float
    SC: float
    CC: float


class Thresholds(Shown):
    soft: float
    hard: float
    pod_high: float
    pod_soft: float


class Sample(Shown):
    turn: int
    line: int = 0
    ts: datetime | None
    tau_h: float = Field(gt=0, le=1)
    fatigue: float = Field(ge=0, le=1)
    fatigue_status: Tiredness
    components: Components
    thresholds: Thresholds
    events: list[Breath]


class BreathingEvent(Shown):
    type: Breath
    turn: int
    size: float  # a pause's seconds, the pulse's rise, the fatigue reached, a pod's similarity


class Brief(Shown):
    mean_tau_h: float
    mean_fatigue: float
    peak_fatigue: float
    fatigue_trend: Trend
    dominant_rhythm: Label
    curvature_integral: float


class Signature(Brief):
    tau_h_variance: float
    breathing_events: list[BreathingEvent]


class SessionRhythm(Shown):
    """`NAME.rhythm.json`."""

    schema_version: int = SCHEMA_VERSION
    session_id: str
    model: str
    started: datetime | None
    total_turns: int
    signature: Signature
    samples: list[Sample]


class Indexed(Shown):
    session_id: str
    file: str  # the name of its rhythm file; empty if it has none
    started: datetime | None
    total_turns: int
    signature: Brief
    unresolved: bool


class CrossSession(Shown):
    overall_trend: Trend
    session_count: int
    avg_curvature: float
    fatigue_pattern: Literal["none", "occasional", "frequent", "unknown"]


class RhythmIndex(Shown):
    """`rhythm_index.json`."""

    schema_version: int = SCHEMA_VERSION
    sessions: list[Indexed]  # oldest first
    cross_session_rhythm: CrossSession
