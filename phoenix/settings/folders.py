"""Folders as people type them, and whether a pattern covers a folder."""

import os
import re
import sys
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from phoenix.errors import UserError
from phoenix.paths import Env, user_home
from phoenix.text import one_line

# Hooks pass these on, and see the same values as a command does. No other variable means the same to both.
VARIABLES = (
    *("HOME", "USER", "LOGNAME", "USERPROFILE", "LOCALAPPDATA", "APPDATA"),
    *("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"),
)
QUOTES = "\"'`\u201c\u201d\u201e\u2018\u2019\u00ab\u00bb"

_VARIABLE = re.compile(r"\$\{(\w+)\}|\$(?:env:)?(\w+)|%(\w+)%")
_LEAD = f"-\u2013\u2014\u2022 \t\n\xa0{QUOTES}"  # what may stand before a folder: a list's dash, a quote
# A separator, where the next folder visibly begins.
_BETWEEN = re.compile(rf"[,;\s{os.pathsep}](?=[{_LEAD}]{{0,8}}(?:[~$%]|/(?!/)|\*\*/|[A-Za-z]:[\\/]))")
_GLOB = re.compile(r"[*?[]")
_NO_NAME = re.compile(rf"[,;:|{{}}$<>\n\u200b\ufeff{QUOTES}]")  # more likely syntax than part of a name
_NO_BARE_NAME = re.compile(r"[\s#]|\.$")  # more likely a remark after the name
_LONGEST = 4096
_IGNORES_CASE = sys.platform in ("darwin", "win32")


def patterns(text: str, env: Env, *, is_quoted: bool) -> list[str]:
    """Return the absolute folders and globs that a text names. Raises `UserError` if any part is in doubt."""
    if len(text) > _LONGEST:
        raise UserError(f"an entry is longer than the limit of {_LONGEST:,} characters. Give each folder its own.")
    found = []
    for part in _BETWEEN.split(text):
        typed = part.lstrip(_LEAD).rstrip(f",; \t\n\xa0{QUOTES}")
        if typed:
            found += _pattern(typed, env, is_quoted or part.rstrip(",; ")[-1] in QUOTES)
    return found + _existing(text, env)


def with_comment(text: str, comment: str, env: Env) -> list[str]:
    """Return the folder whose name YAML may have cut at a `#`, as in `~/Case #2`."""
    if re.fullmatch(r" #\d[\w/-]*", comment):
        return patterns(text + comment, env, is_quoted=True)
    return _existing(text + comment, env)


def _existing(text: str, env: Env) -> list[str]:
    """Return the folder that has exactly this name, if there is one."""
    with suppress(UserError):
        if os.path.isabs(path := expanded(text, env)) and os.path.isdir(path):
            return [os.path.realpath(path)]
    return []


def _pattern(typed: str, env: Env, is_quoted: bool) -> list[str]:
    path = expanded(f"/{typed}" if typed.startswith("**/") else typed, env)
    shown = one_line(typed, 80)
    if not Path(path).root:
        raise UserError(
            f"`{shown}` could be anywhere. Start it with / or ~/, or with **/ for every folder of that name."
        )
    unseen = _missing_part(path)
    if _NO_NAME.search(unseen) or unseen.count("[") != unseen.count("]"):
        raise UserError(f"there is no folder `{shown}`. Put each folder on a line of its own, after `- `.")
    if not is_quoted and _NO_BARE_NAME.search(unseen):
        raise UserError(f"there is no folder `{shown}`. If all of that is its name, put it in quotes.")
    real = os.path.realpath(path)
    return [real, os.path.dirname(real)] if os.path.basename(real) in ("*", "**") else [real]


def _missing_part(path: str) -> str:
    """Return the end of a path, from the first name that does not exist."""
    whole = Path(path)
    there = next((each for each in (whole, *whole.parents) if os.path.lexists(each)), Path(whole.anchor))
    return "/".join(whole.parts[len(there.parts) :])


def expanded(typed: str, env: Env) -> str:
    """Return a path with its `~` and its variables filled in. Raises `UserError` if one is unknown."""
    if "\0" in typed:
        raise UserError("a folder's name cannot hold a zero byte.")
    home = str(user_home(env))
    known = {"HOME": home, "USERPROFILE": home} | {name: env[name] for name in VARIABLES if env.get(name)}

    def value(match: re.Match[str]) -> str:
        name = match[1] or match[2] or match[3].upper()
        if name not in known:
            raise UserError(
                f"hooks do not see the variable `{one_line(match[0], 40)}`. Write the folder out, or use ~/."
            )
        return known[name]

    if os.path.isabs(typed) and os.path.isdir(typed):
        return typed
    path = _VARIABLE.sub(value, re.sub(r"\\(?=[ ()&'])", "", typed).replace("\\", "/"))
    return home + path[1:] if path.partition("/")[0] == "~" else os.path.expanduser(path)


def covers(pattern: str, real: str) -> bool:
    """Whether a real path is, or is inside, a folder that the pattern names now."""
    if not (wild := _GLOB.search(pattern)):
        return _is_inside(real, pattern)
    start = pattern.rfind(os.sep, 0, wild.start()) + 1
    return _leads_to(real, pattern[:start], pattern[start:].split(os.sep))


def _leads_to(real: str, base: str, steps: list[str]) -> bool:
    if not steps:
        return _is_inside(real, base)
    if steps[0] == "**":
        above = map(str, (real, *Path(real).parents))
        return any(_leads_to(real, each, steps[1:]) for each in above if _is_inside(each, base))
    return any(_leads_to(real, each, steps[1:]) for each in _children(base, steps[0], real))


def _children(base: str, step: str, real: str) -> list[str]:
    """Return the real paths of the names in `base` that fit. The one that leads to `real` need not exist any more."""
    names = {step}
    if _is_inside(real, base):
        names.add(real[len(base) :].lstrip(os.sep).partition(os.sep)[0])
    if _GLOB.search(step):
        with suppress(OSError), os.scandir(base) as entries:
            names.update(entry.name for entry in entries if entry.is_symlink())
    fitting = (name for name in names if name == step or (name and fnmatchcase(_folded(name), _folded(step))))
    paths = (os.path.join(base, name) for name in fitting)
    return [os.path.realpath(path) if os.path.islink(path) else path for path in paths]


def _is_inside(path: str, folder: str) -> bool:
    return _folded(path + os.sep).startswith(_folded(folder.rstrip(os.sep) + os.sep))


def _folded(name: str) -> str:
    return name.lower() if _IGNORES_CASE else name
