"""Tool calls and their results, including the words that people type into them."""

import re
from collections.abc import Iterator
from typing import Any

from phoenix.hosts.claude import jobs
from phoenix.hosts.claude.blocks import Row, text_of
from phoenix.hosts.claude.speech import INTERRUPTED, human_text, prompt_of
from phoenix.hosts.claude.state import Call, ReaderState
from phoenix.hosts.fields import ends, head, identifier, name, prose
from phoenix.model import Answer, Event, Outcome, Plan, Step, Task, Tasks, Ticks, ToolKind, Where
from phoenix.text import digest, keep_latest, one_line

KINDS: dict[str, ToolKind] = {
    "Read": "read",
    "Edit": "edit",
    "MultiEdit": "edit",
    "NotebookEdit": "edit",
    "Write": "write",
    "Bash": "shell",
    "PowerShell": "shell",
    "AskUserQuestion": "ask",
    "ExitPlanMode": "plan",
    "exit_plan_mode": "plan",
    "Agent": "agent",
    "Task": "agent",
}
_PLAN_LIMIT = 30_000  # characters
_REFUSED = ("The user doesn't want to", "User chose to stay in plan mode")
_SAID = re.compile(r"(?:the user said|following reason for the rejection):\s*")
_NOT_THEIR_WORDS = ("The user wants to clarify these questions", "The user has indicated they have provided enough")
_AFTERWORD = "\n\nNote: The user's next message"
# Early 2.0 clients gave the reason for refusing an edit as the edit's error. The client's own errors start like this.
_BARE_REASON_VERSION = re.compile(r"2\.0\.\d$")
_TOOL_ERROR = re.compile(
    r"<|\[|Error|E[A-Z]{3,}|File |String |Found |No changes|Permission|Claude |\w+ (?:operation|hook)"
)
_TICKED_LINE = re.compile(r"^.{0,200}?(?:\[[ xX]\]|✅).*", re.MULTILINE)
_PLAN_FILE = re.compile(r"^Your plan has been saved to: (.+)", re.MULTILINE)


def called(where: Where, block: Row, state: ReaderState) -> list[Event]:
    """Remember a call until its result comes."""
    tool, given = name(block["name"]), block.get("input") or {}
    call = Call(tool=tool, path=name(given.get("file_path") or given.get("notebook_path") or ""))
    state.calls[identifier(block.get("id"))] = call
    keep_latest(state.calls, 64)
    kind = KINDS.get(tool, "other")
    if kind == "shell":
        call.command = ends(given.get("command") or "", 1000, 400)
        call.text = head(given.get("description") or "", 120) if given.get("run_in_background") else ""
    elif kind == "read":
        call.before = digest(f"{given.get('offset')}+{given.get('limit')}")
    elif call.path:
        _note_edit(call, given.get("edits") or [given])
    elif kind == "ask":
        call.questions = _questions(given)
    else:
        return _other_call(where, call, given)
    return []


def _note_edit(call: Call, edits: list[Row]) -> None:
    new = "\n".join(edit.get("new_string") or edit.get("content") or edit.get("new_source") or "" for edit in edits)
    call.before = digest("\n".join(edit.get("old_string") or "" for edit in edits)) if "Edit" in call.tool else ""
    call.after, call.excerpt = digest(new), head(new, 300)
    if call.path.endswith(".md") and ("[" in new or "✅" in new):
        call.text = head("\n".join(_TICKED_LINE.findall(new[:100_000])), 4000)


def _other_call(where: Where, call: Call, given: Row) -> list[Event]:
    if KINDS.get(call.tool) == "plan":
        plan = prose(given.get("plan") or "")
        call.text = plan[:_PLAN_LIMIT]  # older clients do not repeat it in the result
        return [Plan(*where, plan, "proposed", name(given.get("planFilePath") or ""))]
    if call.tool == "TodoWrite":
        todos = enumerate(given["todos"])
        return [Tasks(*where, [Task(str(n), head(t["content"], 400), head(t["status"], 20)) for n, t in todos], True)]
    if call.tool == "TaskUpdate":
        task = Task(
            head(str(given["taskId"]), 40), head(given.get("subject", ""), 400), head(given.get("status", ""), 20)
        )
        return [Tasks(*where, [task], False)] if task.status else []
    asked = map(given.get, ("subject", "description", "pattern", "url", "query", "skill"))
    call.command = head(next((value for value in asked if isinstance(value, str)), ""), 400)
    return []


