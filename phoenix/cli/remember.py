"""`phoenix remember`: pin an item."""

from argparse import ArgumentParser, Namespace

from phoenix.cli.common import add_session, here
from phoenix.cli.output import add_json, emit
from phoenix.session import pins, refreshing

_WHERE = {"session": "this session", "project": "this project", "global": "every project"}


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "kind",
        choices=pins.KINDS,
        type=lambda word: word.lower().replace("_", "-"),
        metavar="KIND",
        help=", ".join(pins.KINDS),
    )
    parser.add_argument("text", nargs="+", metavar="TEXT", help="kept word for word")
    parser.add_argument("--why", default="", metavar="TEXT", help="the reason")
    parser.add_argument(
        "--scope", choices=_WHERE, type=str.lower, default="project", help="whose notes it leads; default: project"
    )
    add_session(parser)
    add_json(parser)


def run(args: Namespace) -> None:
    with here() as place:
        exact = args.scope == "session" or args.session
        session_id = place.session_id(args.session, changing=True) if exact else place.current()
        project = place.manager.peek(session_id).session.project if exact else place.project.key
        place.manager.register(place.project, place.env)
        owner = session_id if args.scope == "session" else ""
        entry = pins.remember(
            place.manager,
            project,
            owner,
            pins.KINDS[args.kind],
            " ".join(args.text),
            args.why,
            args.scope,
            place.speaker,
        )
        refreshing.refresh_file(place.manager, session_id)
    data = entry.model_dump(include={"id", "kind", "text", "why", "scope"})
    emit(args.json, data, f"Pinned as {entry.id}, for {_WHERE[args.scope]}: {entry.text}")
