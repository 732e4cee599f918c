"""What the assistant said. Most of it is narration; the passages that are likely to be needed are kept."""

from phoenix.attention import chance, cues, subject, term_set
from phoenix.extract import endings, labels
from phoenix.extract.passages import Passage, leans, passages
from phoenix.extract.signals import signals_of
from phoenix.ledger.writer import LedgerWriter
from phoenix.model import Annotate, Exchange, Item, Reply

MOST_ITEMS = 12  # excerpts from one reply
LEAST_CHANCE = 0.02  # of being needed

_TO_GAIN = 0.45  # of the bar: a passage may gain the rest from what follows it
_MUCH_WORK = 3  # tool calls
_REMARK, _ESSAY = 5, 25  # passages
_INTRO = 60  # characters: a shorter lead-in says nothing without its list
_LEAD = 120  # characters of a list's lead-in
_OUTDATING = {"dead_end": {"revival"}, "decision": {"failure", "abandoned", "undo", "negation", "contrast"}}


def read_reply(writer: LedgerWriter, event: Reply) -> None:
    exchange, said = writer.ledger.exchange, passages(event.text)
    if not said:
        return
    ended = not (event.is_commentary or endings.goes_on(event.text, said))
    if not exchange.replies:
        _note_reception(writer, frozenset().union(*(each.cues for each in said[:2])))
    _end_outdated_labels(writer, said, ended)
    _enter_passages(writer, endings.without_progress(said) if event.is_commentary else said, ended)
    if ended and len(said) >= _REMARK:
        _note_retelling(writer)
    endings.keep_ending(writer, event.text, said, ended)
    exchange.replies, exchange.setback, exchange.refused = exchange.replies + 1, False, None
    exchange.state = "answered" if ended else "working"


def _enter_passages(writer: LedgerWriter, said: list[Passage], ended: bool) -> None:
    left = _left_to_do(writer, said) if ended else {}
    weighed = dict(sorted(({place: {} for place in left} | _signals_by_place(writer, said, ended)).items()))
    ranked = sorted(weighed, key=lambda place: -chance(weighed[place]))
    least = max(LEAST_CHANCE, writer.ledger.bar * _TO_GAIN)
    wanted = {place for place in ranked[:MOST_ITEMS] if chance(weighed[place]) >= least}
    for place in ranked[:1]:
        weighed[place]["peak"] = 1
    reason = ""
    for place, signals in weighed.items():
        item = _item_if_labelled_or_wanted(writer, said, place, signals, left.get(place), wanted=place in wanted)
        if item and said[place].text not in reason:
            writer.add(item)
            reason = item.why.text if item.why else ""


def _note_reception(writer: LedgerWriter, opening: frozenset[str]) -> None:
    """Mark the prompt's items by how the reply opens: conceding or setting to work shows that they mattered."""
    for item in reversed(writer.ledger.items):
        if item.source.line < writer.ledger.exchange.line or item.source.session:
            return
        if "concession" in opening:
            writer.apply(Annotate(item.id, "conceded"))
        if "announcement" in opening:
            writer.apply(Annotate(item.id, "acted_on"))


def _note_retelling(writer: LedgerWriter) -> None:
    """Mark this exchange's excerpts of subagents, since a full closing reply passes on what mattered in them."""
    for item in reversed(writer.ledger.items):
        if item.source.line < writer.ledger.exchange.line or item.source.session:
            return
        if item.source.speaker == "subagent" and not item.basis:
            writer.apply(Annotate(item.id, "retold"))


def _end_outdated_labels(writer: LedgerWriter, said: list[Passage], ended: bool) -> None:
    for old in writer.labelled("step", "forming", "thread", "dead_end", "decision"):
        if writer.is_the_scribe_s(old):
            continue
        if old.kind in ("step", "forming") and old.basis == "report":
            if ended and "worked_on" in old.signals:
                writer.close([old])
        elif old.kind == "dead_end":
            if _is_outdated(old, said):
                writer.close([old])
        elif old.basis not in ("task", "plan") and _is_outdated(old, said):
            writer.unlabel(old)