def returned(where: Where, block: Row, row: Row, state: ReaderState) -> list[Event]:
    """Return the step that a result completes, and whatever the user said in it."""
    call_id = identifier(block.get("tool_use_id"))
    call = state.calls.pop(call_id, None) or Call(tool="")
    state.answered[:] = [*state.answered[-15:], call_id]
    text = text_of(block.get("content"))
    details = found if isinstance(found := row.get("toolUseResult"), dict) else {}
    outcome, reason = _outcome_and_refusal_reason(block, row, call, text)
    step = _step(where, call, outcome, text)
    events: list[Event] = [step]
    if step.kind == "plan" and outcome != "failed":
        events.append(_judged_plan(where, call, details, text, approved=outcome == "ok"))
    elif outcome == "ok":
        events += _new_task_or_answers(where, call, details, text)
        events += jobs.in_result(step, call, details, state)
        events += [Ticks(*where, call.path, call.text)] if step.edits and call.text else []
    if reason:
        events.append(prompt_of(where, reason, "rejection", "" if step.kind == "plan" else one_line(step.label, 120)))
    return events


def _judged_plan(where: Where, call: Call, details: Row, text: str, *, approved: bool) -> Plan:
    saved = _PLAN_FILE.search(text[:1000])
    path = name(details.get("filePath") or (saved[1] if saved else ""))
    return Plan(*where, prose(details.get("plan") or "") or call.text, "approved" if approved else "rejected", path)


def _step(where: Where, call: Call, outcome: Outcome, text: str) -> Step:
    kind, output, after = KINDS.get(call.tool, "other"), "", call.after
    if outcome == "failed" or (outcome == "ok" and kind == "shell"):
        output = ends(text, 400, 900) if outcome == "failed" else ends(text, 150, 500)
    elif kind == "read":
        after = digest(text)
    return Step(
        *where, call.tool, kind, outcome, call.path, call.command, output, len(text), call.before, after, call.excerpt
    )


def _new_task_or_answers(where: Where, call: Call, details: Row, text: str) -> list[Event]:
    if call.tool == "TaskCreate":
        number = re.search(r"#(\d+)", text[:100])
        task_id = str(details.get("task", {}).get("id") or (number[1] if number else where[0]))
        return [Tasks(*where, [Task(head(task_id, 40), call.command, "pending")], False)]
    is_menu = KINDS.get(call.tool) == "ask" or (not call.tool and "questions" in details)
    return list(_answers(where, call.questions or _questions(details), details, text)) if is_menu else []


def _outcome_and_refusal_reason(block: Row, row: Row, call: Call, text: str) -> tuple[Outcome, str]:
    if row.get("toolDenialKind") == "user-rejected" or (block.get("is_error") and text.startswith(_REFUSED)):
        said = _SAID.search(text)
        reason = row.get("userFeedback") or (text[said.end() :].partition(_AFTERWORD)[0] if said else "")
        return "rejected", "" if reason.lstrip().startswith(_NOT_THEIR_WORDS) else human_text(reason)
    if text.startswith(INTERRUPTED):
        return "interrupted", ""
    if not block.get("is_error"):
        return "ok", ""
    if call.after and _BARE_REASON_VERSION.match(str(row.get("version"))) and not _TOOL_ERROR.match(text):
        return "rejected", human_text(text)
    return "failed", ""


def _questions(given: Row) -> dict[str, dict[str, str]]:
    return {
        prose(asked["question"]): {
            prose(option["label"]): head(option.get("description") or "", 400) for option in asked.get("options", ())
        }
        for asked in given.get("questions", ())
    }


def _answers(where: Where, questions: dict[str, dict[str, str]], details: Row, text: str) -> Iterator[Answer]:
    answers: dict[str, Any] = details.get("answers") or {}
    if not answers:  # only the sentence that the model was given: "question"="answer", "question"="answer". You can…
        text = prose(text)
        for question in questions:
            rest = text.partition(f'"{question}"="')[2]
            answers[question] = re.split(r'", "|"\. |"\.?$', rest, maxsplit=1)[0]
    for question, answer in answers.items():
        said = prompt_of(where, prose(", ".join(answer) if isinstance(answer, list) else answer)).text
        notes = prose((details.get("annotations") or {}).get(question, {}).get("notes") or "")
        asked = prose(question)
        yield from (Answer(*where, asked, words, questions.get(asked, {})) for words in (said, notes) if words)
