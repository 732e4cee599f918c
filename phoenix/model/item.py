"""The unit of the ledger: somebody's own words, with where they were said."""

from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, Field

TEXT_LIMIT = 400

Speaker = Literal["user", "assistant", "summary", "subagent", "scribe"]  # the last: any model that read the dialogue
Scope = Literal["session", "project", "global"]
Status = Literal["noted", "deferred", "blocked", "needs-user-input"]
Kind = Literal[
    "goal",  # the session's first request
    "words",  # an excerpt of the user's words, under no label
    "insight",  # an excerpt of the assistant's, a subagent's or a summary's words, under no label
    "rule",
    "dead_end",
    "decision",
    "thread",
    "step",  # what to do next
    "forming",  # a tension being worked out
    "intention",
    "idea",  # parked for later
    "aim",  # what the work is after now, in a model's words
    "state",  # where it stands, likewise
    "well",  # a model's insight on the subject that `says` names
]
OUTLOOK = ("aim", "state", "well")  # the kinds that quote nobody
# The kinds that claim something about their words, and so need a basis.
LABELS = frozenset({"rule", "dead_end", "decision", "thread", "step", "forming"})
Basis = Literal[
    "stated",  # the words say so plainly
    "refusal",  # the user refused a tool call, and said why
    "menu",  # the user picked an option in a menu
    "plan",  # a plan was put to the user
    "task",  # it is on the client's task list
    "report",  # the model reported it as such
    "user",  # the user pinned it, or wrote it into a checkpoint
]
_UNTRACKED: set[str] = set()


class Record(BaseModel):
    """For what a ledger is made of. It keeps no account of which fields were set.

    That account would be a tenth of the fold's time, and a third of a session's memory in the daemon.
    """

    if not TYPE_CHECKING:
        __setattr__ = object.__setattr__

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other.__dict__ == self.__dict__  # a fifth of the time of pydantic's

    def model_post_init(self, context: object, /) -> None:
        self.__pydantic_fields_set__ = _UNTRACKED


class Source(Record):
    speaker: Speaker
    line: int = 0  # 1-based; 0 for what was not said in a transcript
    session: str = ""  # set when that was another session's transcript


class Quote(Record):
    text: str
    source: Source


class PlanStep(Quote):
    label: str = ""  # what the plan calls it: "2" or "Phase 2". Empty for an entry of a checklist.
    done: bool = False  # beyond doubt. False says nothing.


class Item(Quote):
    id: str
    kind: Kind
    basis: Basis | None = None  # what puts the label beyond doubt; None for an excerpt
    says: str = ""  # what a model takes the quotation to mean
    retry: str = ""  # of a dead end: how a model expects it to be proposed again. It is searched, and never shown.
    about: Quote | None = None  # what the words answer (a question, a refused call), or the lead-in of their list
    why: Quote | None = None
    others: list[Quote] = Field(default_factory=list)  # the options that a decision passed over
    later: list[Quote] = Field(default_factory=list)  # later words of the user that may have changed it
    status: Status | None = None  # of a thread
    file: str = ""  # of a plan, or of a hit that is a changed file
    steps: list[PlanStep] = Field(default_factory=list)  # of an approved plan
    patience: int = 0  # of a plan: for so many more prompts its steps are shown, unless they come up again
    at: float = 0  # when it was said
    prompt: int = 0  # the line of the prompt that began its exchange
    turn: int = 0  # the last human turn in which it came up
    mentions: int = 1
    again: list[tuple[int, int]] = Field(default_factory=list)  # its latest mentions: the line, and `turn` until then
    closed: int = 0  # the line at which it was lifted, finished, revived or superseded; 0 while it holds
    pinned: Scope | None = None
    scope: Literal["task", "project"] = "task"  # of a rule: whether it is meant for all work in the project
    idle: int = 0  # sessions since it last came up
    signals: dict[str, float] = Field(default_factory=dict)  # what the voices of attention judge it by

    @property
    def is_typed(self) -> bool:
        """Whether these are the user's own words, and not something that they pasted."""
        return self.source.speaker == "user" and "pasted" not in self.signals

    @property
    def gist(self) -> str:
        """The words that best say what the item is about."""
        return self.says or self.text

    @property
    def answered(self) -> Quote | None:
        """Its `about`, if that is from another message and so no lead-in of its own."""
        return self.about if self.about and self.about.source != self.source else None

    @property
    def quotes(self) -> list[Quote]:
        """The item, and every quotation that it carries."""
        return [quote for quote in (self.about, self, self.why, *self.others, *self.later, *self.steps) if quote]

    def unlabel(self) -> None:
        """Make the item an excerpt: its words are kept, and nothing is claimed about them."""
        self.kind = "words" if self.source.speaker == "user" else "insight"
        self.basis, self.status, self.later = None, None, []
        self.retry = ""
        self.says, self.why = "", None if self.why and self.why.source.speaker == "scribe" else self.why
