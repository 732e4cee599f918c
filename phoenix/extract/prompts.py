"""What the user said. Nearly all that they typed is kept, and a label goes only where the words leave no doubt."""

from collections.abc import Iterator
from dataclasses import replace

from phoenix.attention import cues, everyday, is_permission, sentences, split_off_permission, term_set
from phoenix.extract import answers, labels, pasted, scope, threads
from phoenix.extract.passages import Passage, passages
from phoenix.extract.signals import INSTRUCTING, OBJECTING, signals_of
from phoenix.ledger.writer import LedgerWriter
from phoenix.model import TEXT_LIMIT, Exchange, Item, Ledger, Prompt, Quote
from phoenix.text import is_question, one_line

MOST_EXCHANGES = 5  # so far back a rewind finds where the work stood
MOST_ITEMS = 40  # excerpts from one prompt, and as many rules

_APART = frozenset({"permission", "lift"})  # such a sentence may end sooner than its neighbours
_LONG = 1200  # characters: a longer prompt is mostly material, even where it does not look pasted
_MANY_LINES = 12
_JOINED = 300  # neighbouring sentences make one excerpt up to this size
_PASTE = 300  # characters that are kept of what was pasted


def asks_to_remember(prompt: Prompt) -> bool:
    """Whether the user says, in their own words, that something is important or to be remembered."""
    said = sentences(pasted.typed_text(prompt))
    return any("remember" in cues(each[:TEXT_LIMIT]) and not is_question(each) for each in said)


def read_prompt(writer: LedgerWriter, event: Prompt) -> None:
    ledger = writer.ledger
    items = list(filter(_says_something, _without_surplus(ledger, _items(writer, event))))
    threads.outdate_after_prompt(writer, only_asks=all(is_question(item.text) for item in items))
    if items and event.via == "typed":
        _close_cancelled_or_resent_request(writer, items)
    _begin_exchange(ledger, event.line, objection=bool(items and cues(items[0].text) & OBJECTING))
    if not ledger.goal or ledger.goal.source.session:
        _label_goal(items)
    typed = pasted.typed_text(event) if any(item.kind == "rule" for item in items) else ""
    for place, item in enumerate(items):
        if item.kind == "rule" and scope.is_for_project(item, typed):
            item.scope = "project"
        answers.revise_earlier(writer, item)
        entered = writer.add(item, merge=bool(item.basis))
        if not place and entered is item:
            ledger.exchange.lead = item.id


def _label_goal(items: list[Item]) -> None:
    if goal := next((item for item in items if item.kind == "words" and "permission" not in item.signals), None):
        goal.kind = "goal"


def _close_cancelled_or_resent_request(writer: LedgerWriter, items: list[Item]) -> None:
    before, unanswered = writer.ledger.exchange, writer.ledger.unanswered
    if "cancel" in cues(items[0].text):
        writer.close(unanswered)
    elif not (before.replies or before.steps):
        sent = [old for old in unanswered if not old.source.session]
        writer.close(old for old in sent if any(old.text in item.text for item in items))


def _begin_exchange(ledger: Ledger, line: int, *, objection: bool) -> None:
    """Keep the latest few exchanges, and the last one that had a reply."""
    before = ledger.exchange
    if before.short_reply and before.offer and before.short_reply.text == before.offer.text:
        before.short_reply = None  # it was only a question, and no longer says where the work stands
    lead = "" if before.state == "answered" else before.lead  # "continue" carries on with what was under way
    answered = [each for each in ledger.exchanges if each.kept_replies][-1:]
    kept = ledger.exchanges[1 - MOST_EXCHANGES :]
    ledger.exchanges = [
        *(each for each in answered if each not in kept),
        *kept,
        Exchange(line=line, objection=objection, lead=lead),
    ]


