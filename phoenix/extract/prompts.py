"""What the user said. Nearly all that they typed is kept; the labels go only where the words bear them out."""

from phoenix.attention.cues import cues
from phoenix.attention.words import sentences, term_set
from phoenix.extract import dead_ends, pasted, requests, rules, threads, verdicts
from phoenix.extract.book import Book, item_id
from phoenix.extract.passages import Passage, passages
from phoenix.extract.signals import signals_of
from phoenix.model.event import Prompt
from phoenix.model.item import TEXT_LIMIT, Item, Kind
from phoenix.model.ledger import Exchange
from phoenix.text import one_line

MOST_EXCHANGES = 6
MOST_PASSAGES = 60  # of one prompt, besides its plain rules

_APART = frozenset({"permission", "lift"})
_LONG = 1200  # a prompt that is longer is mostly material, even where it does not look pasted
_JOINED = 240  # neighbouring sentences make one item up to this size


def asks_to_remember(text: str) -> bool:
    """Whether the user says, in their own words, that something is important or to be remembered."""
    typed = (run for run, foreign in pasted.parts(text) if not foreign)
    said = (sentence[:TEXT_LIMIT] for run in typed for sentence in sentences(run))
    return any("remember" in cues(each) and not each.endswith(("?", "？")) for each in said)


def hear(book: Book, event: Prompt) -> None:
    ledger, before = book.ledger, book.ledger.exchange
    if event.via == "rejection" and event.about and not event.about.startswith("ExitPlanMode"):
        before.refused = book.quote(event.about, "assistant")
    runs = pasted.parts(event.text)
    typed = [run for run, foreign in runs if not foreign]
    items = _read(book, typed, before, event) if event.via != "plan" else _plan(book, event.text)
    if paste := next((run for run, foreign in runs if foreign and event.via != "plan"), ""):
        items.append(book.draft("words", one_line(paste.strip("`~"), 200), "user", {"pasted": 1}))
    opening = cues(items[0].text) if items else frozenset()
    objection = bool(opening & verdicts.OBJECTIONS or before.refused)
    exchange = Exchange(line=event.line, objection=objection, stop=ledger.stopping_point)
    ledger.exchanges = [*ledger.exchanges[1 - MOST_EXCHANGES :], exchange]
    for old in ledger.exchanges[:-2]:
        old.options = {}
    if event.via in ("typed", "command"):
        threads.answer(book, " ".join(typed)[:_LONG], verdict=bool(opening & {"assent", "refusal"}))
    _lead(book, items, before, event)
    for item in items:
        if item.text and (item.kind != "words" or item.about or term_set(item.text)) and not _is_nudge(item):
            near = book.near(item.text)
            if not item.signals.keys() & {"pasted", "twin"}:
                rules.retire(book, item, near)
                dead_ends.revive(book, said := Passage.of(item.text), near)
                threads.finish(book, said, near)
            entered = book.add(item, near)
            if item.kind in ("dead_end", "decision") and not item.why:
                exchange.unexplained = exchange.unexplained or entered.id


def _read(book: Book, typed: list[str], before: Exchange, event: Prompt) -> list[Item]:
    items: list[Item] = []
    circumstances = [
        event.via,
        "long" * (sum(map(len, typed)) > _LONG),
        "interrupting" * (before.state == "interrupted"),
    ]
    for run in typed:
        said = [part for each in passages(run, apart=_APART) for part in rules.clauses(each)]
        numbered = sum(bool(each.label) for each in said) > 1
        start, used = None, False
        spoken = frozenset().union(*(each.cues for each in said))
        impersonal = len(run) > 300 and "article" in spoken and not spoken & {"personal", "request"}
        for this, following in zip(said, [*said[1:], None], strict=False):
            if used or this.shape == "heading":
                used = False
                continue
            kind, sure = _kind(this, following, "long" in circumstances or impersonal or book.ledger.turn == 1)
            if len(items) >= MOST_PASSAGES and not sure:
                continue
            signals = signals_of(
                this, *circumstances, "sure" * sure, "opening" * (not items), "impersonal" * impersonal
            )
            item = book.draft(kind, this.text, "user", signals)
            verdicts.attach(item, this, before, first=not items, numbered=numbered)
            _relabel(item, this, first=not items and book.ledger.turn > 1)
            if item.kind == "dead_end":
                used = dead_ends.explain(book, item, following if following and not rules.is_plain(following) else None)
            plain = item.kind == "words" and "permission" not in item.signals
            room = TEXT_LIMIT if len(items) == 1 else _JOINED
            if plain and start is not None and not item.about and this.end - start <= room and this.shape != "clause":
                joined = book.draft("words", run[start : this.end], "user", item.signals | items[-1].signals)
                joined.signals |= signals_of(Passage.of(joined.text))
                joined.about, items[-1] = items[-1].about, joined
            else:
                items.append(item)
                start = this.start if plain and this.shape != "clause" else None
    return items


