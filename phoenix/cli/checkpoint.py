"""`phoenix checkpoint`: write one now."""

from argparse import ArgumentParser, Namespace

from phoenix.cli.common import add_session, here
from phoenix.cli.output import add_json, emit
from phoenix.lifecycle import triggers
from phoenix.session import pins, saving


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-m", "--message", default="", metavar="TEXT", help="words of yours to keep with it, cut at 400 characters"
    )
    add_session(parser)
    add_json(parser)


def run(args: Namespace) -> None:
    with here() as place, place.change(args.session) as opened:
        pins.add_message(opened, args.message, place.speaker)
        path = saving.write(opened, "manual")
        if opened.session.state == "live":
            triggers.ask_for_report(opened)
    emit(args.json, {"session_id": opened.session.id, "path": str(path)}, f"Checkpoint saved to {path}")
