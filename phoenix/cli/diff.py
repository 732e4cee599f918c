"""`phoenix diff`: what a compaction's summary dropped, and what Phoenix put back."""

from argparse import ArgumentParser, Namespace
from typing import Any

from phoenix.cli import values
from phoenix.cli.common import here
from phoenix.cli.output import add_json, emit, quote
from phoenix.errors import UserError
from phoenix.render.quoting import kind_name
from phoenix.text import count, one_line


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("session", nargs="?", type=values.name, metavar="SESSION", help="default: the current one")
    parser.add_argument("--compaction", type=values.positive, metavar="N", help="which one; default: the latest")
    add_json(parser)


def run(args: Namespace) -> None:
    with here(reading=True) as place:
        opened = place.look(args.session)
        ledger = opened.view()
    session = opened.session
    number = args.compaction or ledger.cycle - 1
    if not 0 < number < ledger.cycle:
        raise UserError(
            f"Session {session.short} has had {count(ledger.cycle - 1, 'compaction')}. `phoenix list` shows the others."
        )
    if ledger.cycle - number > len(ledger.compactions):
        raise UserError(f"Only the last {len(ledger.compactions)} compactions are kept.")
    compaction = ledger.compactions[number - ledger.cycle]
    restored = session.restored.get(number, [])
    dropped: list[dict[str, Any]] = [
        {"id": item.id, "kind": item.kind, **quote(item), "restored": item.id in restored}
        for item in ledger.items
        if item.id in compaction.dropped or (item.id in restored and item.id not in compaction.kept)
    ]
    dropped.sort(key=lambda item: not item["restored"])
    back = sum(item["restored"] for item in dropped)
    lines = [
        f"Compaction {number} of session {session.short}: the summary kept {count(len(compaction.kept), 'item')} "
        f"and dropped {len(dropped)}. Phoenix put back {back} (+).",
        *(
            f"{'+' if d['restored'] else '-'} {d['id']}  {kind_name(d['kind']):9}  {one_line(d['text'], 150)}"
            for d in dropped
        ),
    ]
    data = {"session_id": session.id, "compaction": number, "line": compaction.line, "kept": len(compaction.kept)}
    emit(args.json, data | {"restored": back, "dropped": dropped}, "\n".join(lines))
