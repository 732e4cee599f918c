"""Reminds the model when the monitor sees it go in circles."""

from collections.abc import Iterable, Iterator

from phoenix.attention import subject
from phoenix.health import corrections, signs
from phoenix.health.records import Signs, Streak
from phoenix.model import REMARK_LIMIT, Event, Ledger, Prompt, Remark
from phoenix.render.quoting import line_of, quoted
from phoenix.session import Feature, OpenSession
from phoenix.text import one_line


class HealthFeature(Feature):
    name = "health"

    def on_events(self, opened: OpenSession, events: list[Event], is_news: bool) -> Iterable[Remark]:
        signs.advance(state := opened.fold(Signs), events)
        return _reminders(opened, state, min(event.line for event in events)) if is_news else ()

    def on_prompt(self, opened: OpenSession, prompt: Prompt) -> Iterable[Remark]:
        """A prompt's row is written only after its hook. Look ahead, so that the reminder comes with the prompt."""
        if not corrections.corrections(prompt):
            return ()
        ahead, line = opened.fold(Signs).model_copy(deep=True), opened.session.cursor.line + 1
        corrections.hear(ahead, prompt, line)
        return _reminders(opened, ahead, line)

    def signs(self, opened: OpenSession) -> list[dict[str, object]]:
        found = signs.standing(opened.fold(Signs), opened.session.folder)
        return [sign.model_dump() for sign in found if opened.curated.without_forgotten(sign.subject)]


def _reminders(opened: OpenSession, state: Signs, since: int) -> Iterator[Remark]:
    """Yield a reminder for each sign that stands, and that showed again from line `since`."""
    if not opened.settings.reminders:
        return
    for each in corrections.repeated(state):
        if each.line >= since and opened.curated.without_forgotten(each.subject):
            yield of_correction(each, opened.view())
    for each in signs.loops(state) if state.failures else ():
        if each.line >= since:
            yield of_loop(each, opened.view())


def of_correction(streak: Streak, ledger: Ledger) -> Remark:
    """Return the reminder of a repeated correction, with the rule as it was first laid down if the ledger has it."""
    text = f"Phoenix: the user has had to say this more than once: {quoted(streak.subject)}"
    rules = (item for item in ledger.live("rule") if item.is_typed and item.text not in streak.subject)
    rule = next((item for item in rules if corrections.same(item.text, streak.subject, admitted=True)), None)
    if rule:
        text = _with(text, f"The rule. {line_of(rule)}")
    return Remark(key=f"correction {streak.mark}", text=text)


def of_loop(streak: Streak, ledger: Ledger) -> Remark:
    """Return the reminder of a loop, with the rule or dead end that bears most on the command, if one does."""
    between = "nothing was edited between the last ones" if streak.in_a_row > 1 else "the edits have not changed it"
    error = f" (tool output: {quoted(streak.detail)})" if streak.detail else ""
    command = one_line(streak.subject.replace("`", "'"), 120)
    text = f"Phoenix: `{command}` has failed {streak.times} times with the same error{error}, and {between}."
    about = subject(streak.subject)
    program = subject(streak.subject.partition(" ")[0])

    def bearing(words: str) -> int:
        return len(subject(words) & about) + bool(subject(words) & program)

    known = max(ledger.live("rule", "dead_end"), key=lambda item: bearing(item.text), default=None)
    if known and bearing(known.text) >= 2:
        text = _with(text, f"A {known.kind.replace('_', ' ')} that may bear on it. {line_of(known)}")
    return Remark(key=f"loop {streak.subject}", text=text)


def _with(text: str, rule: str) -> str:
    """The gate would cut a longer remark, and a rule is quoted whole or not at all."""
    return whole if len(whole := f"{text} {rule}") <= REMARK_LIMIT else text


FEATURE = HealthFeature()
