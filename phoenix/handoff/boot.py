"""The files that load at every start. They are only ever read."""

import os
from pathlib import Path

from phoenix.attention import subject, terms
from phoenix.handoff.outline import LABELS, ranked, said
from phoenix.handoff.places import PAGE
from phoenix.hosts import BootFile, Host, boot_file
from phoenix.model import Item, Ledger
from phoenix.paths import Env

MOST_LASTING = 5


_SHARED = {"MEMORY.md": "memory", "AGENTS.md": "agents", PAGE: "handoff"}


def files(host: Host, root: Path, env: Env) -> list[BootFile]:
    """Return what the host loads, and then what other agents read in the project."""
    found = {os.path.realpath(file.path): file for file in host.boot_files(root, env)}
    for name, kind in _SHARED.items():
        if os.path.isfile(root / name):
            found[os.path.realpath(root / name)] = boot_file(root / name, kind)
    return list(found.values())


def missing_from_memory(ledger: Ledger, loaded: list[BootFile]) -> list[str]:
    """Return the plain rules, dead ends and choices of the user that no boot file has yet."""
    lines = [line for file in loaded if file.kind != "handoff" for line in file.text.split("\n")[:2000]]
    known = [set(terms(line[:1000])) for line in lines]
    lasting = [item for item in ranked(ledger, *LABELS) if _lasts(item) and not _is_known(item, known)]
    return [f"{LABELS[item.kind]}: {said(item)}" for item in lasting[:MOST_LASTING]]


def _lasts(item: Item) -> bool:
    return item.pinned == "project" or (not item.pinned and item.kind != "decision" and not item.later)


def _is_known(item: Item, lines: list[set[str]]) -> bool:
    about = subject(item.text)
    return any(len(about & line) >= 0.8 * len(about) for line in lines)