def _says_something(item: Item) -> bool:
    """Whether an item is more than "ok", "go on" or "thanks", or answers something."""
    size, shown = len(term_set(item.text)), cues(item.text)
    if "brief" in shown and size < 3 and not item.about:  # "Your task:"
        return False
    if item.about or item.basis or size > 2:
        return bool(item.text)
    is_courtesy = shown & {"nudge", "assent"} and (size < 2 or term_set(item.text) <= everyday())
    return size > 0 and (bool(shown & {"order", "lift"}) or item.text.endswith("?") or not is_courtesy)


def _items(writer: LedgerWriter, event: Prompt) -> list[Item]:
    if event.via == "plan":  # it stands for the request, though its words are the assistant's
        return [writer.draft("words", said.text, "assistant", {"plan": 1}) for said in passages(event.text[:2000])[:1]]
    parts = pasted.split_prompt(event)
    circumstances = _circumstances(event, parts, writer.ledger.exchange)
    items, pastes = list[Item](), list[str]()
    for text, is_pasted in parts:
        if not is_pasted:
            items += _typed_items(writer, text, circumstances, opening=not items)
        elif items and items[-1].kind == "rule" and items[-1].text.endswith(":"):  # its list is in a fence
            items[-1] = writer.draft("rule", f"{items[-1].text} {text.strip('`~')}", "user", {}, "stated")
        else:
            pastes.append(one_line(text.strip('`~"'), _PASTE))
    if items:
        _link_to_command_or_refusal(writer, event, items[0])
    return items + [writer.draft("words", paste, "user", {"pasted": 1}) for paste in pastes[:1]]


def _circumstances(event: Prompt, parts: list[pasted.Part], before: Exchange) -> list[str]:
    typed = "".join(text for text, is_pasted in parts if not is_pasted)
    holds = {
        "long": len(typed) > _LONG,
        "many_lines": typed.count("\n") > _MANY_LINES,
        "interrupting": before.state == "interrupted",
    }
    return [event.via, *filter(holds.get, holds)]


