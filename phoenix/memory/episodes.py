"""Events to observations: the dialogue, what was done, fixes, and episodes, each of which tells a stretch of work."""

from collections.abc import Iterable
from dataclasses import replace

from phoenix.attention import cues, everyday, sentences, term_set
from phoenix.extract import pasted
from phoenix.memory import activity, dialogue, fixes
from phoenix.memory.records import Memory, Progress, Story
from phoenix.model import Delegated, Event, Prompt, Reply, Session, Step
from phoenix.text import one_line

_MOST_FILES = 12
_LEAST_SUBJECT = 2  # uncommon terms, without which a prompt only carries on: "yes", "commit and push"
_OBJECTS = frozenset({"failure", "refusal"})


def observe(progress: Progress, events: Iterable[Event], session: Session) -> list[Memory]:
    """What the events add to memory. An episode is given again, under the same key, whenever it has grown."""
    found: list[Memory] = []
    for event in events:
        if isinstance(event, Prompt):
            progress.turn += 1
            found += _told(progress)
            _hear(progress, event)
        elif progress.episode and progress.episode.story:
            _follow(progress, progress.episode.story, event)
        found += dialogue.said(event, progress.turn) + fixes.watch(progress, event) + activity.watch(progress, event)
    found += _told(progress)
    for memory in found:
        memory.project, memory.session, memory.at = session.project, session.id, memory.at or session.active
    return activity.collapsed(found)


def typed(prompt: Prompt) -> str:
    """The user's own words in a prompt, or in the start of a long one, without what they pasted."""
    return pasted.typed_text(prompt if prompt.pastes else replace(prompt, text=prompt.text[:4000]))[:4000]


def _told(progress: Progress) -> list[Memory]:
    return [episode] if (episode := progress.episode) and episode.story and episode.story.outcome else []


def _hear(progress: Progress, prompt: Prompt) -> None:
    text = one_line(typed(prompt), 400)
    has_subject = len(term_set(text) - everyday()) >= _LEAST_SUBJECT
    activity.hear(progress, prompt, text, has_subject=has_subject)
    story = progress.episode.story if progress.episode else None
    if story and (prompt.via == "rejection" or cues(text[:80]) & _OBJECTS):
        story.struggle, progress.setback = story.struggle or one_line(text, 200), True
    elif has_subject:
        progress.episode = dialogue.observation(prompt, progress.turn, "episode", dialogue.speaker_of(prompt), text)
        progress.episode.story, progress.setback = Story(), False


def _follow(progress: Progress, story: Story, event: Event) -> None:
    if isinstance(event, Reply):
        story.outcome, story.last_line = _opening(event.text), event.line
        if progress.setback and (found := fixes.explanation(event.text)):
            story.breakthrough, progress.setback = found, False
    elif isinstance(event, Step) and event.edits and event.outcome == "ok":
        story.files = list(dict.fromkeys([*story.files, event.path]))[:_MOST_FILES]
    elif isinstance(event, Delegated):
        paths = [step.path for step in event.steps if step.edits]
        story.files = list(dict.fromkeys([*story.files, *paths]))[:_MOST_FILES]
    elif isinstance(event, Step) and event.outcome == "failed" and (error := fixes.error_of(event)):
        story.struggle, progress.setback = story.struggle or error, True


def _opening(reply: str) -> str:
    """Return a reply's first sentences, past any "Done!" and heading. A closing reply starts with what was achieved."""
    said = [each for each in sentences(reply[:600]) if len(each) > 20 and each[0] != "#"] or [reply[:600]]
    return one_line(" ".join(said[:2] if len(" ".join(said[:2])) <= 240 else said[:1]), 240)
