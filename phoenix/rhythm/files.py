"""The names and the text of rhythm files."""

from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from phoenix import jsonio
from phoenix.errors import NewerData, UserError
from phoenix.rhythm.records import SCHEMA_VERSION, RhythmIndex, SessionRhythm
from phoenix.text import read_text

SUFFIX = ".rhythm.json"
INDEX = "rhythm_index.json"

File = TypeVar("File", SessionRhythm, RhythmIndex)


def beside(checkpoint: Path) -> Path:
    return checkpoint.with_name(checkpoint.with_suffix("").stem + SUFFIX)


def load(path: Path, kind: type[File]) -> File:
    """Raises `NewerData`, another `UserError` if the file is damaged or of another kind, or `OSError`."""
    data = jsonio.parse_object(read_text(path), path)
    version = data.get("schema_version")
    if isinstance(version, int | float) and version > SCHEMA_VERSION:
        raise NewerData(path)
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"])) or "its top level"
        raise UserError(f"{path} is not a rhythm file: `{key}`: {first['msg']}.") from None
