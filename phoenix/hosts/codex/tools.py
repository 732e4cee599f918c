"""Tool calls and their results, including the answers that people give to the model's questions."""

import json
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from phoenix.hosts.codex.state import Call, Question, ReaderState
from phoenix.hosts.fields import Fields, ends, head, identifier, name, prose
from phoenix.hosts.private import without_private
from phoenix.model import Answer, Event, Outcome, Step, Task, Tasks, Ticks, ToolKind, Where
from phoenix.text import digest, keep_latest

Row = dict[str, Any]
ANSWERS = "send_user_message_question_reply"

_SHELLS = ("exec_command", "shell", "shell_command", "local_shell", "container.exec")
_OUTCOMES: dict[object, Outcome] = {"completed": "ok", "failed": "failed", "declined": "rejected"}
_EXIT = re.compile(r'^(?:Process exited with code|Exit code:) (-?\d+)$|"exit_code": ?(-?\d+)', re.MULTILINE)
_RUNNING = re.compile(r"^Process running with session ID (\d+)$", re.MULTILINE)
_REFUSED = re.compile(r"rejected by user|aborted by user")
_SCRIPTED_COMMAND = re.compile(r"""\bexec_command\(\s*\{\s*"?cmd"?:\s*("(?:[^"\\]|\\.)*")""")
_PATCHED = re.compile(r"\*\*\* (?:Add|Update|Delete) File: ([^\n\\]{1,500})")
_TICKED_LINE = re.compile(r"^.{0,200}?(?:\[[ xX]\]|✅).*", re.MULTILINE)
_MOST_FILES = 200  # of one patch


