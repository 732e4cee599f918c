"""`phoenix import`: make old transcripts searchable."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from phoenix import app
from phoenix.cli.common import Here, here
from phoenix.cli.output import add_json, emit, warn
from phoenix.errors import UserError
from phoenix.hosts import Host, no_conversation
from phoenix.maintenance import importing
from phoenix.memory import indexing, model, vectors
from phoenix.paths import Env
from phoenix.text import count

_WORTH_SHARING = 50_000_000  # bytes. With fewer, other processes would take longer to start than to help.
_TOLD = {
    "unchanged": "already known",
    "excluded": "left out, being excluded or off",
    "erased": "left out, having been erased",
    "unreadable": "without a conversation",
}


def arguments(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "paths",
        nargs="*",
        default=[],
        type=Path,
        metavar="PATH",
        help="transcripts, or folders of them; default: this project's history",
    )
    source.add_argument("--all", action="store_true", help="the history of every project")
    add_json(parser)


def run(args: Namespace) -> int:
    with (
        here() as place,
        Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bars,
    ):
        sizes = {path: path.stat().st_size for path in _files(place, args)}
        reading, outcomes = bars.add_task("Reading", total=sum(sizes.values())), {}
        for path, outcome in zip(sizes, _read(place, sizes), strict=True):
            outcomes[path] = outcome
            bars.advance(reading, sizes[path])
        indexing.index_pins(place.manager)
        _embed(place, bars)
        problem = model.problem(place.env)
    failed = [path for path in args.paths if outcomes.get(path.absolute()) == "unreadable"]
    for path in failed:
        warn(no_conversation(place.manager.host(), path))
    tally = Counter[str](outcomes.values())
    told = [
        f"Imported {count(tally['imported'], 'session')}",
        *(f"{tally[key]:,} {text}" for key, text in _TOLD.items() if tally[key]),
    ]
    data = {key: tally[key] for key in ("imported", *_TOLD)} | {"by_meaning": not problem}
    emit(args.json, data, f"{'; '.join(told)}.\n{problem[:1].upper()}{problem[1:]}")
    return int(bool(failed))


def _files(place: Here, args: Namespace) -> list[Path]:
    host = place.manager.host()
    if args.paths:
        found = _named_files(host, args.paths)
    elif not (found := importing.history(place.manager, place.env, None if args.all else place.project.key)):
        warn(f"There is no transcript{'' if args.all else f' of {place.project.root}'} in {host.title}'s history.")
    # Oldest first, so that what a fork repeats stays its original's.
    return sorted((path.absolute() for path in found), key=lambda path: path.stat().st_mtime)


def _named_files(host: Host, paths: list[Path]) -> list[Path]:
    if missing := [path for path in paths if not (path.is_file() or path.is_dir())]:
        raise UserError(f"{missing[0]} is no file or folder.")
    if not (found := [file for path in paths for file in (host.transcripts_in(path) if path.is_dir() else [path])]):
        raise UserError(f"There is no .jsonl transcript in {', '.join(map(str, paths))}.")
    return found


def _take_in(path: Path, env: Env, fallback: Path) -> importing.Outcome:
    with closing(app.session_manager(env)) as manager:  # it may run in another process
        return importing.take_in(manager, path, env, fallback)


def _read(place: Here, sizes: dict[Path, int]) -> Iterator[importing.Outcome]:
    take_in = partial(_take_in, env=place.env, fallback=place.project.root)
    if sum(sizes.values()) < _WORTH_SHARING or len(sizes) == 1:
        yield from map(take_in, sizes)
        return
    with ProcessPoolExecutor(min(os.cpu_count() or 1, 4), get_context("spawn")) as pool:
        yield from pool.map(take_in, sizes)


def _embed(place: Here, bars: Progress) -> None:
    with place.manager.database.read() as db:
        total = vectors.waiting(db)
    if total and model.files(place.env):
        task, worker = bars.add_task("Embedding", total=total), indexing.embedding_client(place.manager.home)
        with place.manager.errors.catch("embed"):
            while left := worker.fill(place.env, 0.5):
                bars.update(task, completed=total - left)
        worker.close()