def _kind(said: Passage, following: Passage | None, long: bool) -> tuple[Kind, bool]:
    """The label that the words alone bear out, and whether they do so plainly."""
    if rules.is_plain(said):
        return "rule", True
    if dead_ends.is_plain(said, following):
        return "dead_end", True
    if "deferral" in said.cues and not said.asks:
        return "thread", False
    if not long and rules.is_implied(said):
        return "rule", False
    return "decision" if "choice" in said.cues and not said.asks else "words", False


def _relabel(item: Item, said: Passage, *, first: bool) -> None:
    """Label by the place in the exchange."""
    shown, about = said.cues, item.about.text if item.about else ""
    if item.kind == "thread":
        item.status = "deferred"
    elif item.kind == "words" and "refused" in item.signals and not said.asks:
        item.kind = "rule" if "deed" in cues(about) and "passing" not in shown else "dead_end"
    elif item.kind == "words" and not item.signals.keys() & {"long", "impersonal"} and "cancel" not in shown:
        replaces = "contrast" in shown and ("request" in shown or (first and not said.asks))
        if shown & {"dislike", "undo"} or (first and shown & {"refusal", "failure"}) or replaces:
            item.kind = "dead_end"
    if not ("sure" in item.signals and item.kind == "rule") and rules.is_permission(said.text, about):
        item.signals["permission"] = 1


def _plan(book: Book, text: str) -> list[Item]:
    """A plan that opens a session stands for the request, though its words are the assistant's."""
    return [book.draft("words", said.text, "assistant", {"plan": 1}) for said in passages(text[:2000])[:1]]


def _is_nudge(item: Item) -> bool:
    if item.kind != "words" or item.about or len(term_set(item.text)) > 2:
        return False
    return bool(cues(item.text) & {"nudge", "assent", "cancel"}) and not cues(item.text) & {"order", "lift"}


def _lead(book: Book, items: list[Item], before: Exchange, event: Prompt) -> None:
    """Choose the item that stands for the prompt: the goal, or the request that is now pending."""
    ledger = book.ledger
    if items and "cancel" in cues(items[0].text) and "lift" not in cues(items[0].text):
        cancelled = book.get(before.lead)
        book.close([cancelled if cancelled and (not cancelled.settled or before.steps == 0) else None])
    opening = not ledger.goal or bool(ledger.goal.source.session)
    asked = [item for item in items if _may_lead(item, opening)]
    if not asked:
        ledger.exchange.lead = before.lead if before.state != "answered" else ""
        return
    if event.via in ("typed", "command") and before.replies + before.steps + (before.state != "working"):
        requests.settle_all(book)
    lead = min(
        asked,
        key=lambda item: (
            "pasted" in item.signals,
            "permission" in item.signals,
            not opening and "request" not in item.signals,
            "sure" in item.signals,
        ),
    )
    if lead.kind != "words" and ("sure" in lead.signals or not opening):
        # "Fix it, but leave the schema alone" is a request for now, and a rule for good.
        lead = lead.model_copy(update={"id": item_id(lead.id, "request"), "why": None, "signals": {"twin": 1}})
        items.append(lead)
    lead.kind, lead.status = "goal" if opening and "permission" not in lead.signals else "request", None
    ledger.exchange.lead = lead.id


def _may_lead(item: Item, opening: bool) -> bool:
    if item.kind == "words":
        return not _is_nudge(item) and bool(item.about or term_set(item.text))
    return "request" in item.signals or "pick" in item.signals or (opening and "sure" not in item.signals)
