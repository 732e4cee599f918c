"""`phoenix rules`: the project's standing rules and pins."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress

from phoenix.cli.common import here
from phoenix.cli.output import add_json, emit, quote
from phoenix.model import Item
from phoenix.render.rules import date_of, listing
from phoenix.session import rules, standing


def arguments(parser: ArgumentParser) -> None:
    add_json(parser)


def run(args: Namespace) -> None:
    with here(reading=True) as place:
        if place.manager.sessions.find(1, project=place.project.key):
            with suppress(OSError):  # the folder may be read-only, as in the sandbox of a client
                rules.gather(place.manager, place.project.key)
        items = standing.in_force(place.blank()).live()
    emit(args.json, list(map(_described, items)), listing(items))


def _described(item: Item) -> dict[str, object]:
    facts = {"id": item.id, "kind": item.kind, "date": date_of(item), "pinned": item.pinned}
    return facts | quote(item) | {"later": list(map(quote, item.later))}
