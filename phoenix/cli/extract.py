"""`phoenix extract`: the checkpoint or the note of any transcript. It stores nothing."""

import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from phoenix import yamlio
from phoenix.extract import advance
from phoenix.model.cursor import Cursor
from phoenix.model.ledger import Ledger
from phoenix.model.occasion import FULL_NOTE, Occasion
from phoenix.render.checkpoint import checkpoint
from phoenix.render.note import note
from phoenix.text import count
from phoenix.transcript import read_whole


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("transcript", type=Path, metavar="TRANSCRIPT", help="a Claude Code transcript (.jsonl)")
    parser.add_argument("--note", action="store_true", help="print the note, not the checkpoint")
    parser.add_argument("--budget", type=int, default=FULL_NOTE, metavar="UNITS", help="the note's most UTF-16 units")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: Namespace) -> None:
    cursor, ledger = Cursor(), Ledger()
    advance(ledger, read_whole(args.transcript, cursor))
    if cursor.skipped:
        print(f"phoenix: skipped {count(cursor.skipped, 'torn or invalid row')}.", file=sys.stderr)
    if ledger.summary:
        origin = f"this session, after compaction {len(ledger.compactions)}"
        occasion = Occasion(origin, "same", args.budget, ledger.summary, root=ledger.folder)
    else:
        occasion = Occasion("an earlier session", "next", args.budget, root=ledger.folder)
    written = note(ledger, occasion)
    if args.note:
        print(json.dumps(asdict(written), ensure_ascii=False) if args.json else written.text)
        return
    data = checkpoint(ledger, written.text, root=ledger.folder, session_id=cursor.session_id).data()
    sys.stdout.write(json.dumps(data, ensure_ascii=False) + "\n" if args.json else yamlio.dump(data))
