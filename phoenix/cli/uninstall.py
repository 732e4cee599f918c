"""`phoenix uninstall`: take back what `install` added, everywhere."""

import os
import shutil
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from phoenix import app, projects
from phoenix.daemon import control
from phoenix.paths import data_home, relay

# PHOENIX_HOME may name a folder that holds other things too.
_DATA = (
    "phoenix.db*",
    "phoenix.log*",
    "curation.jsonl",
    "installs.json",
    "projects/*-" + "[0-9a-f]" * 8,
    "erased",
    "run",
    "vocabulary",
    ".*.tmp",
)


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--project", action="store_true", help="from this project only")
    parser.add_argument(
        "--purge", action="store_true", help="also delete the data folder: checkpoints, pins and memory"
    )


def run(args: Namespace) -> None:
    if args.project and args.purge:
        args.error("--purge deletes every project's data; `phoenix forget --project` erases this one's")
    env = dict(os.environ)
    home = data_home(env)
    for line in app.hosts()[0].installer(env, projects.project_at(Path.cwd())).uninstall(project_only=args.project):
        print(line)
    control.stop(relay.passed_on(env))
    if args.purge:
        _purge(home)
    elif home.exists():
        print(f"Your data stays in {home}.")


def _purge(home: Path) -> None:
    for path in [path for pattern in _DATA for path in home.glob(pattern)]:
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
    for folder in (home / "projects", home):
        with suppress(OSError):
            folder.rmdir()
    print(f"Your data in {home} is deleted.")
