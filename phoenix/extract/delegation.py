"""Work that the assistant handed off: background jobs, and what subagents found and changed."""

from phoenix.attention import chance, term_set
from phoenix.extract import endings, labels, work
from phoenix.extract.passages import Passage, leans, passages
from phoenix.extract.signals import signals_of
from phoenix.ledger.writer import LedgerWriter
from phoenix.model import Delegated, Item, Job, JobStarted
from phoenix.text import keep_latest

MOST_JOBS = 20
MOST_EXCERPTS = 3  # from one report
MOST_DEAD_ENDS = 5

_BRIEF = 6  # passages: of a report with fewer, each is likely to be its point
_TELLING = frozenset({"finding", "cause", "failure", "mistake", "surprise", "harm", "limit", "abandoned", "advice"})
_LEAD = 120  # characters of a list's lead-in


def read_start(writer: LedgerWriter, event: JobStarted) -> None:
    said = writer.quote(event.text, "assistant")
    writer.ledger.jobs[event.id] = Job(text=said.text, source=said.source, kind=event.kind)
    keep_latest(writer.ledger.jobs, MOST_JOBS)


def read_work(writer: LedgerWriter, event: Delegated) -> None:
    """Enter a subagent's files, its plainly stated dead ends and a few excerpts. Its words end no other item."""
    for step in event.steps:
        work.note_files(writer.ledger, step, by_subagent=True)
    said = passages(event.text)
    dead_ends = _dead_ends(writer, said)
    told = " ".join(quote.text for item in dead_ends for quote in item.quotes)
    for item in [*dead_ends, *_excerpts(writer, said, told)]:
        writer.add(item)


def _dead_ends(writer: LedgerWriter, said: list[Passage]) -> list[Item]:
    items = []
    for place, this in enumerate(said):
        if found := labels.dead_end_in(this, next(iter(said[place + 1 :]), None)):
            items.append(writer.draft("dead_end", found[0], "subagent", signals_of(this), "stated"))
            items[-1].why = writer.quote(found[1], "subagent")
    return items[:MOST_DEAD_ENDS]


def _excerpts(writer: LedgerWriter, said: list[Passage], told: str) -> list[Item]:
    """The weightiest statements of a report that its dead ends do not hold, in their order."""
    is_brief = len(said) < _BRIEF
    circumstances = ("final", "headline", "answering") if is_brief else ("essay", "second_hand")
    weighed = {
        place: signals_of(this, *circumstances)
        for place, this in enumerate(said)
        if _is_statement(this) and (is_brief or this.cues & _TELLING) and this.text[:60] not in told
    }
    best = sorted(weighed, key=lambda place: -chance(weighed[place]))[:MOST_EXCERPTS]
    return [_excerpt(writer, said, place, weighed[place]) for place in sorted(best)]


def _is_statement(said: Passage) -> bool:
    is_sentence = said.shape in ("prose", "bullet") and said.text.rstrip('*)"').endswith((".", "!", "。"))
    return is_sentence and len(term_set(said.text)) > 2 and not endings.is_narration(said)


def _excerpt(writer: LedgerWriter, said: list[Passage], place: int, signals: dict[str, float]) -> Item:
    this = said[place]
    item = writer.draft("insight", this.text, "subagent", signals)
    if lead := this.option or (this.lead if this.shape == "bullet" else ""):
        item.about = writer.quote(lead, "subagent", _LEAD)
    elif place and leans(this.text):
        item.about = writer.quote(said[place - 1].text, "subagent", 2 * _LEAD)
    return item
