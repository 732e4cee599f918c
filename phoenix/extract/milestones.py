"""What a session is known by afterwards: its title, its commits and its pull requests."""

import re

from phoenix.model import Commit, Ledger, Step, Titled
from phoenix.text import one_line

_MOST = 50
_COMMITTING = re.compile(r"\bgit\b[^;&|\n]{0,200}? (?:commit|revert|cherry-pick)\b")
_COMMITTED = re.compile(r"^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.+)", re.MULTILINE)
_LISTED = re.compile(r"^([0-9a-f]{7,40}) (?:\(HEAD[^)]*\) )?(.{8,})", re.MULTILINE)
_OPENING = re.compile(r"\b(?:gh pr|glab mr) create\b")
_ADDRESS = re.compile(r"https://[\w./-]{1,200}/(?:pull|merge_requests)/[0-9]{1,9}\b")


def read_title(ledger: Ledger, event: Titled) -> None:
    if event.by_user or not ledger.is_renamed:
        ledger.title, ledger.is_renamed = one_line(event.text, 100), event.by_user


def read_step(ledger: Ledger, step: Step) -> None:
    """Take in what git or the forge's own tool says that it has made. A later part of the command may have failed."""
    if "git" in step.command and _COMMITTING.search(step.command):
        made = [Commit(sha=sha, subject=one_line(text, 120), line=step.line) for sha, text in _commits(step)]
        earlier = ledger.commits[:-1] if made and "--amend" in step.command.partition("\n")[0] else ledger.commits
        ledger.commits = [*earlier, *made][-_MOST:]
    if " create" in step.command and _OPENING.search(step.command):
        for address in _ADDRESS.findall(step.output):
            note_pull_request(ledger, address)


def _commits(step: Step) -> list[tuple[str, str]]:
    """Return each commit's hash and subject. A quiet one shows only if the command goes on to list it."""
    listed = [(sha, text) for sha, text in _LISTED.findall(step.output) if text.strip() in step.command]
    return _COMMITTED.findall(step.output) or (listed[:1] if step.outcome == "ok" else [])


def note_pull_request(ledger: Ledger, address: str) -> None:
    if _ADDRESS.fullmatch(address) and address not in ledger.pull_requests:
        ledger.pull_requests = [*ledger.pull_requests, address][-_MOST:]
