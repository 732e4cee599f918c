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
from phoenix.redact import redact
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


def parse(text: str, where: object) -> Checkpoint:
    """Raises `UserError`, with the line, if the text is no checkpoint. Secrets in it are redacted."""
    data = yamlio.parse(text, where)
    if not isinstance(data, dict) or not Checkpoint.model_fields.keys() & {str(key).lower() for key in data}:
        raise UserError(f"{where} is not a Phoenix checkpoint: it has none of the keys, such as `goal` or `rules`.")
    version = next((value for key, value in data.items() if str(key).lower() == "schema_version"), SCHEMA_VERSION)
    if str(version).isdecimal() and int(version) > SCHEMA_VERSION:
        raise NewerData(where)
    try:
        return Checkpoint.model_validate(_redacted(data))
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(str(step) for step in first["loc"] if isinstance(step, str))
        problem = re.sub(r" or instance of \w+", "", first["msg"])
        raise UserError(f"{where}, line {yamlio.line_of(text, first['loc'])}: `{key}`: {problem}.") from None


def load(path: Path) -> Checkpoint:
    return parse(read_text(path), path)


def _redacted(value: object) -> object:
    if isinstance(value, dict):
        return {redact(str(key)): _redacted(each) for key, each in value.items()}
    if isinstance(value, list | set | tuple):
        return [_redacted(each) for each in value]
    return value if value is None or isinstance(value, int | float | datetime) else redact(str(value))
