"""`phoenix extract`: the checkpoint or the note of any transcript. It stores nothing."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from phoenix import app, extract, repo, settings, yamlio
from phoenix.cli import values
from phoenix.cli.output import add_json, emit, warn
from phoenix.hosts import Host, host_of, read_whole
from phoenix.hosts.rereading import Rereader
from phoenix.ledger.branches import on_branch
from phoenix.model import FULL_NOTE, Context, Cursor, Event, Gauge, Ledger, Occasion
from phoenix.monitor import pressure
from phoenix.render.checkpoint import checkpoint
from phoenix.render.note import note
from phoenix.text import count

_BATCH = 2000  # events


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("transcript", type=Path, metavar="TRANSCRIPT", help="a session's transcript (.jsonl)")
    parser.add_argument("--note", action="store_true", help="print the note, not the checkpoint")
    parser.add_argument(
        "--budget",
        type=values.positive,
        default=FULL_NOTE,
        metavar="UNITS",
        help="the note's size at most, as the transcript's host counts it; default: 9500",
    )
    parser.add_argument("--scribe", action="store_true", help="have the scribe read it, as it would a live session")
    add_json(parser)


def run(args: Namespace) -> None:
    host, cursor, ledger, gauge = host_of(app.hosts(), args.transcript), Cursor(), Ledger(), Gauge()
    times: list[float] = []
    events = _gauged(read_whole(host, args.transcript, cursor), gauge, times)
    events = Rereader(host.transcript(str(args.transcript)), ledger, cursor).with_readings(events)
    if args.scribe:
        from phoenix.cli import scribing

        scribing.fold_with_scribe(host, args.transcript, events, ledger)
    else:
        extract.advance(ledger, events)
    first, last = (times[0], times[-1]) if times else (0, 0)
    ledger = on_branch(ledger, None, ledger.folder)
    if cursor.skipped:
        warn(f"skipped {count(cursor.skipped, 'torn or invalid row')}.")
    text = _note(host, ledger, args.budget)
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
        context=Context(tokens=gauge.tokens, window=host.window(gauge, env, Path.cwd(), chosen.window).size),
    ).data()
    emit(args.json, data, yamlio.dump(data))


def _gauged(events: Iterator[Event], gauge: Gauge, times: list[float]) -> Iterator[Event]:
    """Yield the events. The gauge takes them in, and `times` gets their first and last."""
    while batch := list(islice(events, _BATCH)):
        pressure.advance(gauge, batch)
        times += filter(None, (batch[0].at, batch[-1].at))
        yield from batch


def _note(host: Host, ledger: Ledger, budget: int) -> str:
    """Return the note for the same session if the transcript ends with a compaction, and else for the next."""
    occasion = Occasion("an earlier session", "next", budget, ledger.summary, root=ledger.folder, measure=host.measure)
    if ledger.is_just_compacted:
        occasion = replace(occasion, origin=f"this session, after compaction {ledger.cycle - 1}", reader="same")
    return note(ledger, occasion).text
