"""`phoenix resume`: print a note."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from phoenix.cli import values
from phoenix.cli.common import here
from phoenix.cli.output import add_json, emit
from phoenix.errors import UserError
from phoenix.lifecycle import starts
from phoenix.model import FULL_NOTE
from phoenix.session import notes, saving


def arguments(parser: ArgumentParser) -> None:
    what = "a session, a checkpoint, a HANDOFF.md or a handoff.json; default: the latest session"
    parser.add_argument("what", nargs="?", type=values.name, metavar="FILE or SESSION", help=what)
    add_json(parser)


def run(args: Namespace) -> None:
    with here(reading=True) as place:
        reader = place.blank()
        saving.look_at_repo(reader)
        if not (args.what or ((latest := place.current()) and place.look(latest).session.ledger.items)):
            text = starts.from_project(reader) or notes.standing_only(reader, FULL_NOTE).text
            if not text:
                raise UserError(f"There is no session or handoff to resume in {place.project.root}.")
        elif isinstance(found := place.find(args.what), Path):
            text = notes.of_file(reader, found).text
        else:
            source = place.look(found)
            drift = notes.drift_since(source, reader) if source.session.state != "live" else None
            text = notes.handed_on(source, reader, source.without_script(source.view()), drift).text
    emit(args.json, {"note": text}, text)
