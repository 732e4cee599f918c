"""`phoenix undo`: take back the last `remember`, `forget` of an item, `done` or edit."""

from argparse import ArgumentParser, Namespace

from phoenix.cli.common import here
from phoenix.cli.output import add_json, emit
from phoenix.errors import UserError
from phoenix.session import corrections, refreshing


def arguments(parser: ArgumentParser) -> None:
    add_json(parser)


def run(args: Namespace) -> None:
    with here() as place:
        if place.speaker != "user":
            raise UserError("Only the user can undo: `/phoenix undo`, or this command in a terminal of their own.")
        manager, session_id = place.manager, place.current()
        refreshing.refresh_file(manager, session_id)  # an edit that was just saved is the last change
        undone = corrections.undo(manager, place.project.key)
        for name in {session_id, *(entry.session for entry in undone)}:
            refreshing.refresh_file(manager, name if manager.sessions.revision(name) else "")
        refreshing.refresh_all(manager, [entry.id for entry in undone], but=session_id)
    data = [entry.model_dump(include={"id", "action"}) for entry in undone]
    emit(args.json, data, f"Undone: {corrections.told_of_undoing(undone)}.{corrections.words_undone(undone)}")
