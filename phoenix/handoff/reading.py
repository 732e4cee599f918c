"""A checkpoint, a HANDOFF.md or a handoff.json of anybody's, as a checkpoint. None of it is trusted."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from phoenix import yamlio
from phoenix.errors import Refusal
from phoenix.handoff import buffer, markdown, page, places
from phoenix.handoff.buffer import Buffer
from phoenix.handoff.loose import MOST_ENTRIES, Loose, facts, names
from phoenix.handoff.outline import OWN_WORDS, unmarked
from phoenix.model.checkpoint import Checkpoint, Entry, Momentum
from phoenix.store import checkpoints
from phoenix.text import clean, read_text

NOTE_OPENING = "# Phoenix note"
PAGE_LIMIT = 256 << 10
CHECKPOINT_LIMIT = 1 << 20
OPEN = ("open_threads", "ready_to_implement")  # from these, whoever edits a handoff strikes out what they finished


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
    """Raises `Refusal` with the cause.

    Phoenix's own HANDOFF.md and handoff.json name a checkpoint. If that is there, it gives what they had no room for.
    """
    suffix = path.suffix.lower()
    if suffix == ".jsonl":
        raise Refusal(f"{path} is a transcript. `phoenix extract --note` prints its note.")
    text = places.read(path, PAGE_LIMIT if suffix == ".md" else CHECKPOINT_LIMIT)
    if not text.strip():
        raise Refusal(f"{path} is empty.")
    if suffix == ".json" or (suffix not in (".md", ".yaml", ".yml") and text.lstrip().startswith("{")):
        return _data(buffer.parse(text, path), text, path)
    if suffix in (".yaml", ".yml") or (suffix != ".md" and re.search(r"(?m)^[a-z]+_[a-z_]+:", text)):
        return _data(yamlio.parse(text, path), text, path)
    return _page(clean(text), path)


def shared_checkpoint(root: Path, name: str) -> Checkpoint | None:
    """The checkpoint that a handoff names. Without it, the handoff still stands."""
    with suppress(Refusal, OSError):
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
        raise Refusal(f"{path} is no handoff: it has none of the sections, such as `Current Work` or `Next Steps`.")
    for heading, entries in sections:
        loose.add(heading, entries)
    return Found(joined(loose.document, whole, OPEN), name) if whole else Found(loose.document)


def _data(data: Any, text: str, path: Path) -> Found:
    keys = {markdown.key(name): value for name, value in data.items()} if isinstance(data, dict) else {}
    if str(keys.get("resurrection notes")).startswith(NOTE_OPENING):
        return Found(checkpoints.parse(text, path))
    if not keys.keys() & {*names(), "concept map", "compact summary"}:
        raise Refusal(f"{path} is no checkpoint or handoff: it has none of the keys, such as `goal` or `open_threads`.")
    read, loose = Buffer({str(name): value for name, value in data.items()}, path), Loose()
    own = read if read.concepts.all() or read.checks else None
    for name, value in data.items():
        loose.add(str(name), value)
    if whole := shared_checkpoint(root_of(path), name := read.meta("checkpoint")):
        return Found(joined(loose.document, whole, ("open_threads",)), name, own)
    loose.add("notes", read.summary())
    return Found(loose.document, "", own)


def joined(document: Checkpoint, other: Checkpoint, alone: tuple[str, ...] = ()) -> Checkpoint:
    """The document with all that the other adds, except to the lists that it has `alone`.

    Where both have an entry, it is the other's, which is not shortened and says who spoke, unless it was reworded.
    """
    changes: dict[str, object] = {"key_files": document.key_files + other.key_files}
    for name in ("rules", "paths_not_taken", "decisions", "key_insights", "user_words", "intentions", "ideas", *OPEN):
        theirs = getattr(other, name) + (other.momentum.almost_formed if name == "open_threads" else [])
        changes[name] = _merged(getattr(document, name), theirs, alone=name in alone)
    forming = _merged(document.momentum.almost_formed, other.momentum.almost_formed, alone=bool(alone))
    # Wells may quote what was struck out.
    changes["gravity_wells"] = document.gravity_wells + ([] if alone else other.gravity_wells)
    rising = document.momentum.rising + ([] if alone else other.momentum.rising)
    changes["momentum"] = Momentum(rising=rising, almost_formed=forming)
    if document.goal:
        changes["goal"] = _fuller(document.goal, other.goal)
    given = {name: value for name, value in document.work if value and not (alone and name == "last_test")}
    return other.model_copy(update=changes | {"work": other.work.model_copy(update=given)})


def _merged(ours: list[Entry], theirs: list[Entry], *, alone: bool) -> list[Entry]:
    known, found = {_letters(entry.text): entry for entry in theirs[:MOST_ENTRIES]}, {}
    for entry in ours:
        letters = _letters(f"{entry.about or ''} {entry.text}")
        same = next((each for each in known if _same(each, letters)), letters)
        found[same] = _fuller(entry, known.get(same))
    return [*found.values(), *(entry for same, entry in known.items() if not alone and same not in found)]


def _fuller(line: Entry, whole: Entry | None) -> Entry:
    """The `whole`, if the line has only its clauses and Phoenix's labels. Otherwise somebody has reworded it."""
    if not whole:
        return line
    known = {"", *map(_letters, [*_clauses(whole.about, whole.text, whole.why), *OWN_WORDS])}
    new = [each for each in _clauses(line.text, line.why) if _letters(each) not in known and not each.endswith("…")]
    return line if new else whole


def _clauses(*texts: str | None) -> list[str]:
    return [clause for text in texts if text for clause in re.findall("[^.!?:“”…。！？：]+…?", unmarked(text))]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def _same(whole: str, line: str) -> bool:
    """A line of the page may have lost the start or the end of its entry, and gained a reason."""
    return bool(whole and line) and (whole[:60] in line or (len(line) > 12 and line[:60] in whole))
