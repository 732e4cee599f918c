"""Commits a handoff's files, and nothing else."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from phoenix import repo
from phoenix.errors import UserError
from phoenix.model import Project
from phoenix.paths import Env
from phoenix.redact import redact
from phoenix.store.checkpoints import SUFFIX
from phoenix.text import one_line

SUBJECT = "Write a handoff"

_TIMEOUT = 60  # seconds, for the user's hooks and signing
_OWN_LINE = f"sessions/*{SUFFIX}"  # with which `install --project` keeps private checkpoints out of commits
_UNDER_WAY = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "BISECT_LOG": "bisection",
}


def check_possible(project: Project, env: Env) -> None:
    """Raise `UserError` with the reason if no commit can be made now."""
    if not project.git:
        raise UserError(f"{project.root} is not in a git repository.")
    if not (folder := repo.git(project.root, env, "rev-parse", "--absolute-git-dir")):
        raise UserError("git is missing, or cannot read this repository.")
    if doing := next((what for name, what in _UNDER_WAY.items() if Path(folder.rstrip("\n"), name).exists()), None):
        raise UserError(f"a {doing} is in progress. Finish it, then run `phoenix handoff --commit`.")


def ignored(project: Project, env: Env, files: list[str]) -> list[str]:
    """Return the files that the user has git ignore. They need not exist, and a tracked file is never ignored."""
    assert project.git
    found = [file for file in files if _is_ignored(project, env, file)]
    path = project.git / "info" / "exclude"
    lines = path.read_bytes().splitlines() if path.is_file() else []
    theirs = [line for line in lines if line.lstrip(b"/") != _OWN_LINE.encode()]
    if not found or theirs == lines:
        return found
    # Git names only the pattern that wins, so it is asked again, with an empty repository that lacks Phoenix's line.
    setting = (repo.git(project.root, env, "config", "--path", "core.excludesFile") or "").rstrip("\n")
    with TemporaryDirectory(prefix="phoenix-") as folder:
        for name in ("info", "objects", "refs"):
            Path(folder, name).mkdir()
        Path(folder, "HEAD").write_bytes(b"ref: refs/heads/main\n")
        Path(folder, "info", "exclude").write_bytes(b"\n".join(theirs))
        options = [f"--git-dir={folder}", "--work-tree=.", *(["-c", f"core.excludesFile={setting}"] if setting else [])]
        return [file for file in found if _is_ignored(project, env, file, *options)]


def _is_ignored(project: Project, env: Env, file: str, *options: str) -> bool:
    return bool(_git(project, env, "check-ignore", "--", file, options=options, accepted=(0, 1)))


def commit(project: Project, env: Env, files: list[str]) -> str:
    """Commit the files, or their removal, and return the commit. What the user had staged stays staged.

    Raises `UserError` with the reason.
    """
    tracked = _git(project, env, "ls-files", "-z", "--", *files).split("\0")
    files = [file for file in files if file in tracked or (project.root / file).exists()]
    if new := [file for file in files if file not in tracked]:
        _git(project, env, "add", "--force", "--intent-to-add", "--", *new)  # forced past Phoenix's own line
    try:
        if _git(project, env, "status", "--porcelain", "--", *files):
            _git(project, env, "commit", "--quiet", "--only", "--message", SUBJECT, "--", *files)
    except UserError:
        if new:
            _git(project, env, "rm", "--quiet", "--force", "--cached", "--", *new)
        raise
    return _git(project, env, "rev-parse", "HEAD").strip()


def subjects_since(project: Project, moment: float, author: str) -> list[str]:
    """Return the subjects of what an author has committed since then, oldest first, handoffs apart."""
    if not project.git:
        return []
    try:
        import git  # slow to import, and raises if there is no git
    except ImportError:
        return []
    limits: dict[str, Any] = {
        "since": f"@{int(moment)}",
        "author": author,
        "fixed_strings": True,
        "no_merges": True,
        "max_count": 20,
    }
    try:
        with git.Repo(project.root) as repository:
            subjects = [str(each.summary) for each in repository.iter_commits(None, "", **limits)]
    except (git.GitError, ValueError):  # the second: nothing is committed yet
        return []
    return [one_line(redact(subject), 200) for subject in reversed(subjects) if subject not in ("", SUBJECT)]


def _git(
    project: Project, env: Env, *words: str, options: tuple[str, ...] = (), accepted: tuple[int, ...] = (0,)
) -> str:
    """Return the output of a git command that may write and run hooks. Raises `UserError` with git's reason."""
    assert project.git
    try:
        umask = ~project.git.stat().st_mode & 0o077  # the user's, as far as it shows; the daemon's own is 077
        done = repo.run(project.root, env, *options, *words, timeout=_TIMEOUT, umask=umask)
    except TimeoutError:
        raise UserError(f"`git {words[0]}` did not end within {_TIMEOUT} seconds.") from None
    except OSError as error:
        raise UserError(f"git could not be run: {error.strerror}.") from None
    if done.returncode not in accepted:
        said = redact((done.stderr or done.stdout)[-2000:]).strip().split("\n")[-3:]
        raise UserError(f"`git {words[0]}` failed: {one_line(' '.join(said), 300) or 'a hook of git refused it.'}")
    return done.stdout
