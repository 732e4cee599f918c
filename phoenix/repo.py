"""What git says of a project. Everything here works without git, too."""

import errno
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from phoenix.model import Drift, Project, RepoState
from phoenix.paths import NO_WINDOW, Env, data_home, find_program, signature, system_variables
from phoenix.redact import MARK, redact
from phoenix.text import digest, one_line, slashed

# Seconds.
_TIMEOUT = 3
_IN_A_HOOK = 0.3
_IN_A_TERMINAL = 30
_RETRY = 600  # after which hooks try a slow `git status` again

_MOST_FILES = 300
_PATH_FIELD = {"1": 8, "u": 10, "?": 1}  # by the kind of a record of `git status`


def run(
    root: Path, env: Env, *words: str, timeout: float = _TIMEOUT, umask: int = -1
) -> subprocess.CompletedProcess[str]:
    """Run git with these variables and no others. Raises `TimeoutError`, or another `OSError` if there is no git."""
    command, pipe = [_program(env), "-C", str(root), *words], subprocess.PIPE
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=pipe,
        stderr=pipe,
        cwd=os.sep,
        env=system_variables() | env,
        umask=umask,
        creationflags=NO_WINDOW,
    ) as process:
        try:
            output, errors = (data.decode("utf-8", "replace") for data in process.communicate(timeout=timeout))
        except subprocess.TimeoutExpired:
            process.terminate()  # first, so that git removes its locks
            with suppress(subprocess.TimeoutExpired):
                process.wait(timeout / 3)
            process.kill()
            raise TimeoutError from None
    return subprocess.CompletedProcess(command, process.returncode, output, errors)


def _program(env: Env) -> str:
    """Return git's name. Windows gets its full path, or it would run a git.exe that came with the repository."""
    if sys.platform != "win32":
        return "git"
    if not (found := find_program("git.exe", env.get("PATH", os.environ.get("PATH", "")))):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), "git")
    return found


def git(root: Path, env: Env, *words: str) -> str | None:
    """Return the output of a git command that only reads, or None if it failed, took too long, or there is no git."""
    with suppress(TimeoutError):
        return _read(root, env, *words, timeout=_TIMEOUT)
    return None


def _read(root: Path, env: Env, *words: str, timeout: float = _IN_A_HOOK) -> str | None:
    """Return a reading command's output, or None if it failed or there is no git. Raises `TimeoutError`."""
    try:
        done = run(root, env | {"GIT_OPTIONAL_LOCKS": "0"}, "-c", "core.fsmonitor=false", *words, timeout=timeout)
    except TimeoutError:
        raise
    except OSError:
        return None
    return None if done.returncode else done.stdout


def user_name(root: Path, env: Env) -> str:
    name = env.get("GIT_AUTHOR_NAME") or git(root, env, "config", "user.name") or ""
    return one_line(redact(name)) or env.get("USER") or env.get("LOGNAME") or _login()


def _login() -> str:
    import getpass

    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):
        return ""


def state(project: Project, env: Env, key_files: Iterable[str] = (), *, patient: bool = False) -> RepoState:
    """Return what git says now. Unless `patient`, a slow `git status` leaves only the branch and the commit."""
    seen = {relative(path, project.root): signature(project.root / path) for path in key_files}
    found = RepoState(seen=seen, at=time.time())
    if not project.git:
        return found
    if (status := _status(project.root, env, patient)) is None:
        _take_head(found, project.root, env)
        return found
    records = status.split("\0")
    _take_headers(found, [record for record in records if record.startswith("# ")])
    paths = [record.split(" ", _PATH_FIELD[record[0]])[-1] for record in records if record[:1] in _PATH_FIELD]
    found.is_complete = len(paths) <= _MOST_FILES
    for path in [*paths[:_MOST_FILES], *filter(seen.__contains__, paths[_MOST_FILES:])]:
        found.dirty[redact(path)] = "folder" if path.endswith("/") else signature(project.root / path)
    return found


