"""What is left to do: the client's task list, and when a stated step is out of date."""

from phoenix.extract.work import is_outside_the_work
from phoenix.ledger.writer import LedgerWriter
from phoenix.model import Annotate, Item, Step, Tasks

MOST_TASKS = 40


def outdate_after_work(writer: LedgerWriter, step: Step) -> None:
    """Make excerpts of what the assistant called open, since code cannot tell what a piece of work has finished."""
    for item in writer.labelled("step", "thread", "forming", "dead_end"):
        if writer.is_the_scribe_s(item):
            continue
        if item.basis == "report" and item.kind in ("step", "forming"):
            writer.apply(Annotate(item.id, "worked_on"))  # it ends with the turn
        was_open = item.kind in ("step", "thread") and item.basis == "stated" and item.source.speaker != "user"
        if (was_open and item.status == "needs-user-input") or _overtakes_plan(step, item, writer.ledger.folder):
            writer.close([item])
        elif was_open or _is_refusal_of(item, step.command):
            writer.unlabel(item)


def _overtakes_plan(step: Step, item: Item, folder: str) -> bool:
    """Whether the project is being edited while a plan seems to await approval. Its answer was not recorded."""
    is_waiting = (item.kind, item.basis) == ("thread", "plan")
    return is_waiting and step.edits and step.path != item.file and not is_outside_the_work(step.path, folder)


def _is_refusal_of(item: Item, command: str) -> bool:
    return bool(item.basis == "refusal" and item.kind == "dead_end" and item.about and item.about.text == command)


def outdate_after_prompt(writer: LedgerWriter, *, only_asks: bool) -> None:
    """Close the assistant's questions. Unless the prompt only asks, unlabel its steps too: they may be dropped."""
    for item in writer.labelled("step", "thread"):
        was_open = item.basis == "stated" and item.source.speaker != "user"
        if was_open and item.status == "needs-user-input":
            writer.close([item])
        elif was_open and not only_asks:
            writer.unlabel(item)


def read_tasks(writer: LedgerWriter, event: Tasks) -> None:
    ledger, before = writer.ledger, writer.ledger.tasks
    ledger.tasks = {} if event.whole else dict(before)
    for task in event.tasks[:MOST_TASKS]:
        if task.status in ("completed", "deleted"):
            ledger.tasks.pop(task.id, None)
        elif task.text:
            known = (item for item in filter(None, map(writer.get, before.values())) if item.text == task.text)
            item = next(known, None) or writer.add(
                writer.draft("step", task.text, "assistant", {}, "task"), merge=False
            )
            writer.apply(Annotate(item.id, turn=ledger.turn))
            ledger.tasks[task.id] = item.id
    ledger.tasks = dict(list(ledger.tasks.items())[-MOST_TASKS:])
    writer.close(writer.get(name) for name in before.values() if name not in ledger.tasks.values())
