"""`phoenix forget`: remove an item for good, or erase a whole session or project."""

from argparse import ArgumentParser, Namespace

from phoenix.cli.common import Here, confirm, here, running_in
from phoenix.cli.output import add_json, emit
from phoenix.daemon import control
from phoenix.errors import UserError
from phoenix.maintenance import erasing, rebuilding
from phoenix.session import corrections, refreshing
from phoenix.text import count, one_line, short_id

_CURRENT = object()


def arguments(parser: ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument(
        "item", nargs="*", default=[], metavar="ID or WORDS", help="one id or several, or words that only one item has"
    )
    what.add_argument(
        "--session", nargs="?", const=_CURRENT, metavar="SESSION", help="erase it; default: the current one"
    )
    what.add_argument("--project", action="store_true", help="erase this project's sessions, memory and pins")
    parser.add_argument("--yes", action="store_true", help="erase without asking")
    add_json(parser)


def run(args: Namespace) -> None:
    with here(erasing=True) as place:
        data, text = (_forget if args.item else _erase_project if args.project else _erase_session)(place, args)
    emit(args.json, data, text)


def _forget(place: Here, args: Namespace) -> tuple[object, str]:
    from phoenix.memory import searching  # erasing works without it

    session_id = place.current()
    items = searching.items_named(place.manager, place.env, place.project.key, session_id, words := " ".join(args.item))
    corrections.forget(place.manager, place.project.key, items, words)
    refreshing.refresh_file(place.manager, session_id)
    refreshing.refresh_all(place.manager, [item.id for item in items], but=session_id)
    data = [item.model_dump(include={"id", "kind", "text"}) for item in items]
    return data[0] | {"items": data}, "\n".join(f"Forgot {item.id}: {item.text}" for item in items)


def _erase_session(place: Here, args: Namespace) -> tuple[object, str]:
    if args.session == "":  # such as an unset variable in a script
        raise UserError("The session's name is empty. `phoenix list` shows the sessions.")
    name = place.session_id(None if args.session is _CURRENT else args.session, changing=True)
    title = one_line(place.manager.peek(name).session.title, 60)
    _prepare(place, args, f"session {short_id(name)} ({title})" if title else f"session {short_id(name)}")
    erasing.erase_session(place.manager, name)
    return {"sessions": 1}, f"Erased session {short_id(name)}. The client's own transcript is untouched."


def _erase_project(place: Here, args: Namespace) -> tuple[object, str]:
    own, *chats = [place.project] if running_in() else erasing.projects_in(place.manager, place.project)
    also = f", with {count(len(chats), 'conversation')}" if chats else ""
    _prepare(place, args, f"all sessions, memory and pins of {own.root}{also}")
    erased = sum(erasing.erase_project(place.manager, project) for project in (own, *chats))
    told = f"Erased {count(erased, 'session')} of {own.name}{also}. The client's own transcripts are untouched."
    return {"sessions": erased}, told


def _prepare(place: Here, args: Namespace, what: str) -> None:
    confirm(what, yes=args.yes)
    control.stop(place.env)  # it holds sessions and vectors in its memory. The next hook starts another.
    rebuilding.rebuild(place.manager, place.project, place.env)  # so that no checkpoint is missed
