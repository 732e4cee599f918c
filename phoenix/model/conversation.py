"""Conversations: the chats of a host whose sessions all share one folder. Each is a project, sealed from all others.

A project's key tells whether it is one. The key of a folder's project never has a plus sign.
"""

from dataclasses import dataclass

DIRECT, GROUP = "direct+", "group+"
VARIABLE = "PHOENIX_CONVERSATION"  # names the session to an agent's shell
OUTSIDE = "none"  # its value in a turn that the user did not begin


@dataclass(frozen=True, slots=True)
class Conversation:
    name: str  # as people know it
    place: str  # tells it from one of the same name in another installation, and is the same on another machine
    is_group: bool  # others than the user read it


def is_conversation(project: str) -> bool:
    return project.startswith((DIRECT, GROUP))


def is_group(project: str) -> bool:
    return project.startswith(GROUP)


def are_sealed_off(project: str, other: str) -> bool:
    """Whether nothing may pass between two projects. The empty key, of what holds everywhere, counts as one."""
    return project != other and (is_conversation(project) or is_conversation(other))
