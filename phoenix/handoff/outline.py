"""A ledger in single lines, and the choice of those that fit a small space."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import zip_longest

from phoenix.attention import sentences
from phoenix.attention.budget import essence
from phoenix.attention.cues import cues
from phoenix.attention.voices import TIERS, score, worth
from phoenix.attention.words import subject
from phoenix.extract import wells
from phoenix.model.handoff import Outline
from phoenix.model.item import Item, Quote
from phoenix.model.ledger import Ledger
from phoenix.text import one_line

MOST_STEPS = 5

_LISTS = ("steps", "rules", "dead_ends", "questions", "findings")  # they take turns, in this order
_LONGEST_LIST, _MOST_UNSURE = 12, 6
_LONG_SESSION, _STRONG = 6, 0.15  # turns; a well's strength
LABELS = {"rule": "Rule", "dead_end": "Dead end", "decision": "Decision"}
_COURTESIES = frozenset({"concession", "cheer"})
_LINE, _PART = 260, 140  # bytes of a quotation, and of what it answers
_MARKUP = re.compile(r"(`[^`]{0,200}`)|\*\*(?!/)|^[#>]{1,6} |\[([^\[\]]{1,200})\]\([^()\s]{1,300}\)")
# An open question starts with what to do about it.
_ACTIONS = {"needs-user-input": "Answer", "blocked": "Unblock", "deferred": "Schedule", "noted": "Resolve"}
BEGAN = " It began with: "
_FINISH, _APPROVE = "Finish this request", "Approve or refuse the plan"
# What a line may have that its entry has not, and that is the name of no section.
OWN_WORDS = (_FINISH, _APPROVE, "Refused", "User", "Assistant", "Summary")


def unmarked(text: str) -> str:
    """One line, without Markdown's emphasis and links."""
    return _MARKUP.sub(r"\1\2", one_line(text))


def clip(text: str, size: int) -> str:
    """One line of at most `size` bytes. It ends with a sentence where that keeps most of them, and a cut is marked."""
    text = unmarked(text)
    if len(text.encode()) <= size:
        return text
    head = text.encode()[: size - 4].decode(errors="ignore")
    whole = head[: head.rfind(sentences(head)[-1])].rstrip() if head.strip() else ""
    return f"{whole} …" if len(whole) > len(head) / 2 else one_line(text, len(head))


def _prose(quote: Quote) -> str:
    """The assistant's words without the courtesies that open them, and without a list's lead-in at their end."""
    if quote.source.speaker == "user":
        return quote.text
    parts = sentences(quote.text)
    while parts and cues(parts[0]) & _COURTESIES and len(subject(parts[0])) < 3 and parts[0].endswith(("!", ".")):
        parts.pop(0)
    while parts and parts[-1].endswith(":"):
        parts.pop()
    return " ".join(parts)


def is_plain(item: Item) -> bool:
    """Whether it may be called what the ledger takes it for. Any other item goes in as a mere quotation."""
    return bool(item.pinned or item.signals.keys() & {"sure", "refused", "pick"} or item.others)


def ranked(ledger: Ledger, *kinds: str, least: str = "WARM") -> list[Item]:
    """Those of the `least` tier or above: pins, then what was plainly stated, then the rest, each by its score."""
    scored = [(score(item, ledger), item) for item in ledger.live(*kinds)]
    scored.sort(key=lambda each: (not each[1].pinned, not is_plain(each[1]), -round(each[0], 2)))
    return [item for value, item in scored if value >= TIERS[least] or is_plain(item)]


def said(item: Item) -> str:
    """The words with what they answer and their reason."""
    words = _prose(item) or item.text
    text = clip(words if item.source.speaker == "user" or is_plain(item) else essence(words), _LINE)
    if item.about and item.about.source == item.source:
        text = f"{clip(item.about.text, _PART).rstrip(':')}{':' * (item.about.text[-1] not in '.!?')} {text}"
    elif item.about and (lead := _prose(item.about)):
        text = (
            f"“{clip(lead, _PART)}” {'Refused' if 'refused' in item.signals else item.source.speaker.title()}: {text}"
        )
    if item.why and (why := _prose(item.why)) not in item.text:
        text += f" Why: {clip(why, _LINE if len(text) < _PART else _PART)}"
    return text


