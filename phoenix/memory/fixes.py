"""Errors, and what made them go away."""

import re
from dataclasses import replace
from hashlib import blake2s

from phoenix.attention import cues, sentences, terms
from phoenix.extract import test_result
from phoenix.memory.dialogue import observation
from phoenix.memory.records import Failure, Memory, Progress
from phoenix.memory.wording import pattern
from phoenix.model import Event, Reply, Step
from phoenix.text import keep_latest, one_line

_MOST_STEPS = 25  # steps. What passes later than that may have been mended by anything.
_MOST_OPEN, _MOST_FILES = 5, 8
_VARYING = re.compile(r"(?:[\w.~-]{0,80}/){1,30}|\b(?:0x)?[0-9a-f]{0,64}\d[0-9a-f]{0,64}\b")
_PLUMBING = re.compile(r"^cd \S+ && |\s(?:2>&1|\|\s?(?:tail|head|grep)\b.*|-[qvxs]{1,3}\b)")
_LOOKS = re.compile(r"(?:ls|cat|grep|rg|find|head|tail|sed -n|echo|which|pwd|wc|git (?:status|diff|log|show))\b")
_EXPLAINS = frozenset({"finding", "cause", "done", "effect"})


def error_in(output: str) -> str:
    """The line that says what went wrong, if it says enough to be told from other errors."""
    lines = [line.strip()[:300] for line in output[-4000:].split("\n")]
    for line in reversed(lines) if "Traceback (most recent" in output else lines:
        if pattern("error").search(line) and not pattern("no_error").search(line) and len(_essence(line)) >= 3:
            return one_line(line.removeprefix("E "), 200)
    return ""


def error_of(step: Step) -> str:
    failed = step.outcome == "failed" or ("fail" in step.output and "failed" in test_result(step))
    return error_in(step.output) if failed and step.kind == "shell" else ""


def only_looks(command: str) -> bool:
    return bool(_LOOKS.match(_PLUMBING.sub("", command)))


def _essence(error: str) -> list[str]:
    return terms(_VARYING.sub(" ", error))


def fingerprint(error: str) -> str:
    """A search term that is the same for the same error, whatever its folders, numbers and addresses."""
    return "0e" + blake2s(" ".join(_essence(error)).encode(), digest_size=6).hexdigest()


def explanation(text: str) -> str:
    """The first sentence that names a cause or a cure, with the next if it is short."""
    said = sentences(text[:1500])[:6]
    for n, sentence in enumerate(said):
        if cues(sentence) & _EXPLAINS:
            return one_line(" ".join(said[n : n + 2]) if len(sentence) < 60 else sentence, 240)
    return ""


def watch(progress: Progress, event: Event) -> list[Memory]:
    """The fixes that an event completes: a command that failed passes, after something was changed."""
    if isinstance(event, Reply):
        for failure in progress.failures.values():
            failure.story.breakthrough = failure.story.breakthrough or explanation(event.text)
            failure.story.outcome = failure.story.outcome or one_line(event.text, 240)
    return _watch_step(progress, event) if isinstance(event, Step) and (progress.failures or event.output) else []


def _watch_step(progress: Progress, step: Step) -> list[Memory]:
    failures, command, error = progress.failures, _PLUMBING.sub("", one_line(step.command, 300)), error_of(step)
    passed = step.outcome == "ok" and not error
    if passed and command in failures and "failed" not in test_result(step) and not error_in(step.output):
        return _fix(progress, step, failures.pop(command))
    _add_to_stories(failures, step, command, passed=passed)
    if error and not only_looks(command) and (command not in failures or failures[command].error != error):
        failures[command] = Failure(error=error, line=step.line)
        keep_latest(failures, _MOST_OPEN)
    return []


def _add_to_stories(failures: dict[str, Failure], step: Step, command: str, *, passed: bool) -> None:
    for name, failure in list(failures.items()):
        failure.steps += 1
        if failure.steps > _MOST_STEPS:
            del failures[name]
        elif passed and step.edits:
            failure.story.files = list(dict.fromkeys([*failure.story.files, step.path]))[:_MOST_FILES]
        elif passed and step.kind == "shell" and name != command and not only_looks(command):
            failure.story.command = one_line(command, 120)


def _fix(progress: Progress, event: Event, failure: Failure) -> list[Memory]:
    if not (failure.story.files or failure.story.command):  # it passed by itself
        return []
    fix = observation(event, progress.turn, "fix", "assistant", failure.error)
    return [
        replace(
            fix,
            type="bugfix",
            line=failure.line,
            why=failure.story.breakthrough or failure.story.outcome,
            story=failure.story.model_copy(update={"breakthrough": "", "outcome": "", "last_line": event.line}),
            extra=f"{fix.extra} {fingerprint(failure.error)}",
        )
    ]
