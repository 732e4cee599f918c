"""`phoenix report`: one self-contained HTML page on the project, or on one session."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from phoenix.cli import values
from phoenix.cli.common import here
from phoenix.cli.output import add_json, emit
from phoenix.errors import UserError
from phoenix.report import gathering
from phoenix.report.feature import stored_report
from phoenix.store.files import write_atomically


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "session", nargs="?", type=values.name, metavar="SESSION", help="only this one; default: the project's sessions"
    )
    add_output(parser, "the data folder")
    add_json(parser)


def add_output(parser: ArgumentParser, default: str) -> None:
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help=f"the page to write; default: in {default}")


def run(args: Namespace) -> None:
    with here(reading=True) as place:
        session_id = "" if args.session else place.current()
        if session_id:
            opened = place.blank()
            html = gathering.of_project(opened)
        else:
            opened = place.look(args.session)  # in a project without sessions, this says so
            session_id, html = opened.session.id, gathering.of_session(opened)
    path = save(html, args.output or stored_report(place.manager.home, opened.session.project))
    emit(args.json, {"path": str(path), "session_id": session_id}, str(path))


def save(html: str, named: Path) -> Path:
    """Write a page for the owner alone, and return its whole path."""
    if named.exists() and not named.is_file():
        raise UserError(f"{named} is not a regular file. Name one, as in `-o report.html`.")
    path = Path(os.path.realpath(named))
    try:
        write_atomically(path, html)
    except OSError as error:  # its own message would name the draft
        raise UserError(f"Could not write {path}: {error.strerror}.") from None
    return path
