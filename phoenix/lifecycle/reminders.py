"""Reminds the model when the monitor sees it go in circles."""

from phoenix.attention import subject
from phoenix.health import corrections, signs
from phoenix.health.records import Signs, Streak
from phoenix.lifecycle import gate
from phoenix.lifecycle.keeper import OpenSession
from phoenix.model import Event, Ledger, Prompt, Remark
from phoenix.render.quoting import line_of, quoted
from phoenix.text import one_line


def on_events(visit: OpenSession, events: list[Event], news: bool) -> None:
    """The ledger has just taken these in. `news` is false for a backlog and for a private copy."""
    signs.advance(visit.session.signs, events)
    if news and events:
        _offer(visit, visit.session.signs, min(event.line for event in events))


def on_prompt(visit: OpenSession, prompt: Prompt) -> None:
    """A prompt's row is written only after its hook. This looks ahead, so that the reminder comes with the prompt."""
    session = visit.session
    if corrections.corrections(prompt):
        ahead, line = session.signs.model_copy(deep=True), session.cursor.line + 1
        corrections.hear(ahead, prompt, line)
        _offer(visit, ahead, line)


def _offer(visit: OpenSession, state: Signs, since: int) -> None:
    """For the signs that stand, and that showed again from line `since`."""
    repeated = [each for each in corrections.repeated(state) if each.line >= since]
    loops = [each for each in signs.loops(state) if each.line >= since] if state.failures else []
    if (repeated or loops) and visit.settings.reminders:
        ledger = visit.view()
        for each in repeated:
            if visit.curated.without_forgotten(each.subject):
                gate.offer(visit.session, of_correction(each, ledger))
        for each in loops:
            gate.offer(visit.session, of_loop(each, ledger))


def of_correction(streak: Streak, ledger: Ledger) -> Remark:
    """It quotes the rule as it was first laid down, if the ledger has it, which may be from an earlier session."""
    text = f"Phoenix: the user has had to say this more than once: {quoted(streak.subject)}"
    rules = (item for item in ledger.live("rule") if item.is_typed and item.text not in streak.subject)
    rule = next((item for item in rules if corrections.same(item.text, streak.subject, admitted=True)), None)
    if rule:
        text = _with(text, f"The rule. {line_of(rule)}")
    return Remark(key=f"correction {streak.mark}", text=text)


def of_loop(streak: Streak, ledger: Ledger) -> Remark:
    """It quotes the rule or dead end that bears most on the command, if one does."""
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
    return whole if len(whole := f"{text} {rule}") <= gate.REMARK_LIMIT else text


def health(visit: OpenSession) -> list[dict[str, object]]:
    """The signs for `phoenix status`, each with at least a `kind` and a one-line `text`."""
    found = signs.standing(visit.session.signs, visit.session.folder)
    return [sign.model_dump() for sign in found if visit.curated.without_forgotten(sign.subject)]
