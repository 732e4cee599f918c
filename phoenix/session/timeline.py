"""A session at a glance, as the user has corrected it: what it was, when, and what came of it."""

from dataclasses import dataclass

from phoenix.attention import sentences
from phoenix.ledger.curation import Curated
from phoenix.model import Commit, Ledger
from phoenix.render.quoting import without_markup
from phoenix.repo import relative
from phoenix.session.opened import OpenSession
from phoenix.text import one_line

_OUTCOME = 300  # characters
_SCRAP = 20  # a shorter sentence is a "Done!"


@dataclass(frozen=True, slots=True)
class Glance:
    id: str
    host: str  # as people know it
    title: str  # its name in the client, else its goal
    goal: str  # its first request
    started: float
    updated: float
    branch: str
    prompts: int
    outcome: str  # a model's account of where the work stands, else how the last reply begins
    outcome_line: int
    is_interrupted: bool  # the last request has no closing reply
    commits: list[Commit]
    pull_requests: list[str]
    files: list[str]  # that it changed, latest first


def glance(opened: OpenSession) -> Glance:
    session, kept = opened.session, opened.curated.without_forgotten
    ledger = opened.without_excluded(opened.curated.view(session.ledger))
    goal = kept(session.title)
    aims = [item.text for item in ledger.live("aim") if not item.source.session]
    outcome, line = _outcome(ledger)
    if line < _outcome(session.ledger)[1] and not session.ledger.state:  # forgotten, and an earlier reply is no outcome
        outcome, line = "", 0
    changed = sorted(
        (file for file in ledger.files.values() if file.role != "read" and file.line), key=lambda f: -f.line
    )
    return Glance(
        id=session.id,
        host=opened.host.title,
        title=one_line(kept(ledger.title, paraphrases=True) or "".join(aims[-1:]) or goal or _continued(ledger), 100),
        goal=one_line(goal, 100),
        started=session.created,
        updated=session.active,
        branch=(session.repo and session.repo.branch) or ledger.branch,
        prompts=ledger.turn,
        outcome=outcome,
        outcome_line=line,
        is_interrupted=bool(ledger.turn) and ledger.exchange.state != "answered" and session.state != "live",
        commits=[_corrected(each, opened.curated) for each in ledger.commits],
        pull_requests=list(filter(kept, ledger.pull_requests)),
        files=list(filter(kept, (relative(file.path, session.folder) for file in changed))),
    )


def _corrected(commit: Commit, curated: Curated) -> Commit:
    subject = "" if curated.shows_forgotten(commit.subject) else curated.without_forgotten(commit.subject)
    return commit.model_copy(update={"subject": subject})


def _continued(ledger: Ledger) -> str:
    return f"Continued: {ledger.goal.text}" if ledger.goal else ""


def _outcome(ledger: Ledger) -> tuple[str, int]:
    if ledger.state:
        return one_line(ledger.state.text, _OUTCOME), ledger.state.source.line
    if not (own := [reply for reply in ledger.last_replies if not reply.source.session]):
        return "", 0
    lines = [line for line in without_markup(own[0].text[:1500]).split("\n") if not line.startswith(("#", "|", "```"))]
    said = [each for line in lines for each in sentences(line) if len(each) > _SCRAP] or [own[0].text]
    return one_line(" ".join(said[:3]), _OUTCOME), own[0].source.line
