"""Rows to events, from a byte offset. All knowledge of the client's row format lives here."""

from phoenix.transcript.ahead import BATCH
from phoenix.transcript.reader import added_text, continues, read, read_whole
from phoenix.transcript.speech import human_text, summary_text

__all__ = ["BATCH", "added_text", "continues", "human_text", "read", "read_whole", "summary_text"]
