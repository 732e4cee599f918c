"""Items as lines of the note. No quotation can close itself, start a line, or pass for the user's words."""

import json
import re
from functools import lru_cache
from itertools import groupby

from phoenix.model import Item, PlanStep, Quote, Source
from phoenix.text import one_line, short_id

LATER = "Said later, and may change it"

_MOST_STEPS = 8
_STEPS_ROOM = 440  # characters of their texts, so that a plan fits its share of a small note
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\([^()\s]{1,300}\)")
_BOLD = re.compile(r"(`[^`]{0,200}`)|\*\*(?!/)")
_SINGLE = str.maketrans(dict.fromkeys('"“”„‟＂', "'"))
_MARKS = (('"', '"'), ("“", "”"), ("«", "»"), ("⟦", "⟧"))
_STATUS = {"deferred": "Put off. ", "blocked": "Blocked. ", "needs-user-input": "Unanswered. "}
_KIND = {"step": "Next. ", "forming": "Unsettled. ", "intention": "Intention. ", "idea": "Idea. "}


def kind_name(kind: str) -> str:
    """What people and the model are told that an item is."""
    return "excerpt" if kind in ("words", "insight") else kind.replace("_", " ")


def without_markup(text: str) -> str:
    """The text without Markdown's bold and the addresses of its links."""
    return _BOLD.sub(r"\1", _LINK.sub(r"\1", text))


@lru_cache(maxsize=512)
def _plain(text: str, exact: bool) -> str:
    """Return the text on one line. If `exact`, for the user's own words, not even a quotation mark is changed."""
    text = " ".join(text.split())
    if exact:
        return text
    return without_markup(f"{text}…" if text.endswith((",", ";", "—")) else text).translate(_SINGLE)


def _enclosed(text: str, exact: bool) -> str:
    """Return the text in quotation marks. The user's own words get a kind of mark that is not among them."""
    opening, closing = next((marks for marks in _MARKS if not exact or marks[1] not in text), _MARKS[-1])
    return f"{opening}{text.replace(closing, ']')}{closing}"


def quoted(text: str) -> str:
    """Text that is not the user's own."""
    return f'"{_plain(text, False)}"'


def quoted_command(command: str) -> str:
    """Return a command as a JSON string. With other quotation marks, or on one line, it would be another command."""
    return json.dumps(command, ensure_ascii=False)


def shown_words(item: Item) -> str:
    """An item's text as the note has it."""
    return _plain(item.text, item.is_typed)


def line_number(source: Source) -> str:
    return f"L{source.line}@{short_id(source.session)[:4]}" if source.session else f"L{source.line}"


def where(source: Source, implied: str = "", user: str = "User") -> str:
    """`Assistant, L12`, without the speaker if the section implies it."""
    speaker = user if source.speaker == "user" else source.speaker.title()
    if not source.line:
        return speaker
    return line_number(source) if source.speaker == implied else f"{speaker}, {line_number(source)}"


def cited(quote: Quote, user: str = "User") -> str:
    exact = quote.source.speaker == "user"
    return f"{where(quote.source, '', user)}: {_enclosed(_plain(quote.text, exact), exact)}"


def line_of(item: Item, implied: str = "", user: str = "User") -> str:
    """One item, with what kind of open item it is. `user` is what to call the user."""
    head = _STATUS.get(item.status or "") or _KIND.get(item.kind, "")
    if item.basis == "plan":
        head = "Plan awaiting the user's approval. " if item.kind == "thread" else "Approved plan. "
    elif item.basis == "task":
        head = "Not ticked off in the to-do list. "
    if item.says:
        return head + _reading(item, user)
    return head + _message([item], implied, user) + _file_and_steps(item)


def model_s_words(text: str, user: str = "User") -> str:
    """Return a sentence that a model wrote. One that came with a repository is a quotation like any other."""
    text = _plain(text, False)
    return quoted(text) if user != "User" else text if text.endswith((".", "!", "?", "。")) else f"{text}."


def _reading(item: Item, user: str) -> str:
    """What a model made of a quotation, with its source. A rule also has the user's own words."""
    is_repeated = item.kind == "rule" and item.says.rstrip(".").casefold() in item.text.casefold()
    parts = [] if is_repeated else [model_s_words(item.says, user)]
    if item.why and item.why.text not in item.says and not (item.kind == "rule" and item.why.text in item.text):
        is_quotation = item.why.source.speaker != "scribe"
        parts.append(f"Why: {quoted(item.why.text) if is_quotation else model_s_words(item.why.text, user)}")
    parts.append(cited(item, user) if item.kind == "rule" else f"({where(item.source, 'assistant', user)})")
    return " ".join([*parts, *(f"{LATER}. {cited(words, user)}" for words in item.later)])


