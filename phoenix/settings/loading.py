"""Reads the sources of settings, one over the other."""

import os
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from phoenix import yamlio
from phoenix.errors import UserError
from phoenix.paths import Env, signature, user_config, user_home
from phoenix.settings import folders
from phoenix.settings.records import NAMES, Settings
from phoenix.settings.values import converted
from phoenix.text import clean, one_line, read_text

PROJECT_FILE = ".phoenix.yaml"

# A project's file comes with a repository, from anybody. It may set the first group, and turn the second one down.
_PROJECT_SETS = ("domain", "profile", "checkpoint_at", "window")
_PROJECT_LOWERS = (
    *("on_startup", "on_clear", "on_compact", "on_resume", "on_fork", "wisdom"),
    *("self_report", "headless_notes", "rhythm_note", "auto_recall", "reminders", "pods"),
)
_LEVELS = [False, "off", "changes", "pointer", "ask", "auto", "full", True]

_VARIABLES = {f"PHOENIX_{name.upper()}": name for name in NAMES}
FILE_LIMIT = 1 << 16
_MOST_KEYS = 100
_MOST_PROBLEMS = 8
_COMMENT = re.compile(r"(?:^|\s)#.*")
_FOLDER = re.compile(r"(?<![\w/])(?:~|\$\{?\w+\}?|%\w+%|[A-Za-z]:)?[/\\][\w.*]")
_NO_SCRIBE = "Until it is mended the scribe is off."
_STOPPED = "Until it is mended Phoenix reads no session, since it cannot tell which folders are excluded."


def load(env: Env, root: Path | None = None) -> Settings:
    """Return the settings for the project at `root`. Never raises: what cannot be applied is named in `problems`."""
    files = [user_config(env), *([root / PROJECT_FILE] if root else [])]
    variables = tuple(pair for pair in env.items() if pair[0] in _VARIABLES or pair[0] in folders.VARIABLES)
    return _load(tuple((file, signature(file)) for file in files), variables)


@lru_cache(maxsize=64)
def _load(files: tuple[tuple[Path, str], ...], variables: tuple[tuple[str, str], ...]) -> Settings:
    loader = _Loader(dict(variables), dict(yamlio.table("default")))
    for index, (file, exists) in enumerate(files):
        if exists:
            loader.read_file(file, is_project=index > 0)
    for variable, text in variables:
        if variable in _VARIABLES and text:
            loader.read_variable(variable, text)
    return loader.settings()


class _NotForProjects(UserError):
    """A setting that was understood, but that only the user may make."""


@dataclass
class _Loader:
    env: Env
    values: dict[str, Any]
    problems: list[str] = field(default_factory=list)
    stops: list[str] = field(default_factory=list)  # the problems that leave `exclude` in doubt
    bars_scribe: bool = False  # a project has turned it off, or one of its settings is in doubt

    def settings(self) -> Settings:
        problems = [*(f"{problem} {_STOPPED}" for problem in self.stops), *self.problems]
        if len(problems) > _MOST_PROBLEMS:
            problems[_MOST_PROBLEMS:] = [
                f"The settings have more problems: {len(problems) - _MOST_PROBLEMS} not shown."
            ]
        everything = {"exclude": (os.path.abspath(os.sep),), "reads_nothing": True} if self.stops else {}
        no_scribe = {"scribe": "off"} if self.bars_scribe or self.stops else {}
        return Settings(**self.values | everything | no_scribe, problems=tuple(map(clean, problems)))

    def _report(self, problem: str, *, stops: bool, bars_scribe: bool) -> None:
        self.bars_scribe |= bars_scribe
        (self.stops if stops else self.problems).append(f"{problem} {_NO_SCRIBE}" if bars_scribe else problem)

    def read_variable(self, variable: str, text: str) -> None:
        name = _VARIABLES[variable]
        try:
            if name == "exclude":
                for each in text.split(os.pathsep):
                    self._exclude(folders.patterns(each, self.env, is_quoted=True))
            else:
                self.values[name] = self._checked(name, text)
        except UserError as error:
            self._report(f"{variable}: `{name}`: {error}", stops=name == "exclude", bars_scribe=_is_of_scribe(name))

    def read_file(self, file: Path, *, is_project: bool) -> None:
        try:
            document = yamlio.Document(read_text(file, FILE_LIMIT), file)
            pairs = pairs_of(document)
        except (UserError, OSError) as error:
            self._report(str(error), stops=_file_may_exclude(file, is_project), bars_scribe=_names_scribe(file))
            return
        given = Counter(key_name(key) for key, _ in pairs)
        for key, value in pairs:
            name = key_name(key)
            try:
                if given[name] > 1 and name != "exclude":
                    raise UserError("it is given twice, so neither value applies. Keep one.")
                self._apply(document, name, value, is_project)
            except UserError as error:
                problem = (
                    f"`{name}`: {error}"
                    if name in NAMES
                    else f"unknown setting `{name}`; the nearest is `{_nearest(name)}`."
                )
                typed = "\n".join(
                    document.lines[key.start_mark.line : value.end_mark.line + bool(value.end_mark.column)]
                )
                self._report(
                    f"{document.place(key)}: {problem}",
                    stops=_entry_may_exclude(name, typed, is_project),
                    bars_scribe=_is_of_scribe(name) and not isinstance(error, _NotForProjects),
                )

    def _apply(self, document: yamlio.Document, name: str, node: Node, is_project: bool) -> None:
        if name not in NAMES:
            raise UserError("there is no such setting.")
        if yamlio.is_blank(node) or (name == "exclude" and node.value == []):
            return
        if is_project and name == "scribe":
            self._bar_scribe(_text(document, name, node))
            return
        if is_project and name not in (*_PROJECT_SETS, *_PROJECT_LOWERS):
            raise _NotForProjects("a project cannot set it; put it in your own file.")
        if name == "exclude":
            self._exclude_all_in(document, node)
            return
        value = self._checked(name, _text(document, name, node))
        if is_project and name in _PROJECT_LOWERS and _LEVELS.index(value) > _LEVELS.index(self.values[name]):
            raise UserError("a project can only turn it down; put it in your own file.")
        self.values[name] = value

    def _bar_scribe(self, text: str) -> None:
        """Apply a project's `scribe`. Its `off` also holds against the user's variable."""
        if self._checked("scribe", text) != "off":
            raise _NotForProjects("a project can only turn it off. `phoenix scribe on` switches it on for you.")
        self.bars_scribe = True

    def _exclude_all_in(self, document: yamlio.Document, node: Node) -> None:
        if isinstance(node, MappingNode):
            raise UserError("it takes a list of folders. Put each on a line of its own, after `- `.")
        if isinstance(node, SequenceNode):
            for each in node.value:
                self._exclude_all_in(document, each)
        elif isinstance(node, ScalarNode) and not yamlio.is_blank(node):
            self._exclude(folders.patterns(node.value, self.env, is_quoted=node.style in ("'", '"')))
            if comment := document.comment_after(node):  # `~/Case #2`
                self._exclude(folders.with_comment(node.value, comment, self.env))

    def _exclude(self, patterns: list[str]) -> None:
        self.values["exclude"] = tuple(dict.fromkeys([*self.values["exclude"], *patterns]))

    def _checked(self, name: str, text: str) -> Any:
        text = text.strip()
        is_quoted = len(text) > 1 and text[0] in folders.QUOTES and text[-1] in folders.QUOTES
        if is_quoted and name != "scribe_command":  # whose quotes are the shell's
            text = text[1:-1]
        if name == "model_dir":
            return text and os.path.realpath(user_home(self.env) / folders.expanded(text, self.env))
        try:
            return getattr(Settings(**self.values | {name: converted(name, text)}), name)
        except ValidationError as error:
            raise UserError(f"{error.errors()[0]['msg']}.") from None


