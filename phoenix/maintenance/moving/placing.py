"""Finds the project on this machine that each exported one is, and moves its paths there."""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from phoenix import projects, repo
from phoenix.errors import UserError
from phoenix.maintenance.moving.records import ExportedProject, Manifest
from phoenix.model import Project, is_conversation
from phoenix.paths import Env, user_home
from phoenix.projects import Place
from phoenix.session import SessionManager

_QUOTED = ("text", "about", "why", "says")  # keys whose values stay word for word, unless they are only a path
Moves = Mapping[str, str]  # a folder there: the folder here


@dataclass(frozen=True)
class Target:
    key: str
    root: str
    place: Place | None = None  # of a repository
    is_present: bool = True  # if not, `projects` will know it by its place once it is cloned


def targets(
    manager: SessionManager, env: Env, here: Project, manifest: Manifest, sessions: Mapping[str, Collection[str]]
) -> dict[str, Target]:
    """Return where each project goes, by its exported key. No two go to the same. Nothing is changed."""
    homes = {manifest.home: str(user_home(env))} if manifest.home else {}
    is_single, stored = len(manifest.projects) == 1, {each.id: each.project for each in manager.sessions.find()}
    known = {place.key: _at(manager, env, place) for place in projects.places(manager.home)}
    known |= {} if is_conversation(here.key) else {here.key: _of(here, env)}
    claims = []
    for theirs in (each for each in manifest.projects if not is_conversation(each.key)):
        holders = {stored.get(name) for name in sessions[theirs.key]}
        folders = [path for path in (moved(theirs.root, homes), theirs.root) if os.path.isabs(path)]
        guessed = [_of(manager.project_at(path), env) for path in folders if os.path.isdir(path)]
        for ours in (*known.values(), *guessed):
            is_here, is_namesake = ours.key == here.key, ours.key.rpartition("-")[0] == theirs.name
            if ours.key in holders or _is_same(theirs, ours, env, is_namesake=is_namesake):
                rank = (ours.key in holders, is_single and is_here, ours.key in known, is_namesake)
                claims.append(((*rank, ours.root in folders, is_here), theirs.key, ours))
    found: dict[str, Target] = {}
    for _, key, ours in sorted(claims, key=lambda claim: claim[0], reverse=True):
        if key not in found and all(ours.key != other.key for other in found.values()):
            found[key] = ours
    return {each.key: found.get(each.key) or _absent(manager, each, homes, is_single) for each in manifest.projects}


def _of(project: Project, env: Env) -> Target:
    place = projects.place_of(project, env) if project.git else None
    return Target(project.key, place.root if place else str(project.root), place)


def _at(manager: SessionManager, env: Env, place: Place) -> Target:
    now = manager.project_at(place.root)
    return _of(now, env) if now.key == place.key and now.git else Target(place.key, place.root, place, is_present=False)


def _is_same(theirs: ExportedProject, ours: Target, env: Env, *, is_namesake: bool) -> bool:
    """A repository is known by its origin or a commit. Without those, and outside git, there is only the name."""
    if not (ours.place and theirs.is_repository):
        return is_namesake and not theirs.is_repository
    if (theirs.remote and theirs.remote == ours.place.remote) or set(theirs.commits) & set(ours.place.commits):
        return True
    if not theirs.commits:
        return is_namesake
    words = ("rev-list", "--no-walk", "--ignore-missing", *theirs.commits, "--")
    return ours.is_present and bool(repo.git(Path(ours.root), env, *words))


def _absent(manager: SessionManager, theirs: ExportedProject, homes: Moves, is_single: bool) -> Target:
    """Return a place to wait in, under a key that no folder's path gives."""
    key = f"{theirs.name}-{sha256(f'{theirs.key} exported'.encode()).hexdigest()[:8]}"
    root = moved(theirs.root, homes)
    root = root if os.path.isabs(root) else os.path.join(os.sep, theirs.name)
    if is_conversation(theirs.key):  # which is the same on every machine, and never its folder's
        return Target(theirs.key, root)
    if theirs.is_repository:
        place = Place(key=key, root=root, stamp="", commits=theirs.commits, remote=theirs.remote)
        return Target(key, root, place, is_present=False)
    if is_single:
        raise UserError(
            f"This is the export of {theirs.root}, which is known only by its name and not as a repository. "
            f"Nothing was imported. Run this in a folder called {theirs.name}."
        )
    expected = manager.project_at(root)
    return Target(expected.key if str(expected.root) == root and not expected.git else key, root, is_present=False)


def moves(manager: SessionManager, theirs: ExportedProject, ours: Target, folders: Iterable[str]) -> Moves:
    """Return where a project's worktrees are here. One that is not becomes the main checkout."""
    found = {theirs.root: ours.root} if theirs.root else {}
    for folder in sorted(set(filter(None, folders)) - found.keys()):
        there = manager.project_at(path) if os.path.isdir(path := moved(folder, found)) else None
        found[folder] = str(there.root) if there and there.key == ours.key else ours.root
    return found


def moved(path: str, roots: Moves) -> str:
    """Return a path under the new place of the deepest root that it is in."""
    for old in sorted(roots, key=len, reverse=True):
        if path.startswith(old) and path[len(old) : len(old) + 1] in ("", "/", "\\"):
            rest = path[len(old) :]
            return roots[old] + (rest.replace("\\", os.sep) if "\\" in old else rest)
    return path


def with_paths_moved(value: Any, roots: Moves, key: str = "") -> Any:
    """Return JSON in which every key and value that is a path has moved."""
    if isinstance(value, dict):
        return {moved(name, roots): with_paths_moved(each, roots, name) for name, each in value.items()}
    if isinstance(value, list):
        return [with_paths_moved(each, roots, key) for each in value]
    if not (isinstance(value, str) and value.startswith(tuple(roots))):
        return value
    is_sentence = key in _QUOTED and " " in moved(value, dict.fromkeys(roots, ""))
    return value if is_sentence else moved(value, roots)
