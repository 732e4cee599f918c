"""Reads a large backlog in a second process, while the first takes the events in."""

import os
import pickle
import threading
from collections.abc import Iterator
from dataclasses import fields
from itertools import islice

from phoenix.model import Cursor, Event

LEAST = 16 << 20  # bytes that are worth a process
BATCH = 2000  # events. Take as many at once: the child prepares one batch while the last is being used.


def is_possible() -> bool:
    """A process with threads, such as the daemon, cannot fork safely."""
    return hasattr(os, "fork") and threading.active_count() == 1 and (os.cpu_count() or 1) > 1


def in_child(events: Iterator[Event], cursor: Cursor) -> Iterator[Event]:
    """The same events, and then the same cursor, as using up `events` here. Raises `OSError` if the child dies."""
    source, sink = os.pipe()
    if not (child := os.fork()):
        try:
            os.close(source)
            with open(sink, "wb") as pipe:
                while batch := list(islice(events, BATCH)):
                    pipe.write(pickle.dumps(batch))
                    pipe.flush()
                pickle.dump(cursor, pipe)
        finally:
            os._exit(0)
    os.close(sink)
    try:
        with open(source, "rb") as received:
            while isinstance(part := pickle.load(received), list):
                yield from part
    except (EOFError, pickle.UnpicklingError):
        raise ChildProcessError("the transcript could not be read to its end") from None
    finally:
        os.waitpid(child, 0)  # with the pipe closed, it ends at its next write
    for field in fields(cursor):
        setattr(cursor, field.name, getattr(part, field.name))
