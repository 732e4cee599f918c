"""What the user erased, kept apart from the store so that no rebuild, import or fork undoes it.

Each erased session has a file, named by a digest, with the ids of its rows. Each row at which a fork of it could
start has a file too, which names the first.
"""

from collections.abc import Iterable, Mapping
from hashlib import sha256
from pathlib import Path

from phoenix.model import Curation
from phoenix.store.files import open_private


def mark_name(name: str) -> str:
    return sha256(name.encode("utf-8", "replace")).hexdigest()[:32]


def _mark(home: Path, name: str) -> Path:
    return home / "erased" / mark_name(name)


def _append(path: Path, lines: Iterable[str]) -> None:
    with open(path, "a", encoding="ascii", opener=open_private) as file:
        file.writelines(f"{line}\n" for line in lines)


def _lines(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="ascii", errors="replace").split()
    except FileNotFoundError:
        return []


def mark_erased(home: Path, session_id: str, rows: Iterable[str] = (), openings: Iterable[str] = ()) -> None:
    _append(mark := _mark(home, session_id), rows)
    for row in openings:
        _append(_mark(home, f"row {row}"), [mark.name])


def entry_name(entry: Curation) -> str:
    """Return the name under which a curation entry is marked as erased, so that no export brings it back."""
    return f"entry {entry.id} {entry.at}"


def is_erased(home: Path, session_id: str) -> bool:
    return _mark(home, session_id).exists()


def erased_rows(home: Path, opening: str) -> set[str]:
    """Those that a transcript which starts with this row may hold copies of."""
    return {row for name in _lines(_mark(home, f"row {opening}")) for row in _lines(home / "erased" / name)}


def all_marks(home: Path) -> dict[str, list[str]]:
    """Return each file's lines, by its name."""
    return {path.name: _lines(path) for path in sorted(home.glob(f"erased/{'[0-9a-f]' * 32}"))}


def add_marks(home: Path, marks: Mapping[str, list[str]]) -> None:
    """Add what another machine's files have and these lack."""
    for name, lines in marks.items():
        _append(path := home / "erased" / name, sorted({*lines} - {*_lines(path)}))
