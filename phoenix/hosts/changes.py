"""Changes to a host's own files. They are worked out whole before any is made, and keep what is the user's."""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from phoenix import jsonio
from phoenix.errors import UserError
from phoenix.store.files import write_atomically
from phoenix.text import read_text

MARK = "phoenix-sessions"  # by which Phoenix knows what it has installed
SERVER = ["-I", "-m", "phoenix", "mcp"]  # the interpreter's arguments for the MCP server
Json = dict[str, Any]
_LIMIT = 256 << 20  # bytes


@dataclass(frozen=True)
class Change:
    what: str  # empty for bookkeeping, of which the user is not told
    path: Path
    make: Callable[[], object]


def make(changes: list[Change], told: str) -> Iterator[str]:
    for change in changes:
        change.make()
        if change.what:
            yield told.format(what=change.what, path=change.path)


def read(path: Path) -> Json:
    """Return a settings file's object, or an empty one if there is no file. Raises `UserError`."""
    text = read_text(path, _LIMIT) if path.exists() else ""
    return jsonio.parse_object(text, path) if text.strip() else {}


def section(data: Json, *keys: str) -> Json:
    """Return the object under the keys, or an empty one if there is none."""
    for key in keys:
        data = found if isinstance(found := data.get(key), dict) else {}
    return data


def write(path: Path, data: Json) -> None:
    """Write a settings file in the indentation that it has."""
    indent = re.search(r'\n([ \t]+)"', read_text(path, _LIMIT)) if path.exists() else None
    write_text(path, json.dumps(data, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n")


def write_text(path: Path, text: str) -> None:
    """Write one of the user's files. A symbolic link, the file's mode and its line endings are kept."""
    real = Path(os.path.realpath(path))
    if real.exists() and (before := real.read_bytes()).count(b"\r\n") == before.count(b"\n") > 0:
        text = text.replace("\n", "\r\n")
    mode = real.stat().st_mode & 0o777 if real.exists() else 0o600
    write_atomically(real, text.encode("utf-8", "backslashreplace"), mode)


@contextmanager
def editing(path: Path, what: str, changes: list[Change]) -> Iterator[Json]:
    before = read(path)
    data = deepcopy(before)
    try:
        yield data
    except (UserError, AttributeError, TypeError) as error:
        cause = error if isinstance(error, UserError) else "it is not in the shape that its client writes"
        raise UserError(f"{path}: {cause}. It was left untouched; mend it and try again.") from None
    if data != before:
        changes.append(Change(what, path, partial(write, path, data)))


def file_change(what: str, path: Path, text: str, mode: int = 0o600) -> list[Change]:
    content = text.encode("utf-8", "surrogateescape")
    if path.is_file() and path.read_bytes() == content and path.stat().st_mode & 0o100 >= mode & 0o100:
        return []
    return [Change(what, path, partial(write_atomically, path, content, mode))]


def delete(path: Path, folders: int) -> None:
    """Delete a file, and up to so many folders above it that are then empty."""
    path.unlink(missing_ok=True)
    with suppress(OSError):
        for folder in path.parents[:folders]:
            folder.rmdir()
