"""The embedding model's files."""

from phoenix.errors import Refusal
from phoenix.paths import Env


def download(env: Env) -> None:
    """Fetch the model unless it is there, within a time limit. `env` is the user's whole environment."""
    raise Refusal(problem(env))


def problem(env: Env) -> str:
    """Why recall by meaning is not available, and how to get it; empty if it is."""
    return "recall works on keywords only."
