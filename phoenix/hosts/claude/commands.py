"""Tells Phoenix's slash commands from the user's own."""

from pathlib import Path

from phoenix import projects
from phoenix.hosts.changes import MARK
from phoenix.hosts.claude.config import client_config, local_root
from phoenix.paths import Env


def is_taken(folder: Path, name: str) -> bool:
    """Whether the user has a command or skill of their own by this name in a `.claude` folder."""
    skill = folder / "skills" / name / "SKILL.md"
    return (folder / "commands" / f"{name}.md").exists() or (skill.exists() and not is_our_skill(skill))


def is_our_skill(path: Path) -> bool:
    return path.is_file() and f"<!-- {MARK} -->".encode() in path.read_bytes()


def is_own(name: str, env: Env, started_in: str) -> bool:
    """Whether the user has such a command, for all projects or in this one."""
    start = Path(started_in)
    roots = (start, projects.project_at(start).root, local_root(env, start))
    return is_taken(client_config(env), name) or any(is_taken(root / ".claude", name) for root in roots)
