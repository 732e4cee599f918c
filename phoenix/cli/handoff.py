"""`phoenix handoff`: wrap up for a person, another machine or another agent."""

import os
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext

from phoenix.cli import concepts
from phoenix.cli.common import add_session, here, running_in
from phoenix.cli.output import add_json, emit
from phoenix.handoff import publishing, telling
from phoenix.handoff.records import Options
from phoenix.redact import redact


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--commit", action="store_true", help="commit those of its files that git does not ignore")
    parser.add_argument("--dry-run", action="store_true", help="print the files whole, and write nothing")
    parser.add_argument("--force", action="store_true", help="replace a HANDOFF.md that somebody else wrote or edited")
    parser.add_argument("-m", "--message", default="", metavar="TEXT", help="a next step for whoever takes over")
    add_session(parser)
    add_json(parser)


def run(args: Namespace) -> int:
    options = Options(
        commit=args.commit,
        force=args.force,
        dry_run=args.dry_run,
        message=redact(args.message).strip(),
        speaker="assistant" if running_in() else "user",
        terminal=dict(os.environ),
    )
    with here(reading=args.dry_run) as place:
        session_id = place.session_id(args.session, changing=True)
        with nullcontext(place.look(session_id)) if args.dry_run else place.change(session_id) as opened:
            saved = publishing.write(opened, options)
    data = {
        "session_id": saved.session_id,
        "checkpoint": saved.checkpoint or None,
        "files": saved.files,
        "page": saved.page,
        "texts": saved.texts,
        "ignored": saved.ignored,
        "concepts": list(map(concepts.described, saved.checks)),
        "for_memory": saved.for_memory,
        "uncommitted": saved.uncommitted,
        "commit": saved.commit or None,
        "commit_problem": saved.not_committed or None,
    }
    emit(args.json, data, telling.preview(saved) if args.dry_run else telling.report(saved, "phoenix handoff --commit"))
    return 1 if args.commit and saved.not_committed else 0
