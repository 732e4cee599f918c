"""What a hook does when no daemon answers: the work itself, and then it starts one."""

from contextlib import closing, suppress

from phoenix import app, lifecycle, settings
from phoenix.daemon import control
from phoenix.model import Hook
from phoenix.paths import Env, relay
from phoenix.text import clean


def handle_here(role: str, environ: Env, body: bytes) -> bytes:
    """Return a hook's output. `environ` is the hook's whole environment, which only its workers get."""
    env = {name: clean(value) for name, value in relay.passed_on(environ).items()}
    with closing(app.session_manager(env)) as manager:
        hook = lifecycle.parse(manager, role, body, env)
        reply, workers = lifecycle.handle(manager, hook)
    for command in workers:
        relay.start_detached(command, environ)
    if hook and _wants_daemon(hook):
        with suppress(OSError):
            control.launch(env)
    return reply.encode("utf-8", "replace")


def _wants_daemon(hook: Hook) -> bool:
    chosen, goes_on = settings.load(hook.env), hook.event != "end" or hook.source == "clear"
    return goes_on and chosen.daemon and bool(hook.folder) and not chosen.excludes(hook.folder)
