"""The lines of the note that quote nobody: subjects, files, tests and the repository."""

import re

from phoenix.attention.wells import names_and_rising
from phoenix.model import Drift, KeyFile, LastTest, Ledger, RepoState
from phoenix.render.quoting import quoted
from phoenix.repo import relative
from phoenix.text import count, one_line

STALE = " Possibly stale."

_WELL = 0.15  # the least strength of a subject that is named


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
        if (room := room - len(path) - 2) < 0 and shown:
            break
        shown.append(one_line(path, 150))
    return ", ".join(shown) + (f" and {len(paths) - len(shown)} more" if len(paths) > len(shown) else "")


def work_lines(ledger: Ledger, repo: RepoState | None, root: str, drift: Drift | None, room: int) -> list[str]:
    """Return a line on the branch and the files, and one on the last test. `room` is for each list of paths."""
    files = [(relative(file.path, root or ledger.folder), file.role) for file in key_files(ledger)]
    state = _branch_sentences(ledger, repo) + _path_sentences(_file_groups(files, repo), room)
    lines = [" ".join(state)] if state else []
    return [*lines, _test_line(ledger.last_test, drift)] if ledger.last_test else lines


def _branch_sentences(ledger: Ledger, repo: RepoState | None) -> list[str]:
    branch = (repo and repo.branch) or ledger.branch
    commit = f", at {repo.commit[:7]}" if repo and repo.commit else ""
    unpushed = f"; {count(repo.unpushed, 'commit')} not pushed" if repo and repo.unpushed else ""
    return [f"Branch {one_line(branch, 100)}{commit}{unpushed}."] if branch else []


def _path_sentences(groups: dict[str, list[str]], room: int) -> list[str]:
    return [f"{name}: {_listed(paths, room)}." for name, paths in groups.items() if paths]


def _file_groups(files: list[tuple[str, str]], repo: RepoState | None) -> dict[str, list[str]]:
    gone = _gone(files, repo) if repo else []
    if changed := [path for path, role in files if role != "read" and path not in gone]:
        return _by_commit_state(changed, repo) | {"Deleted": gone}
    return {"Deleted": gone, "Read": [path for path, role in files if role == "read"]}


def _gone(files: list[tuple[str, str]], repo: RepoState) -> list[str]:
    # A command may have made a deleted file anew, so only a look at the repository can say that it is gone.
    return [path for path, role in files if role == "deleted" and not repo.seen.get(path)]


def _by_commit_state(changed: list[str], repo: RepoState | None) -> dict[str, list[str]]:
    dirty = [path for path in changed if repo and path in repo.dirty]
    return {"Changed, uncommitted": dirty, "Changed": [path for path in changed if path not in dirty]}


def _test_line(test: LastTest, drift: Drift | None) -> str:
    place = "" if test.session or not test.line else f", L{test.line}"
    since = STALE if drift else f" {count(test.edits, 'edit')} since." if test.edits else ""
    command = one_line(test.command.replace("`", "'"), 120)
    return f"Last test (tool output{place}): `{command}`: {one_line(test.result, 80)}.{since}"


def drift_lines(drift: Drift) -> list[str]:
    """What changed in the repository since a session last saw it, one sentence a line."""
    lines = []
    if drift.branch:
        then, now = (one_line(name, 100) or "(none)" for name in drift.branch)
        lines.append(f"The branch was {then} and is now {now}.")
    if drift.rewritten:
        lines.append("The commit of that time is not in today's history.")
    if drift.commits:
        subjects = ", ".join(quoted(one_line(subject, 72)) for subject in drift.subjects[:3])
        lines.append(f"{count(drift.commits, 'commit')} since{': ' if subjects else ''}{subjects}.")
    return lines + _path_sentences({"Changed since": drift.changed, "Gone": drift.gone}, 240)
