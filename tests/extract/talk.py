"""A transcript under way, with its ledger and its note."""

from phoenix.extract import advance
from phoenix.hosts.claude.host import HOST
from phoenix.hosts.rereading import Rereader
from phoenix.model import Cursor, Ledger, Occasion
from phoenix.render import note as layout
from phoenix.render.note import note
from phoenix.render.outlook import STANDS
from tests.script import Script

HEADINGS = [STANDS, *(value for name, value in vars(layout).items() if name.isupper() and isinstance(value, str))]


class Talk(Script):
    def say(self, *messages):
        """The user's and the assistant's messages in turn."""
        for n, message in enumerate(messages):
            (self.assistant if n % 2 else self.user)(message)
        return self

    def chatter(self, turns):
        """Work on other things, full of findings that compete for space."""
        for n in range(turns):
            self.user(f"Now look at the widget{n} report, I want the column{n} totals to be right.")
            self.assistant(f"The issue is that `total{n}()` skips `row{n}`, because the cursor{n} is not reset.")
            self.edit(f"reports/widget{n}.py")
            self.assistant(f"I replaced `sum{n}` with `fold{n}` instead of patching the cursor{n}, which was wrong.")
        return self

    def ledger(self, start=None):
        ledger = start or Ledger()
        advance(ledger, Rereader(HOST.transcript(str(self.path)), ledger, Cursor()).with_readings(self.events()))
        return ledger

    def texts(self, *kinds):
        return [item.text for item in self.ledger().live(*kinds)]

    def only(self, kind):
        (item,) = self.ledger().live(kind)
        return item

    def note(self, reader="next", **occasion):
        ledger = self.ledger()
        return note(ledger, Occasion("a test", reader, summary=ledger.summary, **occasion)).text


def section(text, heading):
    """The lines under the heading that starts so, or nothing. A heading that no note can have is an error."""
    found = next((part for part in text.split("\n\n") if part.startswith(f"## {heading}")), "")
    assert found or any(each.startswith(heading) for each in HEADINGS), f"no note has the heading {heading}"
    return found
