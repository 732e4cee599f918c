"""Configuration: config/default.yaml, then the user's file, the project's `.phoenix.yaml`, and PHOENIX_* variables."""

import os
import re
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from phoenix import yamlio
from phoenix.errors import UserError
from phoenix.paths import Env, signature, user_config, user_home
from phoenix.text import one_line, read_text

PROJECT_FILE = ".phoenix.yaml"

Amount = Literal["off", "pointer", "full"]
Later = Literal["off", "changes", "pointer", "full"]

# A project's file comes with a repository, from anybody. It may set the first group, and turn the second one down.
_PROJECT_SETS = ("domain", "profile", "checkpoint_at", "window")
_PROJECT_LOWERS = ("on_startup", "on_clear", "on_compact", "on_resume", "on_fork", "wisdom")
_PROJECT_LOWERS_TOO = ("self_report", "headless_notes", "rhythm_note", "auto_recall", "reminders", "pods")
_LEVELS = [False, "off", "changes", "pointer", "ask", "full", "auto", True]
_WORDS = ("profile", *_PROJECT_LOWERS)


class Settings(BaseModel):
    """Each setting is explained in config/default.yaml."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    operator: str = Field(max_length=200)
    domain: str = Field(max_length=200)
    profile: Literal["standard", "conservative"]
    checkpoint_at: float = Field(ge=0, le=100)
    window: int = Field(ge=0, le=10**9)
    self_report: bool
    on_startup: Amount
    on_clear: Amount
    on_compact: Amount
    on_resume: Later
    on_fork: Later
    headless_notes: bool
    rhythm_note: bool
    auto_recall: bool
    reminders: bool
    pods: bool
    wisdom: Literal["off", "ask", "auto"]
    exclude: tuple[str, ...]
    keep_days: int = Field(ge=1)
    store_limit_mb: int = Field(ge=1)
    model_dir: str
    daemon: bool
    idle_minutes: float = Field(gt=0, le=10**6)
    problems: tuple[str, ...] = ()  # what was wrong in the files, and so was not applied

    def excludes(self, folder: Path | str) -> bool:
        if not self.exclude:
            return False
        real = Path(os.path.realpath(folder))
        return any(real.is_relative_to(each) for each in self.exclude)


_NAMES = [name for name in Settings.model_fields if name != "problems"]
_VARIABLES = {f"PHOENIX_{name.upper()}": name for name in _NAMES}


def load(env: Env, root: Path | None = None) -> Settings:
    """The settings for the project at `root`. Never raises: what cannot be applied is named in `problems`."""
    files = [user_config(env), *([root / PROJECT_FILE] if root else [])]
    variables = tuple((name, value) for name, value in env.items() if name in _VARIABLES and value)
    return _load(tuple((file, signature(file)) for file in files), variables, user_home(env))


@lru_cache(maxsize=64)
def _load(files: tuple[tuple[Path, str], ...], variables: tuple[tuple[str, str], ...], home: Path) -> Settings:
    values = dict(yamlio.table("default"))
    problems: list[str] = []

    def apply(name: str, given: Any, where: str, project: bool = False) -> None:
        try:
            value = _checked(values, name, given, home)
            if project and name not in _PROJECT_SETS:
                _check_lowered(name, values[name], value)
            values[name] = (*values[name], *value) if name == "exclude" else value
        except UserError as error:
            problems.append(f"{where}: {error}")
            if "`exclude`" in str(error) and not project:  # misspelt, too
                _exclude_all(values, problems)

    for index, (file, exists) in enumerate(files):
        try:
            entries = _read_entries(file) if exists else []
        except (UserError, OSError) as error:
            problems.append(str(error))
            if index == 0 and _may_exclude(file):
                _exclude_all(values, problems)
            continue
        for name, value, where in entries:
            apply(name, value, where, project=index > 0)
    for variable, value in variables:
        name = _VARIABLES[variable]
        apply(name, value.split(os.pathsep) if name == "exclude" else value, variable)
    return Settings(**values, problems=tuple(problems))


def _read_entries(file: Path) -> list[tuple[str, Any, str]]:
    text = read_text(file, 1 << 20)
    if not isinstance(given := yamlio.parse(text, file) or {}, dict):
        raise UserError(f"{file} should hold lines such as `profile: conservative`.")
    return [
        (
            str(key).strip().lower().replace("-", "_").replace(" ", "_"),
            value,
            f"{file}, line {yamlio.line_of(text, (str(key).lower(),))}",
        )
        for key, value in list(given.items())[:100]
        if value is not None
    ]


def size(value: object) -> int:
    """A number of tokens as the client takes it: 300000, `300k`, `1m`. 0 for anything else, such as `auto`."""
    match = re.fullmatch(r"(\d{1,9}(?:\.\d{1,6})?)([km]?)", str(value).strip().lower())
    return int(float(match[1]) * {"": 1, "k": 1000, "m": 1_000_000}[match[2]]) if match else 0


def _checked(values: dict[str, Any], name: str, value: Any, home: Path) -> Any:
    if name not in _NAMES:
        from difflib import get_close_matches

        raise UserError(
            f"unknown setting `{one_line(name, 60)}`; the nearest is `{get_close_matches(name[:60], _NAMES, 1, 0)[0]}`."
        )
    try:
        value = getattr(Settings(**values | {name: _normalized(name, value)}), name)
    except ValidationError as error:
        raise UserError(f"`{name}`: {error.errors()[0]['msg']}.") from None
    if name == "exclude":
        return tuple(_folder(each, home) for each in value)
    if name == "model_dir":
        return value and _folder(value, home)
    return value * 100 if name == "checkpoint_at" and value < 1 else value


def _normalized(name: str, value: Any) -> Any:
    if name in _WORDS:
        return "off" if value is False else str(value).strip().lower()  # YAML reads a bare `off` as false
    if name == "checkpoint_at" and isinstance(value, str):
        return value.rstrip("% ")
    if name == "window" and isinstance(value, str):
        return size(re.sub(r",(?=\d{3}\b)", "", value)) or value
    return [value] if name == "exclude" and isinstance(value, str) else value


def _folder(path: str, home: Path) -> str:
    if "\0" in path:
        raise UserError("`exclude` and `model_dir`: a folder's name cannot hold a zero byte.")
    return os.path.realpath(
        home / path.strip().removeprefix("~/").removeprefix("~").removesuffix("/**").removesuffix("/*")
    )


def _check_lowered(name: str, before: Any, after: Any) -> None:
    if name not in (*_PROJECT_LOWERS, *_PROJECT_LOWERS_TOO):
        raise UserError(f"a project cannot set `{name}`; put it in your own file.")
    if _LEVELS.index(after) > _LEVELS.index(before):
        raise UserError(f"a project can only turn `{name}` down; put it in your own file.")


def _may_exclude(file: Path) -> bool:
    try:
        with file.open("rb") as data:
            return b"exclude" in data.read(1 << 20).replace(b"\0", b"").lower()
    except OSError:
        return True


def _exclude_all(values: dict[str, Any], problems: list[str]) -> None:
    values["exclude"] = (os.path.abspath(os.sep),)
    problems[-1] += " Until it is mended Phoenix reads no session, since it cannot tell which folders are excluded."
