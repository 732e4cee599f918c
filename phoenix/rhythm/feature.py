"""Rhythm's part in the cycle: samples, pods, the files beside the checkpoint, and a line for the next note."""

from collections.abc import Iterable, Iterator
from functools import partial

from phoenix.model import REMARK_LIMIT, Event, Prompt, Remark, Sections
from phoenix.rhythm import fold, pods, summary, writing
from phoenix.rhythm.records import Rhythm
from phoenix.rhythm.render import section, unveiling
from phoenix.session import Feature, OpenSession

_DESCRIBED = 200  # turns; a start is waiting for the note


class RhythmFeature(Feature):
    name = "rhythm"

    def on_events(self, opened: OpenSession, events: list[Event], is_news: bool) -> Iterable[Remark]:
        fold.advance(_state(opened), events)
        return ()

    def on_prompt(self, opened: OpenSession, prompt: Prompt) -> Iterator[Remark]:
        if not opened.settings.pods or not (parked := list(filter(pods.is_pod, summary.loose_ends(opened)))):
            return
        state, pinned_at = _state(opened), {name: entry.at for name, entry in opened.curated.added.items()}
        for item in pods.ripen(state, parked, prompt, pinned_at):
            state.pods[item.id].state = "offered"
            known = "" if item.pinned else item.id  # a pin is in every note, and would otherwise never have its moment
            yield Remark(key=f"pod {item.id}", text=unveiling(item, REMARK_LIMIT), item=known)

    def on_checkpoint(self, opened: OpenSession) -> None:
        # The job shares the interpreter with the hook, so a long one starts after the reply has gone.
        delay = len(opened.fold(Rhythm).beats) / 10_000
        opened.manager.after_reply(f"rhythm {opened.session.id}", partial(writing.write, opened), delay)

    def on_erase(self, opened: OpenSession) -> None:
        if opened.session.file:
            writing.erase(opened)

    def on_arrived(self, opened: OpenSession) -> None:
        writing.write(opened)

    def asides(self, source: OpenSession, reader: OpenSession) -> Sections:
        return section(source.fold(Rhythm), summary.of(source, _DESCRIBED)) if reader.settings.rhythm_note else {}

    def report_part(self, sessions: list[OpenSession]) -> summary.Overview:
        return summary.Overview(sessions)


def _state(opened: OpenSession) -> Rhythm:
    """Return the session's rhythm. A pod counts as unveiled only once the gate has let it speak."""
    state = opened.fold(Rhythm)
    for name, pod in state.pods.items():
        if pod.state == "offered" and f"pod {name}" in opened.session.gate.said:
            pod.state = "unveiled"
    return state


FEATURE = RhythmFeature()
