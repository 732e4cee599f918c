"""What is left to do: open threads, next steps, the client's task list, and plans that await approval."""

from phoenix.attention.cues import cues
from phoenix.attention.words import subject
from phoenix.extract.book import Book, Near
from phoenix.extract.passages import Passage, passages
from phoenix.model.event import Plan, Prompt, Tasks
from phoenix.model.item import Kind, Status

MOST_TASKS = 40

_DISMISSING = frozenset({"forget", "scrap", "scratch", "cancel", "skip", "drop", "ignor", "mind"})  # as terms
_ECHO = 80  # characters: "Sure, that can wait" only repeats the user


def classify(said: Passage) -> tuple[Kind, Status | None] | None:
    """What an assistant's passage leaves open, by its own words or by the heading that it stands under."""
    if said.shape in ("heading", "intro", "row") or "condition" in said.cues:
        return None
    above = (
        cues(said.lead) if said.shape == "bullet" and "done" not in said.cues and len(said.lead) < 100 else frozenset()
    )
    shown = said.cues | above
    if "blocked" in shown:
        return "thread", "blocked"
    if "deferral" in shown:
        echo = said.cues & {"assent", "concession"} and len(said.text) < _ECHO
        return None if echo else ("thread", "deferred")
    if "next" in shown and not said.asks:
        return "step", None
    if "unfinished" in shown and "announcement" not in said.cues:
        return "thread", "noted"
    return ("forming", None) if "tension" in said.cues else None


def finish(book: Book, said: Passage, near: Near) -> None:
    """Close what the passage reports as done, and the threads that the user now asks for or calls off."""
    taken_up = isinstance(book.event, Prompt) and said.cues >= {"request", "nowadays"} and not said.asks
    if taken_up and not said.cues & {"deferral", "negation", "condition"}:
        book.close(old for old, shared in near if old.status == "deferred" and shared == len(subject(old.text)))
    if isinstance(book.event, Prompt) and said.cues & {"lift", "cancel"} and not said.asks:
        named = subject(said.text.partition(",")[0]) - _DISMISSING
        book.close(old for old, _ in near if old.kind == "thread" and named and named <= subject(old.text))
    if "done" in said.cues and not said.cues & {"unfinished", "deferral", "next", "negation", "condition"}:
        book.close(
            old
            for old, shared in near
            if (old.kind in ("thread", "step", "forming") or (old.kind == "request" and old.source.session))
            and not book.is_current(old)
            and shared >= 0.6 * len(subject(old.text))
        )


def overtake_steps(book: Book) -> None:
    """Steps and guesses from before work that has now ended are out of date. The task list speaks for itself."""
    steps = book.pending("step", "forming")
    book.close(item for item in steps if not ("task" in item.signals or item.source.session or book.is_current(item)))


def track(book: Book, event: Tasks) -> None:
    ledger, before = book.ledger, book.ledger.tasks
    ledger.tasks = {} if event.whole else dict(before)
    for task in event.tasks[:MOST_TASKS]:
        if task.status in ("completed", "deleted"):
            ledger.tasks.pop(task.id, None)
        elif task.text:
            known = (item for item in map(book.get, before.values()) if item and item.text == task.text)
            item = next(known, None) or book.add(book.draft("step", task.text, "assistant", {"task": 1}), [])
            item.turn, ledger.tasks[task.id] = ledger.turn, item.id
    ledger.tasks = dict(list(ledger.tasks.items())[-MOST_TASKS:])
    book.close(book.get(name) for name in before.values() if name not in ledger.tasks.values())


def plan(book: Book, event: Plan) -> None:
    """Only a plan's title and standing are kept: the client reloads the plan itself."""
    waiting = [item for item in book.pending("thread") if "plan" in item.signals]
    book.close(waiting)
    title = next((each.text for each in passages(event.text[:2000])), waiting[-1].text if waiting else "")
    if not title:
        return
    if event.state == "rejected":
        book.ledger.exchange.refused = book.quote(title, "assistant")
    elif event.state == "approved":
        book.close(item for item in book.ledger.live("decision") if "plan" in item.signals)
        book.add(book.draft("decision", title, "assistant", {"plan": 1}), [])
    else:
        book.add(book.draft("thread", title, "assistant", {"plan": 1, "sure": 1}), []).status = "needs-user-input"


def answer(book: Book, text: str, *, verdict: bool) -> None:
    """Close the questions that the user's words answer. An offer lapses when they speak of something else."""
    for item in book.pending("thread"):
        waits = item.status == "blocked" and item.turn >= book.ledger.turn - 1 and " you" in item.text
        if waits and not cues(text) & {"request", "negation", "deferral", "undecided"} and "?" not in text:
            book.close([item])  # it waited for the user, who has now supplied something
        if item.status == "needs-user-input" and "plan" not in item.signals:
            latest = item.turn >= book.ledger.turn - 1
            shared = len(subject(item.text) & subject(text))
            if not verdict and "undecided" in cues(text):
                continue
            if shared >= 2 or (
                latest and (verdict or shared or "offer" in item.signals or "request" not in cues(text))
            ):
                book.close([item])
