"""The folder of an export: writing it, and reading it back whole or not at all."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from phoenix import jsonio
from phoenix.errors import NewerData, UserError
from phoenix.maintenance.moving.records import VERSION, Files, Manifest
from phoenix.store.files import open_private, private_folder
from phoenix.text import one_line, read_text

MANIFEST, CORRECTIONS, ERASURES, RULES = "phoenix-export.json", "curation.json", "erased.json", "rules.json"
_DRAFT = ".phoenix-export.tmp"
_LARGEST = 1 << 30  # bytes of one file
_ADVICE = "Nothing was imported. Copy the folder again, or export it again."


def export_at(path: Path) -> Path | None:
    """Return the folder of an export, be it damaged, if the path is that or its manifest."""
    if path.name == MANIFEST and path.is_file():
        return path.parent
    is_export = (path / MANIFEST).exists() or all((path / name).exists() for name in (CORRECTIONS, ERASURES))
    return path if is_export else None


def write(folder: Path, manifest: Manifest, files: Iterable[tuple[str, Any]]) -> None:
    """Write the files, as text or as JSON. An earlier export is replaced only once all of them are on the disk."""
    earlier, draft = _replaceable(folder), folder / _DRAFT
    shutil.rmtree(draft, ignore_errors=True)
    try:
        for name, content in files:
            manifest.files[name] = _put(draft / name, content)
        _put(draft / MANIFEST, manifest.model_dump() | {"sum": sum_of(manifest.model_dump())})
        for name in earlier - manifest.files.keys():
            _delete(folder, name)
        for name in (*manifest.files, MANIFEST):
            (draft / name).replace(private_folder((folder / name).parent) / Path(name).name)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _replaceable(folder: Path) -> set[str]:
    """Return the files of the export that is there. Raises `UserError` if the folder is something else."""
    if (folder / MANIFEST).exists():
        return set(_manifest(folder, "Delete the folder, or name another.").files)
    if folder.exists() and not (folder.is_dir() and all(each.name.startswith(".") for each in folder.iterdir())):
        raise UserError(f"{folder} is neither an empty folder nor an earlier export. Name a new folder.")
    return set()


def _put(path: Path, content: Any) -> str:
    """Write one file, and return the sum of its data if it is JSON."""
    is_text = isinstance(content, str)
    with open(path, "w", encoding="utf-8", newline="\n", opener=open_private) as file:
        file.write(content if is_text else json.dumps(content, ensure_ascii=False, indent=1) + "\n")
    return "" if is_text else sum_of(content)


def _delete(folder: Path, name: str) -> None:
    if (folder / name).parent.resolve().is_relative_to(folder.resolve()):
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()


def sum_of(data: Any) -> str:
    """Return a digest that no encoding, line ending, indentation, order of keys or spelling of a number changes."""
    alike = json.loads(json.dumps(data), parse_int=float)
    return sha256(json.dumps(alike, sort_keys=True).encode()).hexdigest()[:16]


def read(folder: Path) -> tuple[Manifest, Files]:
    """Return all of an export. Raises `UserError` if a file is missing, damaged or changed."""
    manifest, files = _manifest(folder, _ADVICE), {}
    for name, expected in manifest.files.items():
        if expected:
            files[name] = _load(folder / name, _ADVICE)
            if sum_of(files[name]) != expected:
                raise UserError(f"{folder / name} was changed or damaged after the export. {_ADVICE}")
    return manifest, files


def _manifest(folder: Path, advice: str) -> Manifest:
    data = _load(path := folder / MANIFEST, advice)
    if isinstance(version := data.get("version"), int | float) and version > VERSION:
        raise NewerData(folder)
    with validating(path, advice):
        manifest = Manifest.model_validate(data)
    if data.pop("sum", "") != sum_of(data):
        raise UserError(f"{path} was changed or damaged after the export. {advice}")
    return manifest


def _load(path: Path, advice: str) -> dict[str, Any]:
    try:
        return jsonio.parse_object(read_text(path, _LARGEST), path)
    except FileNotFoundError:
        raise UserError(f"{path} is missing. {advice}") from None
    except UserError as error:
        raise UserError(f"{str(error).removesuffix(' Mend it.')} {advice}") from None


@contextmanager
def validating(path: Path, advice: str = _ADVICE) -> Iterator[None]:
    """Turn a record that does not fit into a `UserError` that names the file and the key."""
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        key = one_line(".".join(map(str, first["loc"])), 120)
        raise UserError(f"{path}: `{key}`: {first['msg']}. {advice}") from None
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise UserError(f"{path} is not as an export has it ({one_line(str(error), 120)}). {advice}") from None
