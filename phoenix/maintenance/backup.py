"""The daily upkeep of the store."""

import time

from phoenix.maintenance import pruning
from phoenix.paths import Env
from phoenix.session import SessionManager


def daily(manager: SessionManager, env: Env) -> None:
    """Prune the store and back it up, unless that was done today."""
    backup = manager.database.backup
    # A stand-in holds a few sessions: its copy would replace a backup of them all.
    if manager.is_stand_in or (backup.exists() and 0 <= time.time() - backup.stat().st_mtime < pruning.DAY):
        return
    pruning.prune(manager, env)
    manager.database.back_up()
    for draft in [*manager.home.glob(".*.tmp"), *manager.home.glob("projects/*/sessions/.*.tmp")]:  # of killed writers
        if time.time() - draft.stat().st_mtime > pruning.DAY:
            draft.unlink()
