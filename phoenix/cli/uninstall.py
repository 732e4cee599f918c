"""`phoenix uninstall`: take back what `install` added, everywhere."""

import os
import shutil
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from phoenix import app, projects
from phoenix.cli.common import confirm, installed_hosts
from phoenix.daemon import control
from phoenix.paths import data_home, relay

# PHOENIX_HOME may name a folder that holds other things too.
_HEX = "[0-9a-f]"
_DATA = (
    *("phoenix.db", "phoenix.db-wal", "phoenix.db-shm", "phoenix.db.backup", "phoenix.db*.damaged-*"),
    *("phoenix.log", "phoenix.log.1", "curation.jsonl", "installs.json", "redaction"),
    *(".store.tmp", ".backup.*.tmp", ".*.[0-9]*-[0-9]*.tmp"),
    *(f"projects/*-{_HEX * 8}", f"erased/{_HEX * 32}", f"vocabulary/{_HEX * 40}"),
    *(
        f"run/locks/{_HEX * 3}",
        f"run/warnings/{_HEX * 8}",
        f"run/warnings/{_HEX * 8}.told",
        f"run/*-{_HEX * 8}.unsaved",
        f"run/slow-git-{_HEX * 8}",
    ),
    *(
        f"run/{name}.lock"
        for name in ("daemon", "store", "curation", "pins", "rules", "names", "rhythm", "handoff", "redaction")
    ),
    *("run/daemon.sock", "run/daemon.failed", "run/scribe", "run/scribe-offered"),
)
_FOLDERS = ("projects", "erased", "vocabulary", "run/locks", "run/warnings", "run", "")


def arguments(parser: ArgumentParser) -> None:
    hosts = (*app.HOSTS, "all")
    parser.add_argument("--host", choices=hosts, default=hosts[0], help="the agent; default: %(default)s")
    parser.add_argument("--project", action="store_true", help="from this project only")
    parser.add_argument(
        "--purge", action="store_true", help="also delete the data folder: checkpoints, pins and memory"
    )
    parser.add_argument("--yes", action="store_true", help="delete it without asking")


def run(args: Namespace) -> None:
    if args.project and args.purge:
        args.error("--purge deletes every project's data; `phoenix forget --project` erases this one's")
    env = dict(os.environ)
    home = data_home(env)
    if args.purge and home.exists():
        confirm(f"all checkpoints, pins and memory in {home}", yes=args.yes)
    project = projects.project_at(Path.cwd(), home)
    for host in app.hosts():
        installer = host.installer(env, project)
        if host.name == args.host or (args.host == "all" and host in installed_hosts(project)):
            for line in installer.uninstall(project_only=args.project):
                print(line)
        elif not args.project and installer.is_installed():
            print(f"It stays installed in {host.title}: `phoenix uninstall --host {host.name}` removes it there.")
    control.stop(relay.passed_on(env))
    if args.purge:
        _purge(home)
    elif home.exists():
        print(f"Your data stays in {home}.")


def _purge(home: Path) -> None:
    for path in [path for pattern in _DATA for path in home.glob(pattern)]:
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
    for folder in _FOLDERS:
        with suppress(OSError):
            (home / folder).rmdir()
    print(f"Your data in {home} is deleted.")
