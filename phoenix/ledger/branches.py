"""A branch's changed files stay with that branch."""

import re

from phoenix.model import KeyFile, Ledger, RepoState
from phoenix.repo import relative

_NEW_BRANCH = re.compile(r"\bgit (?:checkout -[bB]|switch -[cC]|branch -[mM]) (\S{1,200})")
_MERGE = re.compile(r"\b(?:git|gh pr) merge\b")


def leave(ledger: Ledger, branch: str) -> None:
    """The work goes on elsewhere: the files so far were changed on this branch."""
    for file in ledger.files.values():
        file.branch = file.branch or branch


def follow_command(ledger: Ledger, command: str) -> None:
    """A new branch takes the changed files along, and a merge brings them back."""
    if new := _NEW_BRANCH.search(command):
        for file in ledger.files.values():
            file.branch = new[1].strip("'\";") if file.branch in ("", ledger.branch) else file.branch
    elif _MERGE.search(command):
        for file in ledger.files.values():
            file.branch = ""


def on_branch(ledger: Ledger, repo: RepoState | None, root: str) -> Ledger:
    """Return the ledger without the files of other branches, unless they are uncommitted here. Only read it."""
    branch = (repo and repo.branch) or ledger.branch

    def is_here(file: KeyFile) -> bool:
        return file.branch in ("", branch) or bool(repo and relative(file.path, root or ledger.folder) in repo.dirty)

    files = {path: file for path, file in ledger.files.items() if is_here(file)}
    return ledger if len(files) == len(ledger.files) else ledger.model_copy(update={"files": files})
