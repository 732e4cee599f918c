"""`phoenix export`: write what is stored as plain files, which `phoenix import` takes back."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from phoenix.cli import values
from phoenix.cli.common import here
from phoenix.cli.output import add_json, emit
from phoenix.maintenance import rebuilding
from phoenix.maintenance.moving.exporting import Export
from phoenix.text import count


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=values.name, metavar="FOLDER", help="a new or empty one, or an earlier export")
    parser.add_argument("--all", action="store_true", help="every project; default: this one")
    add_json(parser)


def run(args: Namespace) -> None:
    folder = Path(args.folder).resolve()
    with here() as place:
        (rebuilding.rebuild_all if args.all else rebuilding.rebuild)(place.manager, place.project, place.env)
        export = Export(place.manager, place.env)
        export.write(folder, place.project, everything=args.all)
    tally = export.tally
    told = f"Exported {count(tally['sessions'], 'session')} of {count(tally['projects'], 'project')} to {folder}"
    if tally["excluded"]:
        told += f"; {tally['excluded']:,} left out, being excluded"
    advice = "It holds your dialogue, so keep it private. `phoenix import FOLDER` takes it back."
    data = {"folder": str(folder)} | {key: tally[key] for key in ("projects", "sessions", "excluded")}
    emit(args.json, data, f"{told}.\n{advice}")
