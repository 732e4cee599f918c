"""What the tool calls show: which files the work is in, and how the tests last ran."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, takewhile

from phoenix.ledger import branches
from phoenix.model import KeyFile, LastTest, Ledger, Step
from phoenix.text import one_line, slashed

MOST_FILES = 60

_RUNNER = re.compile(
    r"(?:^|[\s/])(?:pytest|py\.test|unittest|tox|nox|jest|vitest|mocha|rspec|phpunit|ctest|bats|gotestsum|nextest"
    r"|(?:go|cargo|npm|pnpm|yarn|bun|deno|make|just|mise|mvnw?|gradlew?|dotnet|mix|swift|flutter|rake|rails|playwright"
    r"|manage\.py)(?: run| -\S{1,30}){0,3} (?:test|check\b)[\w:-]{0,30})(?=\s|$)"
)
_HINTS = ("test", "check", "ox", "jest", "mocha", "spec", "unit", "bats")  # far quicker to look for
_COMMANDS = re.compile(r"&&|\|\||[;|\n]")
_NOT_RUN = re.compile(r"\s*(?:echo|cat|grep|rg|git|gh|ls|which|sed|#|(?:uv )?pip|uv add|\w+ (?:install|add))\b")
_COUNT = re.compile(
    r"\b(?P<n>\d{1,7}) (?:tests? )?(?P<word>fail|error|pass|skip)(?:p?ed|ing|ures?|s)?\b", re.IGNORECASE
)
_COUNT_AFTER = re.compile(r"\b(?P<word>fail|error|pass|skip)(?:p?ed|ures|s)?[:=] {0,5}(?P<n>\d{1,7})\b", re.IGNORECASE)
_FAILED = re.compile(r"^(?:--- )?FAIL|^not ok|\*\*\*Failed", re.MULTILINE)
_PASSED = re.compile(r"^(?:ok|OK|PASS)\b", re.MULTILINE)
_TIMED = re.compile(r" in \d+\.\d+s\b")  # the last line of pytest, and not of a compiler
_WORDS = {"fail": "failed", "error": "error", "pass": "passed", "skip": "skipped"}

_QUOTED = re.compile(r"""'[^'\n]{0,500}'|"[^"\n]{0,500}"|[^\s;&|<>]{1,500}|>>?|<<?|&&|[;&|\n]""")
_MAY_WRITE = re.compile(r">|\b(?:sed|perl|tee|touch|rm|mv|cp)\b")
_FILE = re.compile(r"~/[^$*?{}()`=]*\.phoenix\.yaml|[^$*?{}()`=~-][^$*?{}()`=]*\.\w{1,8}|(?:[\w./-]*/)?[A-Z]\w*file")
_HOST_FILES = re.compile(r"/\.\w+/(?:projects|plans)/")  # where a host keeps its notes and plans
_ROLES = {"edit": "edited", "write": "created", "tee": "edited", "touch": "created", "rm": "deleted"}  # by tool
_SCRATCH = ("/tmp/", "/dev/", "/var/folders/", "/private/")


def test_result(step: Step) -> str:
    """Return how a test run ended, as in "1 failed, 6 passed". Empty if the step is no test run."""
    if step.outcome not in ("ok", "failed") or step.kind != "shell" or not test_command(step.command):
        return ""
    if counts := _test_counts(step.output):
        shown = _WORDS | {"error": "errors"} if counts["error"] > 1 else _WORDS
        return ", ".join(f"{counts[word]} {shown[word]}" for word in shown if counts[word])
    return _passed_or_failed(step)


