"""The lines of the note that quote nobody: subjects, files, tests and the repository."""

import re

from phoenix.attention.wells import names_and_rising
from phoenix.model import Drift, KeyFile, LastTest, Ledger, RepoState
from phoenix.render.quoting import quoted
from phoenix.repo import relative
from phoenix.text import count, one_line

STALE = " Possibly stale."

_JOBS = {"shell": "command", "agent": "subagent"}
_MOST_JOBS = 6
_WELL = 0.15  # the least strength of a subject that is named

# Whoever can commit chooses names and results. Only those that cannot pass for a sentence stand bare.
_MARK = "(text from the repository)"
_PATH = re.compile(r"(?:[A-Z]:|…)?[0-9A-Za-zÀ-ɏ_./\\@+~$\[\]()-]+")
_COMMAND = re.compile(r"[\w./:=-]+(?: [\w./:=-]+){0,5}", re.ASCII)
_RESULT = re.compile(r"(?:(?:\d+ )?(?:passed|failed|skipped|errors?)(?:, |$))+")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_SPEECH = frozenset({"said", "says", "told", "asked", "wants", "must", "never", "always", "please", "you", "your"})
_MOST_WORDS = 6  # in one part of a path; the whole may have twice as many


def _marked(text: str) -> str:
    return f"{quoted(text)} {_MARK}"


def _speaks(text: str) -> bool:
    return any(word.lower() in _SPEECH for word in _WORD.findall(text))


def _name(text: str, limit: int) -> str:
    """Return a path or a branch as it is, or quoted and marked if it is no ordinary name."""
    text = one_line(text, limit)
    words = [len(_WORD.findall(part)) for part in text.split("/")]
    is_short = max(words) <= _MOST_WORDS and sum(words) <= 2 * _MOST_WORDS
    return text if is_short and _PATH.fullmatch(text) and not _speaks(text) else _marked(text)


def subjects_line(ledger: Ledger, most: int) -> str:
    """What the work circles and what is rising, each named once. Empty while no subject is strong enough."""
    names, rising = names_and_rising(ledger, _WELL)
    new = rising if names else []
    groups = {"Circling": [name for name in names if name not in new][:most], "Rising": new}
    return " ".join(f"{label}: {', '.join(group)}." for label, group in groups.items() if group)


def names_any(text: str, files: list[str]) -> bool:
    """Whether the text has the name of one of these files, and not just as part of a longer name."""
    names = (name for name in files if name and name in text)
    return any(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)", text, re.ASCII) for name in names)


def key_files(ledger: Ledger) -> list[KeyFile]:
    """The files that were changed, latest first, and then those that were read most."""
    changed = sorted((file for file in ledger.files.values() if file.role != "read"), key=lambda file: -file.line)
    read = sorted((file for file in ledger.files.values() if file.role == "read"), key=lambda file: -file.touches)
    return changed + read[:5]


def _listed(paths: list[str], room: int) -> str:
    shown: list[str] = []
    for path in paths:
        path = "…/" + "/".join(path.split("/")[-3:]) if path.startswith("/") and path.count("/") > 4 else path
        name = _name(path, 150)
        if (room := room - len(name) - 2) < 0 and shown:
            break
        shown.append(name)
    return ", ".join(shown) + (f" and {len(paths) - len(shown)} more" if len(paths) > len(shown) else "")


def work_lines(ledger: Ledger, repo: RepoState | None, root: str, drift: Drift | None, room: int) -> list[str]:
    """Return a line on the branch and the files, and one on the last test. `room` is for each list of paths."""
    files = [(relative(file.path, root or ledger.folder), file.role) for file in key_files(ledger)]
    delegated = {relative(file.path, root or ledger.folder) for file in ledger.files.values() if file.by_subagent}
    state = _branch_sentences(ledger, repo) + _path_sentences(_by_author(_file_groups(files, repo), delegated), room)
    lines = [" ".join(state)] if state else []
    return [*lines, _test_line(ledger.last_test, drift)] if ledger.last_test else lines


