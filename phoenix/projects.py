"""Which project a folder belongs to."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from pydantic import BaseModel

from phoenix import repo
from phoenix.model import Conversation, Project, is_conversation, is_group
from phoenix.model.conversation import DIRECT, GROUP
from phoenix.paths import Env, signature
from phoenix.store.files import write_atomically


class Place(BaseModel):
    """Where a project's repository was last seen, and what it is known by."""

    key: str
    root: str  # of its main checkout
    stamp: str  # the same for as long as this very `.git` stays
    commits: list[str] = []  # its first, and the one checked out when it was seen
    remote: str = ""  # a digest of its origin's address


def project_at(folder: Path | str, home: Path | None = None) -> Project:
    """Return a folder's project. With the data folder, its key follows a repository that was moved or replaced.

    Unless that has just happened, this reads a few files and starts no process.
    """
    real = Path(os.path.realpath(folder))
    for root in (real, *real.parents):
        # A repository of dotfiles does not make one project of all the folders in a home.
        if (git := _git_folder(root)) and (root == real or not (root / ".claude.json").exists()):
            return _identified(_project(_main_root(git), root, git), home)
    return _identified(_project(real, real, None), home)


def key_of(conversation: Conversation) -> str:
    name = re.sub(r"[^\w.-]+", "-", conversation.name)[-60:].strip("-.")
    mark = sha256(os.fsencode(f"{conversation.place} {conversation.name}")).hexdigest()[:8]
    return f"{GROUP if conversation.is_group else DIRECT}{name}-{mark}"


def of_conversation(key: str, folder: Path | str) -> Project:
    """Return a conversation's project. A group sees no repository, whose changes tell of the other conversations."""
    root = Path(os.path.realpath(folder))
    return Project(key, key.rpartition("-")[0], root, None if is_group(key) else _git_folder(root))


def place_file(home: Path, key: str) -> Path:
    return home / "projects" / key / "place.json"


def register(project: Project, home: Path, env: Env) -> tuple[str, str] | None:
    """Record where a project's repository is. Return its old root and its new one if it has moved."""
    if not project.git or is_conversation(project.key):
        return None
    before, root = _load(place_file(home, project.key)), str(_main_root(project.git))
    if before and before.commits and (before.root, before.stamp) == (root, _stamp(project.git)):
        return None
    write_atomically(place_file(home, project.key), place_of(project, env).model_dump_json())
    return (before.root, root) if before and before.root != root else None


def place_of(project: Project, env: Env) -> Place:
    """Return where a project's repository is now, and what it is known by."""
    assert project.git
    asked = (("rev-list", "--max-parents=0", "HEAD"), ("rev-parse", "--verify", "--quiet", "HEAD"))
    commits = [commit for words in asked for commit in (repo.git(project.root, env, *words) or "").split()[-1:]]
    root = str(_main_root(project.git))
    return Place(key=project.key, root=root, stamp=_stamp(project.git), commits=commits, remote=_remote(project.git))


def places(home: Path) -> list[Place]:
    return [place for path in home.glob("projects/*/place.json") if (place := _load(path))]


def _identified(project: Project, home: Path | None) -> Project:
    if home is None:
        return project
    first = _load(place_file(home, project.key))
    if not project.git:
        is_vacated = first and first.root != str(project.root)
        return _with_another_key(project, "") if is_vacated else project
    here = (str(_main_root(project.git)), _stamp(project.git))
    if first and (first.root, first.stamp) == here:
        return project
    if known := _known_as(project, here, home):
        return replace(project, key=known.key)
    return _with_another_key(project, here[1]) if first else project


def _known_as(project: Project, here: tuple[str, str], home: Path) -> Place | None:
    """Return the place that is this repository's, or else one that it has left or been cloned over."""
    known = places(home)
    if exact := next((place for place in known if (place.root, place.stamp) == here), None):
        return exact
    left = [place for place in known if place.root == here[0] or not _is_still_there(place)]
    left.sort(key=lambda place: (place.stamp != here[1], place.root != here[0]))
    return next((place for place in left if _is_same_repository(place, project, here)), None)


def _is_still_there(place: Place) -> bool:
    return (git := _git_folder(Path(place.root))) is not None and _stamp(git) == place.stamp


def _is_same_repository(place: Place, project: Project, here: tuple[str, str]) -> bool:
    assert project.git
    if place.stamp == here[1] or (place.remote and place.remote == _remote(project.git)):
        return True
    if not place.commits:  # nothing tells it from another at its path
        return place.root == here[0]
    found = _commits_found(project.root, here[1], tuple(place.commits))
    return place.root == here[0] if found is None else found


@lru_cache(maxsize=256)
def _commits_found(root: Path, stamp: str, commits: tuple[str, ...]) -> bool | None:
    found = repo.git(root, {}, "rev-list", "--no-walk", "--ignore-missing", *commits, "--")
    return None if found is None else bool(found.strip())


def _with_another_key(project: Project, stamp: str) -> Project:
    return replace(project, key=f"{project.name}-{sha256(f'{project.key} {stamp}'.encode()).hexdigest()[:8]}")


def _load(path: Path) -> Place | None:
    try:
        return Place.model_validate_json(path.read_bytes())
    except (OSError, ValueError):
        return None


def _main_root(git: Path) -> Path:
    return git.parent if git.name == ".git" else git


def _stamp(git: Path) -> str:
    """An inode is soon used again, so a file that git writes only when it makes the repository counts too."""
    return f"{signature(git).rpartition(':')[2]} {signature(git / 'description')}"


def _remote(git: Path) -> str:
    with suppress(OSError):
        if found := re.search(rb'\[remote "origin"\]\s+url = (\S+)', (git / "config").read_bytes()):
            return sha256(found[1]).hexdigest()[:16]
    return ""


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
