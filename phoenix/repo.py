"""What git says of a project. Everything here works without git, too."""

import os
import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

from phoenix.model import Drift, Project, RepoState
from phoenix.paths import Env, signature
from phoenix.redact import redact
from phoenix.text import one_line

_TIMEOUT = 3
_MOST_FILES = 300


def git(root: Path, env: Env, *words: str) -> str | None:
    """The output of a git command that only reads, or None if it failed, took too long, or there is no git."""
    try:
        from git import Git, GitError
    except ImportError:
        return None
    variables = {name: env[name] for name in ("HOME", "XDG_CONFIG_HOME") if name in env} | {"GIT_OPTIONAL_LOCKS": "0"}
    command = [Git.GIT_PYTHON_GIT_EXECUTABLE or "git", "-C", str(root), "-c", "core.fsmonitor=false", *words]
    try:
        running = Git(os.sep).execute(command, as_process=True, env=variables)
        assert running.proc
        output, _ = running.proc.communicate(timeout=_TIMEOUT)
        return None if running.proc.returncode else output.decode("utf-8", "replace")
    except (GitError, OSError, subprocess.TimeoutExpired):
        return None


def user_name(root: Path, env: Env) -> str:
    return (
        one_line(redact(git(root, env, "config", "user.name") or ""))
        or env.get("USER")
        or env.get("LOGNAME")
        or _login()
    )


def _login() -> str:
    import getpass

    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return ""


def state(project: Project, env: Env, key_files: Iterable[str] = ()) -> RepoState:
    found = RepoState(seen={relative(path, project.root): signature(project.root / path) for path in key_files})
    status = git(project.root, env, "status", "--porcelain=v2", "--branch", "-z", "--no-renames") if project.git else ""
    for record in (status or "").split("\0")[:_MOST_FILES]:
        kind, _, rest = record.partition(" ")
        if kind == "#":
            name, _, value = rest.partition(" ")
            if name == "branch.oid" and value != "(initial)":
                found.commit = value
            elif name == "branch.head" and value != "(detached)":
                found.branch = redact(value)
            elif name == "branch.ab":
                found.unpushed = int(value.split()[0])
        elif kind in ("1", "u", "?"):
            path = rest.split(" ", {"1": 7, "u": 9, "?": 0}[kind])[-1]
            found.dirty[redact(path)] = "folder" if path.endswith("/") else signature(project.root / path)
    return found


def relative(path: str, root: Path | str) -> str:
    """The path from the root if it lies inside, else as it is."""
    return path.removeprefix(f"{str(root).rstrip(os.sep)}{os.sep}") if root else path


def drift(project: Project, env: Env, then: RepoState, now: RepoState) -> Drift:
    found = Drift()
    if then.branch != now.branch and (then.branch or then.commit) and (now.branch or now.commit):
        found.branch = (then.branch or "a detached head", now.branch or "a detached head")
    known = then.dirty | then.seen
    paths = [*then.seen, *then.dirty, *now.dirty]
    if re.fullmatch("[0-9a-f]{4,64}", then.commit) and now.commit and not now.commit.startswith(then.commit):
        log = git(
            project.root,
            env,
            "log",
            "--no-show-signature",
            "--left-right",
            "-n1000",
            "--format=%m%s",
            f"{then.commit}...HEAD",
        )
        made = [line[1:] for line in (log or "").split("\n") if line.startswith(">")]
        found.commits, found.subjects = len(made), [one_line(redact(subject), 80) for subject in made[:3]]
        found.rewritten = log is None or "\n<" in f"\n{log}"
        names = git(project.root, env, "diff", "--name-only", "--no-renames", "-z", then.commit, "HEAD", "--") or ""
        paths += [redact(name) for name in names.split("\0")[:_MOST_FILES] if name]
    for path in dict.fromkeys(paths):
        current = signature(project.root / path)
        if known.get(path) not in (current, "folder"):
            (found.changed if current else found.gone).append(path)
    return found
