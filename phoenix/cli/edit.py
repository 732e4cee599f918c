"""`phoenix edit`: change a session's entries in an editor."""

import os
import shlex
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from phoenix.cli import values
from phoenix.cli.common import Here, here, running_in
from phoenix.cli.output import add_json, emit
from phoenix.errors import NewerData, UserError
from phoenix.model import Curation, Speaker
from phoenix.paths import find_program
from phoenix.session import OpenSession, edits, saving
from phoenix.store import checkpoints
from phoenix.store.files import write_atomically

_DONE = {"add": "added", "edit": "changed", "forget": "forgotten"}


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "what", nargs="?", type=values.name, metavar="FILE or SESSION", help="default: the current session"
    )
    add_json(parser)


def run(args: Namespace) -> None:
    """Open a draft in the editor and take it in. A running session may rewrite the checkpoint itself meanwhile."""
    with here() as place:
        changes = _edit_as_model(place, args.what) if running_in() else _edit_as_user(place, args.what)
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


def _edit_as_user(place: Here, name: str | None) -> list[Curation]:
    with place.change(name) as opened:
        session = opened.session
        draft = checkpoints.draft(place.manager.home, session.project, session.id)
        if not draft.exists() or checkpoints.is_untouched(draft.read_bytes()):
            _start_draft(opened, draft)
    kept = "Your edit is kept: run `phoenix edit` again to mend it."
    changes = _edit(place, session.id, draft, "user", kept)
    draft.unlink()
    return changes


def _start_draft(opened: OpenSession, draft: Path) -> None:
    """Make the draft from the checkpoint, or from an edit of it that was refused."""
    file = Path(opened.session.file)
    if file.is_file() and not edits.is_sound(opened):
        write_atomically(draft, file.read_bytes())
        file.unlink()
        _write(opened)
    else:
        write_atomically(draft, _write(opened).read_bytes())


def _edit_as_model(place: Here, name: str | None) -> list[Curation]:
    """Edit a draft that is not kept, so that nothing in it can pass for the user's later."""
    with place.change(name) as opened:
        session = opened.session
        draft = checkpoints.draft(place.manager.home, session.project, session.id).with_suffix(".model.yaml")
        write_atomically(draft, _write(opened).read_bytes())
    try:
        return _edit(place, session.id, draft, "assistant", "Run `phoenix edit` to start again.")
    finally:
        draft.unlink(missing_ok=True)


def _edit(place: Here, session_id: str, draft: Path, speaker: Speaker, advice: str) -> list[Curation]:
    _open_editor(draft, advice)
    with place.change(session_id) as opened:
        try:
            changes = edits.take_in(opened, draft, speaker)
        except NewerData:
            raise
        except UserError as error:
            raise UserError(f"{error} {advice}") from None
        _write(opened)
    return changes


def _write(opened: OpenSession) -> Path:
    return saving.write(opened, None if opened.session.history else "manual")


def _words(editor: str) -> list[str]:
    """Return the editor's command line. On Windows a backslash is part of a path, and `code` is code.cmd."""
    if sys.platform != "win32":
        return shlex.split(editor)
    program, *options = [editor] if os.path.isfile(editor) else _split_keeping_backslashes(editor)
    if not (found := find_program(program, os.environ.get("PATH", "")) or (os.path.isabs(program) and program)):
        raise FileNotFoundError(program)
    return [os.path.normpath(found), *options]


def _split_keeping_backslashes(line: str) -> list[str]:
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.escape, words.commenters = True, "", ""
    return list(words)


def _open_editor(path: Path, advice: str) -> None:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if sys.platform == "win32" else "vi")
    try:
        code = subprocess.run([*_words(editor), str(path)]).returncode
    except (OSError, ValueError):
        if checkpoints.is_untouched(path.read_bytes()):
            path.unlink()
        raise UserError(f"The editor `{editor}` did not start. Set EDITOR to yours.") from None
    if code:
        raise UserError(f"The editor exited with {code}, so nothing was changed. {advice}")
