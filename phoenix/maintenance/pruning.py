"""Keeps the store within `keep_days` and `store_limit_mb`. Pins and wisdom stay."""

import time
from math import ceil, inf
from pathlib import Path

from phoenix import settings
from phoenix.paths import Env
from phoenix.session import SessionManager, saving
from phoenix.store import purge

DAY = 86400
_AT_ONCE = 20  # sessions in one transaction


def prune(manager: SessionManager, env: Env) -> None:
    chosen, database = settings.load(env), manager.database
    if chosen.problems:  # the limit that the user meant may be the one that could not be read
        return
    limit = chosen.store_limit_mb * 1_000_000
    with database.read() as db:
        due = purge.oldest(db, time.time() - chosen.keep_days * DAY)
    while True:
        _drop(manager, due)
        with database.read() as db:
            used, rest = purge.used_bytes(db), purge.oldest(db, inf)[:-1]  # the latest is the next start's note
        if used <= limit or not rest:
            break
        due = rest[: ceil(len(rest) * (1 - limit / used))]
    if database.path.stat().st_size > max(limit, 2 * used):
        purge.compact(database)


def _drop(manager: SessionManager, sessions: list[tuple[str, str]]) -> None:
    """Files in the data folder go too, or a rebuild would bring their sessions back. A project's own stay."""
    for name, file in sessions:
        for listing in manager.sessions.find(1, id=name):
            manager.readings.delete(listing.project, name)
        if Path(file).is_relative_to(manager.home) and manager.sessions.revision(name):
            saving.delete_files(manager.peek(name))
    for start in range(0, len(sessions), _AT_ONCE):
        with manager.database.write() as db:
            purge.delete_sessions(db, [name for name, _ in sessions[start : start + _AT_ONCE]], spare_wisdom=True)
    if sessions:
        with manager.database.write() as db:
            purge.merge_keywords(db)
