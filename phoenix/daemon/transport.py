"""Where the daemon listens: on a Unix socket, or on Windows on a named pipe. Either is for its owner alone."""

import os
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from phoenix.paths import relay
from phoenix.store.files import write_atomically


class Line(Protocol):
    """The daemon's end of one hook's connection. `recv` returns nothing once the request is whole."""

    def settimeout(self, seconds: float, /) -> None: ...
    def recv(self, most: int, /) -> bytes: ...
    def sendall(self, data: bytes, /) -> None: ...
    def close(self) -> None: ...


class Listener(Protocol):
    def accept(self) -> tuple[Line, object]: ...


def listen(folder: Path) -> Listener:
    """Start listening. Hooks find the daemon through the file `relay.SOCKET` in the folder, until that is deleted."""
    if sys.platform == "win32":
        import named_pipe

        pipe = named_pipe.Listener(token := os.urandom(16).hex())
        write_atomically(folder / relay.SOCKET, token)
        return pipe
    os.chdir(folder)
    with suppress(FileNotFoundError):
        os.unlink(relay.SOCKET)
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(relay.SOCKET)
    os.chmod(relay.SOCKET, 0o600)
    listener.listen(128)
    return listener
