"""Reminds the model when the monitor sees it go in circles."""

from phoenix.lifecycle.keeper import Visit
from phoenix.model.event import Event


def on_events(visit: Visit, events: list[Event], news: bool) -> None:
    """The ledger has just taken these in. `news` is false for a backlog and for a private copy."""


def health(visit: Visit) -> list[dict[str, object]]:
    """The signs for `phoenix status`, each with at least a `kind` and a one-line `text`."""
    return []
