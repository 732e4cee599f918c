"""The daemon's main loop."""

import ctypes
import gc
import json
import os
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from types import FrameType

from phoenix import __version__, app, lifecycle, settings
from phoenix.daemon import control, transport
from phoenix.daemon.runtime import DaemonRuntime
from phoenix.daemon.transport import Line, Listener
from phoenix.daemon.watcher import Watcher
from phoenix.lifecycle import triggers
from phoenix.model import Hook
from phoenix.paths import HOOKS, PACKAGE, Env, data_home, relay, signature
from phoenix.session import endings
from phoenix.store.errorlog import ErrorLog

_ROUND, _SLOWEST_ROUND = 1.5, 60  # seconds between two looks at the clients: longer, the longer nothing happens


class Daemon:
    def __init__(self, env: Env) -> None:
        self.env = env
        self.runtime = DaemonRuntime()
        self.manager = app.session_manager(env, self.runtime)
        self.watcher = Watcher(self._sync)
        self.started = time.time()
        self.events = self._trimmed = 0
        self._last_event = time.monotonic()  # this clock stands still while the machine sleeps
        self._code = _code()
        self._address = control.run_folder(env) / relay.SOCKET
        self._socket = ""
        self._leaving = threading.Event()
        self._why = ""

    def leave(self, why: str) -> None:
        self._why = self._why or why
        self._leaving.set()

    def run(self) -> None:
        listener = transport.listen(self._address.parent)
        self._socket = signature(self._address)
        pool = ThreadPoolExecutor(64, "hook")
        threading.Thread(target=self._accept, args=(listener, pool), name="accept", daemon=True).start()
        self.manager.in_background("start", self._take_up)
        self._leaving.wait()
        with suppress(OSError):
            if signature(self._address) == self._socket:  # or it is a later daemon's
                self._address.unlink()
        pool.shutdown()
        self.runtime.wait(3)
        if self._why != "removed":  # or it would bring its folder back
            for session_id in self.manager.held():
                with self.manager.errors.catch("save"):
                    self.manager.flush(session_id)
            self.manager.database.close()
            self.manager.errors.log("stopped", why=self._why, events=self.events)

    def _take_up(self) -> None:
        """Find the sessions that were running before this daemon was."""
        self.manager.in_background("round", self._round, 0.1)
        for listing in self.manager.sessions.find(state="live"):
            self._sync(listing.id)

    def _sync(self, session_id: str) -> None:
        self.manager.in_background(
            f"sync {session_id}", partial(triggers.sync_in_background, self.manager, session_id), 0.02
        )

    def _round(self) -> None:
        live = self.manager.held().values()
        quiet = time.monotonic() - self._last_event
        left = settings.load(self.env).idle_minutes * 60 - quiet
        self.manager.in_background("round", self._round, max(min(_ROUND + quiet / 2, _SLOWEST_ROUND, left), 0.05))
        if signature(self._address) != self._socket:
            self.leave("removed")
        elif left <= 0:
            self.leave("idle")
        else:
            if quiet > 1 and self.events != self._trimmed:
                self._trimmed = self.events
                _give_back_memory()
            self.watcher.follow({each.transcript: each.id for each in live if each.transcript})
            for session in filter(endings.has_died, live):
                self.manager.in_background(
                    f"crash {session.id}", partial(endings.finalize_if_crashed, self.manager, session.id)
                )

    def _accept(self, listener: Listener, pool: ThreadPoolExecutor) -> None:
        while not self._leaving.is_set():
            try:
                line, _ = listener.accept()
            except OSError:
                time.sleep(0.05)  # out of descriptors, for now
                continue
            try:
                pool.submit(self._serve, line)
            except RuntimeError:  # it is leaving: the hook will do the work
                line.close()

    def _serve(self, line: Line) -> None:
        """Closing the line without an answer hands the event back to the hook."""
        with closing(line), suppress(OSError):
            role, folder, env, body = _split(_receive(line))
            if role in ("status", "stop"):
                line.sendall(relay.SLOW + relay.BEGIN + json.dumps(self._facts()).encode() + relay.END)
                if role == "stop":
                    self.leave("asked")
            elif folder and (
                _code() != self._code or (folder != relay.FOLDER and os.path.realpath(folder) != str(HOOKS))
            ):
                self.leave("upgraded")
            elif folder:
                self._handle(line, lifecycle.parse(self.manager, role, body, env))

    def _handle(self, line: Line, hook: Hook | None) -> None:
        is_quick = hook and hook.is_tick and not lifecycle.may_hand_over(self.manager, hook)
        line.sendall(relay.QUICK if is_quick else relay.SLOW)  # fails if the hook has given up on us
        known = len(self.manager.held())
        reply, workers = lifecycle.handle(self.manager, hook)
        line.sendall(relay.BEGIN + relay.with_workers(reply.encode("utf-8", "replace"), workers) + relay.END)
        self.events, self._last_event = self.events + 1, time.monotonic()
        self.manager.in_background("round", self._round, _ROUND if len(self.manager.held()) == known else 0.1)

    def _facts(self) -> dict[str, object]:
        return {
            "pid": os.getpid(),
            "version": __version__,
            "started": self.started,
            "events": self.events,
            "sessions": len(self.manager.held()),
            "busy": self.runtime.is_busy(0.16),
        }