def _is_outdated(old: Item, said: list[Passage]) -> bool:
    telling = _OUTDATING.get(old.kind, {"done"})
    return any(each.cues & telling and labels.names_approach(each.text, old) for each in said)


def _signals_by_place(writer: LedgerWriter, said: list[Passage], ended: bool) -> dict[int, dict[str, float]]:
    exchange = writer.ledger.exchange
    asked = subject(lead.text) if (lead := writer.get(exchange.lead)) else frozenset()
    return {
        place: signals_of(this, *_circumstances(exchange, said, place, asked, ended))
        for place, this in enumerate(said)
        if not (this.shape == "heading" or this.asks or len(term_set(this.text)) < 2 or endings.is_narration(this))
    }


def _circumstances(
    exchange: Exchange, said: list[Passage], place: int, asked: frozenset[str], ended: bool
) -> list[str]:
    lead_cues = cues(said[place].lead)
    holds = {
        "remark": len(said) < _REMARK,
        "essay": len(said) > _ESSAY,
        "final": ended,
        "mid_work": len(said) < _REMARK and exchange.replies > _MUCH_WORK,
        "discussion": ended and not exchange.edited,
        "after_work": ended and exchange.steps > _MUCH_WORK,
        "opening": not place,
        "headline": ended and place < 2,
        "closing": ended and place >= len(said) - 2,
        "on_topic": len(asked & subject(said[place].text)) > 1,
        "flagged": bool(lead_cues & {"open", "loose_end", "next", "drawback", "needless"}),
        "explained": bool(lead_cues & {"finding", "cause"}),
    }
    if place < 3:
        holds |= {
            "early": True,
            "answering": not exchange.replies,
            "after_objection": exchange.objection and exchange.replies < 2,
            "after_failure": exchange.setback,
        }
    return list(filter(holds.get, holds))


def _left_to_do(writer: LedgerWriter, said: list[Passage]) -> dict[int, labels.Left]:
    """What a closing reply calls open, by place. If asked what is left, so is the list beside that of things done."""
    found = {place: left for place, each in enumerate(said) if (left := labels.left_to_do(each))}
    request = writer.get(writer.ledger.exchange.lead)
    if found or not (request and request.text.endswith("?") and "next" in cues(request.text)):
        return found
    entries = _list_beside_things_done(said)
    return {place: ("step", None) for place in entries if said[place].opens_line and "done" not in said[place].cues}


def _list_beside_things_done(said: list[Passage]) -> list[int]:
    leads = {each.lead for each in said if each.shape == "bullet"}
    others = {lead for lead in leads if "done" not in cues(lead)}
    entries = [place for place, each in enumerate(said) if each.shape == "bullet" and each.lead in others]
    return entries if (len(leads), len(others)) == (2, 1) else []


def _item_if_labelled_or_wanted(
    writer: LedgerWriter,
    said: list[Passage],
    place: int,
    signals: dict[str, float],
    left: labels.Left | None,
    *,
    wanted: bool,
) -> Item | None:
    this = said[place]
    if dead_end := labels.dead_end_in(this, next(iter(said[place + 1 :]), None)):
        item = writer.draft("dead_end", dead_end[0], "assistant", signals, "stated")
        item.why = writer.quote(dead_end[1], "assistant")
    elif left:
        item = writer.draft(left[0], this.text, "assistant", signals, "stated")
        item.status = left[1]
    elif wanted and (this.shape != "intro" or len(this.text) > _INTRO):
        item = writer.draft("insight", this.text, "assistant", signals)
    else:
        return None
    if lead := this.option or (this.lead if this.shape in ("bullet", "row") else ""):
        item.about = writer.quote(lead, "assistant", _LEAD)
    elif place and leans(this.text) and said[place - 1].shape == "prose":
        item.about = writer.quote(said[place - 1].text, "assistant", 2 * _LEAD)
    return item
