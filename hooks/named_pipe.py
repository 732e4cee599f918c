"""The daemon's line on Windows: a named pipe that only its owner can open. No other system loads this file.

Both ends offer the few methods of a socket that the relay and the daemon use. A pipe cannot be closed in one direction,
so every piece is sent after its length, and a length of 0 ends a request.

Pipes have one name space for all users. So the name is random and is kept in a file of the data folder, and a hook
sends nothing before it has seen that the pipe is its own user's: after a crash, anyone could take the name.
"""

import sys

assert sys.platform == "win32"

import _winapi
import ctypes
import time
from ctypes import byref, c_ulong, c_void_p, c_wchar_p

PREFIX = r"\\.\pipe\phoenix-sessions-"
_BUFFER = 1 << 16
_REJECT_REMOTE_CLIENTS = 0x8
_NO_IMPERSONATION = 0x110000  # SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION
_TOKEN_QUERY, _TOKEN_USER, _KERNEL_OBJECT, _OWNER = 0x8, 1, 6, 0x1

_security = ctypes.WinDLL("advapi32", use_last_error=True)
_kernel = ctypes.WinDLL("kernel32")


class Line:
    """One end of a connection. Failures are `OSError`, and running out of time is `TimeoutError`."""

    def __init__(self, handle: int = 0) -> None:
        self.handle = handle
        self._timeout = 5.0
        self._unread = 0  # bytes of the current piece

    def settimeout(self, seconds: float) -> None:
        self._timeout = seconds

    def connect(self, address: str) -> None:
        """Open the pipe that the file `address` names, unless it is another user's."""
        with open(address, "rb") as file:
            token = file.read(64)
        if not token.isalnum():
            raise ConnectionRefusedError(f"{address} names no pipe")
        self.handle = _open(PREFIX + token.decode(), time.monotonic() + self._timeout)
        if owner_of(self.handle) != current_user():
            self.close()
            raise PermissionError("the pipe is another user's")

    def sendall(self, data: bytes) -> None:
        piece = len(data).to_bytes(4) + data
        if self._finish(_winapi.WriteFile(self.handle, piece, overlapped=True)[0]) != len(piece):
            raise TimeoutError

    def shutdown(self, how: int) -> None:
        self.sendall(b"")

    def recv(self, most: int) -> bytes:
        """Return what has come, or nothing at the end."""
        try:
            if not self._unread:
                length = b""
                while len(length) < 4:
                    length += self._read(4 - len(length))
                self._unread = int.from_bytes(length)
            data = self._read(min(most, self._unread)) if self._unread else b""
        except BrokenPipeError:
            return b""
        self._unread -= len(data)
        return data

    def close(self) -> None:
        """What was sent stays for the other end to read."""
        handle, self.handle = self.handle, 0
        if handle:
            _winapi.CloseHandle(handle)

    def _read(self, most: int) -> bytes:
        reading = _winapi.ReadFile(self.handle, most, overlapped=True)[0]
        self._finish(reading)
        return reading.getbuffer() or b""

    def _finish(self, operation: "_winapi.Overlapped") -> int:
        """Wait for a read or a write, and return how many bytes it moved."""
        if _winapi.WaitForSingleObject(operation.event, int(self._timeout * 1000)) == _winapi.WAIT_TIMEOUT:
            operation.cancel()
        moved, error = operation.GetOverlappedResult(True)
        if error == _winapi.ERROR_OPERATION_ABORTED:
            raise TimeoutError
        return moved


class Listener:
    """Makes the pipe, whose name ends in `token`. Raises `OSError` if there is one of that name already."""

    def __init__(self, token: str) -> None:
        self._name = PREFIX + token
        self._access = _only_for(current_user())
        self._waiting = self._instance(_winapi.FILE_FLAG_FIRST_PIPE_INSTANCE)

    def accept(self) -> "tuple[Line, str]":
        """Wait for a hook. The next instance is made before this one can close, so the name is never free."""
        try:
            connecting = _winapi.ConnectNamedPipe(self._waiting, overlapped=True)
            _winapi.WaitForSingleObject(connecting.event, _winapi.INFINITE)
            connecting.GetOverlappedResult(True)
        except BrokenPipeError:
            pass  # it has left already, which the first read will show
        connected, self._waiting = self._waiting, self._instance()
        return Line(connected), self._name

    def _instance(self, flags: int = 0) -> int:
        return _winapi.CreateNamedPipe(
            self._name,
            _winapi.PIPE_ACCESS_DUPLEX | _winapi.FILE_FLAG_OVERLAPPED | flags,
            _REJECT_REMOTE_CLIENTS,
            _winapi.PIPE_UNLIMITED_INSTANCES,
            _BUFFER,
            _BUFFER,
            0,
            ctypes.addressof(self._access),
        )


def _open(name: str, deadline: float) -> int:
    access, flags = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE, _winapi.FILE_FLAG_OVERLAPPED | _NO_IMPERSONATION
    while True:
        try:
            return _winapi.CreateFile(name, access, 0, _winapi.NULL, _winapi.OPEN_EXISTING, flags, _winapi.NULL)
        except OSError as error:
            left = int((deadline - time.monotonic()) * 1000)
            if error.winerror != _winapi.ERROR_PIPE_BUSY or left <= 0:
                raise
        _winapi.WaitNamedPipe(name, left)


class _SecurityAttributes(ctypes.Structure):
    _fields_ = (("size", c_ulong), ("descriptor", c_void_p), ("is_inherited", ctypes.c_int))


def _only_for(user: str) -> _SecurityAttributes:
    """Return the attributes of an object that the user owns, and whose access list names nobody else."""
    descriptor = c_void_p()
    parse = _security.ConvertStringSecurityDescriptorToSecurityDescriptorW
    _require(parse(f"O:{user}D:P(A;;GA;;;{user})", 1, byref(descriptor), None))
    return _SecurityAttributes(ctypes.sizeof(_SecurityAttributes), descriptor, False)


def current_user() -> str:
    """Return the security identifier of this process's user."""
    token, user = c_void_p(), (c_void_p * 32)()
    _require(_security.OpenProcessToken(c_void_p(_winapi.GetCurrentProcess()), _TOKEN_QUERY, byref(token)))
    try:
        _require(_security.GetTokenInformation(token, _TOKEN_USER, user, ctypes.sizeof(user), byref(c_ulong())))
    finally:
        _kernel.CloseHandle(token)
    return _as_text(c_void_p(user[0]))


def owner_of(handle: int) -> str:
    """Return the security identifier of a pipe's owner. Only an administrator can give a pipe to another user."""
    owner, descriptor = c_void_p(), c_void_p()
    wanted = (byref(owner), None, None, None, byref(descriptor))
    if error := _security.GetSecurityInfo(c_void_p(handle), _KERNEL_OBJECT, _OWNER, *wanted):
        raise ctypes.WinError(error)
    try:
        return _as_text(owner)
    finally:
        _kernel.LocalFree(descriptor)


def _as_text(identifier: c_void_p) -> str:
    text = c_wchar_p()
    _require(_security.ConvertSidToStringSidW(identifier, byref(text)))
    try:
        return text.value or ""
    finally:
        _kernel.LocalFree(text)


def _require(succeeded: int) -> None:
    if not succeeded:
        raise ctypes.WinError(ctypes.get_last_error())
