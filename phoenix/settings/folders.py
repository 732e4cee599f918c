"""Folders as people type them, and whether a pattern covers a folder."""

import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from unicodedata import normalize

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
_BETWEEN = re.compile(rf"[,;\s{os.pathsep}](?=[{_LEAD}]{{0,8}}(?:[~$%]|/(?!/)|\*\*/|[A-Za-z]:[\\/]))|:(?=~)")
_GLOB = re.compile(r"[*?[]")
_NO_NAME = re.compile(rf"[,;:|{{}}$<>\n\u200b\ufeff{QUOTES}]")  # more likely syntax than part of a name
_NO_BARE_NAME = re.compile(r"[\s#]|\.$")  # more likely a remark after the name
_LONGEST = 4096
_ESCAPE = re.compile(r"\\(?= )" if sys.platform == "win32" else r"\\(?=[ ()&'])")  # a shell's, before such a character
_DRIVE_AS_FOLDER = re.compile(r"^(?:/mnt|/cygdrive)?/([A-Za-z])(?:/|$)")
_LONG_PATH = re.compile(r"^//\?/(UNC/)?")
_USUALLY_IGNORES_SPELLING = sys.platform in ("darwin", "win32")

Fold = Callable[[str], str]  # makes names equal that count as one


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
            return [real_path(path)]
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
    if sys.platform == "win32" and not Path(path).drive:  # it must not depend on the working folder's drive
        real = os.path.normpath(path)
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
        return _native(typed)
    path = _VARIABLE.sub(value, _ESCAPE.sub("", typed).replace("\\", "/"))
    return _native(home + path[1:] if path.partition("/")[0] == "~" else _in_another_home(path))


def _in_another_home(path: str) -> str:
    """Return a path with its `~name` filled in. Windows only guesses, so there that home must exist."""
    is_guess = sys.platform == "win32" and not os.path.isdir(os.path.expanduser(path.partition("/")[0]))
    return path if is_guess else os.path.expanduser(path)


def real_path(folder: Path | str) -> str:
    """Return a folder's path with its links followed, in the form that `covers` takes."""
    return os.path.realpath(_native(str(folder)))


def _native(path: str) -> str:
    """Return a path as Windows itself writes it, if it has the form of MSYS, Cygwin or WSL, or is a long path."""
    if sys.platform != "win32":
        return path
    path = _LONG_PATH.sub(lambda match: "//" if match[1] else "", path.replace("\\", "/"))
    return _DRIVE_AS_FOLDER.sub(r"\1:/", path)


def covers(pattern: str, real: str) -> bool:
    """Whether a real path is, or is inside, a folder that the pattern names now.

    Case and Unicode normal form count only on a disk that tells them apart. A pattern without a drive is for all.
    """
    if not os.path.splitdrive(pattern)[0]:
        pattern = os.path.splitdrive(real)[0] + pattern
    if not _covers(pattern, real, _folded):
        return False
    return _covers(pattern, real, str) or _ignores_spelling(real)


def _covers(pattern: str, real: str, fold: Fold) -> bool:
    if not (wild := _GLOB.search(pattern)):
        return _is_inside(real, pattern, fold)
    start = pattern.rfind(os.sep, 0, wild.start()) + 1
    return _leads_to(real, pattern[:start], pattern[start:].split(os.sep), fold)


def _leads_to(real: str, base: str, steps: list[str], fold: Fold) -> bool:
    if not steps:
        return _is_inside(real, base, fold)
    if steps[0] == "**":
        above = map(str, (real, *Path(real).parents))
        return any(_leads_to(real, each, steps[1:], fold) for each in above if _is_inside(each, base, fold))
    return any(_leads_to(real, each, steps[1:], fold) for each in _children(base, steps[0], real, fold))


def _children(base: str, step: str, real: str, fold: Fold) -> list[str]:
    """Return the real paths of the names in `base` that fit. The one that leads to `real` need not exist any more."""
    names = {step}
    if _is_inside(real, base, fold):
        names.update(Path(real).parts[len(Path(base).parts) :][:1])
    if _GLOB.search(step):
        with suppress(OSError), os.scandir(base) as entries:
            names.update(entry.name for entry in entries if _is_link(entry))
    fitting = (name for name in names if name == step or fnmatchcase(name, step) or fnmatchcase(fold(name), fold(step)))
    paths = (os.path.join(base, name) for name in fitting)
    return [os.path.realpath(path) if sys.platform == "win32" or os.path.islink(path) else path for path in paths]


def _is_link(entry: os.DirEntry[str]) -> bool:
    if sys.platform == "win32":  # a junction too
        return bool(entry.stat(follow_symlinks=False).st_reparse_tag)
    return entry.is_symlink()


def _is_inside(path: str, folder: str, fold: Fold) -> bool:
    return fold(path + os.sep).startswith(fold(folder.rstrip(os.sep) + os.sep))


def _folded(name: str) -> str:
    return normalize("NFC", normalize("NFD", name).casefold())


def _ignores_spelling(real: str) -> bool:
    """Whether a folder, or one above it, also answers to another case or normal form, as a Windows disk under WSL."""
    if _USUALLY_IGNORES_SPELLING:
        return True
    for folder in (Path(real), *Path(real).parents):
        for name in {folder.name.swapcase(), normalize("NFC", folder.name), normalize("NFD", folder.name)}:
            with suppress(OSError):
                if name != folder.name and os.path.samestat(folder.lstat(), folder.with_name(name).lstat()):
                    return True
    return False
