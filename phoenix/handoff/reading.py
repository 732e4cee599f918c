"""A checkpoint, a HANDOFF.md or a handoff.json of anybody's, as a checkpoint. None of it is trusted."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from phoenix import jsonio, yamlio
from phoenix.errors import UserError
from phoenix.handoff import markdown, page, places
from phoenix.handoff.buffer import Buffer
from phoenix.handoff.joining import OPEN, joined
from phoenix.handoff.loose import Loose, facts, names
from phoenix.model import Checkpoint
from phoenix.store import checkpoints
from phoenix.text import clean, read_text

NOTE_OPENING = "# Phoenix note"
PAGE_LIMIT = 256 << 10
CHECKPOINT_LIMIT = 1 << 20


def root_of(path: Path) -> Path:
    """The project that a handoff's file lies in, by its usual place."""
    path = path.absolute()
    if path.parts[-3:-1] == Path(places.BUFFER).parts[:2]:
        return path.parents[2]
    return path.parents[1] if path.parent.name == places.SESSIONS else path.parent


@dataclass(frozen=True, slots=True)
class Found:
    document: Checkpoint
    checkpoint: str = ""  # the shared checkpoint that filled it in, from the project's root
    buffer: Buffer | None = None  # if the file has a concept map or a validation log


def load(path: Path) -> Found:
    """Raises `UserError` with the cause.

    Phoenix's own HANDOFF.md and handoff.json name a checkpoint. If that is there, it gives what they had no room for.
    """
    suffix = path.suffix.lower()
    if suffix == ".jsonl":
        raise UserError(f"{path} is a transcript. `phoenix extract --note` prints its note.")
    text = places.read(path, PAGE_LIMIT if suffix == ".md" else CHECKPOINT_LIMIT)
    if not text.strip():
        raise UserError(f"{path} is empty.")
    if suffix == ".json" or (suffix not in (".md", ".yaml", ".yml") and text.lstrip().startswith("{")):
        return _data(jsonio.parse_object(text, path), text, path)
    if suffix in (".yaml", ".yml") or (suffix != ".md" and re.search(r"(?m)^[a-z]+_[a-z_]+:", text)):
        return _data(yamlio.parse(text, path), text, path)
    return _page(clean(text), path)


def shared_checkpoint(root: Path, name: str) -> Checkpoint | None:
    """The checkpoint that a handoff names. Without it, the handoff still stands."""
    with suppress(UserError, OSError):
        if is_shared_name(name):
            return checkpoints.parse(read_text(places.inside(root, name), CHECKPOINT_LIMIT), name)
    return None


def is_shared_name(name: str) -> bool:
    return bool(re.fullmatch(rf"{places.SESSIONS}/[\w.-]{{1,150}}{re.escape(checkpoints.SUFFIX)}", name))


def _page(text: str, path: Path) -> Found:
    whole = shared_checkpoint(root_of(path), name := page.checkpoint_of(text) or "")
    if whole and page.is_untouched(text):
        return Found(whole, name)
    sections, loose = markdown.sections(text, names(), facts()), Loose()
    if not any(markdown.key(heading) in names() for heading, _ in sections) and "handoff" not in path.name.lower():
        raise UserError(f"{path} is no handoff: it has none of the sections, such as `Current Work` or `Next Steps`.")
    for heading, entries in sections:
        loose.add(heading, entries)
    return Found(joined(loose.document, whole, OPEN), name) if whole else Found(loose.document)


def _data(data: Any, text: str, path: Path) -> Found:
    keys = {markdown.key(name): value for name, value in data.items()} if isinstance(data, dict) else {}
    if str(keys.get("resurrection notes")).startswith(NOTE_OPENING):
        return Found(checkpoints.parse(text, path))
    if not keys.keys() & {*names(), "concept map", "compact summary"}:
        raise UserError(
            f"{path} is no checkpoint or handoff: it has none of the keys, such as `goal` or `open_threads`."
        )
    read, loose = Buffer({str(name): value for name, value in data.items()}, path), Loose()
    own = read if read.concepts.all() or read.checks else None
    for name, value in data.items():
        loose.add(str(name), value)
    if whole := shared_checkpoint(root_of(path), name := read.meta("checkpoint")):
        return Found(joined(loose.document, whole, ("open_threads",)), name, own)
    loose.add("notes", read.summary())
    return Found(loose.document, "", own)
