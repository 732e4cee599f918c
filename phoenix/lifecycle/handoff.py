"""Picking up a handoff."""

from pathlib import Path

from phoenix.lifecycle.keeper import Keeper, Visit
from phoenix.model.ledger import Ledger
from phoenix.model.occasion import Occasion
from phoenix.model.repo import Project
from phoenix.paths import Env
from phoenix.render.checkpoint import ledger_of
from phoenix.render.note import note
from phoenix.store import checkpoints


def offer(visit: Visit) -> str:
    """At a start with no local history: the note of the repository's handoff, with the user's pins. Else empty."""
    return ""


def resume(keeper: Keeper, project: Project, env: Env, path: Path) -> str:
    """The note of a file that is no checkpoint of a session in the store."""
    return note(ledger_of(checkpoints.load(path)), Occasion(path.name, "next", foreign=True)).text


def sections(source: Visit, ledger: Ledger) -> dict[str, list[str]]:
    """The terms of the concept map that the session used."""
    return {}
