"""`phoenix download`: the only command that uses the network."""

import os
from argparse import ArgumentParser, Namespace

from phoenix.cli.output import add_json, emit
from phoenix.errors import UserError
from phoenix.memory import model
from phoenix.monitor import tokens


def arguments(parser: ArgumentParser) -> None:
    add_json(parser)


def run(args: Namespace) -> int:
    return 0 if fetch(args.json) else 1


def fetch(as_json: bool = False) -> bool:
    """Fetch what is missing, each within its time limit, and say how it went."""
    problems: dict[str, str | None] = {}
    for name, download in (("vocabulary", tokens.download), ("model", model.download)):
        try:
            download(dict(os.environ))  # proxies and certificates are in there
            problems[name] = None
        except UserError as error:
            problems[name] = str(error)
    data = {name: {"ready": not problem, "problem": problem} for name, problem in problems.items()}
    emit(as_json, data, "\n".join(f"{name}: {problem or 'ready.'}" for name, problem in problems.items()))
    return not any(problems.values())
