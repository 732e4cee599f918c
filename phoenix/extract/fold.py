"""The fold from events to a ledger. It is pure, and all its state is in the ledger."""

from collections.abc import Iterable

from phoenix.extract import dead_ends, prompts, replies, requests, summaries, threads, verdicts, work
from phoenix.extract.book import Book
from phoenix.model import event as events
from phoenix.model.ledger import Exchange, Ledger
from phoenix.text import one_line

_BAR_KEPT = 0.99  # each turn, since the items that set it fade


def advance(ledger: Ledger, news: Iterable[events.Event]) -> None:
    """Fold events into the ledger, in place. How they are batched makes no difference."""
    book = Book(ledger)
    for event in news:
        book.event, size = event, len(ledger.items)
        match event:
            case events.Usage():
                continue
            case events.Step():
                _step(book, event)
            case events.Reply():
                ledger.summary = ""
                replies.hear(book, event)
            case events.Prompt():
                ledger.turn, ledger.summary, ledger.harvested = ledger.turn + 1, "", False
                ledger.bar *= _BAR_KEPT
                prompts.hear(book, event)
            case events.Answer():
                verdicts.menu(book, event)
            case events.Report():
                replies.report(book, event)
            case events.Tasks():
                threads.track(book, event)
            case events.Plan():
                threads.plan(book, event)
            case events.Interrupt():
                ledger.exchange.state = "interrupted"
            case events.Rewind():
                _rewind(book, event.since)
            case events.Compacted():
                summaries.compacted(book, event)
            case events.Summary():
                summaries.take(book, event)
            case events.Place():
                ledger.folder, ledger.branch = event.folder, event.branch
        if len(ledger.items) > size:
            book.prune()


def _step(book: Book, step: events.Step) -> None:
    ledger, exchange = book.ledger, book.ledger.exchange
    if exchange.fresh or exchange.steps <= replies.MUCH_WORK or exchange.state != "working" or ledger.harvested:
        if exchange.state == "answered":  # that reply was not the last of its turn after all
            requests.reopen(book.get(exchange.lead))
        if step.edits and exchange.fresh and ledger.stopping_point:
            for item in book.latest(ledger.stopping_point.source.line):
                item.signals["acted_on"] = 1
        exchange.state, exchange.steps, exchange.fresh, ledger.harvested = "working", exchange.steps + 1, False, False
    if work.note_step(ledger, step):
        exchange.setback = "failed"
    if step.outcome == "ok":
        dead_ends.watch(book, step)
    elif step.outcome == "rejected" and step.tool != "AskUserQuestion":
        call = step.command if step.tool == "Bash" else f"{step.tool} {step.path or step.command}"
        exchange.refused = book.quote(one_line(call, 120), "assistant")


def _rewind(book: Book, since: int) -> None:
    """Take back what was said from that line on. What was done to files stays done."""
    ledger = book.ledger
    for item in ledger.items:
        if item.settled >= since:
            requests.reopen(item)
    book.retract(since)
    stops = [ledger.stopping_point, *(exchange.stop for exchange in reversed(ledger.exchanges))]
    ledger.stopping_point = next((s for s in stops if s and (s.source.session or s.source.line < since)), None)
    ledger.exchanges = [exchange for exchange in ledger.exchanges if exchange.line < since] or [Exchange()]
    ledger.edits = {digest: meant for digest, meant in ledger.edits.items() if meant.source.line < since}
    ledger.summary = ""
