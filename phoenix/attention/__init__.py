"""What matters in a text: its words and cues, and an item's score, fading and tier."""

from phoenix.attention.permissions import is_permission, split_off_permission, without_leave_taken
from phoenix.attention.phrases import cues
from phoenix.attention.voices import TIERS, chance, fade, heard, place, score, worth
from phoenix.attention.words import everyday, sentences, spans, subject, term_set, terms, word_list
