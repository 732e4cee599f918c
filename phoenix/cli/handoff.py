"""`phoenix handoff`: wrap up for a person, another machine or another agent."""

from argparse import ArgumentParser, Namespace

from phoenix.cli import concepts
from phoenix.cli.common import add_session, here
from phoenix.cli.output import add_json, emit
from phoenix.handoff import publishing
from phoenix.redact import redact


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--commit", action="store_true", help="commit the handoff's three files, and nothing else")
    parser.add_argument("--force", action="store_true", help="replace a HANDOFF.md that somebody else wrote or edited")
    parser.add_argument("-m", "--message", default="", metavar="TEXT", help="a next step for whoever takes over")
    add_session(parser)
    add_json(parser)


def run(args: Namespace) -> None:
    with here() as place, place.change(args.session) as opened:
        saved = publishing.write(opened, force=args.force, commit=args.commit, message=redact(args.message).strip())
    data = {
        "session_id": saved.session_id,
        "checkpoint": saved.checkpoint,
        "files": saved.files,
        "page": saved.page,
        "concepts": list(map(concepts.described, saved.checks)),
        "for_memory": saved.for_memory,
        "uncommitted": saved.uncommitted,
        "commit": saved.commit or None,
        "commit_problem": saved.not_committed or None,
    }
    emit(args.json, data, publishing.report(saved, "phoenix handoff --commit"))
