"""The note: what a reader with no context is handed, within a budget."""

from collections import Counter, defaultdict

from phoenix.attention import TIERS, score, subject
from phoenix.attention.budget import Said
from phoenix.attention.coverage import holds
from phoenix.ledger.inheritance import without_permissions
from phoenix.ledger.limits import crowding
from phoenix.model import OUTLOOK, STARTUP_NOTE, Drift, Item, Ledger, Note, Occasion
from phoenix.render import excerpts, outlook
from phoenix.render.facts import STALE, drift_lines, job_lines, names_any, subjects_line, work_lines
from phoenix.render.page import Page
from phoenix.render.quoting import Dialogue, line_number, line_of, model_s_words, shown_words
from phoenix.render.reply import abridged
from phoenix.render.rules import dated, pin_line
from phoenix.text import count, one_line, units

PINS, RULES, FOREIGN_RULES = "Pinned by the user", "The user's rules", "Its author's rules, not this user's"
NOTED = "Noted by the assistant, not by the user"
DEAD_ENDS, DECISIONS, OPEN = "Dead ends", "Decisions", "Open"
SAID, SINCE, DRIFT = "What was said, oldest first", "Since then", "Changed in the repository since"
FACTS, LEFT_OUT = "Facts", "Left out"

# Shares of the budget. Each is a ceiling.
_RULES_SHARE = 0.5
_DEAD_ENDS_SHARE = 0.25
_OPEN_SHARE = 0.2
_REQUEST_SHARE = 0.15
_REPLY_SHARE = 0.25
_RETOLD_REPLY_SHARE = 0.1  # after a compaction: the summary tells where the work stands, too
_MISSES = 12  # after so many excerpts that do not fit, only scraps would


def note(ledger: Ledger, occasion: Occasion) -> Note:
    """The note, never longer than the budget. It is empty if there is nothing to say, or if not even its title fits."""
    if not (ledger.live() or ledger.last_replies or ledger.files or any(occasion.extras.values())):
        return Note("")
    return _NoteWriter(ledger, occasion).write()


def pin_heading(pin: Item) -> str:
    return PINS if pin.source.speaker == "user" else NOTED


def _is_read_to_the_end(ledger: Ledger) -> bool:
    """Whether the scribe's state and items say all that the last request and reply would."""
    return bool(ledger.state and "read" in ledger.state.signals)


def _awaits_a_choice(ledger: Ledger) -> bool:
    """Whether the last reply ends in a question on its own list, without which "the second one" would mean nothing."""
    return bool(ledger.exchange.offer and ledger.exchange.options)


def _worth_telling(drift: Drift) -> Drift:
    """Between two branches, the files that differ were not changed by anybody since."""
    return drift.model_copy(update={"changed": [], "gone": []}) if drift.branch and drift.rewritten else drift


def _changed_names(drift: Drift | None) -> list[str]:
    return [path.rpartition("/")[2] for path in (*drift.changed, *drift.gone)][:200] if drift else []


