"""`phoenix rhythm`: how a session unfolded, or all of a project's."""

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from phoenix.cli import values
from phoenix.cli.common import Here, here
from phoenix.cli.output import add_json, emit, print_table
from phoenix.rhythm import files, summary
from phoenix.rhythm.records import SessionRhythm
from phoenix.rhythm.render import across, drawing, sparkline
from phoenix.session import lookup
from phoenix.store import checkpoints
from phoenix.text import short_id


def arguments(parser: ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "session", nargs="?", type=values.name, metavar="SESSION", help="or a rhythm file; default: the current session"
    )
    which.add_argument("--all", action="store_true", help="this project's sessions, one a line")
    add_json(parser)


def run(args: Namespace) -> None:
    with here(reading=True) as place:
        if args.all:
            _project(place, args.json)
            return
        if isinstance(named := place.find(args.session), Path):
            path = files.beside(named) if named.name.endswith(checkpoints.SUFFIX) else named
            found = files.load(path, SessionRhythm)
        else:
            found = summary.of(place.look(named))
    emit(args.json, found.model_dump(mode="json"), drawing(found, shutil.get_terminal_size().columns))


def _project(place: Here, as_json: bool) -> None:
    overview = summary.Overview(lookup.spoken_in(place.manager, place.project.key))
    index = overview.index
    if as_json or not index.sessions:
        emit(as_json, index.model_dump(mode="json"), "No sessions here yet. `phoenix import` reads the earlier ones.")
        return
    print_table(
        ("session", "started", "turns", "pulse", "fatigue", "rhythm"),
        (
            (
                short_id(entry.session_id),
                f"{entry.started.astimezone():%Y-%m-%d}" if entry.started else "",
                entry.total_turns,
                sparkline([each.tau_h for each in overview.found[entry.session_id].samples], 14),
                sparkline([each.fatigue for each in overview.found[entry.session_id].samples], 14),
                entry.signature.dominant_rhythm.replace("_", " ") + (", unresolved" if entry.unresolved else ""),
            )
            for entry in reversed(index.sessions)
        ),
    )
    print(f"\n{across(index.cross_session_rhythm)}")
