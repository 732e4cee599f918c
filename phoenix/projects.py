"""Which project a folder belongs to."""

import os
import re
from hashlib import sha256
from pathlib import Path

from phoenix.model import Project


def project_at(folder: Path | str) -> Project:
    """Reads a file or two, and starts no process."""
    real = Path(os.path.realpath(folder))
    for root in (real, *real.parents):
        # A repository of dotfiles does not make one project of all the folders in a home.
        if (git := _git_folder(root)) and (root == real or not (root / ".claude.json").exists()):
            return _project(git.parent if git.name == ".git" else git, root, git)
    return _project(real, real, None)


def _project(identity: Path, root: Path, git: Path | None) -> Project:
    name = re.sub(r"[^\w.-]+", "-", identity.name.removesuffix(".git")).strip("-.")[:40] or "root"
    return Project(f"{name}-{sha256(os.fsencode(identity)).hexdigest()[:8]}", name, root, git)


def _git_folder(root: Path) -> Path | None:
    git = root / ".git"
    try:
        if git.is_file():
            git = root / os.fsdecode(git.read_bytes()).removeprefix("gitdir:").strip()
            if (git / "commondir").exists():
                git /= os.fsdecode((git / "commondir").read_bytes()).strip()
        return git.resolve() if (git / "HEAD").exists() else None
    except (OSError, ValueError):
        return None
