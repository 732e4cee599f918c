"""One call of a hook: its payload, and what the prompt in it comes to, which is worked out once."""

from functools import cached_property

from phoenix.host.payload import Payload, parse
from phoenix.transcript import asking, human_text

_TICKS = ("UserPromptSubmit", "PostToolBatch", "PostToolUse", "Stop", "PostCompact", "StatusLine")


class Hook(Payload):
    @classmethod
    def of(cls, data: object) -> "Hook":
        payload = parse(data)
        return cls(*(getattr(payload, name) for name in Payload.__match_args__))

    @cached_property
    def words(self) -> str:
        """The person's part of the prompt, redacted."""
        return human_text(self.prompt)

    @cached_property
    def request(self) -> tuple[str, str] | None:
        """The action that the prompt asks of Phoenix, and its words. None for any other prompt."""
        if (command := asking.command(self.prompt)) or "phoenix" not in self.prompt.lower():
            return command
        return None if asking.beside_checkpoint(self.words) is None else ("checkpoint", "")

    @property
    def is_tick(self) -> bool:
        """Whether it must be quick, and may leave work for later."""
        return self.event in _TICKS and not self.request
