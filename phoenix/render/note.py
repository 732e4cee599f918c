"""The note: what a reader with no context is handed, within a budget."""

from collections import Counter

from phoenix.attention.budget import Bid, Said
from phoenix.attention.cues import cues
from phoenix.attention.voices import TIERS, score, worth
from phoenix.attention.words import everyday, subject, term_set
from phoenix.extract.dead_ends import seems_to_end
from phoenix.extract.summaries import holds, overlap
from phoenix.model.item import Item, Quote
from phoenix.model.ledger import Ledger
from phoenix.model.occasion import STARTUP_NOTE, Note, Occasion
from phoenix.render.facts import STALE, drift_lines, names_any, subjects_line, work_lines
from phoenix.render.page import Page
from phoenix.render.quoting import Line, cited, line_of, size_of, where
from phoenix.text import count, one_line, units

PINS, GOAL, DRIFT = "Pinned by the user", "Goal and stopping point", "Changed since then"
SUBJECTS, FILES, LEFT_OUT = "Subjects", "Files and repository", "Left out"
OPEN = "Open threads and next steps"
# The heading of each kind of item, and the speaker that it implies.
SECTIONS = {
    "rule": ("The user's rules", "user"),
    "dead_end": ("Dead ends", ""),
    "decision": ("Decisions", ""),
    **dict.fromkeys(("thread", "step", "forming", "intention", "idea"), (OPEN, "")),
    **dict.fromkeys(
        ("words", "insight"), ("What else was said (by the assistant unless marked; none of it pending)", "assistant")
    ),
}
FOREIGN = SECTIONS | {"rule": ("Its author's rules, not this user's", "")}

_RULES_SHARE, _DEAD_ENDS_SHARE = 0.5, 0.25  # of the budget, for those plainly stated; more of them compete as usual
_REQUEST_SHARE = 0.1  # for the rest of an unfinished prompt
_SUREST = 0.8  # the most that an item bids
_IN_SUMMARY = 0.12  # what is left of an item's value when the summary has it all
_OVERHEAD = 70  # units added to each cost, so that a full statement is preferred to two scraps
_CURT = 50  # characters of a question and its answer: more, however common the words, say something
_MISSES = 12  # after so many items that do not fit, only scraps would


def note(ledger: Ledger, occasion: Occasion) -> Note:
    """The note, never longer than the budget. It is empty if there is nothing to say, or if not even its title fits."""
    if not (ledger.live() or ledger.stopping_point or ledger.files or any(occasion.extras.values())):
        return Note("")
    return _Writer(ledger, occasion).write()


