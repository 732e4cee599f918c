"""The fold from events to a ledger. It is pure, and all its state is in the ledger."""

from collections.abc import Iterable

from phoenix.extract import answers, delegation, milestones, plans, prompts, readings, replies, summaries, threads, work
from phoenix.ledger import branches
from phoenix.ledger.writer import LedgerWriter
from phoenix.model import Exchange, Ledger, Prune, Retract
from phoenix.model import event as events
from phoenix.model.reading import Read

_BAR_KEPT = 0.99  # each turn, since the items that set it fade
_BETWEEN_MARKS = 1 << 20  # of the transcript's offsets
_REWINDS = 100
ACTIVITY = (events.Prompt, events.Reply, events.Step, events.Answer)


def advance(ledger: Ledger, news: Iterable[events.Event]) -> None:
    """Fold events into the ledger, in place. How they are batched makes no difference."""
    writer = LedgerWriter(ledger)
    for event in news:
        writer.event, size = event, len(ledger.items)
        match event:
            case events.Usage():
                _mark_place(ledger, event)
                continue
            case events.Step():
                _read_step(writer, event)
            case events.Reply():
                ledger.summary = ""
                replies.read_reply(writer, event)
                plans.read_words(writer, event.text)
            case events.Prompt():
                ledger.turn, ledger.summary = ledger.turn + 1, ""
                ledger.bar *= _BAR_KEPT
                prompts.read_prompt(writer, event)
                plans.read_prompt(writer, event)
            case events.Answer():
                answers.read_menu_answer(writer, event)
            case Read():
                readings.read_reading(writer, event)
            case events.Tasks():
                plans.read_tasks(writer, event)
                threads.read_tasks(writer, event)
            case events.Plan():
                plans.read_plan(writer, event)
            case events.Ticks():
                plans.read_ticks(writer, event)
            case events.JobStarted():
                delegation.read_start(writer, event)
            case events.JobEnded():
                ledger.jobs.pop(event.id, None)
            case events.Delegated():
                delegation.read_work(writer, event)
            case events.Interrupt():
                ledger.exchange.state = "interrupted"
            case events.Rewind():  # what was done to files stays done
                writer.apply(Retract(event.since))
                plans.rewind(writer, event.since)
                ledger.exchanges = [each for each in ledger.exchanges if each.line < event.since] or [Exchange()]
                ledger.summary, ledger.abandoned = "", [*ledger.abandoned[-_REWINDS:], (event.since, event.line)]
            case events.Compacted():
                summaries.read_compaction(writer, event)
            case events.Summary():
                summaries.read_summary(writer, event)
            case events.Place():
                _read_place(ledger, event)
            case events.Titled():
                milestones.read_title(ledger, event)
            case events.PullRequest():
                milestones.note_pull_request(ledger, event.url)
        if isinstance(event, ACTIVITY):
            ledger.last_line = event.line
        if len(ledger.items) > size:
            writer.apply(Prune())


def _mark_place(ledger: Ledger, usage: events.Usage) -> None:
    if usage.offset - (ledger.marks[-1][1] if ledger.marks else 0) > _BETWEEN_MARKS:
        ledger.marks.append((usage.line - 1, usage.offset))


def _read_place(ledger: Ledger, place: events.Place) -> None:
    if place.branch not in ("", "HEAD", ledger.branch) and ledger.branch != "HEAD":
        branches.leave(ledger, ledger.branch)
    ledger.folder, ledger.branch = place.folder, place.branch


def _read_step(writer: LedgerWriter, step: events.Step) -> None:
    ledger, exchange = writer.ledger, writer.ledger.exchange
    exchange.state, exchange.steps = "working", exchange.steps + 1
    exchange.edited |= step.edits and step.outcome == "ok"
    if step.kind == "shell":
        milestones.read_step(ledger, step)
    if work.note_step(ledger, step):
        exchange.setback = True
    if step.outcome == "rejected" and step.kind != "ask":
        exchange.refused = writer.quote(step.label, "assistant", 120)
    elif step.outcome == "ok" and work.may_change_things(step):
        threads.outdate_after_work(writer, step)
