"""`phoenix wisdom`: review what may cross projects."""

import time
from argparse import ArgumentParser, Namespace

from phoenix.cli.common import here
from phoenix.cli.output import add_json, emit
from phoenix.errors import UserError
from phoenix.memory import indexing, memories
from phoenix.memory.confidence import confidence
from phoenix.memory.records import Memory, Standing
from phoenix.memory.render import project_name, told
from phoenix.text import one_line

_VERDICTS: dict[str, Standing] = {"accept": "accepted", "reject": "rejected"}
_MEANS = {
    "ask": "`phoenix wisdom accept ID` lets one reach your other projects; `reject ID` keeps it where it was said.",
    "auto": "With `wisdom: auto`, all but the rejected reach other projects. `phoenix wisdom reject ID` stops one.",
    "off": "With `wisdom: off`, none of it reaches another project.",
}


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("verdict", nargs="?", choices=_VERDICTS, type=str.lower, help="without one, list")
    parser.add_argument("ids", nargs="*", metavar="ID", type=str.lower, help="as listed")
    add_json(parser)


def run(args: Namespace) -> None:
    if args.verdict and not args.ids:
        args.error(f"name what to {args.verdict} by its id")
    with here() as place:
        indexing.catch_up(place.manager, None, 5)
        library = indexing.memory_search(place.manager, place.env, None)
        with place.manager.database.write() as db:
            found = [each for each in library.corrected(memories.wisdom(db)) if not each.closed]
            if unknown := set(args.ids) - {each.key for each in found}:
                raise UserError(f"No wisdom has the id `{one_line(min(unknown), 40)}`. `phoenix wisdom` lists it.")
            found = [each for each in found if each.key in args.ids or not args.verdict]
            for each in found:
                each.standing = _VERDICTS.get(args.verdict) or ("proposed" if each.standing == "new" else each.standing)
                memories.set_standing(db, each, each.standing)
            projects = [memories.projects_of(db, each) for each in found]
    lines = [
        f"{each.key}  {each.standing}, from {', '.join(map(project_name, keys))}\n  {one_line(told(each))}"
        for each, keys in zip(found, projects, strict=True)
    ]
    lines += (
        [] if args.verdict else [_MEANS[place.settings.wisdom] if found else "Nothing has come up in two projects yet."]
    )
    emit(args.json, list(map(_described, found, projects)), "\n".join(lines))


def _described(memory: Memory, projects: list[str]) -> dict[str, object]:
    facts = {"id": memory.key, "kind": memory.kind, "text": memory.text, "why": memory.why, "state": memory.standing}
    return {**facts, "confidence": round(confidence(memory, time.time()), 2), "projects": projects}
