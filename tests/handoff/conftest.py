import json

import pytest

from tests.user import User, block

_MADE = "The key is now made once for each attempt."
REPORT = block(
    ("decision", _MADE, "The key lives in a column on payment_attempts.", "It commits together with the attempt."),
    ("forming", _MADE, "Whether a 409 from the gateway counts as paid."),
    ("step", "The key is now made once", "Make handle_webhook skip attempts that are already settled."),
    ("step", "once for each attempt", "Backfill the keys of old rows."),
)


@pytest.fixture
def ada(user):
    """A user whom git knows."""
    user.git("config", "--global", "user.name", "Ada")
    user.git("config", "--global", "user.email", "ada@example.invalid")
    return user


@pytest.fixture
def worked(ada):
    """Her session, with a goal, a rule, a dead end, a decision, next steps and an edited file."""
    session = ada.session().work()
    session.ask("Now move the key out of the loop.")
    session.edit("billing/charge.py").bash("pytest tests/test_charge.py", "6 passed")
    session.assistant(f"The key is now made once for each attempt.\n\n{REPORT}").hook("Stop")
    return session


@pytest.fixture
def clone(ada):
    """Makes a second user, with an empty home and a clone of Ada's repository."""
    made = []

    def make():
        (folder := ada.folder / f"other{len(made)}").mkdir()
        made.append(other := User(folder))
        other.project = folder / "clone"
        other.git("clone", "-q", ada.project, other.project, folder=folder)
        return other

    yield make
    for other in made:
        other.close()


@pytest.fixture
def buffer(user):
    """Reads the project's handoff.json, or writes one."""

    def use(data=None):
        path = user.project / ".claude/buffer/handoff.json"
        if data is not None:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(data))
        return json.loads(path.read_text(encoding="utf-8"))

    return use
