"""A checkpoint as a page that a person or the model can read, with the ids by which its entries are named."""

from collections.abc import Iterator

from phoenix.model import Checkpoint, Entry
from phoenix.render.quoting import quoted, quoted_command
from phoenix.text import one_line, short_id

# By its key in the file: a section's heading, and how many of its entries the page has.
SECTIONS = {
    "work": ("Where the work stands", 6),
    "goal": ("First request", 1),
    "rules": ("Rules", 15),
    "paths_not_taken": ("Dead ends", 8),
    "decisions": ("Decisions", 6),
    "open_threads": ("Open", 6),
    "ready_to_implement": ("Next", 5),
    "momentum": ("Unsettled", 3),
    "intentions": ("Intentions", 5),
    "ideas": ("Ideas", 5),
    "user_words": ("The user said", 5),
    "key_insights": ("The assistant said", 4),
    "gravity_wells": ("Subjects", 4),
    "key_files": ("Files", 8),
    "history": ("Checkpoints", 0),
}
_ON_THE_PAGE = 220  # characters of a line
_WHOLE = 2000
_PAGE, _SECTION = 9_000, 28_000  # characters. A client hands its model at most 30,000 of a command's output.


def page(document: Checkpoint, title: str, command: str) -> str:
    """Return the latest of each section. `command` is what shows this checkpoint, for the pointers to the rest."""
    when = f", {document.updated.astimezone():%Y-%m-%d %H:%M}" if document.updated else ""
    top = f"# {quoted(title)}\n" if title else "# Phoenix checkpoint\n"
    name = short_id(document.session_id) or "unknown"
    top += f"Session {name}{when}, cycle {document.cycle}. A record, not new requests."
    end = f"`phoenix expand ID` has the dialogue around an entry, and `{command} --yaml` the whole file."
    for scale in (1, 0.7, 0.5, 0.3):
        text = "\n\n".join([top, *_parts(document, command, scale), end])
        if len(text) <= _PAGE:
            break
    return text


def _parts(document: Checkpoint, command: str, scale: float) -> Iterator[str]:
    for name, (heading, most) in SECTIONS.items():
        if most and (lines := _lines(document, name)):
            room = most if name in ("work", "goal") else max(round(most * scale), 1)
            kept = lines[:room] if name in ("key_files", "gravity_wells") else _pins_and_latest(lines, room)
            kept = [_cut(line, _ON_THE_PAGE * (3 if name in ("work", "rules") else 1)) for line in kept]
            more = [f"… {len(lines) - len(kept)} more: `{command} --section {name}`"] if lines[len(kept) :] else []
            yield "\n".join([f"## {heading}", *kept, *more])


def _cut(line: str, limit: int) -> str:
    """Return the start of a line. A quotation that is cut is closed, or the next line would seem part of it."""
    start = one_line(line, limit)
    is_open = start.endswith("…") and start.replace('\\"', "").count('"') % 2
    return f'{start}"' if is_open else start


def _pins_and_latest(lines: list[str], room: int) -> list[str]:
    latest = lines[-room:]
    return [line for line in lines if line in latest or line.split(maxsplit=2)[1:2] == ["(pinned)"]]


def section(document: Checkpoint, name: str) -> str:
    """Return all the entries of one section. If they are very many, each is shortened."""
    lines = _lines(document, name)
    longest = next(
        n for n in (_WHOLE, 400, 250, 150, 100, 0) if sum(min(len(line), n) + 2 for line in lines) <= _SECTION
    )
    return "\n".join([f"## {SECTIONS[name][0]}", *([_cut(line, longest or 60) for line in lines] or ["Nothing."])])


def _lines(document: Checkpoint, name: str) -> list[str]:
    match name:
        case "work":
            return list(_work(document))
        case "gravity_wells":
            return [
                f"{quoted(well.name)}: {quoted(well.insight)}".removesuffix(': ""') for well in document.gravity_wells
            ]
        case "key_files":
            return [f"{file.role:8}{one_line(file.path, 300)}" for file in document.key_files]
        case "history":
            return [f"{each.at.astimezone():%Y-%m-%d %H:%M}  {each.trigger}" for each in document.history[-200:]]
        case "goal":
            return [_line(document.goal)] if document.goal else []
        case "momentum":
            return list(map(_line, document.momentum.almost_formed))
    return list(map(_line, getattr(document, name)))


def _work(document: Checkpoint) -> Iterator[str]:
    work = document.work
    told = {"Goal": work.goal, "State": work.state, "Last reply": work.stopping_point}
    yield from (f"{name}: {quoted(text)}" for name, text in told.items() if text)
    if work.branch:
        yield f"Branch {one_line(work.branch, 100)}{f', at {one_line(work.commit[:7])}' if work.commit else ''}"
    if work.last_test:
        yield f"Last test: {quoted_command(work.last_test.command)}: {quoted(work.last_test.result)}"


def _line(entry: Entry) -> str:
    """The id and the source come first, so that they survive a cut."""
    source = entry.source
    line = (
        f" L{source.line}{f'@{short_id(one_line(source.session))[:4]}' if source.session else ''}"
        if source.line
        else ""
    )
    parts = [
        one_line(entry.id or "-", 40),
        "(pinned)" if entry.pinned else "",
        f"{source.speaker}{line}{' (pasted)' if 'pasted' in (entry.marks or ()) else ''}:",
        f"read as {quoted(entry.says)}" if entry.says else quoted(entry.text),
        f"On: {quoted(entry.about)}" if entry.about else "",
        f"Why: {quoted(entry.why)}" if entry.why and entry.why not in entry.text else "",
        f"Said: {quoted(entry.text)}" if entry.says else "",
        *(f"Said later, and may change it: {quoted(each.text)}" for each in entry.later or ()),
    ]
    return " ".join(filter(None, parts))
