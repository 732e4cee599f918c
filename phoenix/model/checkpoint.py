"""The checkpoint file, `DATE-TOPIC.phoenix.yaml`: a view of a ledger, complete enough to resume from."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from phoenix.model.item import TEXT_LIMIT, Basis, Scope, Speaker, Status

SCHEMA_VERSION = 1

Trigger = Literal["pressure", "compaction", "session_end", "crash", "crystallization", "handoff", "manual"]

_ANY_CASE = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
_Words = Annotated[list[str], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]


class Part(BaseModel):
    """Unknown keys survive. People write these files too, so keys may be in any case and values left blank."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _as_people_write(cls, data: Any) -> Any:
        known = cls.__pydantic_fields__  # as `model_fields`, which is too slow for every entry of every write
        if isinstance(data, str) and (first := next((key for key in ("text", "name", "path") if key in known), None)):
            return {first: data}
        if not isinstance(data, dict) or (data.keys() <= known.keys() and None not in data.values()):
            return data
        return cls._with_tidy_keys(data, known)

    @staticmethod
    def _with_tidy_keys(data: dict[Any, Any], known: dict[str, Any]) -> dict[str, Any]:
        named = {(str(key).lower() if str(key).lower() in known else str(key)): value for key, value in data.items()}
        return {key: value for key, value in named.items() if value is not None or key not in known}


class Said(Part):
    speaker: Annotated[Speaker, _ANY_CASE] = "user"
    line: int = 0
    session: str | None = Field(None, description="Set when the line is in another session's transcript.")


class Later(Part):
    text: str
    source: Said = Field(default_factory=Said)


class PlannedStep(Part):
    label: str | None = Field(None, description="What the plan calls the step: its number, or as in Phase 2.")
    text: str
    done: bool | None = Field(None, description="Set only where that is beyond doubt.")


class PlanOutline(Part):
    file: str | None = None
    steps: list[PlannedStep] | None = None


class Entry(Part):
    id: str | None = None
    text: str = Field(max_length=TEXT_LIMIT)
    says: str | None = Field(None, max_length=TEXT_LIMIT, description="What a model takes the quotation to mean.")
    about: str | None = Field(None, description="The proposal, question or refused call that the words answer.")
    why: str | None = None
    basis: Annotated[Basis, _ANY_CASE] | None = Field(None, description="What puts its label beyond doubt.")
    status: Annotated[Status, _ANY_CASE] | None = None
    pinned: Annotated[Scope, _ANY_CASE] | None = None
    not_chosen: _Words | None = Field(None, description="The options that a decision passed over.")
    marks: _Words | None = Field(
        None, description="How to read it: pasted, permission, plan, refused, read, latest, unfinished, goal."
    )
    source: Said = Field(default_factory=Said)
    about_source: Said | None = None
    why_source: Said | None = None
    later: list[Later] | None = Field(None, description="Later words of the user that may have changed it.")
    plan: PlanOutline | None = Field(None, description="The file and the steps of the plan whose title this is.")


class Well(Part):
    name: str
    strength: float = Field(0.5, ge=0, le=1)
    insight: str = ""
    file: str | None = None


class Momentum(Part):
    rising: list[str] = Field(default_factory=list)
    almost_formed: list[Entry] = Field(default_factory=list)


class File(Part):
    path: str
    role: str = "edited"
    by: str | None = Field(None, description="subagent, if only subagents changed the file.")


class TestRun(Part):
    command: str = ""
    result: str = ""


class Work(Part):
    branch: str = ""
    commit: str = ""
    goal: str | None = Field(None, description="What the work is after now, in a model's words.")
    state: str | None = Field(None, description="Where it stands, in a model's words, if nothing has happened since.")
    stopping_point: str = Field("", description="The last reply of substance, and any short ones after it.")
    last_test: TestRun | None = None


class Write(Part):
    trigger: Trigger
    at: datetime
    tokens: int = 0
    cycle: int = 1


class Context(Part):
    tokens: int = 0
    window: int = 0


class Origin(Part):
    """Where a checkpoint was made, so that a lost store can be rebuilt. A copy that is shared has none."""

    project: str = ""
    folder: str = ""
    host: str = ""
    transcript: str = ""
    attended: bool = True
    client: int = 0
    fresh: bool = False
    gaps: list[list[int]] = Field(default_factory=list)
    moved_on: bool = False
    ancestors: list[str] = Field(default_factory=list)
    lineage: list[str] = Field(default_factory=list)


class Checkpoint(Part):
    schema_version: int = SCHEMA_VERSION
    session_id: str = ""
    created: datetime | None = None
    updated: datetime | None = None
    operator: str = ""
    domain: str = ""
    trigger: Annotated[Trigger, _ANY_CASE] = "manual"
    cycle: int = 1
    history: list[Write] = Field(default_factory=list)
    context: Context = Field(default_factory=Context)
    goal: Entry | None = None
    rules: list[Entry] = Field(default_factory=list)
    gravity_wells: list[Well] = Field(default_factory=list)
    momentum: Momentum = Field(default_factory=Momentum)
    open_threads: list[Entry] = Field(default_factory=list)
    paths_not_taken: list[Entry] = Field(default_factory=list)
    decisions: list[Entry] = Field(default_factory=list)
    key_insights: list[Entry] = Field(default_factory=list)
    user_words: list[Entry] = Field(default_factory=list)
    intentions: list[Entry] = Field(default_factory=list)
    ideas: list[Entry] = Field(default_factory=list)
    ready_to_implement: list[Entry] = Field(default_factory=list)
    key_files: list[File] = Field(default_factory=list)
    work: Work = Field(default_factory=Work)
    origin: Origin | None = None
    resurrection_notes: str = ""

    def sections(self) -> dict[str, list[Entry]]:
        """The lists of entries, by the kind of item that an entry added to each would be."""
        return {
            "goal": [self.goal] if self.goal else [],
            "rule": self.rules,
            "dead_end": self.paths_not_taken,
            "decision": self.decisions,
            "thread": self.open_threads,
            "step": self.ready_to_implement,
            "insight": self.key_insights,
            "forming": self.momentum.almost_formed,
            "words": self.user_words,
            "intention": self.intentions,
            "idea": self.ideas,
        }

    def data(self) -> dict[str, Any]:
        """The file's content. Optional keys are left out of entries; the design's keys are always there."""
        data = self.model_dump(mode="json", exclude_none=True)
        data["work"].setdefault("last_test", None)
        unknown = self.model_extra or {}
        return {key: data.get(key) for key in (*type(self).model_fields, *unknown) if key != "origin" or self.origin}
