"""Commits a handoff's files, and nothing else."""

import os
import subprocess
from pathlib import Path

from phoenix import repo
from phoenix.errors import UserError
from phoenix.model import Project
from phoenix.paths import Env
from phoenix.redact import redact
from phoenix.text import one_line

SUBJECT = "Write a handoff"

_TIMEOUT = 60  # seconds, for the user's hooks and signing
_UNDER_WAY = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "BISECT_LOG": "bisection",
}


def commit(project: Project, env: Env, files: list[str]) -> str:
    """Returns the commit. Raises `UserError` with the reason. Either way, what the user had staged stays staged."""
    root = project.root
    if not project.git:
        raise UserError(f"{root} is not in a git repository.")
    if not (folder := repo.git(root, env, "rev-parse", "--absolute-git-dir")):
        raise UserError("git is missing, or cannot read this repository.")
    if doing := next((what for name, what in _UNDER_WAY.items() if Path(folder.rstrip("\n"), name).exists()), None):
        raise UserError(f"a {doing} is in progress. Finish it, then run `phoenix handoff --commit`.")
    tracked = _git(root, env, "ls-files", "-z", "--", *files).split("\0")
    # Forced, since `install --project` has git ignore sessions/*.phoenix.yaml, and many projects ignore .claude/.
    if new := [file for file in files if file not in tracked]:
        _git(root, env, "add", "--force", "--intent-to-add", "--", *new)
    try:
        _git(root, env, "commit", "--quiet", "--only", "--message", SUBJECT, "--", *files)
    except UserError:
        if new:
            _git(root, env, "rm", "--quiet", "--force", "--cached", "--", *new)
        raise
    return _git(root, env, "rev-parse", "HEAD").strip()


def subjects_since(project: Project, env: Env, moment: float, author: str) -> list[str]:
    """What an author has committed since then, oldest first, handoffs apart."""
    limits = (f"--since=@{int(moment)}", "--fixed-strings", f"--author={author}", "--no-merges", "-n20")
    log = repo.git(project.root, env, "log", "--no-show-signature", "--format=%s", *limits) if project.git else ""
    return [one_line(redact(line), 200) for line in reversed((log or "").split("\n")) if line not in ("", SUBJECT)]


def _git(root: Path, env: Env, *words: str) -> str:
    """Unlike `repo.git`, it may write, waits for hooks, and says why it failed."""
    from git import Git

    variables = {name: env[name] for name in ("HOME", "XDG_CONFIG_HOME", "PATH") if name in env}
    command = [Git.GIT_PYTHON_GIT_EXECUTABLE or "git", "-C", str(root), *words]
    running = Git(os.sep).execute(command, as_process=True, env=variables)
    assert running.proc
    try:
        output, errors = running.proc.communicate(timeout=_TIMEOUT)
    except subprocess.TimeoutExpired:
        running.proc.terminate()  # and not kill, so that git removes its locks
        raise UserError(f"`git {words[0]}` did not end within {_TIMEOUT} seconds.") from None
    if running.proc.returncode:
        said = redact((errors or output).decode("utf-8", "replace")[-2000:]).strip().split("\n")[-3:]
        raise UserError(f"`git {words[0]}` failed: {one_line(' '.join(said), 300) or 'a hook of git refused it.'}")
    text: str = output.decode("utf-8", "replace")
    return text
