"""When a stretch of dialogue is worth a request. A live session and an old transcript go by the same measures."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from phoenix.extract import dialogue
from phoenix.extract.fold import ACTIVITY
from phoenix.model import Compacted, Event, Prompt
from phoenix.model.reading import Message

PAUSE = 300  # seconds without a prompt

# Prompts, or characters, from which a stretch is read at the end of a turn, and after a pause.
_ENOUGH, _ENOUGH_AFTER_A_PAUSE = (8, 16_000), (4, 10_000)
_LONGEST = 24_000  # characters, so that a request fits a small model's context
_CONTEXT = 1_200  # characters of the message before a stretch, which its first prompt may answer


def is_enough(prompts: int, size: int, *, after_a_pause: bool = False) -> bool:
    least_prompts, least_size = _ENOUGH_AFTER_A_PAUSE if after_a_pause else _ENOUGH
    return prompts >= least_prompts or size >= least_size


@dataclass
class Stretch:
    since: int  # the last line that was read before
    context: list[Message] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    until: int = 0  # its last line, which need not be a message's
    row: str = ""

    @property
    def shown(self) -> list[Message]:
        return [*self.context, *self.messages]

    @property
    def size(self) -> int:
        return sum(len(message.shown) for message in self.messages if message.own)

    @property
    def has_words(self) -> bool:
        return any(message.own for message in self.messages)

    def ends_before(self, event: Event, *, as_if_live: bool) -> bool:
        if not self.has_words or event.line <= self.until:
            return False
        if as_if_live and isinstance(event, Prompt) and event.via not in ("queued", "rejection"):
            is_pause = event.at - self.messages[-1].at >= PAUSE
            return is_enough(sum(each.is_prompt for each in self.messages), self.size, after_a_pause=is_pause)
        return (as_if_live and isinstance(event, Compacted)) or self.size >= _LONGEST

    def next(self) -> "Stretch":
        said = [message for message in self.messages if message.speaker == "assistant"][-1:]
        context = [replace(message, shown=dialogue.cut(message.shown, _CONTEXT)) for message in said]
        return Stretch(max(self.until, self.since), context)


def interleaved(events: Iterable[Event], since: int = 0, *, as_if_live: bool) -> Iterator[Event | Stretch]:
    """Yield the events, and each stretch of those after the line `since` as soon as it is complete."""
    stretch, before = Stretch(since), Stretch(since)
    for event in events:
        if event.line <= since:
            dialogue.take_in(before.messages, event)
            before.messages = [each for each in before.messages if each.speaker == "assistant"][-1:]
            stretch.context = before.next().context
        else:
            if stretch.ends_before(event, as_if_live=as_if_live):
                yield stretch
                stretch = stretch.next()
            dialogue.take_in(stretch.messages, event)
            is_shown = stretch.messages and stretch.messages[-1].line == event.line
            if event.line > stretch.until and (is_shown or isinstance(event, ACTIVITY)):
                stretch.until, stretch.row = event.line, event.row
        yield event
    if stretch.has_words:
        yield stretch
