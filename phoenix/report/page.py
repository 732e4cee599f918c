"""The HTML report. config/report/ holds its templates, which escape every value."""

import re
import time
from base64 import b64encode
from collections import Counter
from dataclasses import dataclass, field
from hashlib import sha256

from phoenix import __version__, when
from phoenix.model import Item, Quote
from phoenix.paths import CONFIG
from phoenix.render.gauge import thousands
from phoenix.render.quoting import kind_name, quoted, without_markup
from phoenix.render.rules import date_of
from phoenix.report import charts
from phoenix.report.story import Contents, Story
from phoenix.session.timeline import Glance
from phoenix.text import clean, count, one_line, short_id

_FOLDER = CONFIG / "report"
_INDENT = re.compile(r"^ +", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Told:
    story: Story
    contents: Contents
    is_in_full: bool  # with its charts, its last reply, and what it took over


@dataclass(slots=True)
class Report:
    project: str
    standing: list[Item]  # the project's rules and pins
    told: list[Told]  # latest first
    parts: dict[str, object]  # what each feature adds, by its name
    older: list[Glance] = field(default_factory=list)
    excluded: int = 0  # sessions that are left out for their folder
    empty: int = 0  # and because nothing happened in them


def page(report: Report) -> str:
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.FunctionLoader(_source),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    templates.globals |= {
        "charts": charts,
        "count": count,
        "rhythm": report.parts.get("rhythm"),
        "names": _names([each.story.session.id for each in report.told] + [each.id for each in report.older]),
        "standing": {item.id for item in report.standing},
        "ended_later": {name for each in report.told for name in each.story.ended_for_others},
    }
    helpers = (thousands, one_line, kind_name, date_of, without_markup, _plain, _local, _span, _csp_hash)
    templates.filters |= {helper.__name__.lstrip("_"): helper for helper in helpers}
    inline = {"style": _source("style.css"), "script": _source("browse.js")}
    return clean(
        templates.get_template("page.html").render(inline, report=report, now=time.time(), version=__version__)
    )


def _source(name: str) -> str:
    """Return a file of the page without its indentation, which every item would repeat."""
    return _INDENT.sub("", (_FOLDER / name).read_text(encoding="utf-8"))


def _csp_hash(source: str) -> str:
    return "sha256-" + b64encode(sha256(source.encode()).digest()).decode()


def _names(ids: list[str]) -> dict[str, str]:
    """Return what each session is called in a reference: the start of its id, or all of it if two start alike."""
    starts = Counter(short_id(each) for each in ids)
    return {each: each if starts[short_id(each)] > 1 else short_id(each) for each in ids}


def _plain(quote: Quote) -> str:
    """The assistant's words lose their Markdown, as in the note."""
    return quote.text if quote.source.speaker == "user" else quoted(quote.text)[1:-1]


def _local(moment: float, form: str = "%Y-%m-%d %H:%M") -> str:
    return when.local(moment).strftime(form)


def _span(seen: Glance) -> str:
    start, end = _local(min(seen.started or seen.updated, seen.updated)), _local(seen.updated)
    return start if start == end else f"{start} to {end.removeprefix(start[:11])}"
