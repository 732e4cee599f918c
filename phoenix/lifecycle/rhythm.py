"""Rhythm's part in the cycle."""

from phoenix.lifecycle.keeper import Visit
from phoenix.model.event import Event


def on_events(visit: Visit, events: list[Event], news: bool) -> None:
    """The ledger has just taken these in. `news` is false for a backlog and for a private copy."""


def on_prompt(visit: Visit, prompt: str) -> None:
    """The user has just typed this; it is not yet in the transcript."""


def on_checkpoint(visit: Visit) -> None:
    """The checkpoint has just been written to `visit.session.file`."""


def sections(source: Visit) -> dict[str, list[str]]:
    """What the note for a later session says of this one's rhythm."""
    return {}
