"""Where a handoff's files are. A repository may bring links by their names, to anywhere."""

import os
import re
from contextlib import AbstractContextManager
from pathlib import Path

from phoenix.errors import UserError
from phoenix.store.files import locked, write_atomically
from phoenix.text import read_text

PAGE = "HANDOFF.md"
BUFFER = ".claude/buffer/handoff.json"
SESSIONS = "sessions"


def inside(root: Path, name: str) -> Path:
    """The real path of a file of the project. Raises `UserError` if a link leads out of it, or to some other file."""
    root, real = Path(os.path.realpath(root)), Path(os.path.realpath(root / name))
    if not real.is_relative_to(root) or ".git" in real.relative_to(root).parts or real.name != Path(name).name:
        raise UserError(f"{root / name} is not used, because a link takes it to {real}. Replace that link.")
    if blocking := next((folder for folder in real.parents if folder.is_file()), None):
        raise UserError(f"{blocking} is a file, so {name} cannot be there. Rename it.")
    return real


def read(path: Path, limit: int) -> str:
    """Raises `UserError` for a file that git left half merged, as it does when two people have committed a handoff."""
    text = read_text(path, limit)
    if (conflict := re.search(r"(?m)^<{7} ", text)) and "\n>>>>>>> " in text:
        line = text.count("\n", 0, conflict.start()) + 1
        raise UserError(f"{path}, line {line}: a merge conflict is left here. Resolve it.")
    return text


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, text.encode("utf-8", "backslashreplace"), 0o644)


def lock(home: Path) -> AbstractContextManager[None]:
    """Hold it from reading handoff.json to writing it."""
    return locked(home / "run" / "handoff.lock", 5)
