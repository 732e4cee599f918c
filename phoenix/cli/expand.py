"""`phoenix expand`: the dialogue around a hit, an item or a line."""

from argparse import ArgumentParser, Namespace

from phoenix.cli import values
from phoenix.cli.common import Here, here, running_in
from phoenix.cli.output import add_json, emit, wrapped
from phoenix.memory import expanding
from phoenix.memory.render import day

_MOST = 200


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "reference",
        type=values.name,
        metavar="REF",
        help="the id of a hit, an item or a session; SESSION:LINE; or a note's L12 or L12@6f1c",
    )
    parser.add_argument(
        "--passages",
        type=values.positive,
        default=expanding.PASSAGES,
        metavar="N",
        help=f"on either side, {_MOST} at most; default: {expanding.PASSAGES}",
    )
    add_json(parser)


def run(args: Namespace) -> None:
    with here() as place:
        show(place, args.reference, min(args.passages, _MOST), as_json=args.json)


def show(place: Here, reference: str, around: int = expanding.PASSAGES, *, as_json: bool) -> None:
    expander = expanding.Expander(place.manager, place.env, place.project.key, place.current(), not running_in())
    opened = expander.expand(reference, around)
    passages = [
        {"id": each.key, "kind": each.kind, "line": each.line, "speaker": each.speaker, "date": day(each)}
        | {"text": each.text, "about": each.about or None, "why": each.why or None}
        for each in opened.passages
    ]
    data = {"item": opened.named or None, "session_id": opened.session or None, "title": opened.title}
    emit(as_json, data | {"passages": passages}, wrapped(expanding.shown(opened)))
