"""`phoenix scribe`: switch the scribe on or off, and show what it has cost."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from phoenix import projects, settings
from phoenix.cli import values
from phoenix.cli.common import host_here, running_in
from phoenix.cli.output import add_json, emit, warn
from phoenix.errors import UserError
from phoenix.paths import Env, data_home
from phoenix.scribe import spending
from phoenix.scribe.asking import Scribe, ScribeFailure
from phoenix.settings import writing
from phoenix.store.files import write_atomically
from phoenix.text import ago, clean, count

_TRIAL = "This is a test of the connection. Reply with the one word: ready"
_WHAT_IS_SENT = (
    "The scribe sends what you and the model say in your sessions, with the items of the note and a few short facts "
    "of the tools' work. Recognised secrets are taken out first. It never sends excluded folders, private text, or "
    "what is said while Phoenix is off."
)


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("on", "off", "status"), help="default: status")
    parser.add_argument(
        "--command",
        type=values.name,
        metavar="COMMAND",
        help="with `on`: a command line that reads the request and prints the reply; default: your own client",
    )
    add_json(parser)


def run(args: Namespace) -> None:
    if args.command and args.action != "on":
        args.error("--command goes with `on`")
    environ = dict(os.environ)
    if args.action == "on":
        switch_on(environ, args.command, as_json=args.json)
    elif args.action == "off":
        _save(*writing.changed_file(environ, {"scribe": "off"}))
        _warn_if_overridden(environ, {"scribe": "off"})
    if args.json or args.action != "on":
        _show(environ, as_json=args.json)


def switch_on(environ: Env, command: str | None = None, *, as_json: bool = False) -> None:
    """Say what will be sent to whom, make one trial request, and only then change the user's file."""
    if running_in():
        raise UserError("Only you can switch the scribe on. Run `phoenix scribe on` in a terminal of your own.")
    say = warn if as_json else lambda text: print(clean(text), flush=True)
    wanted = {"scribe": "command", "scribe_command": command.strip()} if command else {"scribe": "client"}
    writing.changed_file(environ, wanted)  # a file that cannot be changed is not worth a request
    chosen, home = settings.load(environ).model_copy(update=wanted), data_home(environ)
    scribe = Scribe(chosen, host_here(projects.project_at(Path.cwd(), home)), environ, home)
    spending.start_afresh(home)
    say(f"{_WHAT_IS_SENT}\n{scribe.terms()}")
    say(f"At most {count(chosen.scribe_daily_tokens, 'token')} are sent in a day (`scribe_daily_tokens`).")
    say("Making one trial request, which holds nothing of any session.")
    try:
        scribe.ask(_TRIAL)
    except ScribeFailure as failure:
        raise UserError(f"The trial failed, so your settings are unchanged. {failure}") from None
    file, text = writing.changed_file(environ, wanted)
    _save(file, text)
    say(f"It answered. The scribe is switched on in {file}; `phoenix scribe off` ends that.")
    _warn_if_overridden(environ, wanted)


def _save(file: Path, text: str) -> None:
    write_atomically(file, text, file.stat().st_mode & 0o777 if file.exists() else 0o600)


def _here(environ: Env) -> settings.Settings:
    return settings.load(environ, projects.project_at(Path.cwd(), data_home(environ)).root)


def _warn_if_overridden(environ: Env, wanted: dict[str, str]) -> None:
    chosen = _here(environ)
    for name in [name for name, value in wanted.items() if getattr(chosen, name) != value]:
        if environ.get(variable := f"PHOENIX_{name.upper()}"):
            warn(f"{variable} is set, and overrides your file. Unset it.")
        else:
            warn(" ".join(chosen.problems) or f"This project's {settings.PROJECT_FILE} keeps the scribe off here.")


def _show(environ: Env, *, as_json: bool) -> None:
    chosen, spent = _here(environ), spending.read(data_home(environ))
    failure = spent.last_failure
    data = {
        "scribe": chosen.scribe,
        "daily_tokens": chosen.scribe_daily_tokens,
        "today": spent.today.model_dump(),
        "total": spent.total.model_dump(),
        "last_failure": failure.model_dump(include={"at", "cause"}) if failure else None,
    }
    on = f"on, by `{chosen.scribe}`, with a cap of {count(chosen.scribe_daily_tokens, 'token')} a day"
    lines = [
        f"The scribe is {'off' if chosen.scribe == 'off' else on}.",
        f"today:  {spent.today.summary()}",
        f"in all: {spent.total.summary()}",
    ]
    if failure:
        lines.append(f"The last failure, {ago(failure.at)}: {failure.cause}")
    for problem in chosen.problems:
        warn(problem)
    emit(as_json, data, "\n".join(lines))
