"""Signs of a context that is wearing out: a fold over events, in bounded state, however they are batched."""

import re
from collections.abc import Iterable
from functools import cache, reduce

from phoenix import extract
from phoenix.health import corrections
from phoenix.health.records import Kind, Sign, Signs, Streak
from phoenix.model import Compacted, Event, Prompt, Reply, Rewind, Step
from phoenix.text import count, digest, keep_latest, one_line
from phoenix.yamlio import table

_MOST_FAILURES, _MOST_READS, _MOST_BOOT_FILES = 16, 48, 8
_VOLATILE = re.compile(r"[0-9a-f]*\d[\w.]*")  # times, ports, ids


@cache
def _pattern(*path: str) -> re.Pattern[str]:
    return re.compile(reduce(lambda section, name: section[name], path, table("signs")))


def advance(signs: Signs, events: Iterable[Event]) -> None:
    for event in events:
        if isinstance(event, Step):
            signs.steps, signs.answered = signs.steps + 1, event.line
            _step(signs, event)
        elif isinstance(event, Reply):
            signs.answered = event.line
        elif isinstance(event, Prompt) and event.via != "plan":
            signs.changed = signs.steps
            corrections.hear(signs, event, event.line)
        elif isinstance(event, Rewind):
            signs.corrections = [each for each in signs.corrections if each.line < event.since]
            signs.failures, signs.reads = {}, {}
        elif isinstance(event, Compacted):  # a new context has none of that output, and a new cache
            signs.reads, signs.boot_edits, signs.heavy, signs.largest = {}, {}, None, 0


def _step(signs: Signs, step: Step) -> None:
    if step.size >= table("signs")["heavy"]:
        _count_heavy_output(signs, step)
    if step.outcome == "failed" or (step.outcome == "ok" and _tests_failed(step)):
        _failed(signs, step)
    elif step.outcome == "ok":
        if signs.failures:
            signs.failures.pop(_key(step), None)
        if step.kind == "read":
            read = _again(signs.reads, f"{step.path} {step.before}", step.path, step.after, step, _MOST_READS)
            read.size += step.size
        elif step.edits:
            signs.changed = signs.steps
        if path := _boot_file(step):
            _again(signs.boot_edits, path, path, "", step, _MOST_BOOT_FILES)


def _count_heavy_output(signs: Signs, step: Step) -> None:
    heavy = signs.heavy = signs.heavy or Streak(subject="", first=step.line, line=step.line, times=0)
    heavy.times, heavy.size, heavy.line = heavy.times + 1, heavy.size + step.size, step.line
    if step.size > signs.largest:
        signs.largest, heavy.subject = step.size, _name(step)


def _tests_failed(step: Step) -> bool:
    """Whether tests failed behind a pipe, which hides the exit status."""
    return "|" in step.command and "fail" in step.output.lower() and "failed" in extract.test_result(step)


def _boot_file(step: Step) -> str:
    if step.edits:
        return step.path if step.path.endswith(".md") and _pattern("boot_file").search(step.path) else ""
    found = _pattern("boot_command").search(step.command) if step.kind == "shell" and ".md" in step.command else None
    return found[1] if found else ""


def _name(step: Step) -> str:
    return one_line(step.label, 120)


def _key(step: Step) -> str:
    return digest(f"{step.tool} {step.path} {step.before} {step.after if step.edits else ''} {one_line(step.command)}")


def _again(streaks: dict[str, Streak], key: str, subject: str, mark: str, step: Step, most: int) -> Streak:
    """Count one more time, or start again if the `mark` is another."""
    streak = streaks.pop(key, None)
    if streak and streak.mark == mark:
        streak.times, streak.line = streak.times + 1, step.line
    else:
        streak = Streak(subject=subject, first=step.line, line=step.line, mark=mark)
    streaks[key] = streak
    keep_latest(streaks, most)
    return streak


def _failed(signs: Signs, step: Step) -> None:
    if not (step.command or step.path) or _pattern("loop", "polling").search(step.command):
        return
    key = _key(step)
    if (known := signs.failures.get(key)) and signs.steps - known.step > table("signs")["loop"]["lapse"]:
        del signs.failures[key]
    # Another error, or another count of failed tests, is progress.
    mark = digest(_VOLATILE.sub("", step.output) + extract.test_result(step))
    streak = _again(signs.failures, key, _name(step), mark, step, _MOST_FAILURES)
    streak.in_a_row = streak.in_a_row + 1 if streak.times > 1 and signs.changed < streak.step else 1
    streak.step = signs.steps
    if streak.times == 2:
        lines = [line for line in step.output.split("\n") if line.strip() and not line.startswith("Exit code")]
        streak.detail = one_line(next(filter(_pattern("loop", "telling").search, lines), "".join(lines[-1:])), 100)


def loops(signs: Signs) -> list[Streak]:
    limits = table("signs")["loop"]
    return [
        each
        for each in signs.failures.values()
        if each.in_a_row >= limits["in_a_row"] or each.times >= limits["in_all"]
        if signs.steps - each.step <= limits["lapse"]
    ]


def _from_root(text: str, root: str) -> str:
    return text.replace(f"{root}/", "").replace(f"{root}\\", "") if root else text


def standing(signs: Signs, root: str = "") -> list[Sign]:
    """The signs that hold now, the gravest first. Paths are shown from `root`."""
    found: list[Sign] = []

    def add(kind: Kind, streaks: Iterable[Streak], text: str) -> None:
        for each in sorted(streaks, key=lambda streak: -streak.line)[:3]:
            subject = one_line(_from_root(each.subject, root), 160)
            found.append(
                Sign(
                    kind=kind,
                    text=text.format(subject, times=count(each.times, "time"), number=each.times, size=each.size),
                    subject=subject,
                    times=each.times,
                    first_line=each.first,
                    line=each.line,
                )
            )

    add("loop", loops(signs), "loop: `{}` has failed {times} with the same error")
    add("correction", corrections.repeated(signs), 'repeated correction: "{}"')
    reread = [each for each in signs.reads.values() if each.times >= table("signs")["reread"]]
    add("reread", reread, "re-read: {} was read {times} and has not changed")
    add(
        "heavy_output",
        [signs.heavy] if signs.heavy else [],
        "heavy tool output: {size:,} characters in {number} of the results, most from `{}`",
    )
    add("boot_edit", signs.boot_edits.values(), "boot file: {} was edited mid-session, which can cost the prompt cache")
    return found
