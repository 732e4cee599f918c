"""Checkpoint files: where they go, and their text."""

import re
from datetime import UTC, datetime
from pathlib import Path
from zlib import crc32

from pydantic import ValidationError

from phoenix import yamlio
from phoenix.errors import NewerData, UserError
from phoenix.model import Checkpoint, Project
from phoenix.model.checkpoint import SCHEMA_VERSION
from phoenix.store import as_typed
from phoenix.text import read_text

SUFFIX = ".phoenix.yaml"

# The first line holds a sum of the rest, so a file tells by itself whether anybody has touched it.
_HEADING = "# Phoenix checkpoint {:08x}. Entries that you change, add or delete here stay that way.\n"


def local_mark(home: Path, project: str) -> Path:
    """This file exists while the project keeps its checkpoints in its own `sessions/`."""
    return home / "projects" / project / "keep-in-project"


def own_folder(home: Path, project: str) -> Path:
    return home / "projects" / project / "sessions"


def draft(home: Path, project: str, session_id: str) -> Path:
    """Where `phoenix edit` keeps the user's work until it is valid."""
    return home / "projects" / project / "drafts" / f"{crc32(session_id.encode()):08x}.yaml"


def folder(home: Path, project: Project) -> Path:
    inside = project.root / "sessions"
    # A repository could bring a link by that name, to anywhere.
    if local_mark(home, project.key).exists() and project.root.is_dir() and not inside.is_symlink():
        return inside
    return own_folder(home, project.key)


def free_name(place: Path, session_id: str, created: float, topic: list[str]) -> Path:
    """`DATE-TOPIC.phoenix.yaml`, made longer if another session has that name."""
    words = "-".join(re.findall(r"[^\W_]+", " ".join(topic).lower())[:5])[:40].strip("-") or "session"
    stem = f"{datetime.fromtimestamp(created, UTC).astimezone():%Y-%m-%d}-{words}"
    path, number = place / f"{stem}{SUFFIX}", 1
    while path.exists() and not _is_of(path, session_id):
        number += 1
        path = place / f"{stem}-{number}{SUFFIX}"
    return path


def _is_of(path: Path, session_id: str) -> bool:
    with path.open("rb") as file:
        return yamlio.dump({"session_id": session_id}).encode() in file.read(500)


def text_of(checkpoint: Checkpoint) -> str:
    body = yamlio.dump(checkpoint.data())
    return _HEADING.format(crc32(body.encode())) + body


def is_untouched(data: bytes) -> bool:
    heading, _, body = data.partition(b"\n")
    return (
        f"\nschema_version: {SCHEMA_VERSION}\n".encode() in data[:200]
        and heading + b"\n" == _HEADING.format(crc32(body)).encode()
    )


def written_at(data: bytes) -> float:
    """Return when Phoenix wrote an untouched file, without parsing it."""
    found = re.search(rb'\nupdated: "(.+)"\n', data)
    return datetime.fromisoformat(found[1].decode()).timestamp() if found else 0


def parse(text: str, where: object) -> Checkpoint:
    """Read a checkpoint and redact it. Raises `UserError`, with the line, if it is invalid or ambiguous."""
    document = yamlio.Document(text, where)
    if not any(yamlio.child(document.root, key) for key in Checkpoint.model_fields):
        raise UserError(f"{where} is not a Phoenix checkpoint: it has none of the keys, such as `goal` or `rules`.")
    version = document.nearest(("schema_version",)).value
    if isinstance(version, str) and version.isdecimal() and int(version[:9]) > SCHEMA_VERSION:
        raise NewerData(where)
    data = as_typed.read(document, by_hand=not is_untouched(text.encode(errors="replace")))
    try:
        return Checkpoint.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(str(step) for step in first["loc"] if isinstance(step, str))
        problem = re.sub(r" or instance of \w+", "", first["msg"])
        raise document.refusal(document.nearest(first["loc"]), f"`{key}`: {problem}.") from None


def load(path: Path) -> Checkpoint:
    return parse(read_text(path), path)


def require_sections(text: str, where: object, original: Checkpoint) -> None:
    """Refuse an edit that lacks the key of a section which had entries: they would be forgotten, or join another."""
    document = yamlio.Document(text, where)
    for kind, entries in original.sections().items():
        node = document.root
        for key in as_typed.SECTIONS[kind]:
            node = yamlio.child(node, key)
        if entries and not node:
            problem = f"`{key}:` is missing. Put it back; to forget all that it held, leave it empty."
            raise UserError(f"{where}, line {_line_of_gap(document, kind, entries[0].id or '')}: {problem}")


def _line_of_gap(document: yamlio.Document, kind: str, first_id: str) -> int:
    """Return the line of a section's first entry, or else of the key that follows the section."""
    keys = list(Checkpoint.model_fields)
    following = tuple(f"{key}:" for key in keys[keys.index(as_typed.SECTIONS[kind][0]) + 1 :])
    lines = list(enumerate(document.lines, 1))
    found = [number for number, line in lines if first_id in line]
    found += [number for number, line in lines if line.startswith(following)]
    return found[0] if found else len(lines)
