"""Notices that a live transcript has grown. Only a hint: every hook also looks at the file's size."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress

from watchdog.events import FileCreatedEvent, FileModifiedEvent, FileMovedEvent, FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from phoenix.paths import signature


class Watcher(FileSystemEventHandler):
    def __init__(self, changed: Callable[[str], None]) -> None:
        self._changed = changed
        self._sessions: dict[str, str] = {}  # by transcript
        self._seen: dict[str, str] = {}
        self._watches: dict[str, ObservedWatch] = {}
        self._lock = threading.Lock()
        self._observer = Observer()
        self._observer.start()

    def follow(self, sessions: dict[str, str]) -> None:
        """Watch these transcripts and no others, and report those that changed unnoticed.

        Calling it again catches up with folders that appeared late, lost events and exhausted system limits.
        """
        with self._lock:
            self._sessions = sessions
            folders = {os.path.dirname(path) for path in sessions}
            for folder in self._watches.keys() - folders:
                with suppress(KeyError, OSError):
                    self._observer.unschedule(self._watches.pop(folder))
            for folder in filter(os.path.isdir, folders - self._watches.keys()):
                with suppress(OSError):
                    kinds = [FileModifiedEvent, FileCreatedEvent, FileMovedEvent]
                    self._watches[folder] = self._observer.schedule(self, folder, event_filter=kinds)
            before, self._seen = self._seen, {path: signature(path) for path in sessions}
        for path, session_id in sessions.items():
            if before.get(path) != self._seen.get(path):
                self._changed(session_id)

    def on_any_event(self, event: FileSystemEvent) -> None:
        if session_id := self._sessions.get(os.fsdecode(event.dest_path or event.src_path)):
            self._changed(session_id)
