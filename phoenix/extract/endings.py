"""What a reply leaves on the table: its own text, which says where the work stands, and its question or options."""

import re

from phoenix.attention import everyday, term_set
from phoenix.extract.passages import Passage
from phoenix.ledger.writer import LedgerWriter
from phoenix.model import Quote, Source
from phoenix.text import is_question

REPLY_LIMIT = 6_000  # characters; the middle of a longer reply goes
MOST_OPTIONS = 10

_FULL = 320  # bytes from which a reply without a list is a full one
_BUSY = re.compile(r"I(?:['’]m| am) (?:now |also |still |just )?\w+ing\b")
_TAIL = 3  # passages at the end of a reply, among which its question is
_OFFER = 300  # characters
_LIST = re.compile(r"^\s{0,8}(?:[-*•+]|\d{1,2}[.)]) ", re.MULTILINE)
_POINTS_BACK = re.compile(r"\b(?:it|that|this|them|these|so)\b")  # "Want me to wire that up?"
_SUBSTANCE = frozenset({"finding", "cause", "effect", "contrast", "failure", "abandoned", "mistake", "next", "limit"})


def is_narration(said: Passage) -> bool:
    """Whether a passage only says what the assistant is about to do: "Now let me run the tests"."""
    orders_itself = "request" in said.cues and said.text.startswith("Now ")
    return ("announcement" in said.cues or orders_itself) and not said.cues & (_SUBSTANCE | {"offer"})


def without_progress(said: list[Passage]) -> list[Passage]:
    """Return a commentary without the passages that only say what the assistant is busy with: "I'm checking…"."""
    return [each for each in said if not _BUSY.match(each.text)]


def goes_on(text: str, said: list[Passage]) -> bool:
    """Whether a reply leads up to a tool call, and so does not close its turn."""
    return text.endswith((":", "：")) or ("errand" in said[-1].cues and not said[-1].cues & {"offer", "next"})


def keep_ending(writer: LedgerWriter, text: str, said: list[Passage], ended: bool) -> None:
    exchange = writer.ledger.exchange
    offer = _offer(text, said[-_TAIL:])
    exchange.offer = writer.quote(offer, "assistant") if offer else None
    if ended and is_question(offer) and len(term_set(offer) - everyday()) > 0:
        question = writer.draft("thread", offer, "assistant", {}, "stated")
        question.status = "needs-user-input"
        writer.add(question)
    exchange.options = _options_by_label(writer, text, said)
    _keep_unless_narration(writer, text, said, ended)


def _options_by_label(writer: LedgerWriter, text: str, said: list[Passage]) -> dict[str, Quote]:
    starts: dict[str, int] = {}
    for each in said:  # an option is defined where it is first named; of numbered lists, the last counts
        if each.label and (each.label.isdecimal() or each.label not in starts):
            starts[each.label] = each.start
    return {
        label: writer.quote(text[start : start + 300].partition("\n")[0], "assistant", 200)
        for label, start in list(starts.items())[-MOST_OPTIONS:]
    }


def _keep_unless_narration(writer: LedgerWriter, text: str, said: list[Passage], ended: bool) -> None:
    exchange = writer.ledger.exchange
    if not ended and is_narration(said[-1]):
        text, said = text[: said[-1].start].rstrip(), said[:-1]
    closes_work = ended and exchange.steps and not exchange.kept_replies  # even "Done." says so
    if not (closes_work or _says_something(said, ended)):
        return
    if len(text) > REPLY_LIMIT:
        text = f"{text[: REPLY_LIMIT // 2]}…\n…{text[-REPLY_LIMIT // 2 :]}"
    reply = Quote(text=text, source=Source(speaker="assistant", line=writer.event.line))
    if len(text.encode()) >= _FULL or len(_LIST.findall(text)) > 1:
        exchange.full_reply, exchange.short_reply, exchange.edited = reply, None, False
    else:
        exchange.short_reply = reply


def _says_something(said: list[Passage], ended: bool) -> bool:
    return any(len(term_set(each.text)) > 1 and (ended or not is_narration(each)) for each in said)


def _offer(text: str, tail: list[Passage]) -> str:
    """The last question or proposal. One that names nothing ("Want me to?") comes with the passage before it."""
    offers = [place for place, said in enumerate(tail) if said.asks or said.cues & {"offer", "proposal", "advice"}]
    if not offers:
        return ""
    last = tail[place := offers[-1]]
    is_vague = len(term_set(last.text) - everyday()) <= bool(_POINTS_BACK.search(last.text))
    if place and is_vague and "deed" not in last.cues:
        whole = text[tail[place - 1].start : last.end]
        return whole if len(whole) <= _OFFER and "```" not in whole else tail[place - 1].text
    return last.text
