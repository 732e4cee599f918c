"""`phoenix extract`: the checkpoint or the note of any transcript. It stores nothing."""

import os
from argparse import ArgumentParser, Namespace
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from phoenix import extract, repo, settings, yamlio
from phoenix.cli import values
from phoenix.cli.output import add_json, emit, warn
from phoenix.model import FULL_NOTE, Context, Cursor, Gauge, Ledger, Occasion
from phoenix.monitor import pressure
from phoenix.monitor.window import Limits, window
from phoenix.render.checkpoint import checkpoint
from phoenix.render.note import note
from phoenix.text import count
from phoenix.transcript import BATCH, read_whole


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("transcript", type=Path, metavar="TRANSCRIPT", help="a Claude Code transcript (.jsonl)")
    parser.add_argument("--note", action="store_true", help="print the note, not the checkpoint")
    parser.add_argument(
        "--budget",
        type=values.positive,
        default=FULL_NOTE,
        metavar="UNITS",
        help="the note's size at most, in UTF-16 units; default: 9500",
    )
    add_json(parser)


def run(args: Namespace) -> None:
    cursor, ledger, gauge = Cursor(), Ledger(), Gauge()
    events, first, last = read_whole(args.transcript, cursor), 0.0, 0.0
    while batch := list(islice(events, BATCH)):
        extract.advance(ledger, batch)
        pressure.advance(gauge, batch)
        first, last = first or batch[0].at, batch[-1].at or last
    if cursor.skipped:
        warn(f"skipped {count(cursor.skipped, 'torn or invalid row')}.")
    origin = f"this session, after compaction {ledger.cycle - 1}" if ledger.summary else "an earlier session"
    occasion = Occasion(origin, "same" if ledger.summary else "next", args.budget, ledger.summary, root=ledger.folder)
    text = note(ledger, occasion).text
    if args.note:
        emit(args.json, {"note": text}, text)
        return
    env = dict(os.environ)
    chosen, now = settings.load(env), datetime.now(UTC).timestamp()
    data = checkpoint(
        ledger,
        text,
        root=ledger.folder,
        session_id=cursor.session_id,
        created=datetime.fromtimestamp(int(first or now), UTC),
        updated=datetime.fromtimestamp(int(last or now), UTC),
        operator=chosen.operator or repo.user_name(Path.cwd(), env),
        domain=chosen.domain or Path(ledger.folder.replace("\\", "/")).name,
        context=Context(tokens=gauge.tokens, window=window(gauge, Limits(), chosen.window).size),
    ).data()
    emit(args.json, data, yamlio.dump(data))
