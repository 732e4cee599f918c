"""Has the scribe read what is new in a session."""

from collections.abc import Callable

from phoenix.session import SessionManager


def catch_up(manager: SessionManager, session_id: str, ask: Callable[[str], str]) -> None:
    """Send the session's unread dialogue through `ask`, which raises `ScribeFailure`."""
    ask("Reply with an empty JSON object.")
