"""Rows to events, from a byte offset. All knowledge of the client's row format lives here."""

from phoenix.hosts.claude.ahead import BATCH
from phoenix.hosts.claude.reader import added_text, as_utf8, continues, opening, read, read_whole
from phoenix.hosts.claude.speech import human_text, prompt_of, summary_text

__all__ = [
    "BATCH",
    "added_text",
    "as_utf8",
    "continues",
    "human_text",
    "opening",
    "prompt_of",
    "read",
    "read_whole",
    "summary_text",
]
