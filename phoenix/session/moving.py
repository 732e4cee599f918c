"""What a feature is told when a project's data leaves for another machine, or arrives from one."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from phoenix.model import Session
from phoenix.paths import Env

if TYPE_CHECKING:
    from phoenix.session.manager import SessionManager


@dataclass(frozen=True)
class Departure:
    manager: SessionManager
    env: Env
    project: str
    hidden: set[str]  # the sessions of excluded folders, of any project


@dataclass(frozen=True)
class Arrival:
    manager: SessionManager
    project: str  # its key on this machine
    keys: Mapping[str, str]  # the same for every project of the export, by its key there
    taken: Mapping[str, Session]  # the sessions that are new here, or have come further. They are not yet stored.
    is_barred: Callable[[str], bool]  # whether a session is erased or excluded here
