"""What the commands share: where they run, which session they mean, and how they print."""

import os
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from phoenix import repo, settings
from phoenix.cli import values
from phoenix.cli.output import warn
from phoenix.errors import UserError
from phoenix.lifecycle import edits, lookup, upkeep
from phoenix.lifecycle.follow import follow
from phoenix.lifecycle.keeper import OpenSession, SessionManager
from phoenix.model import Project
from phoenix.paths import Env, data_home, relay
from phoenix.store.database import Damaged, Unusable


@dataclass(frozen=True)
class Here:
    env: Env  # the variables that a hook would pass on
    keeper: SessionManager
    project: Project
    settings: settings.Settings

    def find(self, name: str | None, *, changing: bool = False) -> str | Path:
        """A session's id, or the path of a file that is no stored session's checkpoint."""
        if name:
            return lookup.named(self.keeper, self.project, name, Path.cwd())
        if not (found := self.current(changing=changing)):
            raise UserError(
                f"No session is known in {self.project.root}. Start Claude Code there, or see `phoenix doctor`."
            )
        return found

    def current(self, *, changing: bool = False) -> str:
        """Empty if the project has no session."""
        return lookup.current(self.keeper, self.project, running_in(), changing=changing)

    def session_id(self, name: str | None, *, changing: bool = False) -> str:
        if isinstance(found := self.find(name, changing=changing), Path):
            raise UserError(f"{found} is not the checkpoint of a session in the store. `phoenix list` shows those.")
        return found

    def look(self, name: str | None) -> OpenSession:
        """An up-to-date private copy of a session."""
        return _current(self.keeper.peek(self.session_id(name)))

    @contextmanager
    def change(self, name: str | None) -> Iterator[OpenSession]:
        """An up-to-date session, saved afterwards."""
        with self.keeper.visit(self.session_id(name, changing=True)) as visit:
            yield _current(visit)


def running_in() -> str:
    """The session whose Bash tool runs this command, if any."""
    return os.environ.get("CLAUDE_CODE_SESSION_ID", "")


def _current(visit: OpenSession) -> OpenSession:
    if visit.session.state == "live":
        follow(visit)
    edits.absorb(visit)
    return visit


@contextmanager
def here(*, reading: bool = False) -> Iterator[Here]:
    """Open the store for the working folder. Afterwards, do the deferred jobs and show any warnings.

    A command that is only `reading` also works where the store cannot be opened, as in the client's sandbox.
    """
    env = relay.passed_on(dict(os.environ))
    project = repo.project_at(Path.cwd())
    keeper, chosen = SessionManager(data_home(env)), settings.load(env, project.root)
    for problem in chosen.problems:
        warn(problem)
    waiting = keeper.errors.pending()
    try:
        try:
            upkeep.rebuild(keeper, project, env, most=50)
        except Damaged as damage:
            warn(str(damage))
            upkeep.rebuild(keeper, project, env, most=50)
        except Unusable as problem:
            if not reading:
                raise
            warn(f"{problem} This comes from the checkpoints.")
            upkeep.rebuild(keeper := keeper.stand_in(), project, env, most=10)
        if running_in() and (own := keeper.sessions.find(id=running_in())) and own[0].project != project.key:
            project = repo.project_at(own[0].folder)  # the session's Bash has moved elsewhere
        yield Here(env, keeper, project, chosen)
        keeper.finish()
    finally:
        if keeper.errors.pending() != waiting or keeper.errors.unwritten:
            for warning in keeper.errors.take(at_start=True):
                warn(warning)
        keeper.database.close()


def add_session(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--session", type=values.name, metavar="SESSION", help="its id or the start of it; default: the current one"
    )
