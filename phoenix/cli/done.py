"""`phoenix done`: close items without forgetting them."""

from argparse import ArgumentParser, Namespace

from phoenix.cli.common import here
from phoenix.cli.output import add_json, emit
from phoenix.errors import UserError
from phoenix.memory import searching
from phoenix.session import corrections, refreshing


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("item", nargs="+", metavar="ID", help="one id or several, or words that only one item has")
    add_json(parser)


def run(args: Namespace) -> None:
    with here() as place:
        manager, session_id = place.manager, place.current()
        items = searching.items_named(manager, place.env, place.project.key, session_id, " ".join(args.item))
        if place.speaker != "user" and any(item.is_typed and (item.pinned or item.kind == "rule") for item in items):
            raise UserError("Only the user can close their rule or pin: `/phoenix done ID`.")
        corrections.close(manager, place.project.key, items)
        refreshing.refresh_file(manager, session_id)
        refreshing.refresh_all(manager, [item.id for item in items], but=session_id)
    data = [item.model_dump(include={"id", "kind", "text"}) for item in items]
    emit(args.json, data, "\n".join(f"Closed {item.id}: {item.gist}" for item in items))
