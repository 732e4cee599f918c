"""A session in hand, with what belongs to it."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel

from phoenix import projects, settings
from phoenix.errors import UserError
from phoenix.hosts import Host, Transcript
from phoenix.ledger.branches import on_branch
from phoenix.ledger.curation import Curated
from phoenix.ledger.inheritance import without_words
from phoenix.ledger.project_rules import with_rules
from phoenix.model import Item, Ledger, Project, Quote, Remark, Session, is_conversation
from phoenix.model.rules import ProjectRule
from phoenix.paths import Env
from phoenix.session import gate, privacy

if TYPE_CHECKING:
    from phoenix.session.manager import SessionManager

ENDLESS = 1 << 62
State = TypeVar("State", bound=BaseModel)


@dataclass
class OpenSession:
    manager: SessionManager
    session: Session
    is_tick: bool = False  # somebody is waiting
    is_copy: bool = False  # nothing saves it, and it must cause nothing
    has_answered: bool = False  # the prompt needs no reply from the model
    workers: list[list[str]] = field(default_factory=list)  # what the hook's own process is to start, detached

    @property
    def env(self) -> Env:
        return self.session.env

    @property
    def host(self) -> Host:
        return self.manager.host(self.session.host)

    @property
    def transcript(self) -> Transcript:
        return self.host.transcript(self.session.transcript)

    @cached_property
    def project(self) -> Project:
        if is_conversation(self.session.project):
            return projects.of_conversation(self.session.project, self.session.folder)
        found = projects.project_at(self.session.folder, self.manager.home)
        if found.key == self.session.project:
            return found
        return Project(self.session.project, self.session.project.rpartition("-")[0], Path(self.session.folder))

    @cached_property
    def settings(self) -> settings.Settings:
        return settings.load(self.env, Path(self.session.folder))

    @property
    def is_off(self) -> bool:
        """Whether nothing more of the session may be read or kept. This is the one place that decides it."""
        return self.session.off or privacy.is_excluded(self.session, self.settings)

    def require_on(self) -> None:
        if self.is_off:
            raise UserError("Phoenix is off for this session. `/phoenix on` switches it on.")

    def switch_off(self, after_line: int | None = None) -> None:
        """Keep nothing of the transcript after a line, which by default is the last that was read."""
        session = self.session
        if not session.off:
            session.gaps = [*session.gaps, [session.cursor.line if after_line is None else after_line, ENDLESS]]
        session.off, session.cursor.state = True, None  # the state may hold words that were read ahead

    def switch_on(self) -> None:
        """Pass over all that was written meanwhile, and read on from there."""
        session = self.session
        if self.transcript.end() is not None and self.transcript.continues(session.cursor):
            deque(self.transcript.read(session.cursor), 0)
        start = session.gaps[-1][0] if session.gaps else 0
        session.gaps = [*session.gaps[:-1], [start, max(session.cursor.line, start) + 1]]
        session.off, session.cursor.state = False, None

    @property
    def curated(self) -> Curated:
        return self.manager.curated(self.session.project, self.session.id, *self.session.lineage)

    def view(self) -> Ledger:
        """Return the ledger with the project's rules, and the user's pins and corrections: what every output shows."""
        session = self.session
        return on_branch(self.without_excluded(self.with_standing(session.ledger)), session.repo, session.folder)

    def with_standing(self, ledger: Ledger) -> Ledger:
        """Return any ledger with what stands for this session: the project's rules, the pins and the corrections."""
        curated = self.curated
        return curated.view(with_rules(ledger, self.project_rules, curated.edits))

    @property
    def project_rules(self) -> list[ProjectRule]:
        """Those of the record, lifted ones too, that were not typed in a folder which is excluded now."""
        with self.manager.errors.catch("rules"):
            rules = self.manager.rules.read(self.session.project)
            return [rule for rule in rules if not self.settings.excludes(rule.folder)]
        return []

    def without_excluded(self, ledger: Ledger) -> Ledger:
        hidden = privacy.excluded_sessions(self.manager, self.settings) if self.session.ancestors else set()
        return without_words(ledger, lambda quote: quote.source.session in hidden) if hidden else ledger

    def bequest(self, *, to_a_person: bool = False) -> Ledger:
        """Return the ledger to inherit: corrected by the user, but without the pins and the project's rules."""
        session = self.session
        entries = [entry for entry in self.manager.curations.read() if entry.action != "remember"]
        ledger = Curated(entries, session.project, [session.id, *session.lineage]).view(session.ledger)
        ledger = self.without_excluded(self.without_script(ledger) if to_a_person else ledger)
        unpinned = {"pinned": None, "turn": ledger.turn}
        items = [item.model_copy(update=unpinned) if item.pinned else item for item in ledger.items]
        recorded = {rule.item.id for rule in self.project_rules}
        return ledger.model_copy(update={"items": [item for item in items if item.id not in recorded]})

    def without_script(self, ledger: Ledger) -> Ledger:
        """Return the ledger without this session's prompts if a script gave them, since they are nobody's words."""
        if self.session.attended:
            return ledger
        return without_words(ledger, _is_from_a_prompt)

    def fold(self, kind: type[State]) -> State:
        """Return a feature's own state. It is stored with the session, and starts again when the reading does."""
        name = kind.__name__.lower()
        if isinstance(found := self.session.folds.get(name), kind):
            return found
        self.session.folds[name] = kind()  # stored state that turns out invalid is reported once, and no more
        state = self.session.folds[name] = kind.model_validate(found or {})
        return state

    def put_pending(self, record: BaseModel) -> None:
        """Keep what a feature is waiting to finish."""
        self.session.pending[type(record).__name__.lower()] = record.model_dump()

    def take_pending(self, kind: type[State]) -> State | None:
        found = self.session.pending.pop(kind.__name__.lower(), None)
        return None if found is None else kind.model_validate(found)

    def tell(self, message: str) -> None:
        """Show the user a line, at the next hook that can."""
        self.session.messages = [*self.session.messages[-3:], message]

    def answer(self, message: str) -> str:
        """Answer a request in the model's place. Return what the model is told, in a host that asks it all the same."""
        self.tell(f"Phoenix: {message}")
        self.has_answered = True
        return "Phoenix's hook has shown the user its answer, so no tool call is needed for this request."

    def offer(self, remarks: Iterable[Remark]) -> None:
        for remark in remarks:
            gate.offer(self.session, remark)

    def offer_later(self, remarks: Sequence[Remark]) -> None:
        """Offer what a job has found after the session was let go. It waits in the gate for the next tick."""
        if remarks and self.manager.sessions.revision(self.session.id):
            with self.manager.open(self.session.id, brief=True) as opened:
                opened.offer(remarks)


def _is_from_a_prompt(quote: Quote) -> bool:
    """Whether the words are from a prompt of this very session, or retell one, and are neither inherited nor pinned."""
    is_request = quote.source.speaker == "user" or (isinstance(quote, Item) and quote.kind == "aim")
    return is_request and quote.source.line > 0 and not quote.source.session
