"""The files that Claude Code loads at every start. They are only ever read."""

import os
import re
from dataclasses import replace
from pathlib import Path

from phoenix.hosts.claude.config import client_config, project_folder, project_key
from phoenix.hosts.protocol import BootFile
from phoenix.hosts.reading import boot_file
from phoenix.paths import Env, user_home

MEMORY_LINES, MEMORY_BYTES = 200, 25_000  # what the client loads of its own memory file
MOST_FILES = 100
_HOPS = 5  # the client follows imports this far
_IMPORT = re.compile(r"(?:^|(?<=\s))@((?:[A-Za-z]:)?[\w./~\\][\w./~\\-]{1,300})")
_CODE = re.compile(r"`[^`\n]{0,300}`")
_PATH_SCOPED = re.compile(r"---\n(?:.{0,200}\n){0,20}?paths:")


def files(root: Path, env: Env) -> list[BootFile]:
    """Return the client's instructions and its memory, and then what the instructions import."""
    memory = _own_memory(root, env)
    wanted = [(path, 0) for path in (*_instructions(root, env), memory)]
    found: dict[str, BootFile] = {}
    for path, hops in wanted:  # which grows by the imports
        if len(found) >= MOST_FILES or not os.path.isfile(path) or (real := os.path.realpath(path)) in found:
            continue
        file = boot_file(path, "memory" if path == memory else "instructions")
        if path == memory:
            loaded = _head(file.text)
            found[real] = replace(file, text=loaded, unloaded=len(file.text.splitlines()) - len(loaded.splitlines()))
        elif not ("rules" in path.parts and _PATH_SCOPED.match(file.text)):
            found[real] = file
            wanted += [(each, hops + 1) for each in _imports(file.text, path, env) if hops < _HOPS]
    return list(found.values())


def _instructions(root: Path, env: Env) -> list[Path]:
    client = client_config(env)
    above = [folder / name for folder in (*root.parents[::-1], root) for name in ("CLAUDE.md", "CLAUDE.local.md")]
    rules = [path for folder in (client, root / ".claude") for path in sorted(folder.glob("rules/**/*.md"))]
    return [client / "CLAUDE.md", *above, root / ".claude/CLAUDE.md", *rules]


def _own_memory(root: Path, env: Env) -> Path:
    """Return the client's memory file, which worktrees share."""
    return project_folder(env, project_key(root)) / "memory" / "MEMORY.md"


def _head(text: str) -> str:
    return "".join(text.splitlines(keepends=True)[:MEMORY_LINES]).encode()[:MEMORY_BYTES].decode(errors="ignore")


def _imports(text: str, path: Path, env: Env) -> list[Path]:
    prose = _CODE.sub("", "".join(text.split("```")[::2]))
    names = [name.rstrip(".") for name in _IMPORT.findall(prose)[:MOST_FILES]]
    return [user_home(env) / name[2:] if name.startswith("~/") else path.parent / name for name in names]
