"""`phoenix forget`: remove an item for good."""

from argparse import ArgumentParser, Namespace

from phoenix.cli.common import here
from phoenix.cli.output import add_json, emit
from phoenix.lifecycle import pins


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("item", nargs="+", metavar="ID or WORDS", help="the item's id, or words that only it has")
    add_json(parser)


def run(args: Namespace) -> None:
    with here() as place:
        session_id = place.current()
        items = place.look(session_id).view().items if session_id else place.keeper.curated(place.project.key).pins()
        item = pins.find(items, " ".join(args.item))
        pins.forget(place.keeper, place.project.key, item)
        pins.refresh_file(place.keeper, session_id)
    emit(args.json, item.model_dump(include={"id", "kind", "text"}), f"Forgot {item.id}: {item.text}")
