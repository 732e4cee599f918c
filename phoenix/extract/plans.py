"""A plan: its approval, and which of its steps are done. A step that is not ticked is never called open."""

import re

from phoenix.attention import cues, sentences, term_set
from phoenix.extract import pasted
from phoenix.extract.passages import passages
from phoenix.extract.plan_steps import entry_in, steps_in
from phoenix.ledger.writer import LedgerWriter
from phoenix.model import Item, Plan, PlanProgress, PlanStep, Prompt, Tasks, Ticks
from phoenix.text import digest, is_question

PATIENCE = 6  # prompts. A plan whose steps came up in none of so many is most likely behind the work.

_STEP_LIMIT = 160  # characters
_LOGGED = 40
_SAME = 0.75  # a task with this share of its terms in common with a step is that step
_EVERY_SENTENCE = frozenset({"done"})  # for `passages`, which would pass over one as short as "Step 1 is done."
_WORD = r"(?P<word>step|phase|stage|part|task)s?"
_NUMBERS = r"(?P<numbers>\d{1,2}(?:(?:, and |, | and | & | ?[-–] ?| through | to )\d{1,2}){0,9})"
_IS_DONE = (
    r"(?:(?:is|are|has been|have been) )?(?:now |all |both |fully |already )?(?:done|completed?|finished|implemented)"
)
_CLAUSE = r"(?:^\W{0,6}|[,;:—] )(?:(?:and|so|ok|okay|now) )?"
_END = r"(?: now| too| already)?(?=\s*(?:$|[.,;:!(—–✅]|- |and ))"
_OF_PLAN = r"(?: of the plan)?(?: \([^()]{1,80}\))?"
_STEPS_DONE = (
    re.compile(rf"{_CLAUSE}{_WORD} {_NUMBERS}{_OF_PLAN}:? {_IS_DONE}{_END}"),
    re.compile(
        rf"{_CLAUSE}(?:(?:i|we)(?:'ve| have)? )?(?:now |just )?(?:finished|completed|implemented|done with) "
        rf"{_WORD} {_NUMBERS}{_OF_PLAN}{_END}"
    ),
)
_ALL_DONE = re.compile(
    rf"{_CLAUSE}(?:the (?:whole )?plan|implementation|the implementation|all (?:\w+ )?(?:steps|phases|tasks|changes))"
    rf" {_IS_DONE}{_END}"
)
_DOUBT = re.compile(
    r"\b(?:if|once|when|after|until|unless|before|assuming|except|but|apart|almost|mostly|partly|partially|not|think"
    r"|says?|said|claims?)\b|n't\b|[\"“]"
)
_REOPENED = re.compile(
    rf"{_WORD} {_NUMBERS} (?:is|are|was|were)(?: still| actually)?"
    r"(?:(?: not|n't) (?:\w+ )?(?:done|complete|finished)| broken| wrong| incomplete| reverted)"
)
_UNDONE = re.compile(rf"\b(?:redo|undo|undid|revert|reverted|rolled back) {_WORD} {_NUMBERS}")
_DROPPED = re.compile(rf"{_CLAUSE}(?:let's )?(?:scrap|drop|forget|abandon|cancel|ditch) (?:the|that|this) plan{_END}")
_MAY_TELL = re.compile("step|phase|stage|part|task|plan|implementation|changes")  # far quicker to look for
_COMES_UP = re.compile(r"\b(?:(?:step|phase|stage|part|task)s? \d|next (?:step|phase)\b|the plan\b)")


def read_plan(writer: LedgerWriter, event: Plan) -> None:
    """Enter a plan under its title. An approved one replaces the one before it."""
    waiting = [item for item in writer.labelled("thread") if item.basis == "plan"]
    writer.close(waiting)
    title = next((each.text for each in passages(event.text[:2000])), waiting[-1].text if waiting else "")
    if not title:
        return
    if event.state == "rejected":
        writer.ledger.exchange.refused = writer.quote(title, "assistant")
        return
    item = writer.draft("decision" if event.state == "approved" else "thread", title, "assistant", {"plan": 1}, "plan")
    item.file = event.path or next((each.file for each in waiting if each.text == item.text), "")
    if event.state == "approved":
        writer.close(old for old in writer.labelled("decision") if old.basis == "plan")
        item.steps, item.patience = _steps(writer, event.text), PATIENCE
    else:
        item.status = "needs-user-input"
    writer.add(item, merge=False)


def _steps(writer: LedgerWriter, plan: str) -> list[PlanStep]:
    quotes = [(entry, writer.quote(entry.text, "assistant", _STEP_LIMIT)) for entry in steps_in(plan)]
    return [
        PlanStep(text=said.text, source=said.source, label=entry.label, done=entry.ticked) for entry, said in quotes
    ]


def _approved(writer: LedgerWriter) -> Item | None:
    return next((item for item in reversed(writer.labelled("decision")) if item.basis == "plan"), None)


def read_prompt(writer: LedgerWriter, event: Prompt) -> None:
    """Take a prompt that is a plan for its approval. Any other may tick steps, or drop the plan."""
    if event.via == "plan":
        read_plan(writer, Plan(event.line, event.at, event.row, event.text, "approved", event.about))
    elif plan := _approved(writer):
        text = pasted.typed_text(event)[:4000]
        if any(_DROPPED.search(each) for each in _plain_statements(text)):
            writer.close([plan])
        elif plan.steps and plan.patience:
            _log(writer, plan)
            plan.patience = PATIENCE if _COMES_UP.search(text.lower()) else plan.patience - 1
        read_words(writer, text)


