"""Writing a handoff."""

from phoenix.lifecycle.keeper import Visit


def serve(visit: Visit, words: str) -> str:
    """The user has typed `/handoff WORDS`. Returns what the model is told."""
    return ""


def on_stop(visit: Visit) -> None:
    """The model's turn has ended, and the ledger is up to date."""
