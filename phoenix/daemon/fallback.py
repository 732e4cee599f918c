"""What a hook does when no daemon answers: the work itself, and then it starts one."""

from contextlib import suppress

from phoenix import settings
from phoenix.daemon import control
from phoenix.daemon.message import hook_of
from phoenix.lifecycle import handle
from phoenix.paths import Env
from phoenix.text import clean


def handle_here(role: str, env: Env, body: bytes) -> bytes:
    env = {name: clean(value) for name, value in env.items()}
    hook = hook_of(role, body)
    reply = handle(hook, env)
    chosen = settings.load(env)
    wanted = hook.session_id and hook.folder and (hook.event != "SessionEnd" or hook.source == "clear")
    if wanted and chosen.daemon and not chosen.excludes(hook.folder):
        with suppress(OSError):
            control.launch(env)
    return reply.encode("utf-8", "replace")