def _status(root: Path, env: Env, patient: bool) -> str | None:
    """Return the output of `git status`, if it comes in time. That it did not is remembered, for every process."""
    slow = data_home(env) / "run" / f"slow-git-{digest(str(root))}"
    with suppress(OSError):
        if not patient and 0 <= time.time() - slow.stat().st_mtime < _RETRY:
            return None
    words = ("status", "--porcelain=v2", "--branch", "-z", "--no-renames")
    try:
        return _read(root, env, *words, timeout=_IN_A_TERMINAL if patient else _IN_A_HOOK)
    except TimeoutError:
        with suppress(OSError):
            slow.parent.mkdir(0o700, exist_ok=True)
            slow.touch(0o600)
        return None


def _take_head(found: RepoState, root: Path, env: Env) -> None:
    """Take in the branch and the commit, both or neither: a commit without a branch means a detached head."""
    with suppress(TimeoutError):
        commit = _read(root, env, "rev-parse", "--quiet", "--verify", "HEAD") or ""
        branch = _read(root, env, "symbolic-ref", "--quiet", "HEAD") or ""
        found.commit, found.branch = commit.strip(), redact(branch.rstrip("\n").removeprefix("refs/heads/"))


def _take_headers(found: RepoState, headers: list[str]) -> None:
    for header in headers:
        name, _, value = header[2:].partition(" ")
        if name == "branch.oid" and value != "(initial)":
            found.commit = value
        elif name == "branch.head" and value != "(detached)":
            found.branch = redact(value)
        elif name == "branch.ab":
            found.unpushed = int(value.split()[0])


def relative(path: str, root: Path | str) -> str:
    """The path from the root if it lies inside, as git writes it, else as it is."""
    path, above = slashed(path), slashed(str(root)).rstrip("/") + "/"
    is_inside = path.startswith(above) or (path[1:2] == ":" and path[: len(above)].lower() == above.lower())
    return path[len(above) :] if root and is_inside else path


def drift(project: Project, env: Env, then: RepoState, now: RepoState) -> Drift:
    """Return what is known to differ between two looks at the repository."""
    found, committed = Drift(), []
    if then.branch != now.branch and (then.branch or then.commit) and (now.branch or now.commit):
        found.branch = (then.branch, now.branch)
    if re.fullmatch("[0-9a-f]{4,64}", then.commit) and now.commit and not now.commit.startswith(then.commit):
        found.moved = True
        with suppress(TimeoutError):
            _take_commits(found, project.root, env, then.commit)
            names = _read(project.root, env, "diff", "--name-only", "--no-renames", "-z", then.commit, "HEAD", "--")
            committed = [redact(name) for name in (names or "").split("\0")[:_MOST_FILES] if name]
    for path in dict.fromkeys([*then.seen, *then.dirty, *now.dirty, *committed]):
        if MARK not in path and _has_changed(project.root, path, then, committed):
            (found.changed if signature(project.root / path) else found.gone).append(path)
    return found


def _take_commits(found: Drift, root: Path, env: Env, since: str) -> None:
    log = _read(root, env, "log", "--no-show-signature", "--left-right", "-n1000", "--format=%m%s", f"{since}...HEAD")
    made = [line[1:] for line in (log or "").split("\n") if line.startswith(">")]
    found.commits, found.subjects = len(made), [one_line(redact(subject), 80) for subject in made[:3]]
    found.rewritten = log is None or "\n<" in f"\n{log}"
    found.moved = False


def _has_changed(root: Path, path: str, then: RepoState, committed: list[str]) -> bool:
    """Whether a path is known to have changed since `then`. If that look may have missed it, its time tells."""
    if (before := then.seen.get(path, then.dirty.get(path))) is not None:
        return before not in (signature(root / path), "folder")
    was_untracked = any(f"{folder.as_posix()}/" in then.dirty for folder in Path(path).parents)
    if then.is_complete and not was_untracked:
        return True
    with suppress(OSError):
        if then.at:
            return (root / path).stat().st_mtime > then.at
    return path in committed
