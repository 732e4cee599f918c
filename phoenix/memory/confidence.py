"""How far a memory may be trusted: it fades with time, and grows when it is said again. Two projects make wisdom."""

from sqlite3 import Connection

from phoenix.attention import fade, term_set
from phoenix.memory import keywords, memories
from phoenix.memory.records import Memory, Reach
from phoenix.memory.wording import claim, parts
from phoenix.yamlio import table

DAY = 86400
LASTING = ("rule", "dead_end", "decision", "intention")  # the kinds that are worth recognising again


def _course(memory: Memory) -> list[tuple[float, float]]:
    """The time and the confidence when it was first said, and after each restatement."""
    weights, half_life = table("memory")["confidence"], table("memory")["half_life"][memory.type] * DAY
    first, *later = sorted([memory.at, *memory.echoes])
    voice = "pin" if memory.pinned else "dialogue" if memory.kind == "dialogue" else memory.speaker
    course = [(first, float(weights["start"][voice]))]
    for at in later:
        left = course[-1][1] if memory.pinned else fade(course[-1][1], at - course[-1][0], half_life)
        course.append((at, left + (1 - left) * weights["gain"]))
    return course


def confidence(memory: Memory, now: float) -> float:
    course = _course(memory)
    if memory.pinned or memory.standing not in ("", "rejected"):
        return max(value for _, value in course)
    at, value = course[-1]
    return fade(value, now - at, table("memory")["half_life"][memory.type] * DAY)


def says_the_same(one: str, other: str) -> bool:
    ours, theirs = claim(one), claim(other)
    shared = len(ours & theirs)
    return shared >= 2 and shared >= table("memory")["confidence"]["same"] * max(len(ours), len(theirs))


def corroborate(db: Connection, new: Memory) -> None:
    """Let a new item and the earlier ones that say the same confirm each other, in whichever project."""
    twins = [
        twin
        for twin in _twins(db, new)
        if (twin.project, twin.session, twin.line) != (new.project, new.session, new.line)
    ]
    for twin in twins:
        earlier, later = sorted((twin, new), key=lambda memory: memory.at)
        # Within a project the assistant may only be repeating what Phoenix told it. So it may anywhere, of wisdom.
        if later.speaker == "user" or (later.project != earlier.project and not earlier.standing):
            memories.echo(db, twin, new)
            memories.echo(db, new, twin)
    if any(twin.project != new.project for twin in twins) and not _is_wisdom(db, new):
        best = max(memories.by_id(db, [new.id, *(twin.id for twin in twins)]), key=_peak)
        if _peak(best) > table("memory")["confidence"]["wisdom"] and len(memories.projects_of(db, best)) > 1:
            memories.set_standing(db, best, "new")


def _peak(memory: Memory) -> float:
    return max(value for _, value in _course(memory))


def _twins(db: Connection, new: Memory) -> list[Memory]:
    """A twin lacks few of the words, so it has one half or the other of the longest."""
    longest = sorted({word for word in parts(new.text) if term_set(word)}, key=lambda word: (-len(word), word))[:6]
    halves = " OR ".join(f"({keywords.all_of(half)})" for half in (longest[::2], longest[1::2]) if half)
    found = memories.by_id(db, keywords.find(db, halves, Reach(None, new.kind), 6, ranked=False))
    return [each for each in found if each.project and not each.closed and _agree(each, new)]


def _agree(one: Memory, other: Memory) -> bool:
    return one.kind == other.kind and says_the_same(f"{one.about} {one.text}", f"{other.about} {other.text}")


def _is_wisdom(db: Connection, memory: Memory) -> bool:
    """Whether the same has been proposed before, whatever the user made of it."""
    return any(_agree(each, memory) for each in memories.wisdom(db))
