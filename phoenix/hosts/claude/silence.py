"""Finds the sessions in which the hooks should have run and did not."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from phoenix.errors import UserError
from phoenix.hosts.claude import config, install, launcher, registration
from phoenix.hosts.claude.reader import TranscriptFile
from phoenix.hosts.reading import opening
from phoenix.paths import Env, relay

# The client lists the hooks that it ran at a turn's end, even if Phoenix was disabled or runs on another machine.
_OUR_COMMAND = re.compile(rb'"command": ?"[^"]{0,4096}/hooks/(phoenix-sessions|plugin tick)')
_NO_ERRORS = re.compile(rb'"hookErrors": ?\[\]')


def unseen(env: Env, transcripts: Iterable[Path], is_explained: Callable[[str, str], bool]) -> Iterator[Path]:
    """Yield each folder's latest transcript, if it began after the install and nothing says why no hook saw it."""
    latest = {path.parent: path for path in sorted(transcripts, key=_modified)}
    for path in reversed(latest.values()):
        with suppress(UserError, OSError):
            cursor, first = opening(TranscriptFile(path))
            if not (first and os.path.isdir(cursor.folder)) or is_explained(path.stem, cursor.folder):
                continue
            since = _running_since(env | {"CLAUDE_PROJECT_DIR": cursor.folder}, Path(cursor.folder))
            if since is not None and first.at > since and not _ran_our_hooks(path):
                yield path


def _modified(path: Path) -> float:
    return TranscriptFile(path).modified()


def _running_since(env: Env, folder: Path) -> float | None:
    """Return when Phoenix was installed for a folder. None if it is not, or the folder's settings switch it off."""
    files = config.settings_in(env, folder)
    if config.strongest(files, "disableAllHooks") or relay.is_disabled(config.variables(files)):
        return None
    records = config.read(install.record_file(env))
    times = [
        config.section(records, str(file)).get("at") or _modified(launcher.path(env)) or _modified(file)
        for file, settings in files.items()
        if any(registration.registered(settings))
    ]
    times += [_modified(file) for file, settings in files.items() if config.enables_plugin(settings)]
    return min(times, default=None)


def _ran_our_hooks(transcript: Path) -> bool:
    with transcript.open("rb") as rows:
        summaries = (row for row in rows if b'"stop_hook_summary"' in row)
        return any(_OUR_COMMAND.search(row) and _NO_ERRORS.search(row) for row in summaries)
