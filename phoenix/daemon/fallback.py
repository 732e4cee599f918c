"""What a hook does when no daemon answers: the work itself, and then it starts one."""

from contextlib import closing, suppress

from phoenix import app, lifecycle, settings
from phoenix.daemon import control
from phoenix.model import Hook
from phoenix.paths import Env
from phoenix.text import clean


def handle_here(role: str, env: Env, body: bytes) -> bytes:
    env = {name: clean(value) for name, value in env.items()}
    with closing(app.session_manager(env)) as manager:
        hook = lifecycle.parse(manager, role, body, env)
        reply = lifecycle.handle(manager, hook)
    if hook and _wants_daemon(hook):
        with suppress(OSError):
            control.launch(env)
    return reply.encode("utf-8", "replace")


def _wants_daemon(hook: Hook) -> bool:
    chosen, goes_on = settings.load(hook.env), hook.event != "end" or hook.source == "clear"
    return goes_on and chosen.daemon and bool(hook.folder) and not chosen.excludes(hook.folder)
