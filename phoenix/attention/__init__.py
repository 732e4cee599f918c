"""What matters: words, voices, fading and tiers."""

from phoenix.attention.voices import Placement, fade, place
from phoenix.attention.words import sentences, terms

__all__ = ["Placement", "fade", "place", "sentences", "terms"]
