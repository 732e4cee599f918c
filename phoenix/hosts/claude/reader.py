"""Lines of a transcript file, which is only ever read."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from phoenix.errors import UserError
from phoenix.hosts.claude import ahead, rows
from phoenix.hosts.claude.state import state_of
from phoenix.model import Cursor, Event
from phoenix.text import digest, encoding_of

ROW_LIMIT = 32 << 20  # a pasted image makes a row of a few megabytes
_SEALED = 256

# Most bytes are bookkeeping that names its type first. Passing over it unparsed is the reader's main saving.
_BOOKKEEPING = (b'{"type":"api-request', b'{"type":"file-history', b'{"type":"progress"')
_MISSHAPEN = (
    ValueError,
    TypeError,
    AttributeError,
    LookupError,
    RecursionError,
    OverflowError,
)  # what a bad row raises
_decode = json.JSONDecoder(strict=False).decode


def read(path: Path, cursor: Cursor, *, most: int | None = None, final: bool = False) -> Iterator[Event]:
    """Yield the events after the cursor, and move it. Use the iterator up before keeping the cursor.

    It stops at the first row past `most` bytes. A last line without its line break waits, unless `final` says that
    the file is complete. Raises `OSError`.
    """
    events = _read(path, cursor, most, final)
    unread = path.stat().st_size - cursor.offset
    return (
        ahead.in_child(events, cursor) if min(unread, most or unread) > ahead.LEAST and ahead.is_possible() else events
    )


def _read(path: Path, cursor: Cursor, most: int | None, final: bool) -> Iterator[Event]:
    with path.open("rb", buffering=1 << 16) as file:
        offset, line, start = cursor.offset, cursor.line, cursor.offset
        for data, size in _lines(file, offset, final):
            line += 1
            if not data.startswith(_BOOKKEEPING):
                try:
                    found = rows.events(_parse(data), line, offset, cursor)
                except _MISSHAPEN:
                    cursor.skipped += not data.isspace()
                else:
                    yield from found
            offset += size
            if most is not None and offset - start >= most:
                break
        if offset != start:
            cursor.offset, cursor.line, cursor.seal = offset, line, _seal(file, offset)
    if final:
        yield from rows.unrecorded(state_of(cursor))


def read_whole(path: Path, cursor: Cursor) -> Iterator[Event]:
    """Yield all events of a file that the user named, in any encoding. Raises `UserError` if it is no transcript."""
    if not path.is_file():
        raise UserError(f"{path} is not a file." if path.exists() else f"{path} does not exist.")
    if not path.stat().st_size:
        raise UserError(f"{path} is empty.")
    with as_utf8(path) as readable:
        yield from read(readable, cursor, final=True)
    if not cursor.rows:
        raise UserError(f"{path} holds no Claude Code conversation: expected JSON lines with user and assistant rows.")


def opening(path: Path, cursor: Cursor, *, final: bool = False) -> Event | None:
    """The first event of the conversation. The cursor learns what its row says, and is of no use for reading on."""
    return next((event for event in _read(path, cursor, None, final) if cursor.rows), None)


@contextmanager
def as_utf8(path: Path) -> Iterator[Path]:
    """The file itself, or a temporary copy of one that was saved in another encoding."""
    with path.open("rb") as file:
        encoding = encoding_of(file.read(4))
    if encoding == "utf-8-sig":
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, path.name)
        with path.open(encoding=encoding, errors="replace") as source, copy.open("w", encoding="utf-8") as target:
            shutil.copyfileobj(source, target)
        yield copy


def continues(path: Path, cursor: Cursor) -> bool:
    """Whether the file is still the one that the cursor has read, neither cut short nor replaced."""
    with path.open("rb", buffering=0) as file:
        return not cursor.offset or _seal(file, cursor.offset) == cursor.seal


def added_text(path: Path, start: int, end: int) -> Iterator[str]:
    """What the rows between two offsets add to the context, replies apart. It is not redacted: only measure it."""
    with path.open("rb") as file:
        for data, size in _lines(file, start, final=False):
            if start >= end:
                return
            start += size
            if not data.startswith(_BOOKKEEPING):
                try:
                    yield rows.sent_text(_parse(data))
                except _MISSHAPEN:
                    continue


def _parse(data: bytes) -> Any:
    return _decode(data.decode("utf-8", "replace").removeprefix("\ufeff"))


def _lines(file: BinaryIO, offset: int, final: bool) -> Iterator[tuple[bytes, int]]:
    """Each line with its size. A line past the limit is given as empty, and never held in memory."""
    file.seek(offset)
    while data := file.readline(ROW_LIMIT):
        size, end = len(data), data
        if size == ROW_LIMIT:
            data = b""
            while end and not end.endswith(b"\n"):
                end = file.readline(1 << 20)
                size += len(end)
        if not end.endswith(b"\n") and not final:
            return
        yield data, size


def _seal(file: BinaryIO, offset: int) -> str:
    size = min(offset, _SEALED)
    file.seek(0)
    head = file.read(size)
    file.seek(offset - size)
    return digest((head + file.read(size)).hex())