def _test_counts(output: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for line in output.split("\n"):
        found = list(_COUNT.finditer(line)) or _COUNT_AFTER.finditer(line)
        tally = Counter({match["word"].lower(): int(match["n"]) for match in found})
        if tally["pass"] or tally["fail"] or (tally["error"] and _TIMED.search(line)):
            in_parts = line.startswith("test result") or line.endswith(" failing")  # cargo; mocha
            counts = counts + tally if in_parts else tally
    return counts


def _passed_or_failed(step: Step) -> str:
    if step.outcome == "failed" or _FAILED.search(step.output):
        return "failed"
    return "passed" if _PASSED.search(step.output) or "|" not in step.command else ""  # a pipe hides the exit status


def test_command(command: str) -> str:
    """Return the part of a command line that runs tests, if any does."""
    if not any(hint in command for hint in _HINTS) or not _RUNNER.search(command):
        return ""
    parts = _COMMANDS.split(command.partition("<<")[0])
    return next((part for part in parts if _RUNNER.search(part) and not _NOT_RUN.match(part)), "")


def note_step(ledger: Ledger, step: Step) -> bool:
    """Record the step's files and test result. True if it went wrong."""
    if step.outcome == "ok":
        note_files(ledger, step)
        branches.follow_command(ledger, step.command if step.kind == "shell" else "")
    if result := test_result(step):
        command = one_line(test_command(step.command).replace("2>&1", ""), 120)
        ledger.last_test = LastTest(command=command, result=result, line=step.line)
    return step.outcome == "failed" or "failed" in result or "error" in result


def note_files(ledger: Ledger, step: Step, *, by_subagent: bool = False) -> None:
    """Record the files that a successful step read or changed."""
    if step.path:
        _touch(ledger, slashed(step.path), _ROLES.get(step.kind, "read"), step.line, by_subagent)
    elif step.kind == "shell" and _MAY_WRITE.search(step.command):
        for path, role in _written(step.command, slashed(ledger.folder)):
            _touch(ledger, path, role, step.line, by_subagent)


def may_change_things(step: Step) -> bool:
    """Whether a step is work, and not only a look."""
    return step.kind in ("edit", "write", "shell", "agent")


def _touch(ledger: Ledger, path: str, role: str, line: int, by_subagent: bool) -> None:
    if is_outside_the_work(path, ledger.folder):
        return
    if role != "read" and ledger.last_test:
        ledger.last_test.edits += 1
    if not (known := ledger.files.get(path)):
        ledger.files[path] = KeyFile(path=path, role=role, line=line, by_subagent=by_subagent)
    elif role == "deleted" and known.role == "created":
        del ledger.files[path]
    else:
        if role != "read":
            known.by_subagent = by_subagent and (known.by_subagent or known.role == "read")
        known.branch = known.branch if role == "read" else ""
        known.line, known.touches, known.role = line, known.touches + 1, _role_after(known.role, role)
    if len(ledger.files) > MOST_FILES:
        others = (each for each in ledger.files.values() if each.path != path)
        del ledger.files[min(others, key=lambda each: (each.role != "read", each.line)).path]


def is_outside_the_work(path: str, folder: str) -> bool:
    if path.endswith(".phoenix.yaml"):  # so that the model's edit of a checkpoint is not taken for the user's
        return False
    path = slashed(path)
    inside = bool(folder) and path.startswith(f"{slashed(folder)}/")
    is_scratch = path.startswith(_SCRATCH) or "/AppData/Local/Temp/" in path
    return bool(_HOST_FILES.search(path)) or (is_scratch and not inside)


def _role_after(before: str, now: str) -> str:
    if now == "deleted":
        return now
    return "edited" if now != "read" and before in ("read", "deleted") else before


def _written(command: str, folder: str) -> Iterator[tuple[str, str]]:
    """The files that a shell command plainly changes. A here-document is data, so reading ends with its first line."""
    before, mark, after = command.partition("<<")
    words: list[str] = []
    for word in [*_QUOTED.findall(before + mark + after.partition("\n")[0]), ";"]:
        if word not in ("&&", ";", "&", "|", "\n"):
            words.append(word if word in ("'>'", '">"') else word.strip("'\""))
            continue
        if words[:1] == ["cd"] and len(words) > 1:
            folder = _joined(folder, words[1])
        for path, role in _targets(words[1:] if words[:1] in (["git"], ["sudo"]) else words):
            if _FILE.fullmatch(path):
                yield posixpath.normpath(_joined(folder, path)), role
        words = []


def _joined(folder: str, path: str) -> str:
    return slashed(path) if path[1:2] == ":" else posixpath.join(folder, path)


def _targets(words: list[str]) -> Iterator[tuple[str, str]]:
    yield from ((path, "edited") for sign, path in pairwise(words) if sign in (">", ">>"))
    match words[:1] + _operands(words):
        case ["sed" | "perl", _, *paths] if any(re.fullmatch(r"-[a-zA-Z]?i\S*|--in-place\S*", word) for word in words):
            yield from ((path, "edited") for path in paths)
        case ["tee" | "touch" | "rm" as program, *paths]:
            yield from ((path, _ROLES[program]) for path in paths)
        case ["cp", _, new]:
            yield new, "created"
        case ["mv", old, new]:
            yield from ((new, "created"), (old, "deleted"))


def _operands(words: list[str]) -> list[str]:
    arguments = takewhile(lambda word: not word.startswith(("<", ">")), words[1:])
    return [word for word in arguments if word and word[0] != "-"]
