"""The settings, as they apply."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from phoenix.settings.folders import covers, real_path

Amount = Literal["off", "pointer", "full"]
Opening = Literal["off", "pointer", "auto", "full"]
Later = Literal["off", "changes", "pointer", "full"]


class Settings(BaseModel):
    """Each setting is explained in config/default.yaml."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    operator: str = Field(max_length=200)
    domain: str = Field(max_length=200)
    profile: Literal["standard", "conservative"]
    checkpoint_at: float = Field(ge=0, le=100)
    window: int = Field(ge=0, le=10**9)
    self_report: bool
    on_startup: Opening
    on_clear: Opening
    on_compact: Amount
    on_resume: Later
    on_fork: Later
    headless_notes: bool
    rhythm_note: bool
    auto_recall: bool
    reminders: bool
    pods: bool
    wisdom: Literal["off", "ask", "auto"]
    scribe: Literal["off", "client", "command"]
    scribe_command: str = Field(max_length=4000)
    scribe_model: str = Field(max_length=300)
    scribe_daily_tokens: int = Field(ge=0)
    exclude: tuple[str, ...]
    keep_days: int = Field(ge=1)
    store_limit_mb: int = Field(ge=1)
    model_dir: str
    daemon: bool
    idle_minutes: float = Field(gt=0, le=10**6)
    problems: tuple[str, ...] = ()  # what was wrong in the files, and so was not applied
    reads_nothing: bool = False  # `exclude` was not understood, so every folder counts as excluded

    def excludes(self, folder: Path | str) -> bool:
        """Whether sessions in this folder must not be read."""
        if self.reads_nothing or not self.exclude:
            return self.reads_nothing
        real = real_path(folder)
        return any(covers(pattern, real) for pattern in self.exclude)


NAMES = [name for name, field in Settings.model_fields.items() if field.is_required()]
