"""Rhythm's part in the cycle: samples, pods, the files beside the checkpoint, and a line for the next note."""

from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from phoenix.errors import NewerData, UserError
from phoenix.lifecycle import gate
from phoenix.lifecycle.keeper import OpenSession
from phoenix.model import Event, Item, Ledger, Prompt, Remark, Session
from phoenix.rhythm import files, pods, project
from phoenix.rhythm.fold import MOST_BEATS, advance
from phoenix.rhythm.records import Indexed, RhythmIndex, SessionRhythm
from phoenix.rhythm.render import section, unveiling
from phoenix.rhythm.signature import record
from phoenix.store.files import locked, write_atomically

_DESCRIBED = 200  # turns; a start is waiting for the note


def on_events(visit: OpenSession, events: list[Event], news: bool) -> None:
    """The ledger has just taken these in. `news` is false for a backlog and for a private copy."""
    _confirm_pods(visit.session)
    advance(visit.session.rhythm, events)


def on_prompt(visit: OpenSession, prompt: Prompt) -> None:
    """The user has just typed this; it is not yet in the transcript."""
    session = visit.session
    if not visit.settings.pods or not (parked := list(filter(pods.is_pod, _loose_ends(visit)))):
        return
    _confirm_pods(session)
    pinned_at = {name: entry.at for name, entry in visit.curated.added.items()}
    due = pods.ripen(session.rhythm, parked, prompt, pinned_at)
    for item in due:
        session.rhythm.pods[item.id].state = "offered"
        known = "" if item.pinned else item.id  # a pin is in every note, and would otherwise never have its moment
        gate.offer(session, Remark(key=f"pod {item.id}", text=unveiling(item, gate.REMARK_LIMIT), item=known))


def _confirm_pods(session: Session) -> None:
    """A pod is unveiled only once the gate has let it speak. Otherwise it keeps its chance."""
    for name, pod in session.rhythm.pods.items():
        if pod.state == "offered" and f"pod {name}" in session.gate.said:
            pod.state = "unveiled"


def _loose_ends(visit: OpenSession) -> list[Item]:
    """The threads, steps and ideas of `visit.view()`, for much less than the whole view costs."""
    curated, kinds = visit.curated, ("thread", "step", "idea")
    items = [item for item in visit.session.ledger.items if item.kind in kinds or item.id in curated.edits]
    return curated.view(Ledger(items=items)).live(*kinds)


def of(session: Session, latest: int = MOST_BEATS) -> SessionRhythm:
    """The rhythm of its `latest` turns. It works on a copy, since a job may ask while an event is folded in."""
    state = session.rhythm
    copy = state.model_copy(update={"beats": state.beats[-latest:], "pods": state.pods.copy()})
    return record(copy, session.id, session.gauge.model, session.created)


def indexed(visit: OpenSession, found: SessionRhythm) -> Indexed:
    """A session is unresolved if it leaves a thread or a next step of its own."""
    own = [item for item in _loose_ends(visit) if item.kind != "idea" and item.source.line and not item.source.session]
    name = files.beside(Path(visit.session.file)).name if visit.session.file else ""
    return project.entry(found, name, unresolved=bool(own))


def on_checkpoint(visit: OpenSession) -> None:
    """The checkpoint has just been written to `visit.session.file`."""
    # The job shares the interpreter with the hook, so a long one starts after the reply has gone.
    delay = len(visit.session.rhythm.beats) / 10_000
    visit.keeper.later(f"rhythm {visit.session.id}", partial(_write, visit), delay)


def _write(visit: OpenSession) -> None:
    checkpoint = Path(visit.session.file)
    path, index = files.beside(checkpoint), checkpoint.with_name(files.INDEX)
    with _writing(visit):
        if not checkpoint.exists():  # the session was erased meanwhile
            return
        found = of(visit.session)
        _stored(path, SessionRhythm)  # only to refuse a newer one
        write_atomically(path, found.model_dump_json(indent=1) + "\n")
        _update(index, found.session_id, indexed(visit, found))


def stored_report(home: Path, project_key: str) -> Path:
    """Where a report goes by default. There is one a project, so that erasing can find it."""
    return home / "projects" / project_key / "report.html"


def on_erase(visit: OpenSession) -> None:
    """The session is being erased: its rhythm file goes, its place in the index, and the report that may quote it."""
    stored_report(visit.keeper.home, visit.session.project).unlink(missing_ok=True)
    if visit.session.file:
        path = files.beside(Path(visit.session.file))
        with _writing(visit):
            path.unlink(missing_ok=True)
            if (index := path.with_name(files.INDEX)).exists():
                _update(index, visit.session.id)


def _writing(visit: OpenSession) -> AbstractContextManager[None]:
    return locked(visit.keeper.home / "run" / "rhythm.lock", 2)


def _update(index: Path, session_id: str, *new: Indexed) -> None:
    before = _stored(index, RhythmIndex)
    others = [each for each in before.sessions if each.session_id != session_id] if before else []
    kept = [each for each in others if (index.parent / each.file).is_file()]
    write_atomically(index, project.index([*kept, *new]).model_dump_json(indent=1) + "\n")


def _stored(path: Path, kind: type[files.File]) -> files.File | None:
    """These files are only views, so a damaged one is replaced. One of a newer version raises `NewerData`."""
    try:
        return files.load(path, kind)
    except NewerData:
        raise
    except (UserError, FileNotFoundError):
        return None


def sections(source: OpenSession) -> dict[str, list[str]]:
    """What the note for a later session says of this one's rhythm."""
    return section(source.session.rhythm, of(source.session, _DESCRIBED))
