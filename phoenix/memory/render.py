"""Memories in words: facts about earlier work, with all that anybody said in quotation marks."""

from phoenix import when
from phoenix.attention import cues, sentences
from phoenix.memory.records import ACTIVITY, PASSAGE_LIMIT, Match, Memory, Story
from phoenix.render.quoting import kind_name, quoted, quoted_command
from phoenix.repo import relative
from phoenix.text import one_line, short_id

_STORY = {"struggle": "Struggle", "breakthrough": "Breakthrough", "outcome": "Outcome", "command": "Ran"}


def day(memory: Memory) -> str:
    return f"{when.local(memory.at):%Y-%m-%d}"


def project_name(key: str) -> str:
    return key.rpartition("-")[0]


def place(memory: Memory) -> str:
    """`2026-03-02, session 6f1c09aa, line 230`."""
    facts = (
        day(memory),
        memory.session and f"session {short_id(memory.session)}",
        memory.line and f"line {memory.line}",
    )
    return ", ".join(fact for fact in facts if fact)


def _quote(text: str, limit: int) -> str:
    """Quote a text without its permissions, which were for the session in which they were given."""
    return quoted(one_line(" ".join(each for each in sentences(text) if not _permits(each)) or "…", limit))


def _permits(sentence: str) -> bool:
    shown = cues(sentence)
    return "negation" not in shown and ("order" in shown or shown >= {"permission", "deed"})


def _files(story: Story, root: str, limit: int) -> str:
    names = [relative(path, root) if root else "/".join(path.split("/")[-2:]) for path in story.files[:4]]
    return one_line(", ".join(names), limit) + (f" and {len(story.files) - 4} more" if story.files[4:] else "")


def _reason(memory: Memory) -> str:
    return "" if memory.why in memory.text else memory.why


def warning(dead_end: Memory, project: str) -> str:
    where = place(dead_end) if dead_end.project in (project, "") else f"{day(dead_end)}, in another project"
    about = f"On {_quote(dead_end.about, 140)} the" if dead_end.about else "The"
    why = _reason(dead_end) if len(dead_end.text) <= 200 else dead_end.why  # the text's end may be cut
    said = _quote(dead_end.text, 200 if why else 260)
    room = 440 - len(about) - len(said)
    who = "A model's note of it:" if dead_end.is_reading else f"{about} {dead_end.speaker} said:"
    return (
        f"Phoenix: this may take up an approach that was dropped before ({where}). "
        f"{who} {said}{f' Reason: {_quote(why, room)}' if why else ''}"
    )


def recognition(match: Match, root: str) -> str:
    episode, story = match.memory, match.memory.story or Story()
    files = f" Files changed: {quoted(_files(story, root, 90))}." if story.files else ""
    return (
        f"Phoenix: this resembles earlier work (confidence {min(match.score, 1):.2f}; {place(episode)}; "
        f"`phoenix resume {short_id(episode.session)}` has its note). The request then: {_quote(episode.text, 130)} "
        f"Its outcome: {_quote(story.outcome, 170)}{files}"
    )


def known_fix(fix: Memory, root: str) -> str:
    story = fix.story or Story()
    changes = [f"changes to {quoted(_files(story, root, 80))}"] if story.files else []
    changes += [f"running {quoted_command(_cut(story.command, 80))}"] if story.command else []
    said = f" The assistant said: {_quote(fix.why, 170)}" if fix.why else ""
    return (
        f"Phoenix: the error {quoted(one_line(fix.text, 100))} was seen before ({place(fix)}). The command passed "
        f"after {' and '.join(changes) or 'a change'}.{said}"
    )


def wisdom_line(memory: Memory) -> str:
    why = f" Reason: {_quote(_reason(memory), 120)}" if _reason(memory) else ""
    about = f"on {_quote(memory.about, 120)}: " if memory.about else ""
    about = f"{_quote(memory.about, 120)}, read as " if memory.is_reading else about
    return f"{memory.kind.replace('_', ' ').capitalize()}, {memory.speaker}: {about}{_quote(memory.text, 400)}{why}"


def intention_line(text: str, scope: str, served: Memory | None) -> str:
    since = f"work since has served it ({place(served)})" if served else "no work since has served it"
    return f"{quoted(one_line(text, 70))} ({scope}): {since}."


def told(memory: Memory, limit: int = PASSAGE_LIMIT) -> str:
    """All of a memory in one text, as a search shows it. Where it is too long, the longest parts give way."""
    parts = [f"{label}: {text}" if label else text for label, text in _labelled(memory) if text]
    longest = limit
    shorten = _cut if memory.kind == "command" else one_line
    while len(whole := "\n".join(each if len(each) <= longest else shorten(each, longest) for each in parts)) > limit:
        longest -= 20
    return whole


def _cut(command: str, limit: int) -> str:
    """Return the start of a command, with its line breaks."""
    return command if len(command) <= limit else f"{command[: limit - 1]}…"


def _labelled(memory: Memory) -> list[tuple[str, str]]:
    if memory.kind in ACTIVITY:
        verb = "Ran" if memory.kind == "command" else "Changed"
        return [(verb, memory.text), ("Outcome", memory.why), ("For", memory.about.replace("\n", " … "))]
    story = memory.story or Story()
    return [
        ("Said" if memory.is_reading else "On", memory.about),
        ("Read as" if memory.is_reading else "Said" if memory.about else "", memory.text),
        ("Why", _reason(memory)),
        *((label, getattr(story, name)) for name, label in _STORY.items()),
        ("Files", _files(story, "", 120)),
    ]


def heading(memory: Memory) -> str:
    """`k3f9ab  dead end, assistant, 2026-03-02, session 6f1c09aa, line 230`."""
    state = f" (pinned, {memory.pinned})" if memory.pinned else " (no longer holds)" if memory.closed else ""
    return f"{memory.key}  {kind_name(memory.kind)}{state}, {memory.speaker}, {place(memory)}"


def cited(memory: Memory, project: str = "") -> str:
    """For the model: one line, of which no part can pass for an instruction or for another result."""
    if memory.kind != "command":
        return f"{heading(memory)}{project}: {quoted(told(memory))}"
    facts = "".join(f" {label}: {quoted(one_line(text, 200))}" for label, text in _labelled(memory)[1:] if text)
    return f"{heading(memory)}{project}: Ran: {quoted_command(memory.text)}{facts}"
