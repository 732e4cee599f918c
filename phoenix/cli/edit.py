"""`phoenix edit`: change a session's entries in an editor."""

import os
import shlex
import subprocess
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from phoenix.cli import values
from phoenix.cli.common import here
from phoenix.cli.output import add_json, emit
from phoenix.errors import NewerData, UserError
from phoenix.session import edits, saving
from phoenix.store import checkpoints
from phoenix.store.files import write_atomically
from phoenix.text import read_text

_DONE = {"add": "added", "edit": "changed", "forget": "forgotten"}


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "what", nargs="?", type=values.name, metavar="FILE or SESSION", help="default: the current session"
    )
    add_json(parser)


def run(args: Namespace) -> None:
    """The user edits a draft, since a running session may rewrite the checkpoint meanwhile."""
    with here() as place:
        with place.change(args.what) as opened:
            session = opened.session
            draft = checkpoints.draft(place.manager.home, session.project, session.id)
            if not draft.exists():
                if session.file and Path(session.file).exists() and not edits.is_sound(opened):
                    write_atomically(draft, Path(session.file).read_bytes())
                    Path(session.file).unlink()
                path = saving.write(opened, None if session.history else "manual")
                if not draft.exists():
                    write_atomically(draft, path.read_bytes())
        _open_editor(draft)
        with place.change(session.id) as opened:
            try:
                changes = edits.take_in(opened, read_text(draft), draft)
            except NewerData:
                raise
            except UserError as error:
                raise UserError(f"{error} Your edit is kept: run `phoenix edit` again to mend it.") from None
            saving.write(opened, None if opened.session.history else "manual")
        draft.unlink()
    done = Counter[str](change.action for change in changes)
    tally = {word: done[action] for action, word in _DONE.items()}
    said = ", ".join(f"{number} {word}" for word, number in tally.items() if number)
    emit(
        args.json,
        tally,
        f"Entries: {said}."
        if said
        else "No entry changed. Wells, files and the note are derived, and cannot be edited.",
    )


def _open_editor(path: Path) -> None:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    try:
        code = subprocess.run([*shlex.split(editor), str(path)]).returncode
    except (OSError, ValueError):
        if checkpoints.is_untouched(path.read_bytes()):
            path.unlink()
        raise UserError(f"The editor `{editor}` did not start. Set EDITOR to yours.") from None
    if code:
        raise UserError(f"The editor exited with {code}, so nothing was changed. The draft is kept: {path}")
