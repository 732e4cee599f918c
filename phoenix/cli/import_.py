"""`phoenix import`: make old transcripts searchable."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from phoenix import app
from phoenix.cli import moving
from phoenix.cli.common import Here, here, installed_hosts
from phoenix.cli.output import add_json, emit, warn
from phoenix.errors import UserError
from phoenix.hosts import Host, host_of, no_conversation, transcripts_in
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
        help="transcripts, folders of them, or an export; default: this project's history",
    )
    source.add_argument("--all", action="store_true", help="the history of every project")
    parser.add_argument("--scribe", action="store_true", help="also have the scribe read them, after an estimate")
    parser.add_argument("--yes", action="store_true", help="with --scribe: send without asking")
    add_json(parser)


def run(args: Namespace) -> int:
    with here() as place:
        if args.scribe:
            from phoenix.cli import scribing

            scribing.require_scribe(place)
        export = moving.export_among(args.paths)
        outcomes = {} if export else _import(place, _files(place, args))
        tally = moving.take_in(place, export) if export else Counter[str](outcomes.values())
        read = scribing.read_sessions(place, _stored(place, outcomes), yes=args.yes) if args.scribe else 0
        indexing.index_pins(place.manager)
        _embed(place)
        problem = model.problem(place.env)
    failed = [path for path in args.paths if outcomes.get(path.absolute()) == "unreadable"]
    for path in failed:
        warn(no_conversation(host_of(place.manager.hosts, path), path))
    told = [
        f"Imported {count(tally['imported'], 'session')}",
        *(f"{tally[key]:,} {text}" for key, text in _TOLD.items() if tally[key]),
        *([f"the scribe read {read:,}"] if args.scribe else []),
    ]
    data = {key: tally[key] for key in ("imported", *_TOLD)} | {"by_meaning": not problem, "read_by_scribe": read}
    emit(args.json, data, f"{'; '.join(told)}.\n{problem[:1].upper()}{problem[1:]}")
    return int(bool(failed))


def _bars() -> Progress:
    return Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())


def _import(place: Here, files: list[Path]) -> dict[Path, importing.Outcome]:
    sizes, outcomes = {path: path.stat().st_size for path in files}, {}
    with _bars() as bars:
        reading = bars.add_task("Reading", total=sum(sizes.values()))
        for path, outcome in zip(sizes, _read(place, sizes), strict=True):
            outcomes[path] = outcome
            bars.advance(reading, sizes[path])
    return outcomes


def _stored(place: Here, outcomes: dict[Path, importing.Outcome]) -> list[str]:
    taken = [path for path, outcome in outcomes.items() if outcome in ("imported", "unchanged")]
    return list(dict.fromkeys(filter(None, (importing.stored_id(place.manager, path) for path in taken))))


def _files(place: Here, args: Namespace) -> list[Path]:
    hosts = place.manager.hosts
    if args.paths:
        found = _named_files(hosts, args.paths)
    elif not (found := importing.history(place.manager, place.env, None if args.all else place.project.key)):
        titles = " or ".join(host.title for host in installed_hosts(place.project))
        warn(f"There is no transcript{'' if args.all else f' of {place.project.root}'} in {titles}'s history.")
    # Oldest first, so that what a fork repeats stays its original's.
    return sorted((path.absolute() for path in found), key=lambda path: path.stat().st_mtime)


def _named_files(hosts: Sequence[Host], paths: list[Path]) -> list[Path]:
    if missing := [path for path in paths if not (path.is_file() or path.is_dir())]:
        raise UserError(f"{missing[0]} is no file or folder.")
    if not (found := [file for path in paths for file in (transcripts_in(hosts, path) if path.is_dir() else [path])]):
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


def _embed(place: Here) -> None:
    with place.manager.database.read() as db:
        total = vectors.waiting(db)
    if total and model.files(place.env):
        worker = indexing.embedding_client(place.manager.home)
        with place.manager.errors.catch("embed"), _bars() as bars:
            task = bars.add_task("Embedding", total=total)
            while left := worker.fill(place.env, 0.5):
                bars.update(task, completed=total - left)
        worker.close()
