"""One call of a hook, in words that belong to no host."""

from dataclasses import dataclass, field
from typing import Literal

from phoenix.model.conversation import Conversation
from phoenix.model.event import Prompt

HookEvent = Literal[
    "start",
    "prompt",
    "step",  # the model's tool calls have their results
    "turn_end",
    "subagent_start",  # also when its own context was compacted
    "before_compaction",
    "summary",  # the summariser has answered
    "after_compaction",
    "end",
    "status_line",
]
_TICKS = ("prompt", "step", "turn_end", "subagent_start", "after_compaction", "status_line")


@dataclass(slots=True)
class Hook:
    """Fields that the host did not give are empty. All text is clean and redacted, but for a request's words."""

    host: str
    event: HookEvent
    session_id: str
    env: dict[str, str]
    transcript: str = ""
    folder: str = ""  # the working folder now
    started_in: str = ""  # the folder that the client was started in
    source: str = ""  # of a start: startup, clear, compact, resume, fork or emptied. Of an end: clear, or another.
    client: int = 0  # the client's process id
    attended: bool = True
    announces_end: bool = True  # false in an editor, where a session just stops
    shares_client: bool = False  # the client may serve other sessions too, and tells of an end late
    conversation: Conversation | None = None  # if given, this and not the folder decides the project
    problem: str = ""  # why the host cannot be followed
    prompt: Prompt | None = None  # the person's part of it. It has no line, since its row is not written yet.
    request: tuple[str, str] | None = None  # the action that the prompt asks of Phoenix, and its words
    summary: str = ""
    block: str = ""  # the `phoenix` block in the summariser's reply
    last_call: str = ""  # the id of a step's last tool call
    model: str = ""
    window: int = 0
    tokens: int = 0  # from the status line, like `percent`
    percent: float = 0

    @property
    def is_tick(self) -> bool:
        """Whether the hook must be quick, and may leave work for later."""
        needs_note = self.event == "prompt" and self.conversation
        return self.event in _TICKS and not (self.request or needs_note)


@dataclass(slots=True)
class Response:
    to_model: str = ""
    to_user: list[str] = field(default_factory=list)
    is_answer: bool = False  # `to_user` answers the prompt, which need not go to the model
    note: str = ""  # of a conversation, at every prompt. `to_model` is then for that turn alone.
    workers: list[list[str]] = field(default_factory=list)  # command lines that the hook's own process starts