def _code() -> tuple[str, str]:
    """Changes when Phoenix is installed anew."""
    return signature(PACKAGE / "__init__.py"), signature(HOOKS / "relay.py")


def _give_back_memory() -> None:
    """glibc keeps what a backlog or a burst of events needed, unless it is asked."""
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):
            ctypes.CDLL(None).malloc_trim(0)


def _receive(line: Line) -> bytes:
    """Empty if the message is past the limit."""
    line.settimeout(5)
    parts, size = [], 0
    while part := line.recv(1 << 16):
        parts.append(part)
        if (size := size + len(part)) > relay.MESSAGE_LIMIT + (1 << 20):
            return b""
    return b"".join(parts)


def _split(message: bytes) -> tuple[str, str, Env, bytes]:
    """Return a request's role, relay's folder, variables and payload, as `hooks/relay.py` describes them."""
    head, _, body = message.partition(b"\0\0")
    role, folder, *variables = [*head.decode("utf-8", "replace").split("\0"), "", ""]
    return role, folder, {name: value for each in variables if each for name, _, value in [each.partition("=")]}, body


def _log_start(env: Env) -> None:
    """Log the start from a child, since the logger would stay in memory, and most daemons need it only to leave."""
    log = partial(ErrorLog(data_home(env)).log, "started", pid=os.getpid(), version=__version__)
    if sys.platform == "win32":
        log()
    elif child := os.fork():
        os.waitpid(child, 0)
    else:
        try:
            log()
        finally:
            os._exit(0)


def main() -> None:
    env = relay.passed_on(dict(os.environ))
    os.umask(0o077)
    os.chdir(os.sep)  # Windows lets nobody delete or rename a process's working folder
    _log_start(env)
    daemon = Daemon(env)

    def on_signal(number: int, frame: FrameType | None) -> None:
        daemon.leave("signal")

    signal.signal(signal.SIGTERM, on_signal)
    # Load now what a hook would otherwise wait for.
    daemon.runtime.count_tokens("ready", env)
    gc.freeze()
    gc.set_threshold(20_000)  # records hold no cycles, and a collection walks through every session
    sys.setswitchinterval(0.0005)  # a tick must not queue behind another session's backlog
    with daemon.manager.errors.catch("daemon"):
        try:
            daemon.run()
        except OSError as error:
            daemon.manager.errors.log("cannot listen", error=error.strerror)
            (control.run_folder(env) / control.FAILED).touch()
    os._exit(0)
