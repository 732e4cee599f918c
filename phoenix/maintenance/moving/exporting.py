"""Gathers what an export holds: all that is stored of some projects, but for what is forgotten or excluded."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from phoenix import __version__, projects, settings, yamlio
from phoenix.errors import UserError
from phoenix.ledger.curation import Curated
from phoenix.ledger.scrubbing import Scrubber
from phoenix.maintenance.moving import folder, withholding
from phoenix.maintenance.moving.records import ExportedProject, ExportedSession, KeptCheckpoint, Manifest
from phoenix.model import Checkpoint, Curation, Ledger, Project, Session, Working, are_sealed_off
from phoenix.paths import Env, user_home
from phoenix.session import OpenSession, SessionManager, endings, lookup, privacy, rules, saving
from phoenix.session.moving import Departure
from phoenix.store import checkpoints, erased

_WORDS = ("text", "about", "why")
# What only means something to a running client, on this machine.
_AT_REST = {"client": 0, "client_born": "", "cleared": False, "file": "", "absorbed": "", "forking": False}


@dataclass
class Export:
    manager: SessionManager
    env: Env
    tally: Counter[str] = field(default_factory=Counter)

    @cached_property
    def _settings(self) -> settings.Settings:
        return settings.load(self.env)

    @cached_property
    def _hidden(self) -> set[str]:
        return privacy.excluded_sessions(self.manager, self._settings)

    def write(self, target: Path, here: Project, *, everything: bool) -> None:
        """Export the project, or all. Raises `UserError` before anything is written if that cannot be."""
        if self._settings.reads_nothing:
            raise UserError("`exclude` in your settings was not understood, so nothing was exported. Mend it first.")
        if target.resolve().is_relative_to(self.manager.home.resolve()):
            raise UserError(f"{target} is inside Phoenix's data folder. Name a folder elsewhere.")
        known = self._keys()
        if here.key in known:
            self.manager.register(here, self.env)
        described = [self._described(key, here) for key in sorted(known if everything else known & {here.key})]
        chosen = [each for each in described if not (each.root and self._settings.excludes(each.root))]
        if not everything and self._settings.excludes(here.root):
            raise UserError(f"{here.root} is excluded, so nothing of it is exported.")
        if not (chosen or everything or erased.all_marks(self.manager.home)):
            raise UserError(f"Nothing is stored of {here.root}. Run this in a project, or add --all.")
        self.tally["projects"] = len(chosen)
        self.tally["excluded"] = sum(
            each.id in self._hidden for project in described for each in self.manager.sessions.find(project=project.key)
        )
        manifest = Manifest(phoenix=__version__, home=str(user_home(self.env)), projects=chosen, files={})
        folder.write(target, manifest, self._files([each.key for each in chosen]))

    def _keys(self) -> set[str]:
        manager = self.manager
        named = {each.project for each in manager.sessions.find()} | {each.project for each in manager.curations.read()}
        placed = {place.key for place in projects.places(manager.home)}
        return set(filter(self._may_be_seen, {*named, *placed, *manager.rules.projects()} - {""}))

    def _may_be_seen(self, project: str) -> bool:
        asker = self.manager.sessions.asker
        return not (asker and are_sealed_off(asker, project))

    def _described(self, key: str, here: Project) -> ExportedProject:
        """Return what another machine can know the project by."""
        if place := next((each for each in projects.places(self.manager.home) if each.key == key), None):
            now = self.manager.project_at(place.root)
            latest = projects.place_of(now, self.env).commits if now.key == key and now.git else []
            commits = list(dict.fromkeys([*place.commits, *latest]))
            return ExportedProject(key=key, root=place.root, is_repository=True, commits=commits, remote=place.remote)
        folders = [str(here.root)] if key == here.key else [s.folder for s in self.manager.sessions.find(project=key)]
        if folders and (now := self.manager.project_at(folders[0])).key == key and now.git:
            self.manager.register(now, self.env)
            return self._described(key, here)
        return ExportedProject(key=key, root=min(folders, key=len, default=""))

    def _files(self, keys: list[str]) -> Iterator[tuple[str, Any]]:
        for key in keys:
            yield from ((f"projects/{key}/{name}", content) for name, content in self._files_of(key))
        # Last, since reading a session takes in any hand edit of its checkpoint.
        entries = [entry for entry in self.manager.curations.read() if entry.scope == "global" or entry.project in keys]
        entries = [entry for entry in entries if self._may_be_seen(entry.project)]
        curated = cache(self.manager.curated)
        kept = filter(None, (self._correction(entry, curated(entry.project, entry.session)) for entry in entries))
        yield folder.CORRECTIONS, {"entries": [entry.model_dump(mode="json", exclude_defaults=True) for entry in kept]}
        yield folder.ERASURES, {"marks": erased.all_marks(self.manager.home)}

    def _files_of(self, key: str) -> Iterator[tuple[str, Any]]:
        manager = self.manager
        endings.finalize_crashed_sessions(manager, key)
        rules.gather(manager, key)
        listed = [each.id for each in reversed(manager.sessions.find(project=key)) if each.id not in self._hidden]
        names = [name for name in listed if not erased.is_erased(manager.home, name)]
        for name in names:  # all edits first: one session's may forget what another quotes
            lookup.up_to_date(manager.peek(name))
        for name in names:
            yield from self._session_files(lookup.up_to_date(manager.peek(name)))
        self.tally["sessions"] += len(names)
        yield folder.RULES, {"rules": self._rules(key)}
        for feature in manager.features:
            if (part := feature.exported(Departure(manager, self.env, key, self._hidden))) is not None:
                yield f"{feature.name}.json", part

    def _session_files(self, opened: OpenSession) -> Iterator[tuple[str, Any]]:
        """Yield the session's record, and its checkpoint for people to read. No name tells a topic."""
        session, scrubber = opened.session, Scrubber(opened.curated)
        record = ExportedSession(
            session=session,
            checkpoints=list(self._kept(session.id)),
            readings=self.manager.readings.read(session.project, session.id),
        )
        withholding.from_session(record, self._hidden.__contains__)
        is_plain = re.fullmatch(r"[0-9a-z][0-9a-z-]{0,63}", session.id)
        stem = f"sessions/{session.id if is_plain else sha256(session.id.encode()).hexdigest()[:32]}"
        data = _without_forgotten(_at_rest(session), scrubber)
        if session.ledger.turn or session.file:
            tidy = self.manager.copy_of(Session.model_validate(data).model_copy(update={"env": self.env}))
            yield f"{stem}{checkpoints.SUFFIX}", checkpoints.text_of(_readable(tidy))
        yield (
            f"{stem}.json",
            {
                "session": data,
                "has_file": bool(session.file) or (session.state == "live" and session.ledger.turn > 0),
                "checkpoints": [_checkpoint(each, scrubber) for each in record.checkpoints],
                "readings": [scrubber.data(each.model_dump(mode="json")) for each in record.readings],
            },
        )

    def _kept(self, session_id: str) -> Iterator[KeptCheckpoint]:
        for updated, cycle, text in reversed(self.manager.sessions.checkpoints(session_id)):
            with suppress(UserError, ValueError):  # a damaged one is of no use here either
                document = Checkpoint.model_validate(yamlio.parse(text, session_id))
                yield KeptCheckpoint(updated=updated, cycle=cycle, document=document)

    def _rules(self, key: str) -> list[Any]:
        scrubber = Scrubber(self.manager.curated(key))
        shown = [rule for rule in self.manager.rules.read(key) if not self._settings.excludes(rule.folder)]
        return [
            rule.model_copy(update={"item": item}).model_dump(mode="json", exclude_defaults=True)
            for rule in withholding.from_rules(shown, self._hidden.__contains__)
            for item in scrubber.ledger(Ledger(items=[rule.item])).items
        ]

    def _correction(self, entry: Curation, curated: Curated) -> Curation | None:
        """Return the entry without words that were forgotten since, or None if it is nothing without them."""
        if not entry.text:
            return entry
        is_private = entry.session in self._hidden and (entry.action, entry.scope) != ("remember", "project")
        if is_private or entry.id in curated.forgotten:
            return _wordless(entry)
        left = {name: curated.without_forgotten(getattr(entry, name)) for name in _WORDS}
        if entry.id in curated.added and entry.model_copy(update=left) != entry:  # a pin keeps its latest words
            left = {name: getattr(curated.edits[entry.id], name) for name in _WORDS}
        return entry.model_copy(update=left) if left["text"] else _wordless(entry)


