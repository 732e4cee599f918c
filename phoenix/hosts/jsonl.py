"""Files of JSON lines, in which hosts keep their transcripts. They are only ever read."""

import io
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from phoenix.model import Cursor
from phoenix.text import digest

ROW_LIMIT = 32 << 20  # a pasted image makes a row of a few megabytes
MISSHAPEN = (
    ValueError,
    TypeError,
    AttributeError,
    LookupError,
    RecursionError,
    OverflowError,
)  # what a bad row raises
_SEALED = 256
_TAILS = (1 << 14, 1 << 18, 1 << 22)  # bytes that are read back from the end, in turn


class JsonLines:
    """What every `Transcript` in such a file has. Its offsets are bytes of UTF-8."""

    def __init__(self, path: Path | str) -> None:
        self._path = path

    def _open(self) -> BinaryIO:
        file = open(self._path, "rb", buffering=1 << 14)  # noqa: SIM115
        if not (encoding := json.detect_encoding(file.read(4))).startswith("utf-16"):
            return file
        with file:  # a copy that somebody saved through PowerShell or an editor
            return io.BytesIO(Path(self._path).read_text(encoding, "replace").encode())

    def end(self) -> int | None:
        if not os.path.isfile(self._path):
            return None
        with self._open() as file:
            return file.seek(0, os.SEEK_END)

    def modified(self) -> float:
        return os.path.getmtime(self._path) if os.path.isfile(self._path) else 0

    def is_complete(self) -> bool:
        with self._open() as file:
            file.seek(-1, os.SEEK_END)
            return file.read() in b"}\n"

    def continues(self, cursor: Cursor) -> bool:
        with self._open() as file:
            return not cursor.offset or seal(file, cursor.offset) == cursor.seal

    def first_row(self) -> dict[str, Any]:
        """Return the first line's object, or an empty one."""
        with suppress(OSError, *MISSHAPEN):
            if os.path.isfile(self._path):
                with self._open() as file:
                    return dict(json.loads(next(lines(file, 0, final=True), (b"",))[0]))
        return {}

    def lines_between(self, start: int, end: int) -> Iterator[bytes]:
        with self._open() as file:
            for data, size in lines(file, start, final=False):
                if start >= end:
                    return
                start += size
                yield data

    def last_rows(self, end: int | None = None) -> Iterator[dict[str, Any]]:
        """Yield the objects near the end, or near an offset, the last first."""
        with self._open() as file:
            end = file.seek(0, os.SEEK_END) if end is None else end
            for size in _TAILS:
                start = file.seek(max(end - size, 0))
                first, *tail = file.read(end - start).split(b"\n")
                for data in reversed(tail if start else [first, *tail]):
                    with suppress(*MISSHAPEN):
                        yield dict(json.loads(data))
                end = start and start + len(first)


def lines(file: BinaryIO, offset: int, final: bool) -> Iterator[tuple[bytes, int]]:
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


def seal(file: BinaryIO, offset: int) -> str:
    size = min(offset, _SEALED)
    file.seek(0)
    head = file.read(size)
    file.seek(offset - size)
    return digest((head + file.read(size)).hex())
