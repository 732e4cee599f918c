"""`phoenix list`: the project's sessions in time."""

from argparse import ArgumentParser, Namespace
from datetime import UTC, datetime
from pathlib import Path

from phoenix.cli import values
from phoenix.cli.common import here, running_in
from phoenix.cli.output import add_json, emit, wrapped
from phoenix.session import endings, history

_SHOWN = 20


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="of every project")
    parser.add_argument(
        "--since", type=values.since, default=0, metavar="WHEN", help="active since a date, `yesterday` or `3d`"
    )
    parser.add_argument("--file", type=values.name, metavar="PATH", help="that changed this file or folder, and why")
    parser.add_argument(
        "--limit", type=values.positive, metavar="N", help=f"the latest so many; default: {_SHOWN}, and all in JSON"
    )
    add_json(parser)


def run(args: Namespace) -> None:
    limit = args.limit or (None if args.json else _SHOWN)
    with here(reading=True) as place:
        endings.finalize_crashed_sessions(place.manager, place.project.key, but=running_in())
        file = history.file_named(args.file, Path.cwd(), place.project.root) if args.file else ""
        wanted = history.Wanted(None if args.all else place.project.key, args.since, file, limit and limit + 1)
        found = history.timeline(place.manager, place.env, wanted)
    parts = [wrapped(history.shown(entry, with_project=args.all)) for entry in found[:limit]]
    if limit and found[limit:]:
        parts.append("There are earlier ones: raise --limit.")
    emit(args.json, list(map(_described, found[:limit])), "\n\n".join(parts) or _none(args))


def _none(args: Namespace) -> str:
    first = "No session fits." if args.since or args.file else "No sessions here yet."
    return f"{first} `phoenix import` reads the earlier ones; --all lists every project's."


def _described(entry: history.Entry) -> dict[str, object]:
    listing, seen = entry.listing, entry.glance
    data = {"session_id": listing.id} | listing.model_dump(include={"project", "folder", "branch", "state", "attended"})
    data |= {
        "updated": _stamp(listing.active),
        "goal": seen.goal if seen else "(excluded)",
        "path": listing.file or None,
    }
    if not seen:
        return data
    return data | {
        "title": seen.title,
        "host": seen.host,
        "started": _stamp(seen.started or seen.updated),
        "outcome": seen.outcome,
        "commits": [commit.model_dump() for commit in seen.commits],
        "pull_requests": seen.pull_requests,
        "files": seen.files,
        "changes": [{"path": each.path, "line": each.line, "request": each.request} for each in entry.changes],
    }


def _stamp(moment: float) -> str:
    return f"{datetime.fromtimestamp(moment, UTC):%Y-%m-%dT%H:%M:%SZ}"
