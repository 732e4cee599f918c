"""What a feature can take part in. Features are registered in `phoenix.app`, and the core knows none by name."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from pydantic import BaseModel

from phoenix.model import Curation, Event, FileChange, Item, Ledger, Note, Prompt, Remark, Sections
from phoenix.paths import Env

if TYPE_CHECKING:
    from phoenix.session.manager import SessionManager
    from phoenix.session.moving import Arrival, Departure
    from phoenix.session.opened import OpenSession


class Feature:
    """A feature overrides what it needs. It only reads a session, and keeps its own state with `OpenSession.fold`.

    It never speaks to the model itself: its remarks go through the gate, and its sections into the note's budget.
    """

    name: str
    requests: Mapping[str, Callable[[OpenSession, str], str]] = MappingProxyType({})  # its actions of `/phoenix`

    def on_events(self, opened: OpenSession, events: list[Event], is_news: bool) -> Iterable[Remark]:
        """The ledger has just taken these in. They are no news if they are a backlog, or the session is a copy."""
        return ()

    def on_prompt(self, opened: OpenSession, prompt: Prompt) -> Iterable[Remark]:
        """The user has just typed this; it is not yet in the transcript."""
        return ()

    def on_turn_end(self, opened: OpenSession) -> None:
        """The model's turn has ended."""

    def on_checkpoint(self, opened: OpenSession) -> None:
        """The checkpoint has just been written to `opened.session.file`."""

    def on_end(self, opened: OpenSession) -> None:
        """The session's transcript has been read to its end."""

    def on_forget(self, manager: SessionManager, project: str, entry: Curation) -> None:
        """The user has just forgotten an item."""

    def on_undo(self, manager: SessionManager, project: str, entry: Curation) -> None:
        """The user has just taken an entry of the curation file back."""

    def on_erase(self, opened: OpenSession) -> None:
        """Delete whatever quotes this session outside the store."""

    def exported(self, departure: Departure) -> Mapping[str, object] | None:
        """Return as JSON what it keeps of a project outside the sessions, without forgotten or excluded words."""
        return None

    def export_kind(self) -> type[BaseModel] | None:
        """Return the record by which that JSON is checked, before anything is imported."""
        return None

    def on_import(self, arrival: Arrival, part: BaseModel) -> None:
        """Join that record with what is here. Doing it again must change nothing."""

    def on_arrived(self, opened: OpenSession) -> None:
        """A session from another machine has been stored, and its checkpoint written."""

    def sections(self, source: OpenSession, reader: OpenSession, ledger: Ledger) -> Sections:
        """Return further sections for the note that `reader` gets of `source`, which holds `ledger`."""
        return {}

    def asides(self, source: OpenSession, reader: OpenSession) -> Sections:
        """Return lesser sections for a note that passes to another session."""
        return {}

    def outside_note(self, reader: OpenSession, path: Path | None) -> Note | None:
        """Return the note of a file from elsewhere. Without a `path`: of one that came with the project, if any."""
        return None

    def file_changes(self, manager: SessionManager, env: Env, project: str | None, name: str) -> list[FileChange]:
        """Return the known changes to files whose path holds this name, oldest first. No `project` means all."""
        return []

    def items_with_id(self, opened: OpenSession, name: str) -> list[Item]:
        """Return what it has shown under this id in the session's project, for the user to forget or close."""
        return []

    def signs(self, opened: OpenSession) -> list[dict[str, object]]:
        """Return what `phoenix status` warns of, each with at least a `kind` and a one-line `text`."""
        return []

    def report_part(self, sessions: list[OpenSession]) -> object:
        """Return what the report's templates get under the feature's name."""
        return None
