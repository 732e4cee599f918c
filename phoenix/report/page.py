"""The HTML report. config/report/ holds its templates, which escape every value."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from phoenix import __version__
from phoenix.attention import place
from phoenix.model import Compaction, Item, Ledger, Quote, Session
from phoenix.monitor.pressure import ZONES, Reading
from phoenix.paths import CONFIG
from phoenix.render.gauge import thousands
from phoenix.render.quoting import quoted
from phoenix.report import charts
from phoenix.session import OpenSession, read_pressure
from phoenix.text import clean, count, one_line


@dataclass(frozen=True, slots=True)
class Loss:
    """What one compaction did to the ledger's items."""

    number: int
    compaction: Compaction
    noted: bool  # whether it is known what the note after it held
    back: list[Item]
    left: list[Item]  # dropped, and not in that note


@dataclass(frozen=True)
class Story:
    """A session as the report tells it.

    Take words only from `ledger` and `goal`: `session` still holds what was forgotten.
    """

    opened: OpenSession

    @property
    def session(self) -> Session:
        return self.opened.session

    @cached_property
    def ledger(self) -> Ledger:
        return self.opened.view()

    @property
    def goal(self) -> str:
        own = [item for item in self.session.ledger.items if item.kind == "goal" and not item.source.session]
        shown = self.opened.curated.view(Ledger(items=own[:1]))
        return next((item.text for item in shown.items if item.kind == "goal"), "")

    @cached_property
    def started(self) -> datetime:
        times = [point.at for point in self.session.gauge.curve[:1] if point.at]
        return datetime.fromtimestamp(min([self.session.created, *times]), UTC)

    @cached_property
    def reading(self) -> Reading:
        return read_pressure(self.opened)

    @property
    def zones(self) -> tuple[int, int, int]:
        return ZONES[self.opened.settings.profile]

    @cached_property
    def _ranked(self) -> list[Item]:
        return sorted(self.ledger.items, key=lambda item: (not item.pinned, -place(item, self.ledger).score))

    @cached_property
    def losses(self) -> list[Loss]:
        """Those that the ledger still itemises. Each lists first what no earlier one had dropped."""
        ledger, restored, found, before = self.ledger, self.session.restored, [], set[str]()
        for number, compaction in enumerate(ledger.compactions, ledger.cycle - len(ledger.compactions)):
            if not (compaction.kept or compaction.dropped):
                continue
            returned = set(restored.get(number, ())).difference(compaction.kept)
            gone = returned.union(compaction.dropped)
            items = sorted((item for item in self._ranked if item.id in gone), key=lambda item: item.id in before)
            back, left = [i for i in items if i.id in returned], [i for i in items if i.id not in returned]
            before |= gone
            found.append(Loss(number, compaction, number in restored, back, left))
        return found

    def live(self, *kinds: str) -> list[Item]:
        """The items that still hold, weightiest first."""
        return [item for item in self._ranked if item.kind in kinds and not item.closed]


def page(project: str, stories: Sequence[Story], rows: Sequence[Story], parts: dict[str, object]) -> str:
    """Return the page, on which the first story is open. `parts` has what each feature adds, by its name."""
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(CONFIG / "report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"charts": charts, "rhythm": parts.get("rhythm"), "count": count}
    templates.filters |= {"thousands": thousands, "one_line": one_line, "local": _local, "plain": _plain}
    facts = {"project": project, "now": datetime.now(UTC), "version": __version__}
    return clean(templates.get_template("page.html").render(facts, stories=stories, rows=rows))


def _plain(quote: Quote) -> str:
    """The assistant's words lose their Markdown, as in the note."""
    return quote.text if quote.source.speaker == "user" else quoted(quote.text)[1:-1]


def _local(moment: datetime | None, form: str = "%d %b %Y, %H:%M") -> str:
    return moment.astimezone().strftime(form).lstrip("0") if moment else ""
