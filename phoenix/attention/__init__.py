"""What matters: words, cues, voices, fading, tiers, and fitting a budget."""

from phoenix.attention.voices import Placement, fade, place
from phoenix.attention.words import sentences, terms

__all__ = ["Placement", "fade", "place", "sentences", "terms"]