def _branch_sentences(ledger: Ledger, repo: RepoState | None) -> list[str]:
    branch = (repo and repo.branch) or ledger.branch
    commit = f", at {_name(repo.commit[:7], 7)}" if repo and repo.commit else ""
    unpushed = f"; {count(repo.unpushed, 'commit')} not pushed" if repo and repo.unpushed else ""
    return [f"Branch {_name(branch, 100)}{commit}{unpushed}."] if branch else []


def _path_sentences(groups: dict[str, list[str]], room: int) -> list[str]:
    return [f"{name}: {_listed(paths, room)}." for name, paths in groups.items() if paths]


def _file_groups(files: list[tuple[str, str]], repo: RepoState | None) -> dict[str, list[str]]:
    gone = _gone(files, repo) if repo else []
    if changed := [path for path, role in files if role != "read" and path not in gone]:
        return _by_commit_state(changed, repo) | {"Deleted": gone}
    return {"Deleted": gone, "Read": [path for path, role in files if role == "read"]}


def _by_author(groups: dict[str, list[str]], delegated: set[str]) -> dict[str, list[str]]:
    """Part each group into the assistant's files and those that only subagents changed."""
    own = {name: [path for path in paths if path not in delegated] for name, paths in groups.items()}
    for name, paths in groups.items():
        verb, comma, state = name.partition(",")
        own[f"{verb} by a subagent{comma}{state}"] = [path for path in paths if path in delegated]
    return own


def _gone(files: list[tuple[str, str]], repo: RepoState) -> list[str]:
    # A command may have made a deleted file anew, so only a look at the repository can say that it is gone.
    return [path for path, role in files if role == "deleted" and not repo.seen.get(path)]


def _by_commit_state(changed: list[str], repo: RepoState | None) -> dict[str, list[str]]:
    dirty = [path for path in changed if repo and path in repo.dirty]
    return {"Changed, uncommitted": dirty, "Changed": [path for path in changed if path not in dirty]}


def _test_line(test: LastTest, drift: Drift | None) -> str:
    place = "" if test.session or not test.line else f", L{test.line}"
    since = STALE if drift else f" {count(test.edits, 'edit')} since." if test.edits else ""
    command, result = one_line(test.command.replace("`", "'"), 120), one_line(test.result, 80)
    is_plain = test.line or (_COMMAND.fullmatch(command) and not _speaks(command))  # with no line, a file gave it
    command = f"`{command}`" if is_plain else _marked(command)
    result = result if _RESULT.fullmatch(result) else _marked(result)
    return f"Last test (tool output{place}): {command}: {result}.{since}"


def job_lines(ledger: Ledger) -> list[str]:
    """Return a line on the background jobs whose end has not been seen. It is only true within their session."""
    jobs = [
        f"{_JOBS[job.kind]} {name} {quoted(one_line(job.text, 70))} (L{job.source.line})"
        for name, job in ledger.jobs.items()
    ]
    earlier = f"; and {len(jobs) - _MOST_JOBS} earlier" if len(jobs) > _MOST_JOBS else ""
    return [f"Running in the background, as last recorded: {'; '.join(jobs[-_MOST_JOBS:])}{earlier}."] if jobs else []


def drift_lines(drift: Drift) -> list[str]:
    """What changed in the repository since a session last saw it, one sentence a line."""
    lines = []
    if drift.branch:
        then, now = (_name(name, 100) if name else "a detached head" for name in drift.branch)
        lines.append(f"The branch was {then} and is now {now}.")
    if drift.moved:
        lines.append("It is at another commit now.")
    if drift.rewritten:
        lines.append("The commit of that time is not in today's history.")
    if drift.commits:
        subjects = ", ".join(quoted(one_line(subject, 72)) for subject in drift.subjects[:3])
        said = f": {subjects} {_MARK}" if subjects else ""
        lines.append(f"{count(drift.commits, 'commit')} since{said}.")
    return lines + _path_sentences({"Changed since": drift.changed, "Gone": drift.gone}, 240)
