"""A ledger in single lines, and the choice of those that fit a small space."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import zip_longest

from phoenix.attention import TIERS, score, sentences, worth
from phoenix.attention.wells import wells
from phoenix.handoff.records import Outline
from phoenix.handoff.voice import MESSAGE
from phoenix.model import Item, Ledger
from phoenix.render.outlook import outlook
from phoenix.render.quoting import LATER
from phoenix.render.reply import abridged
from phoenix.text import one_line

MOST_STEPS = 5

_LISTS = ("steps", "rules", "dead_ends", "questions", "findings")  # they take turns, in this order
_LONGEST_LIST, _MOST_EXCERPTS = 12, 6
_LONG_SESSION, _STRONG = 6, 0.15  # turns; a well's strength
LABELS = {"rule": "Rule", "dead_end": "Dead end", "decision": "Decision"}
_LINE, _PART, _STOP = 260, 140, 560  # bytes of a quotation, of what it answers, and of the stopping point
_MARKUP = re.compile(r"(`[^`]{0,200}`)|\*\*(?!/)|^[#>]{1,6} |\[([^\[\]]{1,200})\]\([^()\s]{1,300}\)")
# An open question starts with what to do about it.
_ACTIONS = {"needs-user-input": "Answer", "blocked": "Unblock", "deferred": "Schedule", "noted": "Resolve"}
BEGAN = " It began with: "
_FINISH, _APPROVE = "Finish this request", "Approve or refuse the plan"
# What a line may have that its entry has not, and that is the name of no section.
OWN_WORDS = (_FINISH, _APPROVE, LATER, "Refused", "User", "Assistant", "Summary")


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


def ranked(ledger: Ledger, *kinds: str) -> list[Item]:
    """The live items of these kinds: pins first, and then by score."""
    return sorted(ledger.live(*kinds), key=lambda item: (not item.pinned, -round(score(item, ledger), 2)))


def said(item: Item) -> str:
    """The words with what they answer, their reason, and later words that may change them."""
    text, about = clip(item.gist, _LINE), None if item.says else item.about
    if item.says and item.kind == "rule" and item.says not in item.text:
        text += f" “{clip(item.text, _PART)}”"
    if about and not item.answered:
        text = f"{clip(about.text, _PART).rstrip(':')}{'' if about.text[-1] in '.!?' else ':'} {text}"
    elif about:
        speaker = "Refused" if "refused" in item.signals else item.source.speaker.title()
        text = f"“{clip(about.text, _PART)}” {speaker}: {text}"
    if item.why and item.why.text not in item.gist:
        text += f" Why: {clip(item.why.text, _LINE if len(text) < _PART else _PART)}"
    return text + "".join(f" {LATER}: “{unmarked(words.text)}”" for words in item.later)


def outline(ledger: Ledger) -> Outline:
    stopped = _stopping_point(ledger)
    return Outline(
        current=_current(ledger),
        stopped=stopped,
        steps=[*_next_steps(ledger), *_step_for_failing_test(ledger)][:MOST_STEPS],
        rules=_lines(ranked(ledger, "rule"), _label),
        dead_ends=_lines(ranked(ledger, "dead_end"), _label),
        questions=_lines(ranked(ledger, "thread", "forming"), _action),
        findings=_lines([*ranked(ledger, "decision"), *_excerpts(ledger, stopped)], _label),
    )


def _lines(items: list[Item], label: Callable[[Item], str] = lambda _: "") -> list[str]:
    return [f"{label(item)}: {said(item)}".removeprefix(": ") for item in items[:_LONGEST_LIST]]


def by_urgency(ledger: Ledger) -> list[Item]:
    """Return the next steps, the most urgent first."""
    return sorted(ledger.live("step"), key=lambda step: (step.id != MESSAGE, _urgency(step, ledger)))


def _next_steps(ledger: Ledger) -> list[str]:
    steps = by_urgency(ledger)
    deliberate = [step for step in steps if step.pinned or (step.basis == "report" and not step.source.session)]
    return [
        *_lines(deliberate),
        *_lines([item for item in ledger.unanswered if "pasted" not in item.signals][:1], lambda _: _FINISH),
        *_lines([each for each in steps if each not in deliberate] + ranked(ledger, "intention")),
    ]


def _step_for_failing_test(ledger: Ledger) -> list[str]:
    if (test := ledger.last_test) and not test.edits and ("failed" in test.result or "error" in test.result):
        return [f"Find out why `{clip(test.command, _PART)}` fails."]
    return []


def _label(item: Item) -> str:
    """An excerpt has no label but its speaker, whom `said` names in an answer."""
    return LABELS.get(item.kind) or ("" if item.answered else item.source.speaker.title())


def _excerpts(ledger: Ledger, stopped: str) -> list[Item]:
    """The weightiest that ask nothing and need no cut, which could take their limiting words. Oldest first."""
    unanswered = ledger.unanswered
    items = [
        item
        for item in ledger.live("words", "insight")
        if score(item, ledger) >= TIERS["HOT"]
        and item not in unanswered
        and item.signals.keys().isdisjoint({"pasted", "read"})
        if not item.text.endswith(("?", ":")) and "…" not in clip(item.text, _LINE)
        if unmarked(item.text)[:40] not in stopped
    ]
    best = sorted(items, key=worth, reverse=True)[:_MOST_EXCERPTS]
    return [item for item in items if item in best]


def _current(ledger: Ledger) -> str:
    """Return the goal, or the subjects of a long session, which has often left its first request behind."""
    if aims := [item for item in outlook(ledger) if item.kind == "aim"]:
        return clip(aims[0].text, _LINE)
    if not (goal := ledger.goal):
        return ""
    if goal in ledger.unanswered or (ledger.turn < _LONG_SESSION and not goal.source.session):
        return said(goal)
    names = [well.name for well in wells(ledger) if well.strength >= _STRONG][:4]
    subjects = clip(f"Subjects: {', '.join(names)}.", _PART) if names else ""
    return f"{subjects}{BEGAN}{clip(goal.text, _PART)}".strip()


def _stopping_point(ledger: Ledger) -> str:
    text = ledger.state.text if ledger.state else "\n".join(reply.text for reply in ledger.last_replies)
    characters = _STOP * len(text) // max(len(text.encode()), 1)
    words = unmarked(" ".join(abridged(text, characters, [], overhead=1)))
    test = ledger.last_test
    tested = f" (Last test: {clip(test.result, 60)}{', edited since' if test.edits else ''}.)" if test else ""
    return (clip(words, _STOP + _PART) + tested).strip()


def _urgency(step: Item, ledger: Ledger) -> tuple[bool, bool, int]:
    """The latest list of steps comes first, in its own order. The client's task list is one list."""
    return not step.pinned, bool(step.source.session), -ledger.turn if step.basis == "task" else -step.source.line


def _action(item: Item) -> str:
    return _APPROVE if "plan" in item.signals else _ACTIONS.get(item.status or "", "Settle")


def reweigh(ledger: Ledger, lines: list[str]) -> None:
    """Put back what a checkpoint does not record: which items its outline chose."""
    for item in ledger.items:
        opening = clip(item.gist, _LINE)[:30]
        if any(opening in line for line in lines):
            item.signals["listed"] = 1


def fitted(whole: Outline, fits: Callable[[Outline], bool]) -> Outline:
    """Return as much of the outline as fits. The lists take turns, so that none crowds out the others."""
    made = Outline(whole.current, whole.stopped)
    for turn in zip_longest(*(getattr(whole, name) for name in _LISTS)):
        for name, line in zip(_LISTS, turn, strict=True):
            if line and fits(larger := replace(made, **{name: [*getattr(made, name), line]})):  # type: ignore[arg-type]
                made = larger
    return made
