"""The files that Codex loads at every start. They are only ever read."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from phoenix.hosts.codex import config
from phoenix.hosts.protocol import BootFile
from phoenix.hosts.reading import boot_file
from phoenix.paths import Env

_PROJECT_BYTES = 32 << 10  # what the client loads of a project's instructions, unless told otherwise


def files(root: Path, env: Env) -> list[BootFile]:
    most = config.number("project_doc_max_bytes", env, root) or _PROJECT_BYTES
    return [*_instructions(config.home(env)), *(_cut(file, most) for file in _instructions(root))]


def _instructions(folder: Path) -> Iterator[BootFile]:
    """Yield a folder's one file of instructions, if it has any."""
    for name in ("AGENTS.override.md", "AGENTS.md"):
        if os.path.isfile(folder / name):
            yield boot_file(folder / name, "agents")
            return


def _cut(file: BootFile, most: int) -> BootFile:
    loaded = file.text.encode()[:most].decode(errors="ignore")
    return replace(file, text=loaded, unloaded=len(file.text.splitlines()) - len(loaded.splitlines()))
