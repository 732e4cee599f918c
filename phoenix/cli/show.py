"""`phoenix show`: a checkpoint, or why one item has its place."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from phoenix import attention, when, yamlio
from phoenix.cli import values
from phoenix.cli.common import Here, here, running_in
from phoenix.cli.output import add_json, emit, quote
from phoenix.errors import UserError
from phoenix.model import LABELS, Checkpoint, Item, Ledger, Quote, RepoState
from phoenix.render import overview
from phoenix.render.checkpoint import checkpoint, ledger_of
from phoenix.render.quoting import kind_name
from phoenix.session import OpenSession, naming, notes, saving
from phoenix.session.timeline import glance
from phoenix.store import checkpoints

_HEADER = ("session_id", "created", "updated", "operator", "domain", "trigger", "cycle", "history", "context")


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "what", nargs="?", type=values.name, metavar="FILE or SESSION", help="default: the current session"
    )
    part = parser.add_mutually_exclusive_group()
    part.add_argument(
        "--section",
        choices=overview.SECTIONS,
        type=_section_name,
        metavar="NAME",
        help=f"all of one part: {', '.join(overview.SECTIONS)}",
    )
    part.add_argument("--yaml", action="store_true", help="the whole file")
    part.add_argument("--item", type=values.name, metavar="ID", help="explain why that item is kept, and how it ranks")
    parser.add_argument(
        "--cycle",
        type=values.positive,
        metavar="N",
        help="the checkpoint as last written in that cycle; each compaction ends one",
    )
    add_json(parser)


def _section_name(given: str) -> str:
    """A section may also be named by its heading on the page."""
    words = given.lower().replace("-", "_").replace(" ", "_")
    return next((name for name, each in overview.SECTIONS.items() if each[0].lower().replace(" ", "_") == words), words)


def run(args: Namespace) -> None:
    if args.yaml and args.json:
        args.error("give --yaml or --json, not both")
    with here(reading=True) as place:
        if args.item:
            _show_item(place, args)
            return
        document, _ = _chosen(place, args.what, args.cycle)
        stored = place.manager.load(document.session_id)
        title = glance(place.manager.copy_of(stored)).title if stored else ""
    data = document.data()
    if stored and not args.cycle:  # the page is dated by the work, and the document by this moment
        document = document.model_copy(update={"updated": when.local(stored.active)})
    if args.section:
        emit(args.json, {args.section: data[args.section]}, overview.section(document, args.section))
    elif args.yaml:
        emit(False, data, yamlio.dump(data))
    else:
        words = ["phoenix", "show", *filter(None, [args.what]), *(["--cycle", str(args.cycle)] if args.cycle else [])]
        emit(args.json, data, overview.page(document, title, shlex.join(words)))


def _show_item(place: Here, args: Namespace) -> None:
    """Explain an item of the checkpoint. Any other id, such as that of a hit, is opened."""
    ledger = _chosen(place, args.what, args.cycle)[1]
    try:
        emit(args.json, *_explained(naming.find(ledger.items, args.item), ledger))
    except UserError as no_item:
        from phoenix.cli import expand  # the rest works without memory

        try:
            expand.show(place, args.item, as_json=args.json)
        except UserError:
            raise no_item from None


def _chosen(place: Here, what: str | None, cycle: int | None) -> tuple[Checkpoint, Ledger]:
    if not (what or place.current()) and place.manager.curated(place.project.key).added:
        opened = place.blank()  # there are only pins so far
        return saving.current(opened), opened.view()
    _require_own_project(place, found := place.find(what))
    if isinstance(found, Path):
        return _of_file(found, cycle)
    opened = place.look(found)
    return _of_cycle(opened, cycle) if cycle else (saving.current(opened), opened.view())


def _require_own_project(place: Here, found: str | Path) -> None:
    """The model may run this command without asking, so there it shows only the session's own project."""
    if isinstance(found, Path):
        project = place.manager.project_at(found.resolve().parent)
        is_own = project.key == place.project.key or (
            not project.git and project.root.is_relative_to(place.project.root)
        )
    else:
        is_own = bool(place.manager.sessions.find(1, id=found, project=place.project.key))
    if running_in() and not is_own:
        raise UserError("That belongs to another project. `phoenix resume` prints its note, if the user approves.")


def _of_file(path: Path, cycle: int | None) -> tuple[Checkpoint, Ledger]:
    document = checkpoints.load(path)
    if cycle not in (None, document.cycle):
        raise UserError(f"{path} holds only cycle {document.cycle}, and its session is not in the store.")
    ledger = ledger_of(document)
    return _written_anew(document, ledger, "") if _has_guesses(document, ledger) else document, ledger


def _of_cycle(opened: OpenSession, cycle: int) -> tuple[Checkpoint, Ledger]:
    session = opened.session
    if not (kept := [body for _, each, body in opened.manager.sessions.checkpoints(session.id) if each == cycle]):
        raise UserError(f"Session {session.short} has no checkpoint from cycle {cycle}.")
    document = checkpoints.parse(kept[0], session.id)
    ledger = ledger_of(document)
    if opened.curated.forgotten or _has_guesses(document, ledger):  # those stay out of old cycles too
        ledger = opened.curated.view(ledger)
        document = _written_anew(document, ledger, notes.kept(opened, ledger).text)
    return document, ledger


def _has_guesses(document: Checkpoint, ledger: Ledger) -> bool:
    """Whether the file lists an entry under a label that has no basis, or a rule without the words that touch it."""
    sections, items = document.sections(), {item.id: item for item in ledger.items}
    unfounded = (
        entry
        for kind in LABELS
        for entry in sections[kind]
        if not entry.basis and "unfinished" not in (entry.marks or ())
    )
    return any((item := items.get(entry.id or "")) and (not item.basis or item.later) for entry in unfounded)


def _written_anew(document: Checkpoint, ledger: Ledger, note: str) -> Checkpoint:
    header = {key: getattr(document, key) for key in _HEADER}
    return checkpoint(ledger, note, RepoState(branch=document.work.branch, commit=document.work.commit), **header)


def _explained(item: Item, ledger: Ledger) -> tuple[dict[str, object], str]:
    placed = attention.place(item, ledger)
    voices = {name: {"score": round(score, 2), "why": why} for name, (score, why) in placed.voices.items()}
    data: dict[str, object] = {"id": item.id, "kind": item.kind, **quote(item)}
    data |= {"about": item.about and quote(item.about), "why": item.why and quote(item.why)}
    data |= {"says": item.says or None, "status": item.status, "pinned": item.pinned}
    data |= {"holds": not item.closed, "tier": placed.tier, "score": round(placed.score, 2), "voices": voices}
    lines = [f"{item.id}: {kind_name(item.kind)}, {placed.tier}, score {placed.score:.2f}"]
    lines += [
        _quoted(label, said) for label, said in (("about", item.about), ("text", item), ("why", item.why)) if said
    ]
    lines += [f"  read by a model as: {item.says}"] if item.says else []
    lines += [_quoted("later", words) for words in item.later]
    if item.pinned:
        lines.append(f"  pinned, scope {item.pinned}")
    elif item.closed:
        lines.append(f"  no longer holds, since line {item.closed}")
    else:
        lines.append(f"  last came up in turn {item.turn} of {ledger.turn}")
    lines += ["", *(f"  {name:10}{score:5.2f}  {why}" for name, (score, why) in placed.voices.items())]
    return data, "\n".join(lines)


def _quoted(label: str, said: Quote) -> str:
    line = f", line {said.source.line}" if said.source.line else ""
    return f"  {label} ({said.source.speaker}{line}): {said.text}"