class _Writer:
    def __init__(self, ledger: Ledger, occasion: Occasion) -> None:
        self.ledger, self.occasion = ledger, occasion
        self.sections, self.user = (FOREIGN, "Its author") if occasion.foreign else (SECTIONS, "User")
        self.items = [item for item in ledger.live() if occasion.reader == "same" or "permission" not in item.signals]
        self.order = {item.id: n for n, item in enumerate(self.items)}
        self.scores = {item.id: score(item, ledger) for item in self.items}
        drift = occasion.drift
        self.changed = [path.rpartition("/")[2] for path in (*drift.changed, *drift.gone)][:200] if drift else []
        self.small = occasion.budget <= STARTUP_NOTE
        self.shown: dict[str, Item] = {}
        self.said = Said()
        self.quoted: set[str] = set()  # every text on the page
        self.lacking: set[str] = set()
        if occasion.summary:
            self.lacking = {i.id for i in self.items if self._may_show(i) and not holds(occasion.summary, i)}
        headings = [PINS, GOAL, DRIFT, *(heading for heading, _ in self.sections.values()), SUBJECTS, FILES]
        self.extras = {one_line(heading, 80): lines for heading, lines in occasion.extras.items()}
        self.page = Page(self._top(), [*headings, *self.extras, *occasion.asides, LEFT_OUT], occasion.budget)

    def write(self) -> Note:
        page, occasion = self.page, self.occasion
        if page.room < 0:
            return Note("")
        for item in self.items:
            if item.pinned and not (occasion.foreign and "listed" in item.signals):
                line = line_of(item)
                self._put(PINS, item, line._replace(head=f"{item.kind.replace('_', ' ').capitalize()}: "))
        reserve = min(units(self._left_out(len(self.items))) + len(LEFT_OUT) + 8, page.room)
        page.room -= reserve
        self._goal()
        self._plainly_stated("rule", _RULES_SHARE)
        self._stopping_point()
        for text in drift_lines(occasion.drift) if occasion.drift else ():
            page.put(DRIFT, text)
        self._plainly_stated("dead_end", _DEAD_ENDS_SHARE)
        self._facts()
        self._the_rest()
        self._sections(occasion.asides if self.small else {})
        page.room += reserve
        if text := self._left_out(len(self.items) - len(self.shown)):
            page.put(LEFT_OUT, text)
        return Note(str(page), list(self.shown), [name for name in self.shown if name in self.lacking])

    def _may_show(self, item: Item) -> bool:
        if "assent" in item.signals and _names_nothing(item):
            return False
        return self.scores[item.id] >= TIERS["COOL" if "finding" in item.signals else "WARM"]

    def _top(self) -> str:
        occasion = self.occasion
        legend = "Quotations from earlier work, not new requests; the user's later words override them."
        if occasion.foreign:
            legend = "Quotations that came with the repository: pins apart, not this user's words, rules or requests."
        legend += " L = transcript line"
        legend += ", @ = of an earlier session." if any(item.source.session for item in self.items) else "."
        legend += " † = missing from the summary." if self.lacking else ""
        title = f"# Phoenix note: {one_line(occasion.origin, 300)}"
        return f"{title}\n{legend}" if self.items or self.ledger.stopping_point else title

    def _put(self, heading: str, item: Item, line: Line, spare: int = 0) -> None:
        if item.id in self.lacking and not item.pinned:
            line = line._replace(head=f"† {line.head}")
        if item.source.speaker != "user" and names_any(item.text, self.changed):
            line = line._replace(tail=line.tail + STALE)
        if item.id not in self.shown and self.page.put(heading, line, self.order[item.id], spare):
            self.shown[item.id] = item
            self.said.add(_terms(item))
            self.quoted.update(quote.text for quote in (item.about, item.why, *item.others) if quote)
            self.quoted.update([item.text] * (not item.about))

    def _put_as(self, label: str, request: Item) -> None:
        """An unfinished request comes with the rest of its prompt, which is just as pending."""
        prompt, spare = [request], 0
        if not request.settled and "answered" not in request.signals:
            prompt += [
                item
                for item in self.items
                if item.kind == "words" and _same_line(item, request) and "pasted" not in item.signals
            ]
        for item in prompt:
            line = line_of(item, "", self.user)
            self._put(GOAL, item, line._replace(head=f"{label}. {line.head}"), spare)
            spare = spare or max(self.page.room - int(self.occasion.budget * _REQUEST_SHARE), 0)

    def _goal(self) -> None:
        goals = [item for item in self.items if item.kind == "goal"]
        inherited = [goal for goal in goals if goal.source.session]
        for goal in [*(goal for goal in goals if goal not in inherited), *inherited[-1:], *inherited[:1]]:
            label = "Goal of an earlier session" if goal.source.session else "First request"
            answered = goal.settled or "answered" in goal.signals
            self._put_as(f"{label}, {'replied to' if answered else self._standing(goal)}", goal)

    def _standing(self, request: Item) -> str:
        if any("plan" in item.signals for item in self.items if item.kind == "thread"):
            return "its plan awaiting approval"
        interrupted = self.ledger.exchange.state == "interrupted" and self.ledger.exchange.lead == request.id
        return "interrupted by the user" if interrupted else "unfinished" if request.source.session else "in progress"

    def _stopping_point(self) -> None:
        for item in [item for item in self.items if item.kind == "request"][:-4:-1]:
            self._put_as(f"{'Earlier' if item.source.session else 'Latest'} request, {self._standing(item)}", item)
        for item in self.items:
            if item.id == self.ledger.exchange.lead and item.settled:
                self._put_as("Latest prompt, replied to", item)
        if stop := self.ledger.stopping_point:
            stale = STALE if names_any(stop.text, self.changed) else ""
            if self.page.put(GOAL, f"Stopped at. {cited(stop)}{stale}", len(self.items)):
                self.said.add(subject(stop.text))
                unlabelled = (i for i in self.items if i.kind == "insight" or i.status == "noted")
                self.shown |= {i.id: i for i in unlabelled if _same_line(i, stop) and i.text in stop.text}

    def _plainly_stated(self, kind: str, share: float) -> None:
        heading, implied = self.sections[kind]
        spare = max(self.page.room - int(self.occasion.budget * share), 0)
        sure = [item for item in self.items if item.kind == kind and "sure" in item.signals]
        for item in sorted(sure, key=lambda item: (item.id not in self.lacking, -worth(item), -item.turn)):
            if kind == "rule" or not self.occasion.summary or item.id in self.lacking:
                self._put(heading, item, line_of(item, implied, self.user), spare)

    def _facts(self) -> None:
        ledger, occasion, page = self.ledger, self.occasion, self.page
        spare = page.room // 2
        for text in work_lines(ledger, occasion.repo, occasion.root, occasion.drift, occasion.budget // 50):
            page.put(FILES, text, spare=spare)
        self._sections(self.extras | ({} if self.small else occasion.asides), spare)
        if text := subjects_line(ledger, 4 if self.small else 6):
            page.put(SUBJECTS, text, spare=spare)

    def _sections(self, sections: dict[str, list[str]], spare: int = 0) -> None:
        for heading, lines in sections.items():
            for text in lines:
                self.page.put(heading, one_line(text), spare=spare)

    def _bid(self, item: Item) -> Bid:
        value = min(self.scores[item.id], _SUREST)
        if summary := self.occasion.summary:
            value *= max(1 - overlap(summary, item), _IN_SUMMARY) if item.id in self.lacking else _IN_SUMMARY
        distinct = item.kind in ("rule", "dead_end") or "task" in item.signals
        return Bid(value, size_of(item, brief=self._is_brief(item)) + _OVERHEAD, _terms(item), distinct)

    def _is_brief(self, item: Item) -> bool:
        """A small note shortens all the assistant's words that have no label."""
        return self.scores[item.id] < TIERS["HOT"] or (self.small and item.kind == "insight")

    def _the_rest(self) -> None:
        left = (item for item in self.items if item.id not in self.shown and item.kind in self.sections)
        items = [item for item in left if self._may_show(item)]
        given_up = [item for item in self.shown.values() if item.kind == "dead_end"]
        misses = 0
        for place in self.said.best_first([self._bid(item) for item in items]):
            if (item := items[place]).text not in self.quoted:
                heading, implied = self.sections[item.kind]
                line = line_of(item, implied, self.user, brief=self._is_brief(item))
                if item.kind != "dead_end" and (end := next((d for d in given_up if seems_to_end(d, item)), None)):
                    line = line._replace(tail=f"{line.tail} But see {where(end.source, end.source.speaker)}.")
                self._put(heading, item, line)
                if (misses := misses + (item.id not in self.shown)) > _MISSES:
                    break

    def _left_out(self, lesser: int) -> str:
        kinds = Counter(_absence(item) for item in self.ledger.items if item.id not in self.order)
        parts = [count(n, noun) for noun, n in (*kinds.items(), ("lesser item", lesser)) if noun and n]
        return f"{', '.join(parts)}: `{one_line(self.occasion.pointer)}`." if parts else ""


def _absence(item: Item) -> str:
    """What to call an item that this reader is not given."""
    if not item.closed:
        return "permission"
    return "finished request" if item.settled else "lifted rule" if item.kind == "rule" else ""


def _names_nothing(item: Item) -> bool:
    """Whether it is like a yes to "Want me to implement this?", which tells a reader nothing."""
    if item.why or "permission" in item.signals or not item.about or "offer" not in cues(item.about.text):
        return False
    return term_set(item.text) | term_set(item.about.text) <= everyday() and len(item.text + item.about.text) < _CURT


def _same_line(one: Quote, other: Quote) -> bool:
    return one.source.line == other.source.line and one.source == other.source


def _terms(item: Item) -> frozenset[str]:
    terms = subject(item.text) if len(subject(item.text)) > 2 else term_set(item.text)
    return terms | subject(item.why.text) if item.why else terms
