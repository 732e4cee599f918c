"""The files that load at every start. They are only ever read."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from phoenix import repo
from phoenix.attention import subject, terms
from phoenix.errors import UserError
from phoenix.handoff.outline import LABELS, ranked, said
from phoenix.handoff.places import PAGE
from phoenix.model import Ledger
from phoenix.paths import Env, client_config, user_home
from phoenix.text import read_text

MEMORY_LINES, MEMORY_BYTES = 200, 25_000  # what the client loads of its own memory file
MOST_FILES = 100
MOST_LASTING = 5

_HOPS = 5  # the client follows imports this far
_IMPORT = re.compile(r"(?:^|(?<=\s))@([\w./~][\w./~-]{1,300})")
_CODE = re.compile(r"`[^`\n]{0,300}`")
_PATH_SCOPED = re.compile(r"---\n(?:.{0,200}\n){0,20}?paths:")


@dataclass(frozen=True, slots=True)
class BootFile:
    path: Path
    kind: str  # instructions, agents, memory or handoff
    text: str  # the part that loads
    unloaded: int = 0  # lines past that
    problem: str = ""  # why it could not be read


def files(root: Path, env: Env) -> list[BootFile]:
    """The client's instructions with their imports and its memory, then what other agents read in the project."""
    client, found = client_config(env), dict[str, BootFile]()
    above = [folder / name for folder in (*root.parents[::-1], root) for name in ("CLAUDE.md", "CLAUDE.local.md")]
    rules = [path for folder in (client, root / ".claude") for path in sorted(folder.glob("rules/**/*.md"))]
    own_memory = _own_memory(root, env)
    wanted = [(path, "instructions", 0) for path in (client / "CLAUDE.md", *above, root / ".claude/CLAUDE.md", *rules)]
    wanted += [(own_memory, "memory", _HOPS), (root / "MEMORY.md", "memory", _HOPS)]
    wanted += [(root / "AGENTS.md", "agents", _HOPS), (root / PAGE, "handoff", _HOPS)]
    for path, kind, hops in wanted:  # which grows by the imports
        if len(found) >= MOST_FILES or not os.path.isfile(path) or (real := os.path.realpath(path)) in found:
            continue
        try:
            text = read_text(path)
        except (UserError, OSError) as error:
            found[real] = BootFile(path, kind, "", problem=str(error))
            continue
        if path not in rules or not _PATH_SCOPED.match(text):
            loaded = _head(text) if path == own_memory else text
            found[real] = BootFile(path, kind, loaded, len(text.splitlines()) - len(loaded.splitlines()))
            wanted += [(each, kind, hops + 1) for each in _imports(text, path, env)] if hops < _HOPS else []
    return list(found.values())


def _own_memory(root: Path, env: Env) -> Path:
    """Worktrees share it."""
    git = repo.project_at(root).git
    slug = re.sub("[^a-zA-Z0-9]", "-", str(git.parent if git and git.name == ".git" else root))
    return client_config(env) / "projects" / slug / "memory" / "MEMORY.md"


def _head(text: str) -> str:
    return "".join(text.splitlines(keepends=True)[:MEMORY_LINES]).encode()[:MEMORY_BYTES].decode(errors="ignore")


def _imports(text: str, path: Path, env: Env) -> list[Path]:
    prose = _CODE.sub("", "".join(text.split("```")[::2]))
    names = [name.rstrip(".") for name in _IMPORT.findall(prose)[:MOST_FILES]]
    return [user_home(env) / name[2:] if name.startswith("~/") else path.parent / name for name in names]


def missing_from_memory(ledger: Ledger, root: Path, env: Env) -> list[str]:
    """The plain rules, dead ends and choices of the user that no boot file has yet."""
    known: list[set[str]] = []
    with suppress(OSError):
        lines = [line for file in files(root, env) if file.kind != "handoff" for line in file.text.split("\n")[:2000]]
        known = [set(terms(line[:1000])) for line in lines]
    lasting = []
    for item in ranked(ledger, *LABELS):
        lasts = item.pinned == "project" or (not item.pinned and item.kind != "decision" and not item.later)
        about = subject(item.text)
        if lasts and not any(len(about & each) >= 0.8 * len(about) for each in known):
            lasting.append(f"{LABELS[item.kind]}: {said(item)}")
    return lasting[:MOST_LASTING]
