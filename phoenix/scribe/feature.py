"""The scribe's part in the cycle: it says when a session is to be read. No hook waits for that."""

from collections.abc import Iterable

from pydantic import BaseModel, Field

from phoenix.extract.dialogue import messages_of
from phoenix.model import Event, Prompt, Remark
from phoenix.scribe.launching import wake
from phoenix.scribe.schedule import Schedule
from phoenix.scribe.stretches import PAUSE, is_enough
from phoenix.session import Feature, OpenSession

_COUNTED = 400  # messages; far fewer are enough for a request


class Unread(BaseModel):
    messages: list[tuple[int, bool, int]] = Field(default_factory=list)  # the line, whether it is a prompt, the size
    writes: int = 0  # the checkpoints that have been seen


class ScribeFeature(Feature):
    name = "scribe"

    def on_events(self, opened: OpenSession, events: list[Event], is_news: bool) -> Iterable[Remark]:
        if opened.settings.scribe != "off":
            state, read = opened.fold(Unread), opened.session.ledger.read_until
            said = [message for event in events for message in messages_of(event) if message.own]
            new = [(message.line, message.is_prompt, len(message.shown)) for message in said]
            state.messages = [each for each in (*state.messages, *new) if each[0] > read][-_COUNTED:]
        return ()

    def on_prompt(self, opened: OpenSession, prompt: Prompt) -> Iterable[Remark]:
        """A session that crashed had no hook left to start its worker. That of its continuation reads for it."""
        session = opened.session
        if opened.settings.scribe != "off" and session.ancestors and not session.ledger.turn:
            due = Schedule(opened.manager.home, session.ancestors[-1])
            if due.waits() and not due.has_worker():
                wake(opened, 0)
        return ()

    def on_turn_end(self, opened: OpenSession) -> None:
        if opened.settings.scribe == "off":
            return
        unread = opened.fold(Unread).messages
        prompts, size = sum(each[1] for each in unread), sum(each[2] for each in unread)
        if is_enough(prompts, size):
            wake(opened, 0)
        elif is_enough(prompts, size, after_a_pause=True):
            wake(opened, PAUSE)

    def on_checkpoint(self, opened: OpenSession) -> None:
        """Every checkpoint but a quiet one is a moment at which context may be lost."""
        session = opened.session
        if opened.settings.scribe == "off" or len(session.history) == opened.fold(Unread).writes:
            return
        opened.fold(Unread).writes = len(session.history)
        is_unread = session.ledger.last_line > session.ledger.read_until
        if is_unread and session.history and session.history[-1].trigger != "crystallization":
            wake(opened, 0)


FEATURE = ScribeFeature()
