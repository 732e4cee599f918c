"""The named pipe itself."""

import ctypes
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from phoenix.daemon import transport
from phoenix.paths import relay
from tests.systems import IS_WINDOWS

if IS_WINDOWS:
    import _winapi

    import named_pipe

pytestmark = pytest.mark.windows


@pytest.fixture
def env(tmp_path):
    (tmp_path / "run").mkdir()
    return {"PHOENIX_HOME": str(tmp_path)}


@pytest.fixture
def address(tmp_path, env):
    return tmp_path / "run" / relay.SOCKET


@pytest.fixture
def listener(address):
    return transport.listen(address.parent)


def request_on(line):
    return b"".join(iter(lambda: line.recv(1 << 16), b""))


def echo(listener, times=1):
    def serve():
        for _ in range(times):
            with closing(listener.accept()[0]) as line:
                line.sendall(relay.SLOW + relay.BEGIN + request_on(line).partition(b"\0\0")[2] + relay.END)

    threading.Thread(target=serve, daemon=True).start()


def test_a_message_far_larger_than_the_pipe_s_buffer_arrives_whole_both_ways(listener, env):
    echo(listener)
    payload = os.urandom(1 << 20).hex().encode()
    assert relay.ask("tick", env, payload, 20) == payload


def test_hooks_that_come_at_once_each_get_their_own_reply(listener, env):
    echo(listener, 30)
    payloads = [str(number).encode() for number in range(30)]
    with ThreadPoolExecutor(30) as pool:
        assert list(pool.map(lambda payload: relay.ask("tick", env, payload, 20), payloads)) == payloads


def test_a_hook_that_left_before_it_was_accepted_does_not_stop_the_next(listener, env, address):
    with closing(named_pipe.Line()) as gone:
        gone.connect(address)
    with closing(listener.accept()[0]) as line:
        assert request_on(line) == b""
        with pytest.raises(OSError):
            line.sendall(relay.QUICK)
    echo(listener)
    assert relay.ask("tick", env, b"next", 20) == b"next"


def test_its_access_list_names_its_owner_and_nobody_else(listener, address):
    import win32security

    with closing(named_pipe.Line()) as line:
        line.connect(address)
        wanted = win32security.DACL_SECURITY_INFORMATION
        access = win32security.GetSecurityInfo(line.handle, win32security.SE_KERNEL_OBJECT, wanted)
    entries = access.GetSecurityDescriptorDacl()
    named = [win32security.ConvertSidToStringSid(entries.GetAce(n)[2]) for n in range(entries.GetAceCount())]
    assert named == [named_pipe.current_user()]


def test_it_asks_to_be_the_first_of_its_name_and_to_have_no_remote_clients(monkeypatch):
    """wine takes both flags and heeds neither, so this looks at the call."""
    calls, create = [], _winapi.CreateNamedPipe
    monkeypatch.setattr(_winapi, "CreateNamedPipe", lambda *given: calls.append(given) or create(*given))
    named_pipe.Listener(os.urandom(16).hex())
    _, open_mode, pipe_mode, *_ = calls[0]
    assert (open_mode & 0x80000, pipe_mode & 0x8) == (0x80000, 0x8)


def test_a_name_that_is_taken_is_refused(listener, address):
    if hasattr(ctypes.WinDLL("ntdll"), "wine_get_version"):
        pytest.skip("wine does not heed FILE_FLAG_FIRST_PIPE_INSTANCE")
    with pytest.raises(PermissionError):
        named_pipe.Listener(address.read_text())


def test_nothing_is_sent_to_the_pipe_of_another_user(listener, env, monkeypatch):
    monkeypatch.setattr(named_pipe, "current_user", lambda: "S-1-5-21-1-2-3-1002")
    assert relay.ask("tick", env, b"a private prompt") is None
    assert request_on(listener.accept()[0]) == b""


@pytest.mark.parametrize("content", [b"", b"0123abcd", b"..\\other", b"\xff\xfe"])
def test_a_file_that_names_no_pipe_leaves_the_work_to_the_hook(env, address, content):
    address.write_bytes(content)
    assert relay.ask("tick", env, b"{}") is None


@pytest.mark.parametrize("size", [10, 1 << 20])
def test_a_daemon_that_never_reads_leaves_the_work_to_the_hook(listener, env, size):
    assert relay.ask("tick", env, b"x" * size) is None
    assert relay.ask("tick", env, b"x" * size) is None  # and now no instance is free


def test_a_tick_does_not_wait_for_a_daemon_that_has_taken_it_on(listener, env):
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(relay.ask, "tick", env, b"{}", 20)
        with closing(listener.accept()[0]) as line:
            request_on(line)
            line.sendall(relay.QUICK)
            assert reply.result() == b""


def test_the_daemon_does_not_wait_for_a_hook_that_says_nothing(listener, address):
    with closing(named_pipe.Line()) as silent:
        silent.connect(address)
        with closing(listener.accept()[0]) as line, pytest.raises(TimeoutError):
            line.settimeout(0.05)
            line.recv(1)
