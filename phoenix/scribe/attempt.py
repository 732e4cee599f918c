"""One reading of a session, in a process that the worker starts. It exits with 1 if it should be tried again."""

import os
import signal
import sys
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from phoenix import app, settings
from phoenix.paths import Env, relay
from phoenix.scribe import reading
from phoenix.scribe.asking import NotSent, Scribe, ScribeFailure, SwitchedOff
from phoenix.scribe.schedule import Schedule
from phoenix.session import SessionManager


def main() -> None:
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(1))  # so that a request's program is stopped too
    environ, has_failed = dict(os.environ), False
    with closing(app.session_manager(relay.passed_on(environ))) as manager, manager.errors.catch("scribe"):
        has_failed = not read(manager, sys.argv[-1], environ)
    sys.exit(has_failed)


def read(manager: SessionManager, session_id: str, environ: Env) -> bool:
    """Have the scribe catch up, or put that off until the back-off ends. Return False if a request failed."""
    due = Schedule(manager.home, session_id)
    scribe = partial(_scribe, manager, session_id, environ)
    try:
        if pause := scribe().pause():
            due.set("retry", pause)
            return True
        due.cancel("retry")
        reading.catch_up(manager, session_id, lambda request: scribe().ask(request))
    except SwitchedOff:
        pass
    except NotSent as refusal:
        manager.errors.warn(refusal.cause)
    except ScribeFailure as failure:
        with suppress(NotSent):
            due.set("retry", scribe().pause())
            manager.errors.warn(f"The scribe failed, and loses nothing. {failure.cause} `phoenix scribe on` tests it.")
        return False
    return True


def _scribe(manager: SessionManager, session_id: str, environ: Env) -> Scribe:
    """Return the scribe as the settings have it now. Raises `SwitchedOff` if the session is off or gone."""
    if not (manager.database.path.exists() and manager.sessions.revision(session_id)):
        raise SwitchedOff
    opened = manager.peek(session_id)
    was_resumed_without = "PHOENIX_SCRIBE" in opened.env and opened.settings.scribe == "off"  # `environ` is older
    if opened.is_off or was_resumed_without:
        raise SwitchedOff
    with suppress(OSError):
        os.chdir(opened.session.cwd or opened.session.folder)  # where the host looks for the project's settings
    return Scribe(settings.load(environ, Path(opened.session.folder)), opened.host, environ, manager.home)
