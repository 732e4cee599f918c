"""`phoenix install`: register Phoenix with Claude Code."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from phoenix import __version__, repo
from phoenix.cli import download
from phoenix.hosts.claude import install, registration


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--project", action="store_true", help="for this project only, with checkpoints in its sessions/"
    )
    parser.add_argument("--no-download", action="store_true", help="don't fetch the vocabulary and the model")
    parser.add_argument("--dry-run", action="store_true", help="only say what would change")


def run(args: Namespace) -> None:
    env = dict(os.environ)
    target = install.Target(env, repo.project_at(Path.cwd()) if args.project else None)
    changes = install.install(target, registration.client_version(env))
    for change in changes:
        if not args.dry_run:
            change.make()
        if change.what:
            print(f"{'Would write' if args.dry_run else 'Wrote'} {change.path}: {change.what}")
    if not changes:
        print("Claude Code's settings are already up to date.")
    for name in ("phoenix", "handoff"):
        if install.is_taken(target.folder, name):
            print(f"You have a /{name} of your own, which stays.")
    if install.has_own_line(target):
        print("Your status line stays. To add Phoenix's gauge to it, see `phoenix statusline --help`.")
    if not args.dry_run:
        if not args.no_download and not download.fetch():
            print("Phoenix works without what is missing.")
        print(f"Phoenix {__version__} is installed." + " It starts with your next Claude Code session." * bool(changes))
