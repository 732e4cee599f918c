"""What was done: the commands that were run, and the files that were changed."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from hashlib import blake2s

from phoenix.attention import sentences
from phoenix.extract import test_result, work
from phoenix.memory import fixes
from phoenix.memory.dialogue import observation
from phoenix.memory.records import Memory, Progress
from phoenix.memory.wording import pattern, unindexed
from phoenix.model import Delegated, Event, Ledger, Place, Prompt, Step
from phoenix.store.checkpoints import SUFFIX
from phoenix.text import one_line

_LONGEST_REQUEST = 200  # characters
_DOCUMENT = re.compile(r"<<-?\s{0,9}(['\"]?)(\w{1,40})\1([^\n]*)\n.*?(?:^\s{0,9}\2$|\Z)", re.DOTALL | re.MULTILINE)
_QUOTED = re.compile(r"""'[^']*'|"(?:[^"\\]|\\.)*"|(?:^|\s)#[^\n]*""", re.DOTALL)
_SEPARATOR = re.compile(r"&&|\|\||[;|\n]|\$\(")


def hear(progress: Progress, prompt: Prompt, text: str, *, has_subject: bool) -> None:
    """Note the request that the next steps serve. One that only carries on ("yes") follows the one with the subject."""
    asked = _opening(text)
    if progress.episode and not has_subject:
        asked = f"{_opening(progress.episode.text)}\n{asked}".strip()
    progress.request, progress.asked = asked, f"{prompt.row} {prompt.at}"


def _opening(text: str) -> str:
    """Return the first sentences of a request. They stay whole if they can, so that a forgotten one is recognised."""
    kept, *later = sentences(text) or [""]
    for sentence in later:
        if len(kept) + len(sentence) >= _LONGEST_REQUEST:
            break
        kept = f"{kept} {sentence}"
    return kept


def watch(progress: Progress, event: Event) -> list[Memory]:
    """Return the commands and the changed files of an event."""
    if isinstance(event, Place):
        progress.folder = event.folder
    steps = [event] if isinstance(event, Step) else event.steps if isinstance(event, Delegated) else []
    speaker = "subagent" if isinstance(event, Delegated) else "assistant"
    return [_memory(progress, step, speaker, *deed) for step in steps for deed in _deeds(step, progress)]


def _deeds(step: Step, progress: Progress) -> Iterator[tuple[str, str]]:
    """Yield the kind and the text of each thing that a step did."""
    if step.kind == "shell" and step.outcome != "rejected" and not only_looks(step.command):
        yield "command", step.command.strip()
    if step.outcome == "ok" and (step.edits or step.kind == "shell"):
        ledger = Ledger(folder=progress.folder or progress.cursor.folder)
        work.note_files(ledger, step)
        yield from (("file", path) for path in ledger.files if not path.endswith(SUFFIX))


def _memory(progress: Progress, step: Step, speaker: str, kind: str, text: str) -> Memory:
    why = _outcome(step) if kind == "command" else ""
    about = progress.request or (_opening(progress.episode.text) if progress.episode else "")
    memory = observation(step, progress.turn, kind, speaker, text)
    key = _key(f"file {progress.asked} {text}") if kind == "file" and progress.asked else memory.key
    return replace(memory, key=key, about=about, why=why, extra=unindexed(f"{about} {text} {why}"), unembedded=0)


def _key(identity: str) -> str:
    return "m" + blake2s(identity.encode(), digest_size=5).hexdigest()


def _outcome(step: Step) -> str:
    if step.outcome == "failed":
        return f"failed: {error}" if (error := fixes.error_in(step.output)) else test_result(step) or "failed"
    is_hidden = step.outcome == "ok" and "|" in bare(step.command)  # a pipe hides the exit status
    return test_result(step) or ("finished" if is_hidden else step.outcome)


def collapsed(found: Iterable[Memory]) -> list[Memory]:
    """Return a session's memories with each command once, at its latest run, and each file once an exchange."""
    kept: dict[str, Memory] = {}
    for memory in found:
        if memory.kind == "command":
            memory.key = _key(f"command {memory.session} {one_line(memory.text)}")
        if memory.kind != "file" or memory.key not in kept:
            kept[memory.key] = memory
    return list(kept.values())


def bare(command: str) -> str:
    """Return a command without its data: here-documents, quoted texts and comments."""
    return _QUOTED.sub(" ", _DOCUMENT.sub(r"\3", command.replace("\\\n", " ")))


def only_looks(command: str) -> bool:
    """Whether every part of a command line only shows something."""
    parts = (part.strip(" \t(){}") for part in _SEPARATOR.split(bare(command)))
    return all(pattern("shows").match(part) for part in parts if part)
