"""`phoenix uninstall`: take back what `install` added, everywhere."""

import os
import shutil
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from phoenix import repo
from phoenix.daemon import control
from phoenix.errors import UserError
from phoenix.hosts.claude import config, install, registration
from phoenix.paths import Env, data_home, relay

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
    recorded = [record.get("project") for record in config.read(install.record_file(env)).values()]
    roots = [Path.cwd(), *(() if args.project else (Path(root) for root in recorded if root and Path(root).is_dir()))]
    targets = [install.Target(env, repo.project_at(root)) for root in roots]
    removed = sum(
        _make(install.uninstall(each)) for each in [*([] if args.project else [install.Target(env)]), *targets]
    )
    is_gone = _make(install.remove_launcher(env))
    was_running = control.stop(relay.passed_on(env))
    print(f"Phoenix {'is uninstalled' if removed else 'was not installed'}{' for this project' * args.project}.")
    if is_gone and was_running:  # until it has read its settings again, the client reports the missing script
        print("Restart Claude Code where it is open.")
    with suppress(UserError):  # a repository's own settings may be in any state
        _say_what_runs(env)
    if args.purge:
        _purge(home)
    elif home.exists():
        print(f"Your data stays in {home}.")


def _say_what_runs(env: Env) -> None:
    applying = [config.read(file) for file in config.files(env, repo.project_at(Path.cwd()).root)]
    if any(any(registration.registered(each)) for each in applying):
        print("It still runs here, being installed for all projects.")
    if any(map(config.enables_plugin, applying)):
        print("The plugin still runs: `claude plugin uninstall phoenix@phoenix` removes it.")


def _make(changes: list[install.Change]) -> int:
    for change in changes:
        change.make()
        if change.what:
            print(f"Removed {change.what} ({change.path})")
    return len(changes)


def _purge(home: Path) -> None:
    for path in [path for pattern in _DATA for path in home.glob(pattern)]:
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
    for folder in (home / "projects", home):
        with suppress(OSError):
            folder.rmdir()
    print(f"Your data in {home} is deleted.")