def pairs_of(document: yamlio.Document) -> list[tuple[Node, Node]]:
    root = document.root
    if root is None or yamlio.is_blank(root):
        return []
    if not isinstance(root, MappingNode):
        raise document.refusal(root, "write lines such as `profile: conservative`, with a space after the colon.")
    if len(root.value) > _MOST_KEYS:
        raise UserError(f"{document.where} has more than the limit of {_MOST_KEYS} keys, so none applies.")
    return list(root.value)


def key_name(key: Node) -> str:
    return re.sub(r"[- ]", "_", one_line(key.value, 60).lower()) if isinstance(key, ScalarNode) else "?"


def _text(document: yamlio.Document, name: str, node: Node) -> str:
    if not isinstance(node, ScalarNode) or (yamlio.is_bare(node) and node.end_mark.line > node.start_mark.line):
        raise UserError("it takes one value, on one line.")
    comment = document.comment_after(node)
    is_text = Settings.model_fields[name].annotation is str
    return str(node.value) + (comment if is_text and re.match(r" #\d", comment) else "")


def _nearest(name: str) -> str:
    from difflib import get_close_matches

    return get_close_matches(name, NAMES, 1, 0)[0]


def _is_of_scribe(name: str) -> bool:
    return "scrib" in name and "scrib" in _nearest(name)


def _names_scribe(file: Path) -> bool:
    """Whether a file that cannot be read as settings may have been meant to turn the scribe off, or to limit it."""
    try:
        return bool(re.search(r"(?i)\bscribe", _COMMENT.sub("", read_text(file))))
    except (UserError, OSError):
        return False


def _entry_may_exclude(name: str, typed: str, is_project: bool) -> bool:
    """Whether a setting that was refused may have been meant to keep folders out."""
    if name in NAMES:
        return _may_exclude(typed, by_word_only=True)
    return _may_exclude(typed, by_word_only=is_project or _nearest(name) in ("model_dir", "scribe_command"))


def _file_may_exclude(file: Path, is_project: bool) -> bool:
    """Whether a file that cannot be read as settings may have been meant to keep folders out."""
    try:
        if not file.is_file():
            return False
        with file.open("rb") as data:
            start = data.read(FILE_LIMIT + 1)
    except OSError:
        return not is_project
    text = start.replace(b"\0", b"").decode("latin-1").replace("\r", "\n")
    return (len(start) > FILE_LIMIT and not is_project) or _may_exclude(text, by_word_only=is_project)


def _may_exclude(text: str, *, by_word_only: bool) -> bool:
    text = _COMMENT.sub("", text)
    return bool(re.search(r"(?i)ex[cl]{1,2}u|excl", text) or (not by_word_only and _FOLDER.search(text)))
