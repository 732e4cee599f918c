"""A relay's request, as `hooks/relay.py` describes it."""

import json

from phoenix.lifecycle.hook import Hook
from phoenix.paths import Env


def split(message: bytes) -> tuple[str, str, Env, bytes]:
    """Its role, the relay's folder, its variables and its payload."""
    head, _, body = message.partition(b"\0\0")
    role, folder, *variables = [*head.decode("utf-8", "replace").split("\0"), "", ""]
    return role, folder, {name: value for each in variables if each for name, _, value in [each.partition("=")]}, body


def hook_of(role: str, body: bytes) -> Hook:
    """What is not JSON gives an empty payload, which is met with silence."""
    try:
        data = json.loads(body.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        data = None
    if role == "statusline" and isinstance(data, dict):
        data["hook_event_name"] = "StatusLine"
    return Hook.of(data)
