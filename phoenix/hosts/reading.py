"""Ways of reading that hold for any host's transcripts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from phoenix.errors import UserError
from phoenix.hosts.protocol import BootFile, Host, Pause, Pausing, Transcript
from phoenix.model import Cursor, Event
from phoenix.text import read_text


def opening(transcript: Transcript, *, final: bool = False) -> tuple[Cursor, Event | None]:
    """Return a cursor that knows the conversation's first row, and that row's first event. Do not read on with it."""
    cursor = Cursor()
    events = () if transcript.end() is None else transcript.read(cursor, final=final)
    return cursor, next((event for event in events if cursor.rows), None)


def pause_of(transcript: Transcript) -> Pause:
    """Return why a session is at rest, as far as its transcript shows."""
    with suppress(OSError):
        return transcript.pause() if isinstance(transcript, Pausing) and transcript.end() else ""
    return ""


def host_of(hosts: Sequence[Host], path: Path) -> Host:
    """Return the host that can read a file."""
    return next((host for host in hosts[1:] if host.recognises(path)), hosts[0])


def transcripts_in(hosts: Sequence[Host], folder: Path) -> list[Path]:
    """Return the transcripts under a folder. Each host judges its own, and leaves out those of its subagents."""
    return [path for host in hosts for path in host.transcripts_in(folder) if host_of(hosts, path) is host]


def read_whole(host: Host, path: Path, cursor: Cursor) -> Iterator[Event]:
    """Yield all events of a file that the user named. Raises `UserError` if it is no transcript."""
    if not path.is_file():
        raise UserError(f"{path} is not a file." if path.exists() else f"{path} does not exist.")
    if not path.stat().st_size:
        raise UserError(f"{path} is empty.")
    yield from host.transcript(str(path)).read(cursor, final=True)
    if not cursor.rows:
        raise UserError(no_conversation(host, path))


def no_conversation(host: Host, path: Path) -> str:
    return f"{path} holds no {host.title} conversation: expected JSON lines with user and assistant rows."


def boot_file(path: Path, kind: str) -> BootFile:
    try:
        return BootFile(path, kind, read_text(path))
    except (UserError, OSError) as error:
        return BootFile(path, kind, "", problem=str(error))
