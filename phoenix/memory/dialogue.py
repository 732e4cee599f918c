"""What was said, as passages short enough to show whole."""

import re
from collections.abc import Iterator
from hashlib import blake2s

from phoenix.attention import spans
from phoenix.memory.records import PASSAGE_LIMIT, Memory
from phoenix.memory.wording import type_of, unindexed
from phoenix.model import Answer, Delegated, Event, Plan, Prompt, Reply

_SIZE = PASSAGE_LIMIT - 20
_MOST = 40  # passages of one message. More are a document or a log, whose middle is passed over.
_HEADING = re.compile(r"#{1,6} |\*\*[^*]{1,200}\*\*:?$")


def observation(event: Event, turn: int, kind: str, speaker: str, text: str) -> Memory:
    """Make a memory whose key is the same in a fork and after another import. The store adds project and session."""
    return Memory(
        key="m" + blake2s(f"{kind} {event.row} {event.at} {text}".encode(), digest_size=5).hexdigest(),
        project="",
        session="",
        kind=kind,
        type=type_of(kind, speaker, text),
        speaker=speaker,
        line=event.line,
        turn=turn,
        at=event.at,
        text=text,
        extra=unindexed(text),
        unembedded=1 if kind == "dialogue" else 2,
    )


def speaker_of(prompt: Prompt) -> str:
    return "assistant" if prompt.via == "plan" else "user"


def said(event: Event, turn: int) -> list[Memory]:
    """The passages of an event, if anybody speaks in it."""
    about = ""
    if isinstance(event, Prompt):
        speaker, text = speaker_of(event), event.text
    elif isinstance(event, Answer):
        speaker, text, about = "user", event.text, f"{event.question} {event.options.get(event.text, '')}".strip()
    elif isinstance(event, Reply) or (isinstance(event, Plan) and event.state == "proposed"):
        speaker, text = "assistant", event.text
    elif isinstance(event, Delegated):
        speaker, text = "subagent", event.text
    else:
        return []
    if len(text) > _MOST * _SIZE:
        text = f"{text[: _MOST * _SIZE // 2]}\n{text[-_MOST * _SIZE // 2 :]}"
    found = [observation(event, turn, "dialogue", speaker, passage) for passage in passages(text)]
    for memory in found if about else ():
        memory.about, memory.extra = about[:_SIZE], unindexed(f"{about} {memory.text}")
    return found


def passages(text: str) -> Iterator[str]:
    """Runs of whole lines or sentences. A heading starts a new one, unless that would leave a scrap."""
    passage = ""
    for raw in text.split("\n"):
        line, joint = " ".join(raw.split()), "\n"
        for piece in _pieces(line):
            if len(passage) + len(piece) >= _SIZE or (len(passage) > _SIZE * 0.4 and _HEADING.match(piece)):
                yield from filter(None, [passage])
                passage = ""
            passage, joint = f"{passage}{joint}{piece}" if passage else piece, " "
    if passage:
        yield passage


def _pieces(line: str) -> Iterator[str]:
    for start, end in spans(line) if len(line) > _SIZE / 2 else [(0, len(line))]:
        while end - start > _SIZE:
            cut = line.rfind(" ", start + _SIZE // 2, start + _SIZE) + 1 or start + _SIZE
            yield line[start:cut].rstrip()
            start = cut
        if end > start:
            yield line[start:end]
