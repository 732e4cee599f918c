"""Stores what an export holds. Each step can be taken again, so an interrupted import is finished by the next."""

import time
from collections import Counter
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from operator import methodcaller
from pathlib import Path

from phoenix import projects, settings
from phoenix.maintenance import erasing, pruning
from phoenix.maintenance.moving import joining, withholding
from phoenix.maintenance.moving.placing import Target
from phoenix.maintenance.moving.records import ExportedSession
from phoenix.maintenance.moving.unpacking import Unpacked, UnpackedProject
from phoenix.memory import indexing
from phoenix.model import Curation, Origin, Session
from phoenix.paths import Env
from phoenix.session import SessionManager, edits, privacy, refreshing, rules, saving
from phoenix.session.moving import Arrival
from phoenix.store import checkpoints, erased, purge, readings
from phoenix.store.files import write_atomically


def doomed(manager: SessionManager, unpacked: Unpacked) -> list[str]:
    """Return the sessions of which something is kept here, and which were erased on the other machine."""
    pinned = {entry.session for entry in manager.curations.read() if entry.action != "forget"}
    ruling = {rule.item.source.session for key in manager.rules.projects() for rule in manager.rules.read(key)}
    listed = {each.id for each in manager.sessions.find() if each.title or not erased.is_erased(manager.home, each.id)}
    return sorted(name for name in {*pinned, *ruling, *listed} if erased.mark_name(name) in unpacked.erasures)


