"""Finds rollout files, and joins those that make up one thread.

A fork or a rewind begins a new file without the history. Its first row names the file that holds it, and how much of
that counts. Joined, they make a transcript that only ever grows: a thread's own files follow one another whole, after
what it was forked from.
"""

import io
import mmap
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from phoenix.hosts.fields import Fields
from phoenix.hosts.jsonl import JsonLines
from phoenix.yamlio import table

_ID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_NAME = re.compile(rf"rollout-.*?-(?P<thread>{_ID})(?:_(?P<rewind>{_ID}))?\.jsonl")
_MOST_FORKS = 100


@dataclass(frozen=True, slots=True)
class Header:
    """What a file's first row tells."""

    thread: str
    is_subagent: bool
    is_scripted: bool  # a program began the thread
    is_driven: bool  # a program began it through the server that editors use
    has_items: bool  # or it is of the older kind, which has an event for each sort of thing
    base: str  # the id of the file that holds the history
    base_size: int


@dataclass(frozen=True, slots=True)
class Part:
    path: Path
    size: int  # the bytes of it that count
    is_rewind: bool = False


def header(path: Path) -> Header | None:
    """Return what the first row tells, or None if the file is no rollout, or not yet."""
    try:
        return _header(path, path.stat().st_ino)
    except (OSError, ValueError):
        return None


@lru_cache(maxsize=256)
def _header(path: Path, inode: int) -> Header:
    row = JsonLines(path).first_row()
    if row.get("type") != "session_meta":
        raise ValueError("which is not cached, since the row may still be written")
    meta = Fields(row.get("payload"))
    return Header(
        thread=meta.name("id"),
        is_subagent=isinstance(meta.at("source"), dict) and not meta.at("source", "custom"),
        is_scripted=meta.text("source") in ("exec", "mcp") or meta.text("originator") == "codex_exec",
        is_driven=bool(re.search(table("hosts/codex")["programs"], meta.name("originator"))),
        has_items=meta.text("history_mode") == "paginated",
        base=meta.name("history_base", "thread_id"),
        base_size=size if isinstance(size := meta.at("history_base", "end_byte_offset"), int) and size > 0 else 0,
    )


def ids_of(path: Path) -> tuple[str, str]:
    """Return the id of the thread that a file is named for, and the file's own. A thread's later ones are greater."""
    found = _NAME.fullmatch(path.name)
    return (found["thread"], found["rewind"] or found["thread"]) if found else (str(path), "")


def _home_of(path: Path) -> Path | None:
    stores = (folder for folder in path.absolute().parents[:4] if folder.name in ("sessions", "archived_sessions"))
    return next((folder.parent for folder in stores), None)


def _named_with(name: str, beside: Path) -> list[Path]:
    if not re.fullmatch(_ID, name):
        return []
    home, pattern = _home_of(beside), f"rollout-*{name}*.jsonl"
    kept = [*home.glob(f"sessions/*/*/*/{pattern}"), *home.glob(f"archived_sessions/{pattern}")] if home else []
    return sorted(kept or beside.parent.glob(pattern), key=ids_of)


def find(name: str, beside: Path) -> Path | None:
    """Return the file with this id, from the same store as another."""
    return next((path for path in _named_with(name, beside) if ids_of(path)[1] == name), None)


def located(path: Path) -> Path:
    """Return where a file is now, since archiving moves it."""
    if os.path.isfile(path) or not (home := _home_of(path)):
        return path
    return archived if os.path.isfile(archived := home / "archived_sessions" / path.name) else path


def parts(path: Path) -> tuple[Part, ...]:
    """Return the files that are read as one, in their order. The last is this one, and has no size yet."""
    found, (thread, own) = header(path), ids_of(path)
    if not found or found.is_subagent or not (found.base or own not in ("", thread)):
        return (Part(path, 0),)
    if not all(each.path.is_file() for each in _remembered_parts(path)):
        _remembered_parts.cache_clear()
    return _remembered_parts(path)


@lru_cache(maxsize=256)
def _remembered_parts(path: Path) -> tuple[Part, ...]:
    return tuple(_up_to(path, 0, _MOST_FORKS))


def _up_to(path: Path, size: int, forks: int) -> list[Part]:
    thread, own = ids_of(path)
    older = [each for each in _named_with(thread, path) if ids_of(each)[0] == thread and ids_of(each)[1] < own]
    first, *later = [*(Part(each, _whole_lines(each)) for each in older), Part(path, size)]
    found = header(first.path)
    base = find(found.base, path) if found and forks else None
    history = _up_to(base, min(found.base_size, _whole_lines(base)), forks - 1) if found and base else []
    return [*history, first, *(replace(each, is_rewind=True) for each in later)]


def _whole_lines(path: Path) -> int:
    """Return the size of a file without an unfinished last line."""
    if not path.stat().st_size:
        return 0
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.rfind(b"\n") + 1


def starts(joined: tuple[Part, ...]) -> Iterator[tuple[int, Part]]:
    offset = 0
    for part in joined:
        yield offset, part
        offset += part.size


def rewinds(joined: tuple[Part, ...]) -> dict[int, int]:
    """Return, for each offset at which a rewind's file begins, the offset from which the rows are abandoned."""
    places = {ids_of(part.path)[1]: offset for offset, part in starts(joined)}
    found = ((offset, header(part.path)) for offset, part in starts(joined) if part.is_rewind)
    return {offset: places[top.base] + top.base_size if top.base in places else 0 for offset, top in found if top}


def rows_in_force(path: Path) -> Iterator[dict[str, Any]]:
    """Yield the latest rows that no rewind has abandoned, the last first."""
    size, seen = None, set[Path]()
    while path not in seen:
        seen.add(path)
        yield from JsonLines(path).last_rows(size)
        if not ((found := header(path)) and (base := find(found.base, path))):
            return
        path, size = base, found.base_size


class Joined(io.RawIOBase):
    """Reads the parts as one file."""

    def __init__(self, joined: tuple[Part, ...]) -> None:
        self._parts = list(starts((*joined[:-1], replace(joined[-1], size=joined[-1].path.stat().st_size))))
        self._size, self._position = sum(part.size for _, part in self._parts), 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        for start, part in self._parts:
            if start <= self._position < start + part.size:
                with part.path.open("rb", buffering=0) as file:
                    file.seek(self._position - start)
                    count = file.readinto(memoryview(buffer)[: start + part.size - self._position]) or 0
                self._position += count
                return count
        return 0