def outline(ledger: Ledger) -> Outline:
    """An unsure item that repeats another is left out."""
    seen: list[frozenset[str]] = []

    def lines(items: list[Item], label: Callable[[Item], str] = lambda _: "", most: int = _LONGEST_LIST) -> list[str]:
        found: list[str] = []
        for item in items:
            about = subject(item.text)
            repeats = not is_plain(item) and any(len(about & each) > 0.8 * len(about) for each in seen)
            if len(found) < most and not repeats:
                seen.append(about)
                found.append(f"{label(item)}: {said(item)}".removeprefix(": "))
        return found

    steps = sorted(ranked(ledger, "step"), key=lambda step: _urgency(step, ledger))
    deliberate = [step for step in steps if step.pinned or ("reported" in step.signals and not step.source.session)]
    test = ledger.last_test
    failing = test and not test.edits and ("failed" in test.result or "error" in test.result)
    outcomes = [each for each in ranked(ledger, *LABELS, "insight", least="HOT") if _prose(each) or each.why]
    plain = {kind: [each for each in outcomes if each.kind == kind and is_plain(each)] for kind in LABELS}
    others = sorted((each for each in outcomes if not is_plain(each) and _concludes(each)), key=worth, reverse=True)
    return Outline(
        current=_current(ledger),
        stopped=_stopped(ledger),
        steps=[
            *lines(deliberate),
            *lines(ledger.live("request")[::-1], lambda _: _FINISH),
            *lines([each for each in steps if each not in deliberate] + ranked(ledger, "intention")),
            *([f"Find out why `{clip(test.command, _PART)}` fails."] if test and failing else []),
        ][:MOST_STEPS],
        rules=lines(plain["rule"], _label),
        dead_ends=lines(plain["dead_end"], _label),
        questions=lines([each for each in ranked(ledger, "thread", "forming") if _prose(each)], _action),
        findings=[*lines(plain["decision"], _label), *lines(others, _label, _MOST_UNSURE)],
    )


def _label(item: Item) -> str:
    if is_plain(item) or item.kind == "decision":
        return LABELS.get(item.kind, "")
    return "User" if item.source.speaker == "user" and not (item.about and _prose(item.about)) else ""


def _concludes(item: Item) -> bool:
    """It neither asks nor announces, and needs no cut that could take its limiting words."""
    words = _prose(item)
    activity = item.source.speaker != "user" and cues(words) & {"announcement", "offer"}
    return bool(words) and not (activity or words.endswith("?") or "…" in clip(words, _LINE))


def _current(ledger: Ledger) -> str:
    """A long session has often left its first request behind."""
    goal = ledger.goal or next(iter(ledger.live("request")), None)
    names = [well.name for well in wells(ledger) if well.strength >= _STRONG][:4]
    if not names or (goal and not goal.settled and not goal.source.session) or ledger.turn < _LONG_SESSION:
        return said(goal) if goal else ""
    return clip(f"Subjects: {', '.join(names)}.", _PART) + (f"{BEGAN}{clip(goal.text, _PART)}" if goal else "")


def _stopped(ledger: Ledger) -> str:
    stop, test = ledger.stopping_point, ledger.last_test
    words = clip(_prose(stop) or stop.text, _LINE) if stop else ""
    tested = f" (Last test: {clip(test.result, 60)}{', edited since' * bool(test.edits)}.)" if test else ""
    return (words + tested).strip()


def _urgency(step: Item, ledger: Ledger) -> tuple[bool, bool, int]:
    """The latest list of steps comes first, in its own order. The client's task list is one list."""
    return not step.pinned, bool(step.source.session), -ledger.turn if "task" in step.signals else -step.source.line


def _action(item: Item) -> str:
    return _APPROVE if "plan" in item.signals else _ACTIONS.get(item.status or "", "Settle")


def reweigh(ledger: Ledger, lines: list[str]) -> None:
    """Put back what a checkpoint does not record: which items its outline chose, and which were plainly stated."""
    for item in ledger.items:
        opening = clip(_prose(item) or item.text, _LINE)[:30]
        line = next((line for line in lines if opening in line), "")
        if line:
            item.signals |= {"listed": 1, "task": 1} if item.kind == "step" else {"listed": 1}  # a task is no repeat
        if line.startswith(("Rule: ", "Dead end: ")):
            item.signals["sure"] = 1
        else:
            item.signals.pop("sure", None)


def fitted(whole: Outline, fits: Callable[[Outline], bool]) -> Outline:
    """As much as fits. The lists take turns, so that none crowds out the others."""
    made = Outline(whole.current, whole.stopped)
    for turn in zip_longest(*(getattr(whole, name) for name in _LISTS)):
        for name, line in zip(_LISTS, turn, strict=True):
            more = {name: [*getattr(made, name), line]}
            if line and fits(larger := replace(made, **more)):  # type: ignore[arg-type]
                made = larger
    return made