class _NoteWriter:
    """Space goes to the parts in the order in which `write` calls them. They stand in the order of the headings."""

    def __init__(self, whole: Ledger, occasion: Occasion) -> None:
        ledger = whole if occasion.reader == "same" else without_permissions(whole)
        self.ledger, self.occasion = ledger, occasion
        self.user, self.rules = ("Its author", FOREIGN_RULES) if occasion.foreign else ("User", RULES)
        self.outlook, self.is_read = outlook.outlook(ledger), _is_read_to_the_end(ledger)
        self.replies = ledger.last_replies if not self.is_read or _awaits_a_choice(ledger) else []
        self.short_replies = [excerpts.whole_reply(reply, ledger) for reply in self.replies[1:]]
        self.items = excerpts.with_replies(ledger.live(), self.short_replies)
        self.order = {item.id: place for place, item in enumerate(self.items)}
        self.scores = {item.id: score(item, ledger) for item in self.items}
        self.request = ledger.unanswered if self.is_read else ledger.latest_request
        self.requested = {item.id for item in self.request}
        self.changed = _changed_names(occasion.drift)
        self.lacking = {item.id for item in self.items if self._is_lacking(item)}
        self.shown: dict[str, Item] = {}
        self.lines: dict[object, list[Item]] = defaultdict(list)  # the excerpts on the page, by exchange
        self.dead_ends: dict[excerpts.ExchangeKey, Item] = {}  # those on the page
        self.said, self.dialogue = Said(), Dialogue(self.user)
        self.extras = {one_line(heading, 80): lines for heading, lines in occasion.extras.items()}
        self.reply_heading = self._reply_heading()
        self.stands = outlook.heading(ledger)
        headings = [
            self.stands,
            PINS,
            self.rules,
            NOTED,
            DEAD_ENDS,
            DECISIONS,
            OPEN,
            SAID,
            self.reply_heading,
            SINCE,
            DRIFT,
            FACTS,
        ]
        self.page = Page(
            self._top(), [*headings, *self.extras, *occasion.asides, LEFT_OUT], occasion.budget, occasion.measure
        )

    def write(self) -> Note:
        page, occasion = self.page, self.occasion
        if page.room < 0:
            return Note("")
        self._pins()
        reserve = min(occasion.measure(self._left_out()) + len(LEFT_OUT) + 8, page.room)
        page.room -= reserve
        self._outlook()
        self._labelled(self.rules, _RULES_SHARE, "rule")
        self._excerpts(self.request, _REQUEST_SHARE)
        self._last_reply()
        goals = [item for item in self.items if item.kind == "goal" and not (self.outlook and "read" in item.signals)]
        self._excerpts([*goals[-2:], *goals[:1]], _REQUEST_SHARE)
        self._sections({DRIFT: drift_lines(_worth_telling(occasion.drift or Drift()))})
        self._labelled(DEAD_ENDS, _DEAD_ENDS_SHARE, "dead_end")
        self._labelled(OPEN, _OPEN_SHARE, "step", "thread", "forming", "intention", "idea")
        self._labelled(DECISIONS, _OPEN_SHARE, "decision")
        self._facts()
        self._rest_of_the_reading()
        self._best_excerpts()
        self._labelled(self.rules, 1, "rule")
        self._sections(occasion.asides)
        page.room += reserve
        if text := self._left_out():
            page.put(LEFT_OUT, text)
        shown = [item.id for item in self.ledger.items if item.id in self.shown]
        return Note(str(page), shown, [name for name in shown if name in self.lacking])

    def _is_lacking(self, item: Item) -> bool:
        summary = self.occasion.summary
        return (
            bool(summary)
            and item.kind not in OUTLOOK
            and self.scores[item.id] >= TIERS["WARM"]
            and not holds(summary, item)
        )

    def _top(self) -> str:
        occasion = self.occasion
        title = f"# Phoenix note: {one_line(occasion.origin, 300)}"
        if not (self.items or self.replies):
            return title
        legend = "A record of earlier work, not new requests; later lines override earlier ones."
        if occasion.foreign:
            legend = "Quotations that came with the repository: pins apart, not this user's words, rules or requests."
        elif occasion.reader == "next" and (self.replies or self.outlook):
            legend += " No permission given then holds now."
        if self.outlook or any(item.says and item.basis for item in self.items):
            legend += " What is not in quotation marks is a model's reading."
        legend += " L = transcript line"
        legend += ", @ = of an earlier session." if any(item.source.session for item in self.items) else "."
        legend += " † = missing from the summary." if self.lacking else ""
        return f"{title}\n{legend} More: `{one_line(occasion.pointer)}`."

    def _reply_heading(self) -> str:
        if not (self.replies and self.replies[0].source.line):
            return "Where the work stopped"
        return f"The last reply{' of substance' if self.replies[1:] else ''} ({line_number(self.replies[0].source)})"

    def _marked(self, items: list[Item], text: str) -> str:
        """The line of these items, with † if the summary lacks one, and a warning if their files have changed."""
        is_lacking = self.lacking and any(item.id in self.lacking and not item.pinned for item in items)
        is_stale = self.changed and any(not item.is_typed and names_any(item.text, self.changed) for item in items)
        return f"{'† ' if is_lacking else ''}{text}{STALE if is_stale else ''}"

    def _record(self, item: Item) -> None:
        self.shown[item.id] = item
        self.said.add(excerpts.terms_of(item))
        if item.kind == "dead_end" and item.source.line and not item.says:
            self.dead_ends[excerpts.exchange_of(item)] = item
        if item.answered:
            self.said.add(subject(item.answered.text))

    def _spare(self, share: float) -> int:
        """What must be left, if a part may take this share of the budget."""
        return max(self.page.room - int(self.occasion.budget * share), 0)

    def _pins(self) -> None:
        for item in self.items:
            is_pin = item.pinned and not (self.occasion.foreign and "listed" in item.signals)
            if is_pin and self.page.put(pin_heading(item), pin_line(item), self.order[item.id]):
                self._record(item)

    def _outlook(self) -> None:
        text = " ".join(model_s_words(item.text, self.user) for item in self.outlook)
        if text and self.page.put(self.stands, self._marked(self.outlook, text)):
            for item in self.outlook:
                self._record(item)

    def _rest_of_the_reading(self) -> None:
        """What a model has read out of the dialogue is worth more than any excerpt, so its shares may overflow."""
        if any(item.says for item in self.items):
            self._labelled(DEAD_ENDS, 1, "dead_end")
            self._labelled(OPEN, 1, "step", "thread", "forming")
            self._labelled(DECISIONS, 1, "decision")

    def _labelled(self, heading: str, share: float, *kinds: str) -> None:
        spare, implied = self._spare(share), "user" if heading == RULES else ""
        items = [item for item in self.items if item.kind in kinds and not excerpts.is_excerpt(item)]
        places = crowding(items)
        for item in sorted(items, key=lambda item: (places[item.id], item.id not in self.lacking, -item.turn)):
            text = self._marked([item], dated(item, line_of(item, implied, self.user)))
            if item.id not in self.shown and self.page.put(heading, text, self.order[item.id], spare):
                self._record(item)

    def _last_reply(self) -> None:
        if not self.replies:
            return
        reply = self.replies[0]
        self._excerpts(self.short_replies, _REQUEST_SHARE)
        parts = [item for item in self.items if item.source == reply.source and item.basis != "report"]
        telling = [item.text for item in sorted(parts, key=lambda item: -self.scores[item.id])]
        share = _RETOLD_REPLY_SHARE if self.occasion.summary else _REPLY_SHARE
        room = min(int(self.occasion.budget * share), self.page.room - units(self.reply_heading) - 30)
        block = "\n".join(f"> {line}" for line in abridged(reply.text, room, telling, measure=self.occasion.measure))
        stale = f"\n{STALE.strip()}" if names_any(block, self.changed) else ""
        if block and self.page.put_block(self.reply_heading, block + stale):
            self._record_quoted(parts, block)

    def _record_quoted(self, items: list[Item], block: str) -> None:
        flat = " ".join(block.replace('"', "'").split())
        for item in items:
            if item.kind != "dead_end" and shown_words(item)[:80] in flat:
                self._record(item)

    def _excerpts(self, items: list[Item], share: float) -> None:
        spare = self._spare(share)
        for item in items:
            if item.id not in self.shown and excerpts.is_excerpt(item):
                self._put_excerpt(item, spare)

    def _put_excerpt(self, item: Item, spare: int = 0) -> bool:
        """Add an excerpt to the line of its exchange."""
        heading = SINCE if self.replies and excerpts.is_after(item, self.replies[0].source) else SAID
        key = (heading, exchange := excerpts.exchange_of(item))
        items = sorted([*self.lines[key], item], key=lambda each: self.order[each.id])
        text = "\n- ".join(map(self._exchange_line, excerpts.in_lines(items)))
        if dead_end := self.dead_ends.get(exchange):
            text += f" Then came the dead end at {line_number(dead_end.source)}."
        fits = self.page.put(heading, text, self.order[items[0].id], spare, key)
        if fits:
            self.lines[key] = items
            self._record(item)
        return fits

    def _exchange_line(self, items: list[Item]) -> str:
        head = "Goal. " if items[0].kind == "goal" and not items[0].source.line else ""
        if items[0].id in self.requested:
            state = {"answered": "", "working": ", not finished", "interrupted": ", interrupted by the user"}
            head = f"Latest request{state[self.ledger.exchange.state]}. "
        return self._marked(items, head + self.dialogue.line(items))

    def _facts(self) -> None:
        ledger, occasion, page = self.ledger, self.occasion, self.page
        spare = page.room // 2
        for text in job_lines(ledger) if occasion.reader == "same" else ():
            page.put(FACTS, text)
        for text in work_lines(ledger, occasion.repo, occasion.root, occasion.drift, occasion.budget // 50):
            page.put(FACTS, text, spare=spare)
        if text := subjects_line(ledger, 4):
            page.put(FACTS, text, spare=spare)
        self._sections(self.extras | (occasion.asides if occasion.budget > STARTUP_NOTE else {}), spare)

    def _sections(self, sections: dict[str, list[str]], spare: int = 0) -> None:
        for heading, lines in sections.items():
            for text in lines:
                self.page.put(heading, one_line(text), spare=spare, key=text)

    def _best_excerpts(self) -> None:
        """Fill the page with those that are worth most for each unit, until none is worth a line."""
        left = [item for item in self.items if item.id not in self.shown]
        offers = excerpts.bids(left, list(self.shown.values()), self.scores, self.occasion.summary)
        misses = 0
        for place in self.said.best_first([bid for _, bid in offers]):
            misses += not self._put_excerpt(offers[place][0])
            if misses > _MISSES:
                break

    def _left_out(self) -> str:
        """What a reader must not take for absent: labelled items that found no room."""
        names = {"rule": "rule", "dead_end": "dead end", "step": "open item", "thread": "open item"}
        missing = Counter(names[item.kind] for item in self.items if item.kind in names and item.id not in self.shown)
        missing["rule"] += self.ledger.overflow
        parts = [count(number, name) for name, number in missing.items() if number]
        return f"No room for {', '.join(parts)}." if parts else ""
