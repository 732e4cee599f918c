"""`phoenix import` of a folder that `phoenix export` wrote."""

from collections import Counter
from pathlib import Path

from phoenix.cli.common import Here, running_in
from phoenix.cli.output import warn
from phoenix.daemon import control
from phoenix.errors import UserError
from phoenix.maintenance.moving import folder
from phoenix.text import count


def export_among(paths: list[Path]) -> Path | None:
    """Return the export that the paths name, if any. Raises `UserError` unless it is alone."""
    exports = list(filter(None, map(folder.export_at, paths)))
    if exports and len(paths) > 1:
        raise UserError(f"{exports[0]} is an export. Import it by itself.")
    return exports[0] if exports else None


def take_in(place: Here, source: Path) -> Counter[str]:
    """Import an export, and return how many sessions had each outcome."""
    from phoenix.maintenance.moving import receiving, unpacking

    if running_in():  # its rules and pins would have the user's voice
        raise UserError("Only you can import an export. Run this in a terminal of your own.")
    if place.settings.reads_nothing:
        raise UserError("`exclude` in your settings was not understood, so nothing was imported. Mend it first.")
    unpacked = unpacking.unpack(place.manager, place.env, place.project, source)
    if receiving.doomed(place.manager, unpacked):
        control.stop(place.env)  # it holds sessions and vectors in its memory. The next hook starts another.
    (done := receiving.Import(place.manager, place.env, unpacked)).run()
    for target in (each.target for each in done.welcome):
        name = target.key.rpartition("-")[0]
        if not target.is_present and target.place:
            warn(f"No clone of {name} is known here. Its data is kept, and joins the first clone that Phoenix runs in.")
        elif not target.is_present:
            warn(f"{name} is known only by its name, and is not here. Its data is kept for the folder {target.root}.")
        elif target.key != place.project.key:
            warn(f"The data of {name} went to {target.root}.")
    if erased := done.tally["erased_here"]:
        warn(f"Erased {count(erased, 'session')} here that you had erased on the other machine.")
    if expired := done.tally["expired"]:
        warn(f"`keep_days` is {place.settings.keep_days}, so {count(expired, 'session')} will be pruned. Raise it now.")
    return done.tally
