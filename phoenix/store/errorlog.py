"""The error boundary of hooks and background jobs: a failure is logged, and the user is told of it once."""

import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from phoenix.errors import UserError, explained
from phoenix.redact import redact
from phoenix.store.files import open_private
from phoenix.text import digest, one_line

_LOG_LIMIT = 1 << 20  # bytes; one older file is kept
_QUIET = 24 * 3600  # seconds before the same warning is given again


class ErrorLog:
    def __init__(self, home: Path) -> None:
        self.log_file = home / "phoenix.log"
        self._folder = home / "run" / "warnings"
        self.unwritten: dict[str, None] = {}  # what a full or read-only disk would not take

    @cached_property
    def _logger(self) -> Any:
        import structlog

        steps: list[Any] = [structlog.processors.TimeStamper("iso"), structlog.processors.JSONRenderer()]
        return structlog.wrap_logger(structlog.ReturnLogger(), steps)

    def log(self, event: str, **facts: object) -> None:
        """One JSON line. Never pass it a prompt, the environment or anything that a session said."""
        with suppress(OSError):
            if self.log_file.exists() and self.log_file.stat().st_size > _LOG_LIMIT:
                self.log_file.replace(f"{self.log_file}.1")
            with open(self.log_file, "a", encoding="utf-8", opener=open_private) as file:
                file.write(self._logger.info(event, **facts) + "\n")

    @contextmanager
    def catch(self, stage: str, *but: type[Exception]) -> Iterator[None]:
        """Turn any exception, `but` these, into a warning for the user."""
        try:
            yield
        except but:
            raise
        except UserError as error:
            self.warn(str(error))
        except OSError as error:
            self.warn(explained(error))
        except Exception as error:
            # An exception's message may quote the session, so only its type and place are kept.
            frames = [f"{Path(f.filename).name}:{f.lineno}" for f in traceback.extract_tb(error.__traceback__)]
            self.warn(f"`{stage}` failed with {type(error).__name__}; see {self.log_file}.", frames=frames[-8:])

    def warn(self, message: str, *, once: bool = False, **facts: object) -> None:
        message = one_line(redact(message), 500)
        path = self._folder / digest(message)
        told = path.with_suffix(".told")
        try:
            if path.exists() or (told.exists() and (once or 0 <= time.time() - told.stat().st_mtime < _QUIET)):
                return
            with open(path, "w", encoding="utf-8", opener=open_private) as file:
                file.write(message)
            self.log("warning", message=message, **facts)
        except OSError:
            self.unwritten[message] = None

    def pending(self) -> list[Path]:
        return sorted(path for path in self._folder.glob("*") if not path.suffix)

    def take(self, *, at_start: bool) -> list[str]:
        """The warnings not yet given. Those that could not be recorded wait for a start, or they would repeat."""
        messages = []
        with suppress(OSError):
            for path in self.pending():
                told = path.replace(path.with_suffix(".told"))
                messages.append(told.read_text(encoding="utf-8"))
                told.write_bytes(b"")
        if at_start:
            messages, self.unwritten = [*messages, *self.unwritten], {}
        return [message for message in messages if message][:3]
