"""`phoenix recall`: search earlier sessions."""

import shutil
import textwrap
from argparse import ArgumentParser, Namespace

from phoenix.cli import values
from phoenix.cli.common import here
from phoenix.cli.output import add_json, emit, warn
from phoenix.memory import indexing, model, searching
from phoenix.memory.records import Memory
from phoenix.memory.render import heading, project_name, told
from phoenix.text import count

_MOST = 200


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY", help="a question, or a few words")
    parser.add_argument("--all", action="store_true", help="search every project")
    parser.add_argument(
        "--limit", type=values.positive, default=5, metavar="N", help=f"results, {_MOST} at most; default: 5"
    )
    add_json(parser)


def run(args: Namespace) -> None:
    with here() as place:
        manager, project = place.manager, None if args.all else place.project.key
        found = searching.search(manager, place.env, " ".join(args.query), project, min(args.limit, _MOST))
        indexing.embedding_client(manager.home).close()
        if model.files(place.env) and (waiting := searching.unembedded(manager)):
            warn(
                f"{count(waiting, 'passage')} can be found by keywords only, until `phoenix import` has finished them."
            )
    hint = "`phoenix import` takes in old transcripts" + ("." if args.all else ", and --all searches every project.")
    text = "\n\n".join(_shown(match.memory, args.all) for match in found) or f"Nothing found. {hint}"
    emit(args.json, list(map(searching.described, found)), text)


def _shown(memory: Memory, with_project: bool) -> str:
    width = min(shutil.get_terminal_size().columns, 120)
    lines = [
        textwrap.fill(line, width, initial_indent="  ", subsequent_indent="  ") for line in told(memory).split("\n")
    ]
    project = f", in {project_name(memory.project)}" if with_project and memory.project else ""
    return "\n".join([heading(memory) + project, *lines])
