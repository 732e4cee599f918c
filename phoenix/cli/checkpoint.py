"""`phoenix checkpoint`: write one now."""

from argparse import ArgumentParser, Namespace

from phoenix.cli.common import add_session, here
from phoenix.cli.output import add_json, emit
from phoenix.lifecycle import pins, saving, triggers


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-m", "--message", default="", metavar="TEXT", help="words of yours to keep with it, cut at 400 characters"
    )
    add_session(parser)
    add_json(parser)


def run(args: Namespace) -> None:
    with here() as place, place.change(args.session) as visit:
        pins.add_message(visit, args.message)
        path = saving.write(visit, "manual")
        if visit.session.state == "live":
            triggers.ask_for_report(visit)
    emit(args.json, {"session_id": visit.session.id, "path": str(path)}, f"Checkpoint saved to {path}")
