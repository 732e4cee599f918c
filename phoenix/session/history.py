"""A project's sessions in time, for the command line, the prompt hook and the MCP server alike."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from phoenix import settings, when
from phoenix.model import FileChange, Listing
from phoenix.paths import Env
from phoenix.render.quoting import quoted
from phoenix.repo import relative
from phoenix.session import privacy
from phoenix.session.manager import SessionManager
from phoenix.session.opened import OpenSession
from phoenix.session.sync import sync_transcript
from phoenix.session.timeline import Glance, glance
from phoenix.text import clean, count, one_line, short_id

_MOST_SHOWN = 5  # commits, files or changes of one session
_LONGEST_PATH = 80


@dataclass(frozen=True, slots=True)
class Wanted:
    project: str | None  # None: all
    since: float = 0
    file: str = ""  # a path, or its end; a folder stands for its files
    limit: int | None = None


@dataclass(frozen=True, slots=True)
class Entry:
    listing: Listing
    glance: Glance | None  # None if its folder is excluded
    changes: list[FileChange]  # to the wanted file


def timeline(manager: SessionManager, env: Env, wanted: Wanted) -> list[Entry]:
    """Return the sessions, latest first."""
    return list(islice(_entries(manager, env, wanted), wanted.limit))


def _entries(manager: SessionManager, env: Env, wanted: Wanted) -> Iterator[Entry]:
    listed = manager.sessions.find(project=wanted.project) if wanted.project else manager.sessions.find()
    hidden = privacy.excluded_sessions(manager, settings.load(env))
    changes = _changes(manager, env, wanted) if wanted.file else {}
    for listing in listed:
        is_empty = not (listing.title or listing.file or listing.worked or listing.state == "live")
        if is_empty or listing.active < wanted.since:
            continue
        if listing.id in hidden:
            yield from [] if wanted.file else [Entry(listing, None, [])]
        elif opened := _opened(manager, listing.id):
            seen, own = glance(opened), changes.get(listing.id, [])
            if not wanted.file or own or any(_is_meant(path, wanted.file) for path in seen.files):
                yield Entry(listing, seen, own)


def _opened(manager: SessionManager, session_id: str) -> OpenSession | None:
    if not (session := manager.load(session_id)):
        return None
    opened = manager.copy_of(session)
    if session.state == "live":  # the daemon saves a few seconds late
        sync_transcript(opened, 1)
    return opened


def _changes(manager: SessionManager, env: Env, wanted: Wanted) -> dict[str, list[FileChange]]:
    """Return each session's changes to the file. A ledger has only its latest files, and no reasons."""
    name = Path(wanted.file).name
    by_session: dict[str, list[FileChange]] = {}
    for change in manager.each_feature(lambda feature: feature.file_changes(manager, env, wanted.project, name)):
        if _is_meant(change.path, wanted.file) and change.at >= wanted.since:
            by_session.setdefault(change.session, []).append(change)
    return by_session


def _is_meant(path: str, wanted: str) -> bool:
    return wanted == "." or f"/{wanted.strip('/')}/" in f"/{path}/".replace("\\", "/")


def file_named(given: str, folder: Path, root: Path) -> str:
    """Return a path as it is in every worktree: from the project's root. Any other name is the end of a path."""
    name = os.path.expanduser(clean(given).strip())
    path = Path(os.path.realpath(folder / name))
    is_placed = os.path.exists(path) or os.path.isabs(name) or name.startswith(".")
    return path.relative_to(root).as_posix() if is_placed and path.is_relative_to(root) else Path(name).as_posix()


def shown(entry: Entry, *, with_project: bool = False) -> str:
    """Return a few lines on a session. All that anybody said is in quotation marks."""
    listing, seen = entry.listing, entry.glance
    if not seen:
        return f"{short_id(listing.id)}  (excluded)"
    project = listing.project.rpartition("-")[0] if with_project else ""
    state = {"live": "running", "crashed": "crashed"}.get(listing.state, "")
    facts = [_span(seen), project, one_line(seen.branch, 60), seen.host, count(seen.prompts, "prompt"), state]
    lines = [
        f"{short_id(seen.id)}  {quoted(seen.title) if seen.title else 'No request yet'}",
        ", ".join(filter(None, facts)),
        *_latest_changes(entry),
        *_results(seen),
    ]
    return "\n  ".join(lines)


def _span(seen: Glance) -> str:
    start, end = when.local(min(seen.started or seen.updated, seen.updated)), when.local(seen.updated)
    return (
        f"{start:%Y-%m-%d %H:%M} to {end:%H:%M}"
        if start.date() == end.date()
        else f"{start:%F %H:%M} to {end:%F %H:%M}"
    )


def _latest_changes(entry: Entry) -> Iterator[str]:
    if earlier := entry.changes[:-_MOST_SHOWN]:
        yield f"{count(len(earlier), 'earlier change')}, from {short_id(earlier[0].session)}:{earlier[0].line} on."
    yield from (_change(each, entry.listing.folder) for each in entry.changes[-_MOST_SHOWN:])


def _change(change: FileChange, folder: str) -> str:
    request = one_line(change.request.replace("\n", " … "), 200)
    reason = f" for {quoted(request)}" if request else ""
    name = quoted(_end_of(relative(change.path, folder)))
    return f"Changed {name} at {short_id(change.session)}:{change.line} ({when.local(change.at):%F %H:%M}){reason}"


def _end_of(path: str) -> str:
    """Return a path on one line. A long one loses its start, since the file's name tells most."""
    path = one_line(path)
    return path if len(path) <= _LONGEST_PATH else f"…{path[1 - _LONGEST_PATH :]}"


def _results(seen: Glance) -> Iterator[str]:
    if seen.outcome:
        yield f"Outcome ({short_id(seen.id)}:{seen.outcome_line}): {quoted(seen.outcome)}"
    if seen.is_interrupted:
        yield "Its last request was not finished."
    commits = [f"{each.sha[:7]} {quoted(one_line(each.subject, 72))}".removesuffix(' ""') for each in seen.commits]
    files = [quoted(path) if " " in path else path for path in map(_end_of, seen.files)]
    for name, values in (("Commits", commits[::-1]), ("Pull requests", seen.pull_requests[::-1]), ("Files", files)):
        if values:
            more = f" and {len(values) - _MOST_SHOWN} more" if values[_MOST_SHOWN:] else ""
            yield f"{name}: {', '.join(values[:_MOST_SHOWN])}{more}"
