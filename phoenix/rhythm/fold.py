"""The fold from events to beats. It is pure, its state is bounded, and batching makes no difference to it."""

from collections.abc import Iterable

from phoenix.model import Answer, Event, Interrupt, Prompt, Reply, Rewind, Step, Usage
from phoenix.rhythm import measures
from phoenix.rhythm.records import Beat, Heard, Rhythm
from phoenix.rhythm.vectors import END, cosine, vector

MOST_BEATS = 1000
REMEMBERED = 10  # turns whose terms are kept: for novelty, and so that a rewind finds a whole window

_WORK = frozenset({Usage, Step, Reply, Answer, Interrupt})


def advance(rhythm: Rhythm, events: Iterable[Event]) -> None:
    stopped, reply = rhythm.stopped, rhythm.reply  # a record is slow to set, and a backlog has many events
    for event in events:
        if type(event) in _WORK:
            stopped = event.at
            if isinstance(event, Reply):
                reply = event.text
        elif isinstance(event, Prompt) and event.via != "plan":  # a plan is the assistant's writing
            rhythm.stopped, rhythm.reply = stopped, reply[-END:]
            beat, heard = next_beat(rhythm, event)
            rhythm.turns += 1
            rhythm.beats.append(beat)
            rhythm.recent.append(heard)
            del rhythm.beats[:-MOST_BEATS], rhythm.recent[:-REMEMBERED]
            stopped, reply = 0, ""
        elif isinstance(event, Rewind):
            _rewind(rhythm, event.since)
            reply = ""
    rhythm.stopped, rhythm.reply = stopped, reply[-END:]


def next_beat(rhythm: Rhythm, prompt: Prompt) -> tuple[Beat, Heard]:
    """The turn that this prompt makes. Nothing is changed."""
    before = rhythm.beats[-1] if rhythm.beats else None
    said = vector(prompt.text, rhythm.reply, rhythm.recent[-1].vector if rhythm.recent else None)
    said = said or {prompt.text[:40].lower(): 1.0}  # with no term at all, it is like nothing but itself
    near = [measures.closeness(cosine(said, each.vector)) for each in rhythm.recent[: -measures.WINDOW : -1]]
    heard = Heard(said, near)
    # Words typed mid-turn, or into the dialogue that refuses a call, waited for nothing.
    waited = prompt.via in ("typed", "command") and 0 < rhythm.stopped <= prompt.at
    delay = round(prompt.at - rhythm.stopped, 1) if waited else None
    unheard = set(said).difference(*[each.vector for each in rhythm.recent])
    novelty = round(sum([said[term] ** 2 for term in unheard]), 4)
    turning = round(1 - max(near), 3) if near else 0
    pace = measures.pace(delay, before)
    pulse = measures.pulse(before, pace, novelty, turning, len(prompt.text.encode()))
    parts = measures.components([*rhythm.recent, heard])
    return Beat(prompt.line, prompt.at, delay, pace, pulse, turning, *parts), heard


def _rewind(rhythm: Rhythm, since: int) -> None:
    coming = rhythm.turns + 1  # the prompt after the rewind has had its hook already
    while rhythm.beats and rhythm.beats[-1].line >= since:
        del rhythm.beats[-1], rhythm.recent[-1:]
        rhythm.turns -= 1
    rhythm.pods = {name: pod for name, pod in rhythm.pods.items() if not rhythm.turns < pod.turn < coming}
    for pod in rhythm.pods.values():
        pod.turn = min(pod.turn, rhythm.turns + 1)
