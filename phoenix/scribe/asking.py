"""How a request gets to a model and back."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from phoenix.errors import UserError, explained
from phoenix.hosts.protocol import Host, TextCall
from phoenix.monitor import tokens
from phoenix.paths import Env
from phoenix.scribe import program, schedule, spending
from phoenix.scribe.failures import NotSent, OverTheCap, ScribeFailure, SwitchedOff
from phoenix.settings import Settings, load
from phoenix.text import digest

__all__ = ["NotSent", "OverTheCap", "Scribe", "ScribeFailure", "SwitchedOff"]

_PLACES = ("PHOENIX_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")  # of the user's settings, and of what was spent


class Scribe:
    """The model that the user has chosen. `environ` is the whole environment of a hook or of a command."""

    def __init__(self, settings: Settings, host: Host, environ: Env, home: Path) -> None:
        self._settings, self._host, self._environ, self._home = settings, host, environ, home

    def ask(self, request: str) -> str:
        """Send one request and return the reply. Raises `ScribeFailure`. It does not wait for a back-off."""
        with _unsent():
            chosen, call = self._prepared()
            reserved = call.most_tokens(max(tokens.estimate(request), 1))
            day = spending.reserve(self._home, reserved, chosen.scribe_daily_tokens)
        answer = program.run(call, request, schedule.folder(self._home))
        if schedule.folder(self._home).exists():  # or the data was deleted meanwhile, and must stay so
            spending.settle(self._home, day, reserved, answer, _setup(chosen))
        if answer.problem:
            raise ScribeFailure(answer.problem, answer.detail)
        return answer.text

    def check(self) -> None:
        """Raise `NotSent` if not even the smallest request would be sent."""
        with _unsent():
            chosen, call = self._prepared()
            spending.read(self._home).require_room(call.most_tokens(1), chosen.scribe_daily_tokens)

    def terms(self) -> str:
        """Return who gets a request, and who pays for it."""
        with _unsent():
            return self._prepared()[1].terms

    def pause(self) -> float:
        """Return the seconds for which work in the background should wait, after failures."""
        with _unsent():
            return spending.read(self._home).pause(_setup(self._chosen()))

    def _prepared(self) -> tuple[Settings, TextCall]:
        chosen = self._chosen()
        failure = spending.read(self._home).standing_failure(_setup(chosen))
        if failure and failure.is_lasting:
            raise NotSent(failure.cause)
        if chosen.scribe == "client":
            return chosen, self._host.text_call(self._environ, chosen.scribe_model)
        if not chosen.scribe_command:
            raise UserError("`scribe_command` is empty. Run `phoenix scribe on --command COMMAND`.")
        return chosen, program.ShellCommand(chosen.scribe_command, self._host.own_environment(self._environ))

    def _chosen(self) -> Settings:
        """Return the settings without any variable that came from a project, through the host. Raises if off."""
        if self._settings.scribe == "off":
            raise SwitchedOff
        own = self._host.own_environment(self._environ)
        foreign = [name for name, value in self._environ.items() if own.get(name) != value]
        if moved := [name for name in foreign if name in _PLACES]:
            raise UserError(f"this project's settings for {self._host.title} set {moved[0]}, which only you may set.")
        if not any(name.startswith("PHOENIX_SCRIBE") for name in foreign):
            return self._settings
        if (chosen := load(own)).scribe == "off":
            raise UserError(f"this project's settings for {self._host.title} cannot switch it on.")
        return chosen


def _setup(chosen: Settings) -> str:
    return digest(f"{chosen.scribe} {chosen.scribe_model if chosen.scribe == 'client' else chosen.scribe_command}")


@contextmanager
def _unsent() -> Iterator[None]:
    """Turn whatever goes wrong before a request leaves into `NotSent`."""
    try:
        yield
    except ScribeFailure:
        raise
    except (UserError, OSError) as error:
        cause = explained(error) if isinstance(error, OSError) else error
        raise NotSent(f"Nothing is sent to the scribe: {cause}") from None
