"""Reads an export into records that fit this machine: checked, redacted and moved. It changes nothing."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from phoenix.maintenance.moving import folder, placing
from phoenix.maintenance.moving.placing import Moves, Target
from phoenix.maintenance.moving.records import Corrections, Erasures, ExportedProject, ExportedSession, Files, Rules
from phoenix.model import Curation, Project
from phoenix.model.rules import ProjectRule
from phoenix.paths import Env
from phoenix.session import SessionManager
from phoenix.store.cleaning import redacted_again

_LATEST = 1 << 33  # seconds; no clock has shown more
Record = TypeVar("Record", bound=BaseModel)


@dataclass
class UnpackedProject:
    target: Target
    sessions: list[ExportedSession]
    rules: list[ProjectRule]
    parts: dict[str, BaseModel] = field(default_factory=dict)  # by feature


@dataclass
class Unpacked:
    projects: dict[str, UnpackedProject]  # by the exported key
    corrections: list[Curation]
    erasures: dict[str, list[str]]


def unpack(manager: SessionManager, env: Env, here: Project, source: Path) -> Unpacked:
    """Return all that an export holds. Raises `UserError` if any of it is amiss."""
    manifest, files = folder.read(source)
    reader = _Reader(manager, source, files)
    ids = {each.key: [Path(name).stem for name in reader.session_files(each)] for each in manifest.projects}
    targets = placing.targets(manager, env, here, manifest, ids)
    projects = {each.key: reader.project(each, targets[each.key]) for each in manifest.projects}
    entries = reader.record(folder.CORRECTIONS, Corrections, {}).entries
    corrections = [entry for entry in entries if entry.scope == "global" or entry.project in targets]
    for entry in corrections:
        entry.project = targets[entry.project].key if entry.project in targets else ""
        entry.change = ""  # `undo` takes back only what was done here, since forgotten words have not come along
    return Unpacked(projects, corrections, reader.record(folder.ERASURES, Erasures, {}).marks)


@dataclass
class _Reader:
    manager: SessionManager
    source: Path
    files: Files

    def session_files(self, project: ExportedProject) -> list[str]:
        return [name for name in self.files if name.startswith(f"projects/{project.key}/sessions/")]

    def record(self, name: str, kind: type[Record], moves: Moves) -> Record:
        with folder.validating(self.source / name):
            data = {key: _redacted(part) for key, part in self.files.pop(name).items()}
            return kind.model_validate(placing.with_paths_moved(data, moves))

    def project(self, theirs: ExportedProject, ours: Target) -> UnpackedProject:
        names, folders = self.session_files(theirs), {}
        for name in names:
            with folder.validating(self.source / name):
                folders[name] = _folder_of(self.files[name]["session"])
        moves = placing.moves(self.manager, theirs, ours, folders.values())
        sessions = [self._session(name, ours, moves, moves.get(folders[name], ours.root)) for name in names]
        rules = self.record(f"projects/{theirs.key}/{folder.RULES}", Rules, moves).rules
        found = UnpackedProject(ours, sessions, rules)
        for feature in self.manager.features:
            if (name := f"projects/{theirs.key}/{feature.name}.json") in self.files and (kind := feature.export_kind()):
                found.parts[feature.name] = self.record(name, kind, moves)
        return found

    def _session(self, name: str, ours: Target, moves: Moves, root: str) -> ExportedSession:
        """Return a session that names no place but its project's, and no process."""
        record = self.record(name, ExportedSession, moves)
        session = record.session
        with folder.validating(self.source / name):
            if not (session.id and session.ledger.exchanges and min(session.created, session.active) >= 0):
                raise ValueError("the session has no id, exchange or time")
            if max(session.created, session.active) > _LATEST:
                raise ValueError("the session's time is out of range")
        session.project, session.folder = ours.key, root
        session.start, session.cwd = (_inside(path, root) for path in (session.start, session.cwd))
        session.client, session.client_born, session.pending, session.absorbed = 0, "", {}, ""
        session.state = "ended" if session.state == "live" else session.state
        if session.repo:  # the times of that machine's files would make each of these look changed
            session.repo.seen, session.repo.at = {}, 0
        return record


def _folder_of(session: dict[str, Any]) -> str:
    if not isinstance(path := session["folder"], str) or "\0" in path:
        raise ValueError("`folder` is no path")
    return path


def _inside(path: str, root: str) -> str:
    is_inside = Path(path).is_relative_to(root) and ".." not in Path(path).parts and "\0" not in path
    return path if is_inside or not path else root


def _redacted(part: Any) -> Any:
    """Each record of a list is redacted alone, as it is in the store."""
    return list(map(redacted_again, part)) if isinstance(part, list) else redacted_again(part)
