"""Subagents and background commands as the parent's transcript has them: their start, their end and their report."""

import html
import re

from phoenix.hosts.claude.blocks import Row, blocks
from phoenix.hosts.claude.speech import between
from phoenix.hosts.claude.state import Call, ReaderState
from phoenix.hosts.fields import head, identifier, prose
from phoenix.model import Delegated, Event, JobEnded, JobStarted, Step, Where
from phoenix.text import keep_latest

_NOTIFICATION = "<task-notification>"
_OVER = frozenset({"completed", "failed", "killed", "stopped"})
_STOPPING = frozenset({"TaskStop", "KillShell", "KillBash"})
_POLLING = frozenset({"TaskOutput", "BashOutput"})
_ID = re.compile(r"[\w-]{1,64}", re.ASCII)  # it becomes part of a path, and stands bare in a note
_NAMED = re.compile(rf"<task-id>({_ID.pattern})</task-id>", re.ASCII)  # a resumed client names all that it lost
_MOST_AGENTS = 100


def in_result(step: Step, call: Call, details: Row, state: ReaderState) -> list[Event]:
    """Return what the result of a successful call tells of a job."""
    where = (step.line, step.at, step.row)
    if step.kind == "agent":
        return _launched_or_returned(where, call, details, state)
    if job := _id(details.get("backgroundTaskId")):
        return [JobStarted(*where, job, "shell", call.text or head(call.command, 120))]
    if call.tool in _STOPPING:
        return [JobEnded(*where, _id(details.get("task_id") or details.get("shell_id")))]
    if call.tool in _POLLING:
        task = details.get("task") or details
        job = _id(task.get("task_id") or task.get("shellId"))
        return _outcome(where, job, task.get("status"), task.get("result") or "", state)
    return []


def _launched_or_returned(where: Where, call: Call, details: Row, state: ReaderState) -> list[Event]:
    agent, status = _id(details.get("agentId")), details.get("status", "completed")
    if agent:
        state.agents.setdefault(agent, 0)
        keep_latest(state.agents, _MOST_AGENTS)
    if status == "async_launched" and agent:
        return [JobStarted(*where, agent, "agent", head(call.command, 120))]
    if status != "completed" or "content" not in details:
        return []
    report = "\n".join(block.get("text", "") for block in blocks(details["content"]))
    return [_delegated(where, agent, report, state)]


def ended(where: Where, text: str) -> list[Event]:
    """Return the ends of the jobs in a notification that still waits in the client's queue."""
    return [JobEnded(*where, job) for job, status, _ in _notifications(text) if status in _OVER]


def notified(where: Where, text: str, state: ReaderState) -> list[Event]:
    """Return the ends and the reports in a notification that has reached the model."""
    return [event for each in _notifications(text) for event in _outcome(where, *each, state)]


def _notifications(text: str) -> list[tuple[str, str, str]]:
    """The job, status and result of each notification. Tags inside a result are not the client's."""
    if not text.startswith((_NOTIFICATION, "<system-reminder>")):
        return []
    found = []
    for notification in text.split(_NOTIFICATION)[1:]:
        facts, _, rest = notification.partition("<result>")
        result = html.unescape(rest.rpartition("</result>")[0])
        found += [(job, between(facts, "status"), result) for job in _NAMED.findall(facts)]
    return found


def _outcome(where: Where, job: str, status: object, result: str, state: ReaderState) -> list[Event]:
    if status not in _OVER:
        return []
    if job not in state.agents:  # a command, whose output is nobody's words
        return [JobEnded(*where, job)]
    return [JobEnded(*where, job), _delegated(where, job, result if status == "completed" else "", state)]


def _delegated(where: Where, agent: str, report: str, state: ReaderState) -> Delegated:
    since = state.agents.get(agent, 0)
    if agent:
        state.agents[agent] = where[1]
    return Delegated(*where, agent, prose(report), since)


def _id(value: object) -> str:
    return job if _ID.fullmatch(job := identifier(value)) else ""