def _file_and_steps(plan: Item) -> str:
    """What follows a plan's title. Nothing is claimed of a step that is not known to be done."""
    parts = [f" Its file: {quoted(plan.file)}."] if plan.file else []
    if plan.steps and all(step.done for step in plan.steps):
        parts.append(" All its steps are done.")
    elif plan.steps and plan.patience:
        parts.append(f" Its steps (more may be done than are marked): {_steps(plan.steps)}.")
    return "".join(parts)


def _steps(steps: list[PlanStep]) -> str:
    """The steps within a fixed room. Of a long plan, those from the last one of the first run of done ones."""
    first = max(next(n for n, step in enumerate(steps) if not step.done) - 1, 0) if len(steps) > _MOST_STEPS else 0
    shown = steps[first : first + _MOST_STEPS]
    limit = min(_STEPS_ROOM // len(shown), 100)
    parts = [f"{first} done before these"] if first else []
    for step in shown:
        words = quoted(one_line(without_markup(step.text), limit))
        parts.append(f"{step.label} {words}{' (done)' if step.done else ''}".lstrip())
    later = len(steps) - first - len(shown)
    return "; ".join([*parts, f"{later} more"] if later else parts)


def words_of(item: Item, user: str = "User") -> str:
    """An item without who said it and where, as for a pin."""
    return _body([item]) + _reason_options_and_later_words(item, user)


class Dialogue:
    """Writes excerpts as lines. A line is written again for each excerpt that joins it, so its parts are remembered."""

    def __init__(self, user: str) -> None:
        self._user = user
        self._written: dict[tuple[str, ...], str] = {}

    def line(self, items: list[Item]) -> str:
        """The excerpts in order. Those of one message share their quotation marks, and a speaker is named once."""
        parts, speaker = [], ""
        for _, group in groupby(items, _shared_quotation_key):
            said = list(group)
            key = (speaker, *[item.id for item in said])
            if key not in self._written:
                self._written[key] = _message(said, speaker, self._user)
            parts.append(self._written[key])
            speaker = "" if said[0].others or said[0].later else said[0].source.speaker
        return " ".join(parts)


def _shared_quotation_key(item: Item) -> object:
    stands_alone = item.why or item.others or item.later or item.answered or "lead_lost" in item.signals
    return item.id if stands_alone else (item.source.speaker, item.source.line, item.is_typed)


def _message(items: list[Item], implied: str, user: str) -> str:
    first = items[0]
    before, who = "", where(first.source, "" if first.answered else implied, user)
    if first.about and "refused" in first.signals:
        who += f", refusing {quoted(first.about.text) if first.about.text else 'a call'}"
    elif first.about and first.basis == "menu":
        before, who = f"Asked, {line_number(first.source)}: {quoted(first.about.text)} ", f"{user} chose"
    elif first.answered:
        before = f"{cited(first.answered, user)} "
    elif "pasted" in first.signals:
        who += ", pasted"
    elif "lead_lost" in first.signals and not first.basis:
        who += ", in a list whose lead-in was not kept"
    elif "plan" in first.signals and not first.basis:
        who = f"A plan that the user approved, {line_number(first.source)}"
    return f"{before}{who}: {_body(items)}{_reason_options_and_later_words(first, user)}"


def _body(items: list[Item]) -> str:
    exact, parts, lead = items[0].is_typed, list[str](), ""
    for item in items:
        text = _text_with_reason(item)
        own_lead = _plain(item.about.text, exact) if item.about and not item.answered else ""
        if own_lead not in ("", lead):
            if parts and parts[-1].endswith(own_lead):
                text = f"{parts.pop()} {text}"
            else:
                text = f"{own_lead} {text}" if own_lead.endswith((":", "：")) else f"{own_lead} … {text}"
        lead = own_lead
        parts.append(_plain(text, exact))
    body = " … ".join(parts)
    return _enclosed(f"{body} …" if body.endswith((":", "：")) else body, exact)


def _text_with_reason(item: Item) -> str:
    text = f"…{item.text}" if "rest" in item.signals else item.text
    return f"{text} {item.why.text}" if item.why and _reason_is_next_sentence(item) else text


def _reason_is_next_sentence(item: Item) -> bool:
    why = item.why
    return bool(why and why.source == item.source and item.basis == "stated" and why.text not in item.text)


def _reason_options_and_later_words(item: Item, user: str) -> str:
    parts, why = [""], item.why
    if why and why.text not in item.text and not _reason_is_next_sentence(item):
        if why.source.speaker == "scribe":
            parts.append(f"Why: {model_s_words(why.text, user)}")
        elif item.basis == "menu":
            parts.append(f"({quoted(why.text)})")
        else:
            parts.append(f"Why: {quoted(why.text)}" if why.source == item.source else cited(why, user))
    if item.others:
        parts.append(f"over {', '.join(quoted(other.text) for other in item.others)}.")
    parts += [f"{LATER}. {cited(words, user)}" for words in item.later]
    return " ".join(parts)
