"""One call of a hook: its payload, and what the prompt in it comes to, which is worked out once."""

import time
from functools import cached_property

from phoenix.hosts import asking
from phoenix.hosts.claude.payload import Payload, parse
from phoenix.model import Prompt
from phoenix.transcript import human_text, prompt_of

_TICKS = ("UserPromptSubmit", "PostToolBatch", "PostToolUse", "Stop", "PostCompact", "StatusLine")


class Hook(Payload):
    @classmethod
    def of(cls, data: object) -> "Hook":
        payload = parse(data)
        return cls(*(getattr(payload, name) for name in Payload.__match_args__))

    @cached_property
    def said(self) -> Prompt:
        """The person's part of the prompt, redacted. It has no line, since its row is not written yet."""
        return prompt_of((0, time.time(), ""), human_text(self.prompt))

    @cached_property
    def request(self) -> tuple[str, str] | None:
        """The action that the prompt asks of Phoenix, and its words. None for any other prompt."""
        if (command := asking.command(self.prompt)) or "phoenix" not in self.prompt.lower():
            return command
        return None if asking.beside_checkpoint(self.said.text) is None else ("checkpoint", "")

    @property
    def is_tick(self) -> bool:
        """Whether it must be quick, and may leave work for later."""
        return self.event in _TICKS and not self.request
