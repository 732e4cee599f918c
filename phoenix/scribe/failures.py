"""Why a request to the scribe got no reply."""

from phoenix.errors import UserError
from phoenix.redact import redact
from phoenix.text import one_line


class ScribeFailure(UserError):
    """A request got no reply. Only its `cause` may be kept: the rest is a program's, and may quote the request."""

    def __init__(self, cause: str, detail: str = "") -> None:
        super().__init__(f"{cause} It said: {one_line(redact(detail), 300)}" if detail else cause)
        self.cause = cause


class NotSent(ScribeFailure):
    """Nothing was sent, and trying again soon would change nothing."""


class OverTheCap(NotSent):
    """The request would pass `scribe_daily_tokens`."""


class SwitchedOff(NotSent):
    def __init__(self) -> None:
        super().__init__("The scribe is off. `phoenix scribe on` switches it on.")
