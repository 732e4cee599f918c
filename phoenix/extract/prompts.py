"""What the user said. Nearly all that they typed is kept; a label goes only where the words bear it out."""

from phoenix.attention.cues import cues
from phoenix.attention.words import sentences, term_set
from phoenix.extract import dead_ends, pasted, rebuffs, requests, rules, threads, verdicts
from phoenix.extract.book import Book
from phoenix.extract.passages import Passage, passages
from phoenix.extract.signals import extent, signals_of
from phoenix.model.event import Prompt
from phoenix.model.item import TEXT_LIMIT, Item, Kind
from phoenix.model.ledger import Exchange
from phoenix.text import one_line

MOST_EXCHANGES = 6  # so far back a rewind finds its stopping point
MOST_ITEMS = 60  # from one prompt, besides what it states plainly

_APART = frozenset({"permission", "lift"})  # such a sentence may end sooner than its neighbours
_LONG = 1200  # a longer prompt is mostly material, even where it does not look pasted
_REPORT = 300  # and so is longer prose in which nobody speaks to anybody
_JOINED = 240  # neighbouring sentences make one item up to this size
_GRUNT = 10  # characters: "No." before "Don't do that." adds nothing
_PASTE = 200  # characters that are kept of what was pasted


def asks_to_remember(text: str) -> bool:
    """Whether the user says, in their own words, that something is important or to be remembered."""
    said = (sentence for run, foreign in pasted.parts(text) if not foreign for sentence in sentences(run))
    return any("remember" in cues(each[:TEXT_LIMIT]) and not each.endswith(("?", "？")) for each in said)


def hear(book: Book, event: Prompt) -> None:
    ledger, before = book.ledger, book.ledger.exchange
    if event.via == "rejection" and event.about and not event.about.startswith("ExitPlanMode"):
        before.refused = book.quote(event.about, "assistant")
    items = _plan(book, event) if event.via == "plan" else _read(book, event)
    opening = cues(items[0].text) if items else frozenset()
    exchange = Exchange(line=event.line, objection=bool(opening & verdicts.OBJECTIONS), stop=ledger.stopping_point)
    ledger.exchanges = [*ledger.exchanges[1 - MOST_EXCHANGES :], exchange]
    for old in ledger.exchanges[:-2]:
        old.options = {}
    if event.via in ("typed", "command"):
        threads.answer(book, event.text[:_LONG], verdict=bool(opening & {"assent", "refusal"}))
    lifting = any("lift" in cues(item.text) for item in items[:3] if "pasted" not in item.signals)
    for item in requests.take(book, items, before, overtakes=event.via in ("typed", "command")):
        near = book.near(item.text)
        if not item.signals.keys() & {"pasted", "twin"}:
            said = Passage.of(item.text)
            rules.retire(book, item, near, lifting=lifting)
            dead_ends.revive(book, said, near)
            threads.finish(book, said, near)
        entered = book.add(item, near)
        if item.kind in ("dead_end", "decision") and not item.why and ledger.turn > 1:
            exchange.unexplained = exchange.unexplained or entered.id


def _plan(book: Book, event: Prompt) -> list[Item]:
    """A plan that opens a session stands for the request, though its words are the assistant's."""
    return [book.draft("words", said.text, "assistant", {"plan": 1}) for said in passages(event.text[:2000])[:1]]


def _read(book: Book, event: Prompt) -> list[Item]:
    runs = pasted.parts(event.text)
    typed = [run for run, foreign in runs if not foreign]
    interrupting = book.ledger.exchange.state == "interrupted"
    circumstances = [event.via, "long" * (sum(map(len, typed)) > _LONG), "interrupting" * interrupting]
    items: list[Item] = []
    for run in typed:
        _read_run(book, run, circumstances, items)
    if event.via == "command" and items and not items[0].about:
        items[0].about = book.quote(event.about, "user")
    if paste := next((run.strip('`~"') for run, foreign in runs if foreign), ""):
        items.append(book.draft("words", one_line(paste, _PASTE), "user", {"pasted": 1}))
    return items


def _read_run(book: Book, run: str, circumstances: list[str], items: list[Item]) -> None:
    said = [part for each in passages(run, apart=_APART) for part in rules.clauses(each)]
    if not items and len(said) > 1 and len(said[0].text) < _GRUNT and verdicts.vetoes(book, said[1]):
        del said[0]
    spoken = frozenset().union(*(each.cues for each in said))
    impersonal = len(run) > _REPORT and "article" in spoken and not spoken & {"personal", "request"}
    numbered = sum(bool(each.label) for each in said) > 1
    rebuff = None if items else rebuffs.find(book, said)
    start, used = None, False  # where the plain words that the last item holds start
    for n, this in enumerate(said):
        if used or this.shape == "heading" or rules.is_heading(this):
            start, used = None, False
            continue
        following = [each for each in said[n + 1 : n + 2] if not rules.is_plain(each)]
        signals = signals_of(this, *circumstances, "opening" * (not items), "impersonal" * impersonal)
        item = book.draft(_kind(this, following, signals, book.ledger.turn == 1), this.text, "user", signals)
        if len(items) >= MOST_ITEMS and "sure" not in signals:
            continue
        verdicts.judge(book, item, this, numbered=numbered)
        if rebuff and n == rebuff.place:
            rebuffs.label(book, item, rebuff, items)
        if item.kind == "rule" and not item.about and rules.names_nothing(this.text):
            item.about = book.quote(said[n - 1].text, "user") if n else None
            item.kind = "rule" if n or term_set(this.text) else "words"
        if item.kind in ("dead_end", "decision") and not item.why:
            used = dead_ends.explain(book, item, *following) and "request" not in following[0].cues
        plain = item.kind == "words" and "permission" not in item.signals and this.shape != "clause"
        room = TEXT_LIMIT if len(items) == 1 else _JOINED
        answers = numbered and this.label in book.ledger.exchange.options  # each answer is to a point of its own
        if plain and start is not None and not (item.about or answers) and this.end - start <= room:
            items[-1] = _joined(book, items[-1], item, run[start : this.end])
        else:
            items.append(item)
            start = this.start if plain else None


def _joined(book: Book, first: Item, second: Item, text: str) -> Item:
    outgrown = {"inquiry", "slight"} - (first.signals.keys() & second.signals.keys())
    signals = {name: value for name, value in (second.signals | first.signals).items() if name not in outgrown}
    item = book.draft("words", text, "user", signals | extent(one_line(text)))
    item.about = first.about
    return item


def _kind(said: Passage, following: list[Passage], signals: dict[str, float], first_turn: bool) -> Kind:
    """The label that the words alone bear out. If they do so plainly, the signal `sure` is added."""
    shown, opening = said.cues, "opening" in signals
    bug_report = first_turn and opening and shown.isdisjoint({"tried", "abandoned"})
    if (rule := rules.is_plain(said)) or (dead_ends.is_plain(said, *following) and not bug_report):
        signals["sure"] = 1
        return "rule" if rule else "dead_end"
    left = "deferral" in shown or ("todo" in shown and not (first_turn and opening))
    if left and not said.asks and not shown >= {"request", "ticket"}:
        return "thread"
    if "choice" in shown and not said.asks and said.shape != "bullet":
        return "decision"
    material = "impersonal" in signals or ("long" in signals and not opening)
    the_task = first_turn and (opening or not shown & {"general", "strict", "directive", "remember"})
    the_task |= said.shape == "bullet" and "request" in cues(said.lead) and "general" not in shown
    return "rule" if not material and not the_task and rules.is_implied(said) else "words"
