"""`phoenix resume`: print a note."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from phoenix.cli import values
from phoenix.cli.common import here
from phoenix.cli.output import add_json, emit
from phoenix.errors import UserError
from phoenix.lifecycle import handoff, notes, saving
from phoenix.lifecycle.keeper import OpenSession, new_session
from phoenix.model import FULL_NOTE


def arguments(parser: ArgumentParser) -> None:
    what = "a session, a checkpoint, a HANDOFF.md or a handoff.json; default: the latest session"
    parser.add_argument("what", nargs="?", type=values.name, metavar="FILE or SESSION", help=what)
    add_json(parser)


def run(args: Namespace) -> None:
    with here(reading=True) as place:
        reader = OpenSession(place.keeper, new_session("", place.project, place.env), saved=False)
        saving.look_at_repo(reader)
        if not (args.what or ((latest := place.current()) and place.look(latest).session.ledger.items)):
            text = handoff.offer(reader) or notes.pins_only(reader, FULL_NOTE).text
            if not text:
                raise UserError(f"There is no session or handoff to resume in {place.project.root}.")
        elif isinstance(found := place.find(args.what), Path):
            text = handoff.resume(place.keeper, place.project, place.env, found)
        else:
            source = place.look(found)
            drift = notes.drift_since(source, reader) if source.session.state != "live" else None
            text = notes.handed_on(source, reader, source.view(), drift).text
    emit(args.json, {"note": text}, text)