@dataclass
class Import:
    manager: SessionManager
    env: Env
    unpacked: Unpacked
    tally: Counter[str] = field(default_factory=Counter)
    _barred: dict[str, bool] = field(default_factory=dict)

    @cached_property
    def _settings(self) -> settings.Settings:
        return settings.load(self.env)

    @cached_property
    def _transcripts(self) -> dict[str, str]:
        """Those of this machine, by name. An export cannot have any other file read."""
        found = (path for host in self.manager.hosts for path in host.history(self.env, self._settings.exclude))
        return {path.name: str(path) for path in found}

    @cached_property
    def welcome(self) -> list[UnpackedProject]:
        """The projects that are not excluded here."""
        return [each for each in self.unpacked.projects.values() if not self._settings.excludes(each.target.root)]

    def run(self) -> None:
        """What is to go comes first, so that nothing shows it for a moment."""
        names = doomed(self.manager, self.unpacked)
        self.tally["erased_here"] = sum(bool(self.manager.sessions.revision(name)) for name in names)
        for name in names:
            erasing.erase_session(self.manager, name)
        erased.add_marks(self.manager.home, self.unpacked.erasures)
        self._withdraw_corrections()
        for project in self.unpacked.projects.values():
            for record in project.sessions:
                self._admit(record.session, project)
        for project in self.welcome:
            self._settle(project.target)
            self._take_rules(project)
        self._take_corrections()
        for project in self.welcome:
            self._take_sessions(project)

    def _withdraw_corrections(self) -> None:
        """Take out what was undone on the other machine, or erased there with its project."""
        if not (gone := list(filter(self._is_withdrawn, self.manager.curations.read()))):
            return
        self.manager.curations.erase(self._is_withdrawn)
        for entry in gone:
            self.manager.each_feature(methodcaller("on_undo", self.manager, entry.project, entry))
        self._refresh(gone)
        if any(entry.text for entry in gone):
            indexing.index_pins(self.manager)
            with self.manager.database.write(30) as db:
                purge.merge_keywords(db)
            erasing.wipe(self.manager, [])

    def _is_withdrawn(self, entry: Curation) -> bool:
        return erased.is_erased(self.manager.home, erased.entry_name(entry))

    def _refresh(self, entries: list[Curation]) -> None:
        """Show a change in the files of the sessions that hold those items, and for pins, in the latest one's."""
        refreshing.refresh_all(self.manager, {entry.id for entry in entries})
        for key in {entry.project for entry in entries}:
            for listing in self.manager.sessions.find(1, project=key):
                refreshing.refresh_file(self.manager, listing.id)

    def _admit(self, session: Session, project: UnpackedProject) -> None:
        """A copy of an erased session holds its words as its own, and cannot be read again without them."""
        home = self.manager.home
        continues_erased = any(erased.is_erased(home, name) for name in session.lineage)
        if erased.is_erased(home, session.id) or (continues_erased and erased.erased_rows(home, session.cursor.first)):
            self.tally["erased"] += 1
        elif self._settings.excludes(project.target.root) or privacy.is_excluded(session, self._settings):
            self.tally["excluded"] += 1
        else:
            return
        self._barred[session.id] = True

    def _is_barred(self, session_id: str) -> bool:
        if session_id not in self._barred:
            self._barred[session_id] = erased.is_erased(self.manager.home, session_id)
        return self._barred[session_id]

    def _settle(self, target: Target) -> None:
        """Record where the project is, or what it will be known by."""
        if target.is_present:
            self.manager.register(self.manager.project_at(target.root), self.env)
        elif target.place and not (file := projects.place_file(self.manager.home, target.key)).exists():
            write_atomically(file, target.place.model_dump_json())

    def _take_rules(self, project: UnpackedProject) -> None:
        rules.gather(self.manager, project.target.key)
        theirs = withholding.from_rules(project.rules, self._is_barred)
        self.manager.rules.change(project.target.key, partial(joining.rules, theirs))

    def _take_corrections(self) -> None:
        keys = {"", *(each.target.key for each in self.welcome)}
        entries = [entry for entry in self.unpacked.corrections if entry.project in keys and self._may_come(entry)]
        new = joining.corrections(entries, self.manager.curations)
        curated = cache(self.manager.curated)
        for entry in (each for each in new if each.id in curated(each.project, each.session).forgotten):
            self.manager.each_feature(methodcaller("on_forget", self.manager, entry.project, entry))
        self._refresh(new)

    def _may_come(self, entry: Curation) -> bool:
        """An entry without words must go on hiding the same in other sessions."""
        is_barred = self._is_barred(entry.session) or entry.id in self._barred_items
        return not (self._is_withdrawn(entry) or (entry.text and is_barred))

    @cached_property
    def _barred_items(self) -> set[str]:
        records = (record for project in self.unpacked.projects.values() for record in project.sessions)
        barred = (record.session for record in records if self._is_barred(record.session.id))
        return {item.id for session in barred for item in session.ledger.items if not item.source.session}

    def _take_sessions(self, project: UnpackedProject) -> None:
        """A session is stored last, since from then on it counts as known."""
        records = [record for record in project.sessions if not self._is_barred(record.session.id)]
        revisions = {record.session.id: self.manager.sessions.revision(record.session.id) for record in records}
        taken = [record for record in records if self._prepare(record)]
        keys = {key: each.target.key for key, each in self.unpacked.projects.items()}
        sessions = {record.session.id: record.session for record in taken}
        arrival = Arrival(self.manager, project.target.key, keys, sessions, self._is_barred)
        for feature in self.manager.features:
            if part := project.parts.get(feature.name):
                feature.on_import(arrival, part)
        for record in taken:
            self._store(record, revisions[record.session.id])
        expired = time.time() - self._settings.keep_days * pruning.DAY
        self.tally["expired"] += sum(each.active < expired and each.state != "imported" for each in sessions.values())
        self.tally["imported"] += len(taken)
        self.tally["unchanged"] += len(records) - len(taken)

    def _prepare(self, record: ExportedSession) -> bool:
        """Join a session's readings with this machine's, and return whether the session itself is to be stored."""
        session, ours = record.session, self.manager.load(record.session.id)
        if ours and ours.project != session.project:
            return False
        withholding.from_session(record, self._is_barred)
        if len(record.readings) > len(self.manager.readings.read(session.project, session.id)):
            readings.save(self.manager.readings.path(session.project, session.id), record.readings)
        if ours and not joining.is_further(session, ours):
            return False
        if ours:
            edits.absorb(self.manager.copy_of(ours))
        name = session.transcript.replace("\\", "/").rpartition("/")[2]
        session.transcript = (ours and ours.transcript) or self._transcripts.get(name, "")
        session.env = self.env
        session.file = ours.file if ours else ""
        return True

    def _store(self, record: ExportedSession, revision: str) -> None:
        session, store = record.session, self.manager.sessions
        known = {updated for updated, _, _ in store.checkpoints(session.id)}
        for kept in (each for each in record.checkpoints if each.updated not in known):
            kept.document.origin = Origin(**session.model_dump(include=set(Origin.model_fields)))
            self._keep(session.id, kept.updated, kept.cycle, checkpoints.text_of(kept.document))
        if record.has_file:
            self._write_checkpoint(session)
        store.save(session, revision, 30)
        if record.has_file:
            self.manager.each_feature(lambda feature: feature.on_arrived(self.manager.copy_of(session)))

    def _write_checkpoint(self, session: Session) -> None:
        """Write the file anew, with this machine's paths and corrections. A new one goes into the data folder."""
        opened = self.manager.copy_of(session)
        document = saving.current(opened)
        text, place = checkpoints.text_of(document), checkpoints.own_folder(self.manager.home, session.project)
        if not session.file:
            session.file = str(checkpoints.free_name(place, session.id, session.created, saving.topic(opened)))
        write_atomically(Path(session.file), text)
        self._keep(session.id, edits.stamp(document), session.ledger.cycle, text)

    def _keep(self, *row: object) -> None:
        with self.manager.database.write(30) as db:
            db.execute("REPLACE INTO checkpoints (session, updated, cycle, body) VALUES (?, ?, ?, ?)", row)
