"""Which excerpts a note shows, and how they fall into lines. A line is one exchange: a prompt and what answered it."""

from collections import defaultdict
from collections.abc import Mapping

from phoenix.attention import TIERS, subject, term_set
from phoenix.attention.budget import Bid
from phoenix.attention.coverage import holds, overlap
from phoenix.model import Item, Ledger, Quote, Source

_SUREST = 0.8  # the most that an excerpt bids
_ANSWER = 0.3  # of a prompt's score goes to the best of what answered it, so that it is not left hanging
_IN_SUMMARY = 0.12  # what is left of an excerpt's value when the summary has it all
_OVERHEAD = 40  # units added to each cost, so that a full statement is preferred to two scraps
_FEW_EXCHANGES = 8  # among more, one gets a line only if an excerpt of it scores…
_WORTH_A_LINE = 0.1  # …this much
_LONGEST_LINE = 900  # characters: the rest of a longer exchange starts another line


ExchangeKey = tuple[str, int | str]  # the session, and the line of the prompt


def exchange_of(item: Item) -> ExchangeKey:
    """What the items of one exchange have in common. An item from no transcript is an exchange of its own."""
    return item.source.session, item.prompt or item.source.line or item.id


def is_excerpt(item: Item) -> bool:
    """Whether an item stands among the excerpts. A menu answer does too, so that what followed it can be seen."""
    return item.kind in ("goal", "words", "insight") or (item.basis == "menu" and not item.says)


def is_after(item: Item, source: Source) -> bool:
    """Whether the item was said after that place. Inherited words are older than a session's own."""
    if not (item.source.line and source.line):
        return False
    return item.source.line > source.line if item.source.session == source.session else not item.source.session


def whole_reply(reply: Quote, ledger: Ledger) -> Item:
    """A short reply as one excerpt."""
    prompt = next((each.line for each in ledger.exchanges if reply in each.kept_replies), 0)
    return Item(id=f"reply {reply.source.line}", kind="insight", text=reply.text, source=reply.source, prompt=prompt)


def with_replies(items: list[Item], replies: list[Item]) -> list[Item]:
    """The items, with each whole reply in place of the excerpts from it."""
    for reply in replies:
        items = [item for item in items if item.source != reply.source or item.kind != "insight"]
        place = next((n for n, item in enumerate(items) if is_after(item, reply.source)), len(items))
        items.insert(place, reply)
    return items


def bids(items: list[Item], shown: list[Item], scores: Mapping[str, float], summary: str) -> list[tuple[Item, Bid]]:
    """The excerpts among `items` that deserve any room that is left beside those `shown`, each with its bid."""
    candidates = [item for item in items if is_excerpt(item) and scores[item.id] >= TIERS["WARM"]]
    candidates = [item for item in candidates if "read" not in item.signals]  # the scribe has said what mattered in it
    candidates = _worth_a_line(_not_quoted_by_weightier_answer(candidates, shown, scores), shown, scores)
    asked: dict[ExchangeKey, float] = defaultdict(float)
    for item in (*candidates, *shown):
        if item.is_typed:
            asked[exchange_of(item)] = max(asked[exchange_of(item)], min(scores[item.id], _SUREST))
    by_score = sorted(candidates, key=lambda item: scores[item.id])
    answers = {exchange_of(item): item.id for item in by_score if item.kind == "insight"}
    bonus = {item_id: _ANSWER * asked[exchange] for exchange, item_id in answers.items()}
    return [(item, _bid(item, scores[item.id] + bonus.get(item.id, 0), summary)) for item in candidates]


def _bid(item: Item, score: float, summary: str) -> Bid:
    size = sum([len(quote.text) for quote in item.quotes])
    value = min(score, _SUREST) * _share_left_by_summary(item, summary)
    return Bid(value, size + _OVERHEAD, terms_of(item), distinct=item.is_typed)


def _not_quoted_by_weightier_answer(
    candidates: list[Item], shown: list[Item], scores: Mapping[str, float]
) -> list[Item]:
    answered = defaultdict(list)
    for item in (*candidates, *shown):
        if question := item.answered:
            answered[question.source.line].append((question.text, scores[item.id]))

    def is_quoted(item: Item) -> bool:
        return any(item.text in text and scores[item.id] <= score for text, score in answered[item.source.line])

    return [item for item in candidates if item.source.line not in answered or not is_quoted(item)]


def _worth_a_line(candidates: list[Item], shown: list[Item], scores: Mapping[str, float]) -> list[Item]:
    if len(set(map(exchange_of, candidates))) <= _FEW_EXCHANGES:
        return candidates
    weighty = set(map(exchange_of, [*shown, *(item for item in candidates if scores[item.id] >= _WORTH_A_LINE)]))
    return [item for item in candidates if exchange_of(item) in weighty]


def _share_left_by_summary(item: Item, summary: str) -> float:
    if not summary:
        return 1
    return _IN_SUMMARY if holds(summary, item) else max(1 - overlap(summary, item), _IN_SUMMARY)


def terms_of(item: Item) -> frozenset[str]:
    """The terms by which a repetition of the item is known."""
    terms = (subject(item.text) if len(subject(item.text)) > 2 else term_set(item.text)) | subject(item.says)
    return terms | subject(item.why.text) if item.why else terms


def in_lines(items: list[Item]) -> list[list[Item]]:
    """One exchange's excerpts, parted between two messages where a line grows too long."""
    lines, size = [[items[0]]], len(items[0].text)
    for item in items[1:]:
        if size + len(item.text) > _LONGEST_LINE and item.source != lines[-1][-1].source:
            lines.append([])
            size = 0
        lines[-1].append(item)
        size += len(item.text)
    return lines
