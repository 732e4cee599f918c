"""`phoenix recall`: search earlier sessions."""

import shutil
import textwrap
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from phoenix.cli import values
from phoenix.cli.common import here, running_in
from phoenix.cli.output import add_json, emit, warn
from phoenix.errors import UserError
from phoenix.memory import indexing, model, searching
from phoenix.memory.records import ACTIVITY, Filter, Memory, kind_named
from phoenix.memory.render import cited, heading, project_name, told
from phoenix.text import count

_MOST = 200


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="*", metavar="QUERY", help="a question, or a few words; with a filter, optional")
    parser.add_argument("--all", action="store_true", help="search every project")
    parser.add_argument(
        "--since", type=values.since, default=0, metavar="WHEN", help="only from then on: a date, `yesterday` or `3d`"
    )
    parser.add_argument(
        "--session", type=values.name, metavar="SESSION", help="only this one: its id or the start of it"
    )
    parser.add_argument(
        "--kind", type=_kind, metavar="KIND", help="only such results: command, file, episode, decision, dead-end, …"
    )
    parser.add_argument(
        "--limit", type=values.positive, default=5, metavar="N", help=f"results, {_MOST} at most; default: 5"
    )
    add_json(parser)


def _kind(given: str) -> str:
    try:
        return kind_named(given)
    except UserError as error:
        raise ArgumentTypeError(str(error)) from None


def run(args: Namespace) -> None:
    with here() as place:
        manager, project = place.manager, None if args.all else place.project.key
        only = Filter(args.since, place.session_id(args.session) if args.session else "", args.kind or "")
        text, limit = " ".join(args.query), min(args.limit, _MOST)
        found = searching.search(manager, place.env, text, project, limit, only, running_in())
        indexing.embedding_client(manager.home).close()
        if model.files(place.env) and (waiting := searching.unembedded(manager)):
            warn(
                f"{count(waiting, 'passage')} can be found by keywords only, until `phoenix import` has finished them."
            )
    hint = "`phoenix import` takes in old transcripts" + ("." if args.all else ", and --all searches every project.")
    text = "\n\n".join(_shown(match.memory, args.all) for match in found) or f"Nothing found. {hint}"
    emit(args.json, list(map(searching.described, found)), text)


def _shown(memory: Memory, with_project: bool) -> str:
    project = f", in {project_name(memory.project)}" if with_project and memory.project else ""
    if running_in():
        return cited(memory, project)
    width = min(shutil.get_terminal_size().columns, 120)
    lines = told(memory).split("\n")
    if memory.kind in ACTIVITY:  # a command or a path is there to be copied
        lines = [f"  {line}" for line in lines]
    else:
        lines = [textwrap.fill(line, width, initial_indent="  ", subsequent_indent="  ") for line in lines]
    return "\n".join([heading(memory) + project, *lines])