def _without_surplus(ledger: Ledger, items: list[Item]) -> list[Item]:
    rules, others = [item for item in items if item.kind == "rule"], [item for item in items if item.kind != "rule"]
    ledger.overflow += len(rules[MOST_ITEMS:])
    surplus = {item.id for item in rules[MOST_ITEMS:] + others[MOST_ITEMS // 2 : -MOST_ITEMS // 2]}
    return [item for item in items if item.id not in surplus]


def _link_to_command_or_refusal(writer: LedgerWriter, event: Prompt, first: Item) -> None:
    refused = writer.ledger.exchange.refused
    if event.via == "command" and not first.about:
        first.about = writer.quote(event.about, "user")
    elif refused and (event.via == "rejection" or cues(first.text) & (OBJECTING | {"ban"})):
        first.about, first.signals["refused"] = refused, 1
        if event.via == "rejection" and not first.basis and event.about:
            labels.label_refusal(first, refused.text)


def _typed_items(writer: LedgerWriter, text: str, circumstances: list[str], *, opening: bool) -> list[Item]:
    said, items = list(_statements(text)), list[Item]()
    is_dictation = False  # the user has asked for a text, which may be what follows
    joinable_from = None  # where the last item starts, if the next sentence may join it
    for place, this in enumerate(said):
        if items and items[-1].why and this.text in items[-1].why.text:
            continue
        item = _typed_item(writer, said, place, circumstances, opening=opening, is_dictation=is_dictation)
        is_dictation |= "composing" in this.cues
        if joinable_from is not None and _may_join(item, this, joinable_from):
            items[-1] = _joined(writer, items[-1], item, text[joinable_from : this.end])
        else:
            items.append(item)
            joinable_from = this.start if _is_plain(item, this) else None
    return items


def _typed_item(
    writer: LedgerWriter,
    said: list[Passage],
    place: int,
    circumstances: list[str],
    *,
    opening: bool,
    is_dictation: bool,
) -> Item:
    this, is_first = said[place], opening and not place
    item = writer.draft("words", this.text, "user", signals_of(this, *circumstances, "opening" if is_first else ""))
    answered = answers.answered_by(this, writer.ledger.exchange, opening=is_first)
    _label(writer, item, this, next(iter(said[place + 1 :]), None), answers_offer=bool(answered))
    if item.kind == "rule" and is_dictation:
        item.unlabel()
    _add_context(writer, item, said, place, answered)
    if item.kind != "rule" and is_permission(this.text, answered.text if answered else ""):
        item.signals["permission"] = 1
    return item


def _add_context(writer: LedgerWriter, item: Item, said: list[Passage], place: int, answered: Quote | None) -> None:
    this = said[place]
    if answered and (item.kind != "rule" or labels.names_nothing(item.text) or this.label):
        item.about, item.signals["answer"] = answered, 1
    elif place and labels.names_nothing(this.text) and this.cues & INSTRUCTING:
        item.about = writer.quote(said[place - 1].text, "user")
    elif this.shape == "bullet" and this.lead:
        item.about = writer.quote(this.lead, "user")


def _may_join(item: Item, said: Passage, excerpt_start: int) -> bool:
    return _is_plain(item, said) and not item.about and said.end - excerpt_start <= _JOINED


def _is_plain(item: Item, said: Passage) -> bool:
    return not (
        item.basis or "permission" in item.signals or said.shape in ("clause", "bullet") or said.cues & INSTRUCTING
    )


def _statements(text: str) -> Iterator[Passage]:
    """Yield the passages of typed text. A list's entries take up its lead-in, which is then no passage of its own."""
    said = passages(text, apart=_APART)
    leads = {each.lead for each in said if each.shape == "bullet"}
    for each in said:
        if (each.shape != "bullet" and each.text in leads) or (each.shape == "heading" and not labels.is_rule(each)):
            continue
        if each.shape == "bullet" and cues(each.lead) & {"ban", "standing"}:  # alone, the entry says the opposite
            whole = f"{each.lead.strip('*:：. ')}: {each.text}"
            yield replace(each, text=whole, cues=cues(each.lead) | each.cues, lead="")
        elif len(clauses := _clauses(each)) > 1:
            yield from (replace(each, text=clause, cues=cues(clause), shape="clause") for clause in clauses)
        else:
            yield each


def _clauses(said: Passage) -> list[str]:
    """A sentence, parted where it holds a task for now and a rule for good, or a permission and something else."""
    task, joint, rule = said.text.partition(", but ")
    if joint and labels.is_rule(Passage.of(rule)) and "request" in cues(task) and not cues(task) & {"ban", "standing"}:
        return [task, rule]
    return split_off_permission(said.text)


def _label(writer: LedgerWriter, item: Item, said: Passage, following: Passage | None, *, answers_offer: bool) -> None:
    in_rulebook = said.shape == "bullet" and labels.is_rulebook(said.lead) and not is_permission(said.text)
    if in_rulebook or labels.is_rule(said):
        item.kind, item.basis = "rule", "stated"
    elif dead_end := labels.dead_end_in(said, following):
        item.kind, item.basis = "dead_end", "stated"
        item.text, item.why = writer.quote(dead_end[0], "user").text, writer.quote(dead_end[1], "user")
    elif labels.is_put_off(said, answers_offer=answers_offer):
        item.kind, item.basis, item.status = "thread", "stated", "deferred"


def _joined(writer: LedgerWriter, first: Item, second: Item, text: str) -> Item:
    outgrown = {"inquiry", "slight"} - (first.signals.keys() & second.signals.keys())
    signals = {name: value for name, value in (second.signals | first.signals).items() if name not in outgrown}
    item = writer.draft("words", text, "user", signals)
    item.signals |= {name: signals_of(Passage.of(item.text))[name] for name in ("substance", "length")}
    item.about = first.about
    return item
