"""Memory's part in the cycle."""

from phoenix.lifecycle.keeper import Keeper, Visit
from phoenix.model.curation import Curation
from phoenix.model.event import Event
from phoenix.model.ledger import Ledger
from phoenix.paths import Env


def sections(reader: Visit, ledger: Ledger) -> dict[str, list[str]]:
    """Further sections for a note that `reader` is about to get, which holds `ledger`."""
    return {}


def on_prompt(visit: Visit, prompt: str) -> None:
    """The user has just typed this; it is not yet in the transcript."""


def on_events(visit: Visit, events: list[Event], news: bool) -> None:
    """The ledger has just taken these in. `news` is false for a backlog and for a private copy."""


def on_end(visit: Visit) -> None:
    """The session is over and its checkpoint written."""


def on_forget(keeper: Keeper, entry: Curation) -> None:
    """The user has just forgotten an item."""


def prune(keeper: Keeper, env: Env) -> None:
    """Once a day, before the backup."""