def read_words(writer: LedgerWriter, text: str) -> None:
    """Tick the steps that a message plainly calls done, and untick those that it puts in doubt."""
    if not ((plan := _approved(writer)) and plan.steps):
        return
    for sentence in () if _counts_otherwise(plan, text) else _plain_statements(text):
        _tick(writer, plan, [step for said in _STEPS_DONE for step in _named(plan, said, sentence)], done=True)
        if _ALL_DONE.search(sentence) and plan.patience and not _COMES_UP.search(text.lower().replace("the plan", "")):
            _log(writer, plan)
            plan.patience = 0  # it may be said of less than the plan, so it ticks nothing
    doubted = [step for said in (_REOPENED, _UNDONE) for step in _named(plan, said, _plain(text))]
    _tick(writer, plan, doubted, done=False)


def _counts_otherwise(plan: Item, text: str) -> bool:
    """Whether a message names a step past the plan's last, and so has a numbering of its own."""
    word, _, last = plan.steps[-1].label.lower().rpartition(" ")
    named = re.findall(rf"\b{word or 'step'} (\d{{1,2}})\b", text.lower())
    return bool(last) and any(int(number) > int(last) for number in named)


def _plain(text: str) -> str:
    return text.lower().replace("**", "").replace("’", "'")


def _plain_statements(text: str) -> list[str]:
    """The sentences outside code that ask nothing and set no condition, in lower case."""
    if not _MAY_TELL.search(text.lower()):
        return []
    told = [each for each in passages(text, apart=_EVERY_SENTENCE) if not _is_a_goal(each.lead)]
    said = [sentence for each in told for sentence in sentences(each.text)]
    sure = [sentence for sentence in said if not is_question(sentence) and "hedge" not in cues(sentence)]
    return [sentence for sentence in map(_plain, sure) if not _DOUBT.search(sentence)]


def _is_a_goal(lead_in: str) -> bool:
    """Whether a list's lead-in makes its entries something to reach, as "Merge once:" does."""
    return bool(_DOUBT.search(lead_in.lower()) or cues(lead_in) & {"next", "open", "condition"})


def _named(plan: Item, pattern: re.Pattern[str], text: str) -> list[PlanStep]:
    """The steps that the pattern's matches name. "Step 2" is not "Phase 2", and a plan's bare "2." is a step."""
    labels = set()
    for found in pattern.finditer(text):
        for number in _numbers(found["numbers"]):
            labels |= {f"{found['word']} {number}", str(number) if found["word"] == "step" else "-"}
    return [step for step in plan.steps if step.label.lower() in labels]


def _numbers(listed: str) -> list[int]:
    runs = re.findall(r"(\d+)(?:(?: ?[-–] ?| through | to )(\d+))?", listed)
    return [number for first, last in runs for number in range(int(first), int(last or first) + 1)]


def read_tasks(writer: LedgerWriter, event: Tasks) -> None:
    """Have each step follow the task that is that step. Call it before the ledger's task list is changed."""
    if not (plan := _approved(writer)):
        return
    for task in event.tasks:
        known = writer.get(writer.ledger.tasks.get(task.id, ""))
        text = task.text or (known.text if known else "")
        entry = entry_in(text)
        _tick(writer, plan, _same_as(plan, entry.text if entry else text), done=task.status == "completed")


def read_ticks(writer: LedgerWriter, event: Ticks) -> None:
    """Have the steps follow the checkboxes in the plan's file."""
    if (plan := _approved(writer)) and plan.file == event.path:
        for entry in filter(None, map(entry_in, event.text.split("\n"))):
            _tick(writer, plan, _same_as(plan, entry.text), done=entry.ticked)


def _same_as(plan: Item, text: str) -> list[PlanStep]:
    """The one step that has nearly the same terms as a text, or none."""
    ours = term_set(text[:_STEP_LIMIT])
    shares = [(step, len(ours & term_set(step.text)) / max(len(ours | term_set(step.text)), 1)) for step in plan.steps]
    found = [step for step, share in shares if share == 1] or [step for step, share in shares if share >= _SAME]
    return found if len(found) == 1 else []


def _tick(writer: LedgerWriter, plan: Item, steps: list[PlanStep], *, done: bool) -> None:
    if any(step.done != done for step in steps):
        _log(writer, plan)
        plan.patience, plan.turn, plan.idle = PATIENCE, writer.ledger.turn, 0
        for step in steps:
            step.done = done


def _log(writer: LedgerWriter, plan: Item) -> None:
    done = [digest(step.text) for step in plan.steps if step.done]
    ledger = writer.ledger
    ledger.plan_log = [*ledger.plan_log[-_LOGGED:], PlanProgress(writer.event.line, plan.id, done, plan.patience)]


def rewind(writer: LedgerWriter, since: int) -> None:
    """Take back the ticks from a line on."""
    log = writer.ledger.plan_log
    while log and log[-1].line >= since:
        before = log.pop()
        if plan := writer.get(before.id):
            plan.patience = before.patience
            for step in plan.steps:
                step.done = digest(step.text) in before.done
