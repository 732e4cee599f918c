"""All that Phoenix needs of a host."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol, runtime_checkable

from phoenix.model import Cursor, Event, Gauge, Hook, Project, Response, Window
from phoenix.paths import Env


class Transcript(Protocol):
    """A session's record as its host keeps it, which need not be a file. It is only ever read."""

    def end(self) -> int | None:
        """Return the offset that a cursor has once all is read. None while there is no transcript."""

    def modified(self) -> float:
        """Return when the transcript last grew, or 0."""

    def is_complete(self) -> bool:
        """Whether the last row is whole. A running client may be halfway through it."""

    def continues(self, cursor: Cursor) -> bool:
        """Whether this is still what the cursor has read, neither cut short nor replaced."""

    def read(self, cursor: Cursor, *, most: int | None = None, final: bool = False) -> Iterator[Event]:
        """Yield the events after the cursor, and move it. Use the iterator up before keeping the cursor.

        Reading stops at the first row past `most`. A last row that may be unfinished waits, unless `final`.
        """

    def has_result(self, cursor: Cursor, call: str) -> bool:
        """Whether the cursor has passed the result of a recent tool call."""

    def added_text(self, start: int, end: int) -> Iterator[str]:
        """Yield what the rows between two offsets add to the context, replies apart. It is not redacted."""


Pause = Literal["", "idle", "limit"]


@runtime_checkable
class Pausing(Protocol):
    """A `Transcript` that shows whether its session is at rest. Then its work can be continued before it ends."""

    def pause(self) -> Pause:
        """Return `idle` if the last turn is over, `limit` if a usage limit ended it, and else nothing."""


class Sample(Protocol):
    """Writes an invented transcript, for the demo. Set `clock` and `tokens` to what the next rows should say."""

    clock: float
    tokens: int

    def user(self, text: str) -> None: ...
    def assistant(self, text: str) -> None: ...
    def shell(self, command: str, result: str = "", failed: bool = False, refusal: str = "") -> None: ...
    def edit(self, path: Path) -> None: ...
    def compaction(self, summary: str) -> None: ...


class Installer(Protocol):
    """Registers Phoenix with a host. `install` and `uninstall` yield what the user is told, as they go."""

    checks: Mapping[str, Callable[[], str]]  # for `doctor`. Each returns a line, or raises `UserError` or `Shortfall`.

    def install(self, *, project_only: bool, dry_run: bool) -> Iterator[str]: ...
    def uninstall(self, *, project_only: bool) -> Iterator[str]: ...

    def is_installed(self) -> bool:
        """Whether any of Phoenix is registered with the host, working or not."""

    def unseen(self, transcripts: Iterable[Path], is_explained: Callable[[str, str], bool]) -> list[Path]:
        """Return the transcripts of sessions that began after the install and ran no hook, latest first.

        `is_explained` takes a session's id and its folder, and says whether Phoenix knows it or is meant not to.
        """


@dataclass(frozen=True, slots=True)
class BootFile:
    """A file that loads at every start."""

    path: Path
    kind: str  # instructions, agents, memory or handoff
    text: str  # the part that loads
    unloaded: int = 0  # lines past that
    problem: str = ""  # why it could not be read


@dataclass(frozen=True, slots=True)
class Answer:
    """What came of one request to a model."""

    text: str = ""
    tokens_sent: int = 0  # 0 if nobody counted them
    tokens_received: int = 0
    problem: str = ""  # why there is no text, and what to do. It quotes nothing, so it may be kept.
    detail: str = ""  # the program's own words for that, which may quote the request
    is_lasting: bool = False  # no more may be sent until the user has seen to the problem


class TextCall(Protocol):
    """A program that takes one request on standard input, and prints a model's reply."""

    name: str  # for messages
    command: list[str] | str  # a string is for the shell
    environ: Env
    seconds: float  # that a request may take
    terms: str  # who gets a request and who pays for it, in a few sentences

    def most_tokens(self, estimate: int) -> int:
        """Return how many tokens to allow for a request of this estimated size."""

    def framed(self, request: str) -> str:
        """Return what the program gets on standard input."""

    def answer(self, status: int, output: str) -> Answer:
        """Return what the program's exit status and output mean."""


class Host(Protocol):
    name: str
    title: str  # as people know it

    def parse(self, role: str, payload: object, env: Env) -> Hook | None:
        """Return the hook that a payload announces, or None if Phoenix has no part in it. `role` is the relay's.

        A host gets only the payloads of hooks that name it: `tick.py --host=NAME`. The first needs no name.
        """

    def reply(self, hook: Hook, response: Response) -> str:
        """Return what the hook prints. It must never block the client."""

    def measure(self, text: str) -> int:
        """Return the size of a text, in the unit in which the host caps a note."""

    def recognises(self, path: Path) -> bool:
        """Whether a file is plainly a transcript of this host. One that no host recognises is the first host's."""

    def transcript(self, location: str) -> Transcript: ...

    def window(self, gauge: Gauge, env: Env, folder: Path, chosen: int) -> Window:
        """Return the context window in force and where the host compacts. `chosen` is the user's own setting, or 0."""

    def learn(self, gauge: Gauge, hook: Hook, folder: Path) -> None:
        """Take what a start or the status line shows of the window into the gauge."""

    def surroundings(self, environ: Env) -> tuple[str, str]:
        """Return the session and the project folder that a shell or an MCP server was started for, as far as known."""

    def own_environment(self, environ: Env) -> Env:
        """Return a hook's or a shell's environment without what a project's files put there. Raises `UserError`."""

    def text_call(self, environ: Env, model: str) -> TextCall:
        """Return the user's own client as a plain call of a model, by default its small one. Raises `UserError`."""

    def transcripts_in(self, folder: Path) -> list[Path]:
        """Return the sessions' transcripts under a folder."""

    def history(self, env: Env, excluded: Iterable[str]) -> list[Path]:
        """Return the transcripts that the host keeps, but for those of the excluded folders."""

    def boot_files(self, root: Path, env: Env) -> list[BootFile]: ...
    def sample(self, path: Path, session_id: str, folder: Path, clock: float) -> Sample: ...
    def installer(self, environ: Env, project: Project) -> Installer: ...
