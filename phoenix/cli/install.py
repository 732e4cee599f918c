"""`phoenix install`: register Phoenix with a host."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from phoenix import __version__, app, projects
from phoenix.cli import download, offers
from phoenix.paths import data_home


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", choices=app.HOSTS, default=app.HOSTS[0], help="the agent; default: %(default)s")
    parser.add_argument(
        "--project", action="store_true", help="for this project only, with checkpoints in its sessions/"
    )
    parser.add_argument("--no-download", action="store_true", help="don't fetch the vocabulary and the model")
    parser.add_argument("--dry-run", action="store_true", help="only say what would change")


def run(args: Namespace) -> None:
    host = app.host(args.host)
    env = dict(os.environ)
    installer = host.installer(env, projects.project_at(Path.cwd(), data_home(env)))
    for line in installer.install(project_only=args.project, dry_run=args.dry_run):
        print(line)
    if not args.dry_run:
        if not args.no_download and not download.fetch():
            print("Phoenix works without what is missing.")
        print(f"Phoenix {__version__} is installed. It starts with your next {host.title} session.")
        if host is app.host():  # the offers speak of its history and its login
            offers.offer(env, project_only=args.project)
        elif host.history(env, ()):
            print("To make your earlier sessions searchable: `phoenix import --all`.")
