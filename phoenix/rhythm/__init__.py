"""Events to samples to a signature. These are heuristics about a conversation, not measurements of a person."""

from phoenix.rhythm.fold import advance, next_beat
from phoenix.rhythm.signature import record

__all__ = ["advance", "next_beat", "record"]
