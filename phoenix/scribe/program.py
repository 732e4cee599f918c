"""Runs the program that takes a request: in an empty folder, for a limited time, and with a limited reply."""

import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from phoenix.errors import explained
from phoenix.hosts.process import kill_tree
from phoenix.hosts.protocol import Answer, TextCall
from phoenix.monitor import tokens
from phoenix.paths import Env
from phoenix.store.files import private_folder

REPLY_LIMIT = 256 << 10  # bytes
_CHATTER_LIMIT = 16 << 20  # on standard error, where a local model draws its progress
_NOT_FOUND = 127


class ShellCommand:
    """The user's own command line, as a `TextCall`."""

    name = "The scribe's command"
    seconds = 600.0  # a local model may be slow

    def __init__(self, line: str, environ: Env) -> None:
        self.command: list[str] | str = line
        self.environ = environ
        self.terms = (
            f"It goes to the command `{line}`, and wherever that sends it. "
            "It draws on whatever plan or key that command uses."
        )

    def most_tokens(self, estimate: int) -> int:
        return estimate

    def framed(self, request: str) -> str:
        return request

    def answer(self, status: int, output: str) -> Answer:
        if status == _NOT_FOUND:
            return Answer(problem=f"{self.name} was not found. It runs in an empty folder, so give its full path.")
        if status:
            return Answer(problem=f"{self.name} ended with status {status}.")
        return Answer(output, tokens_received=tokens.estimate(output))


def run(call: TextCall, request: str, scratch: Path) -> Answer:
    """Return what came of a request. The streams are files without a name, so no full pipe can hold anything up."""
    with ExitStack() as stack:
        empty = stack.enter_context(TemporaryDirectory(dir=private_folder(scratch), ignore_cleanup_errors=True))
        given, output, chatter = (stack.enter_context(TemporaryFile(dir=scratch)) for _ in range(3))
        given.write(call.framed(request).encode("utf-8", "replace"))
        given.seek(0)
        try:
            process = subprocess.Popen(
                call.command,
                shell=isinstance(call.command, str),
                cwd=empty,
                env=call.environ | {"PWD": empty, "PHOENIX_DISABLE": "1"},  # should it run a client's hooks after all
                stdin=given,
                stdout=output,
                stderr=chatter,
                start_new_session=True,
            )
        except OSError as error:
            return Answer(problem=f"{call.name} could not be started. {explained(error)}")
        stack.callback(_kill_group, process)
        if problem := _wait(call, process, output, chatter):
            return Answer(problem=problem)
        answer = call.answer(process.returncode, _ending(output, REPLY_LIMIT))
        if not (answer.problem or answer.text.strip()):
            answer = replace(answer, problem=f"{call.name} gave an empty reply.")
        return replace(answer, detail=answer.detail or _ending(chatter, 4000).strip().rpartition("\n")[2])


def _wait(call: TextCall, process: "subprocess.Popen[bytes]", output: IO[bytes], chatter: IO[bytes]) -> str:
    """Wait for the program's end. Return why it must be stopped or not be believed, if it must."""
    deadline = time.monotonic() + call.seconds
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.05)
        if _size(output) > REPLY_LIMIT or _size(chatter) > _CHATTER_LIMIT:
            return f"{call.name} printed more than a reply can hold ({REPLY_LIMIT >> 10} KB), and was stopped."
        if process.returncode is not None:
            return ""
        if time.monotonic() > deadline:
            return f"{call.name} gave no reply within {call.seconds:g} seconds, and was stopped."


def _kill_group(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            kill_tree(process.pid)
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _size(stream: IO[bytes]) -> int:
    return os.fstat(stream.fileno()).st_size


def _ending(stream: IO[bytes], most: int) -> str:
    stream.seek(max(_size(stream) - most, 0))
    return stream.read(most).decode("utf-8", "replace")
