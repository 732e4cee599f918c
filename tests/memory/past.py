"""A user's earlier sessions."""

import time
import uuid

from tests.script import Script

DAY = 86400
RETRY = "Let's put an advisory lock around the refund call."
WARNED = "dropped before"
ERROR = "ModuleNotFoundError: No module named 'stripe_mock'"


def old(user, days_ago=10, folder=None):
    """A transcript in the client's history that no hook has seen."""
    name = str(uuid.uuid4())
    script = Script(user.home / ".claude/projects/old" / f"{name}.jsonl", folder or user.project, name)
    script.clock = time.time() - days_ago * DAY
    return script


def wait(monkeypatch, days):
    now = time.time() + days * DAY
    monkeypatch.setattr(time, "time", lambda: now)


def recalled(user, *words, **options):
    return user.run("recall", "--json", *words, **options).json


def texts(user, *words, **options):
    return " ".join(result["text"] for result in recalled(user, *words, **options))


def mend_an_import(script):
    script.bash(
        "pytest tests/billing", f"Traceback (most recent call last):\n  File 'a.py', line 3\n{ERROR}", error=True
    )
    script.assistant("The issue is that the dev extras are not installed.")
    script.bash("pip install -e '.[dev]'", "Installed.")
    return script.bash("pytest tests/billing -q", "4 passed")
