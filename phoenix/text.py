"""Text as people save it, and as it is safe to store, count and show."""

import json
import re
import time
from pathlib import Path
from typing import Any
from zlib import crc32

from phoenix.errors import UserError

FILE_LIMIT = 8 << 20

# Terminal sequences (CSI, OSC), then lone control characters, direction overrides and invisible tag characters.
_UNSAFE = re.compile(
    "\x1b\\[[0-?]{0,32}[ -/]{0,4}[@-~]|\x1b\\][^\x07\x1b\n]{0,500}(?:\x07|\x1b\\\\)?"
    "|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff\U000e0000-\U000e007f]"
)
_BREAKS = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_SYSTEM_TAG = re.compile(r"<(?=\s{0,9}/?\s{0,9}system[-_ ]?(?:reminder|instruction|prompt|message|>))", re.IGNORECASE)
_PLAIN = bytes([9, 10, *range(32, 127), *range(128, 256)])
_WIDE_UNSAFE = re.compile("[\x80-\x9f\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff\U000e0000-\U000e007f]")


def clean(text: str) -> str:
    """Return text that SQLite, YAML and a terminal all take as plain text. Its only line break is `\\n`."""
    controls = text.encode("utf-8", "ignore").translate(None, _PLAIN)
    if not controls and (text.isascii() or not _WIDE_UNSAFE.search(text)):
        return text
    return _UNSAFE.sub("", _BREAKS.sub("\n", text))


def units(text: str) -> int:
    """Length in UTF-16 code units, which is how a host may count a hook's output."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def one_line(text: str, limit: int | None = None) -> str:
    """Collapse white space; past `limit` characters, cut at a word where there is one, and mark the cut."""
    text = " ".join(text.split())
    if limit is None or len(text) <= limit:
        return text
    head = text[: limit - 1]
    space = head.rfind(" ")
    return (head[:space] if space > limit * 0.6 else head) + "…"


def is_question(text: str) -> bool:
    return text.endswith(("?", "？"))


def count(number: int, noun: str) -> str:
    """`1 rule`, `1,200 rules`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def read_text(path: Path, limit: int = FILE_LIMIT) -> str:
    """Read a file that a person may have saved: any BOM, UTF-16, any line ending. Raises `UserError` or `OSError`."""
    if path.exists() and not path.is_file():
        raise UserError(f"{path} is not a regular file.")
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise UserError(f"{path} is larger than the limit of {limit:,} bytes.")
    try:
        return data.decode(json.detect_encoding(data)).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path}, line {line}: this is neither UTF-8 nor UTF-16. Save the file as UTF-8.") from None


def digest(text: str) -> str:
    """Return a checksum that tells texts apart, and is too short to give one away."""
    return f"{crc32(text.encode('utf-8', 'replace')):08x}"


def short_id(session_id: str) -> str:
    """Return the eight characters by which a session is shown. A version 7 UUID starts with the time, so its last."""
    return session_id[-8:] if len(session_id) == 36 and session_id[13:15] == "-7" else session_id[:8]


def keep_latest(mapping: dict[Any, Any], most: int) -> None:
    """Drop the oldest entries until `most` are left."""
    while len(mapping) > most:
        del mapping[next(iter(mapping))]


def ago(moment: float) -> str:
    """`3 hours ago`."""
    seconds = time.time() - moment
    for unit, size in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= size:
            return f"{count(int(seconds // size), unit)} ago"
    return "just now"


def without_system_tags(text: str) -> str:
    """Escape the tags with which a host speaks to its model, so that no quotation can open or close one."""
    return _SYSTEM_TAG.sub("&lt;", text) if "<" in text else text