def text_of(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(part["text"] for part in content if isinstance(part, dict) and "text" in part)
    return content if isinstance(content, str) else ""


def _command_line(command: Any) -> str:
    """Return a command without the shell that the client ran it in."""
    if isinstance(command, list):
        is_script = len(command) > 2 and command[-2] in ("-lc", "-c", "-Command")
        command = command[-1] if is_script else shlex.join(command)
    return ends(command or "", 1000, 400)


def _shell_step(where: Where, command: str, outcome: Outcome, output: str) -> Step:
    shown = {"failed": ends(output, 400, 900), "ok": ends(output, 150, 500)}.get(outcome, "")
    return Step(*where, "shell", "shell", outcome, command=command, output=shown, size=len(output))


def command_ran(where: Where, item: Row) -> list[Event]:
    outcome = _OUTCOMES.get(item.get("status"), "interrupted")
    return [_shell_step(where, _command_line(item.get("command")), outcome, item.get("aggregated_output") or "")]


def files_changed(where: Where, item: Row) -> list[Event]:
    outcome = _OUTCOMES.get(item.get("status"), "ok" if item.get("success") else "failed")
    changes = list((item.get("changes") or {}).items())[:_MOST_FILES]
    return [event for path, change in changes for event in _changed(where, name(path), change, outcome)]


def _changed(where: Where, path: str, change: Row, outcome: Outcome) -> Iterator[Event]:
    if change.get("type") == "delete" or change.get("move_path"):  # a step has no kind for that, but a command tells it
        yield _shell_step(where, shlex.join(["rm", path]), outcome, "")
        if not (path := name(change.get("move_path") or "")):
            return
    lines = (change.get("unified_diff") or "").split("\n")
    old, new = ("\n".join(line[1:] for line in lines if line.startswith(sign)) for sign in "-+")
    kind: ToolKind = "write" if change.get("type") == "add" or change.get("move_path") else "edit"
    new = change.get("content") or new
    before = digest(old) if kind == "edit" else ""
    yield Step(*where, "apply_patch", kind, outcome, path, before=before, after=digest(new), excerpt=head(new, 300))
    if outcome == "ok" and path.endswith(".md") and (ticked := _TICKED_LINE.findall(new[:100_000])):
        yield Ticks(*where, path, head("\n".join(ticked), 4000))


def server_called(where: Where, item: Row) -> list[Event]:
    """Return the step of an MCP tool. Its result is left out."""
    call, result = item.get("invocation") or item, Fields(item.get("result"))
    has_failed = item.get("status") == "failed" or result.at("Err") or result.at("Ok", "isError")
    return [Step(*where, name(f"{call.get('server')}.{call.get('tool')}"), "other", "failed" if has_failed else "ok")]


def called(where: Where, row: Row, state: ReaderState, *, has_items: bool) -> list[Event]:
    """Remember a call until its result comes, unless another row will tell of it."""
    tool, script, given = name(row.get("name") or ""), text_of(row.get("input")), _object(row.get("arguments"))
    if tool == "update_plan":  # a list that cannot be read still outdates the one before
        steps = enumerate(given.get("plan") or ())
        return [Tasks(*where, [Task(str(n), head(s["step"], 400), head(s["status"], 20)) for n, s in steps], True)]
    call = Call(tool, path=name(found[1]) if (found := _PATCHED.search(script)) else "")
    if tool.startswith("request_user_input"):
        _note_questions(given, state)
    elif not has_items:
        call.command = _command_of(tool, script, given, state)
    if call.path or call.command or tool == "request_user_input":
        state.calls[identifier(row.get("call_id"))] = call
        keep_latest(state.calls, 64)
    return []


def _object(text: object) -> Row:
    with suppress(ValueError, TypeError):
        return dict(json.loads(str(text)))
    return {}


def _command_of(tool: str, script: str, given: Row, state: ReaderState) -> str:
    if tool in _SHELLS:
        return _command_line(given.get("cmd") or given.get("command"))
    if tool == "write_stdin":
        return state.running.get(str(given.get("session_id")), "")
    found = _SCRIPTED_COMMAND.findall(script) if tool == "exec" else []
    return _command_line(_object(f'{{"cmd": {found[0]}}}').get("cmd")) if len(found) == 1 else ""


def returned(where: Where, row: Row, state: ReaderState) -> list[Event]:
    if not (call := state.calls.pop(identifier(row.get("call_id")), None)):
        return []
    text = text_of(row.get("output"))
    if call.tool == "request_user_input":
        answers = _object(text).get("answers") or {}
        return [each for key, chosen in answers.items() for each in _answers(where, key, chosen["answers"], state)]
    if call.path and "apply_patch verification failed" in text[:300]:  # a patch that does not fit has no other row
        return [Step(*where, "apply_patch", "edit", "failed", call.path, output=ends(text, 400, 900))]
    return _command_returned(where, call.command, text, state) if call.command else []


def _command_returned(where: Where, command: str, text: str, state: ReaderState) -> list[Event]:
    """Older rollouts tell how a command ended only in the lines that the client puts before its output."""
    facts, _, output = text.partition("Output:\n")
    if result := _object(output or text):  # from a script, or from the oldest tool
        code = result.get("exit_code", Fields(result).at("metadata", "exit_code"))
        facts, output = f'"exit_code": {code}', text_of(result.get("output"))
    if running := _RUNNING.search(facts):
        state.running[running[1]] = command
        keep_latest(state.running, 20)
        return []
    if ending := _EXIT.search(facts):
        return [_shell_step(where, command, "failed" if int(ending[1] or ending[2]) else "ok", output)]
    if refusal := _REFUSED.search(facts[:200]):
        return [_shell_step(where, command, "rejected" if "rejected" in refusal[0] else "interrupted", "")]
    return [Step(*where, "shell", "other", "ok", command=command)]  # of which nothing can be claimed


def _note_questions(given: Row, state: ReaderState) -> None:
    for asked in given.get("questions") or ():
        text = prose(asked.get("question") or asked.get("title") or "")
        options = [{"label": each} if isinstance(each, str) else each for each in asked.get("options") or ()]
        offered = {prose(each["label"]): head(each.get("description") or "", 400) for each in options}
        state.questions[name(asked.get("id") or text)] = Question(text, offered)
    keep_latest(state.questions, 20)


def _answers(where: Where, key: str, given: list[str], state: ReaderState, question: str = "") -> Iterator[Answer]:
    asked = state.questions.get(name(key))
    for answer in given:
        if words := prose(without_private(answer.removeprefix("user_note:"))):
            # Without the menu, the words may be an option that the model wrote.
            yield Answer(*where, asked.text if asked else question, words, asked.options if asked else {words: ""})


def answered(where: Where, text: str, state: ReaderState) -> list[Event]:
    """Return the answers in a prompt that the client has made of them."""
    given = json.loads(text.partition(f"<{ANSWERS}>")[2].rpartition(f"</{ANSWERS}>")[0])
    replies = [(prose(each["question"]), each["answer"]) for each in (given if isinstance(given, list) else [given])]
    return [each for question, answer in replies for each in _answers(where, question, [answer], state, question)]
