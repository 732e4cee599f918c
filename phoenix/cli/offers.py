"""What `phoenix install` offers once it is done. Only a person at a terminal is asked."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from phoenix import app, cli, settings
from phoenix.cli.common import Here, here, running_in
from phoenix.cli.output import warn
from phoenix.errors import UserError, explained
from phoenix.hosts import Host, host_of, opening
from phoenix.maintenance import importing
from phoenix.paths import Env, data_home
from phoenix.store.erased import is_erased
from phoenix.store.files import write_atomically
from phoenix.text import count

_SCRIBE = (
    "The scribe is a small model that reads your sessions' dialogue in the background, and makes the notes much "
    "better. Its requests use your own login or command, so it is off until you switch it on."
)


def offer(environ: Env, *, project_only: bool) -> None:
    """Offer the import and the scribe. Whatever comes of them, the install has succeeded."""
    command = ["import"] if project_only else ["import", "--all"]
    if running_in() or environ.get("CI") or not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        print(f"To keep your earlier sessions, which the client deletes after 30 days: `phoenix {' '.join(command)}`.")
        return
    try:
        with _only_warning():
            _offer_import(command, project_only=project_only)
        with _only_warning():
            _offer_scribe(environ)
    except KeyboardInterrupt:
        print()


@contextmanager
def _only_warning() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        warn(str(error))
    except OSError as error:
        warn(explained(error))


def _offer_import(command: list[str], *, project_only: bool) -> None:
    with here() as place:
        found = importing.history(place.manager, place.env, place.project.key if project_only else None)
        host = place.manager.host()
        own = (path for path in found if host_of(place.manager.hosts, path) is host)
        number = sum(_is_new(place, host, path) for path in own)
    if not number:
        return
    print(f"\n{host.title} has {count(number, 'earlier session')} that Phoenix lacks, and deletes each after 30 days.")
    if _agrees("Import now, to keep and search? Nothing leaves this machine.", default=True):
        cli.run(command)
    else:
        print(f"`phoenix {' '.join(command)}` does it later.")


def _is_new(place: Here, host: Host, path: Path) -> bool:
    """Whether an import would take a transcript in."""
    if place.manager.sessions.revision(path.stem) or is_erased(place.manager.home, path.stem):
        return False
    with suppress(OSError):
        cursor, first = opening(host.transcript(str(path)), final=True)
        is_readable = first and "\0" not in cursor.folder and not place.settings.excludes(cursor.folder)
        return bool(is_readable) and not importing.stored_id(place.manager, path)
    return False


def _offer_scribe(environ: Env) -> None:
    mark, chosen = data_home(environ) / "run" / "scribe-offered", settings.load(environ)
    if "scribe" not in app.FEATURES or mark.exists():
        return
    write_atomically(mark, "")
    if chosen.scribe != "off":
        return
    print(f"\n{_SCRIBE}")
    if _agrees("Switch the scribe on?", default=False):
        from phoenix.cli import scribe

        scribe.switch_on(environ, chosen.scribe_command or None)
    else:
        print("`phoenix scribe on` does it later.")


def _agrees(question: str, *, default: bool) -> bool:
    """Ask until the answer is yes, no or empty. The end of the input is no."""
    while True:
        print(f"{question} [{'Y/n' if default else 'y/N'}] ", end="", flush=True)
        if not (line := sys.stdin.readline()):
            print()
            return False
        if (answer := line.strip().lower()) in ("", "y", "yes", "n", "no"):
            return answer.startswith("y") if answer else default