def _wordless(entry: Curation) -> Curation | None:
    """Return what is left of an entry whose words cannot go along: an edit must still hide those that it replaced."""
    return entry.model_copy(update={"action": "forget", **dict.fromkeys(_WORDS, "")}) if entry.marks else None


def _at_rest(session: Session) -> Session:
    """Return the session as one that is over, with nothing of this machine's processes and variables."""
    state = "ended" if session.state == "live" else session.state
    waiting = {"env": {}, "pending": {}, "messages": [], "gate": session.gate.model_copy(update={"waiting": []})}
    return session.model_copy(update=_AT_REST | waiting | {"state": state, "compaction": Working()})


def _without_forgotten(session: Session, scrubber: Scrubber) -> Any:
    """Return the session as JSON. Its items are corrected as every view has them, and the rest more broadly."""
    data = session.model_copy(update={"ledger": scrubber.ledger(session.ledger)}).model_dump(mode="json")
    items, data["ledger"]["items"] = data["ledger"]["items"], []
    data = scrubber.data(data)
    data["ledger"]["items"] = items
    return data


def _readable(opened: OpenSession) -> Checkpoint:
    document = saving.current(opened)
    document.origin = None
    return document


def _checkpoint(kept: KeptCheckpoint, scrubber: Scrubber) -> dict[str, Any]:
    kept.document.origin = None
    return {"updated": kept.updated, "cycle": kept.cycle, "document": scrubber.data(kept.document.data())}
