"""How far a memory may be trusted: it fades with time, and grows when it is said again. Two projects make wisdom."""

from sqlite3 import Connection

from phoenix.attention import fade, term_set
from phoenix.memory import keywords, memories
from phoenix.memory.records import Memory, Reach
from phoenix.memory.wording import claim, parts
from phoenix.model import are_sealed_off
from phoenix.yamlio import table

DAY = 86400
LASTING = ("rule", "dead_end", "decision", "intention")  # the kinds that are worth recognising again


def _confidence_at_each_telling(memory: Memory) -> list[tuple[float, float]]:
    weights, half_life = table("memory")["confidence"], table("memory")["half_life"][memory.type] * DAY
    first, *later = sorted([memory.at, *memory.echoes])
    voice = "pin" if memory.pinned else "dialogue" if memory.kind == "dialogue" else memory.speaker
    course = [(first, float(weights["start"][voice]))]
    for at in later:
        left = course[-1][1] if memory.pinned else fade(course[-1][1], at - course[-1][0], half_life)
        course.append((at, left + (1 - left) * weights["gain"]))
    return course


def confidence(memory: Memory, now: float) -> float:
    if memory.pinned or memory.standing not in ("", "rejected"):
        return _peak(memory)
    at, value = _confidence_at_each_telling(memory)[-1]
    return fade(value, now - at, table("memory")["half_life"][memory.type] * DAY)


def says_the_same(one: str, other: str) -> bool:
    ours, theirs = claim(one), claim(other)
    shared = len(ours & theirs)
    return shared >= 2 and shared >= table("memory")["confidence"]["same"] * max(len(ours), len(theirs))


def corroborate(db: Connection, new: Memory) -> None:
    """Let a new item and the earlier ones that say the same confirm each other, in whichever project."""
    twins = _twins(db, new)
    for twin in twins:
        if _confirms(*sorted((twin, new), key=lambda memory: memory.at)):
            memories.echo(db, twin, new)
            memories.echo(db, new, twin)
    if any(twin.project != new.project for twin in twins) and not _was_ever_proposed(db, new):
        best = max(memories.by_id(db, [new.id, *(twin.id for twin in twins)]), key=_peak)
        if _peak(best) > table("memory")["confidence"]["wisdom"] and len(memories.projects_of(db, best)) > 1:
            memories.set_standing(db, best, "new")


def _confirms(earlier: Memory, later: Memory) -> bool:
    # Within a project the assistant may only be repeating what Phoenix told it. So it may anywhere, of wisdom.
    return later.speaker == "user" or (later.project != earlier.project and not earlier.standing)


def _peak(memory: Memory) -> float:
    return max(value for _, value in _confidence_at_each_telling(memory))


def _twins(db: Connection, new: Memory) -> list[Memory]:
    """Find what says the same elsewhere. A twin lacks few words, so it has one half or the other of the longest."""
    longest = sorted({word for word in parts(new.text) if term_set(word)}, key=lambda word: (-len(word), word))[:6]
    halves = " OR ".join(f"({keywords.all_of(half)})" for half in (longest[::2], longest[1::2]) if half)
    return [
        each
        for each in memories.by_id(db, keywords.find(db, halves, Reach(None, new.kind), 6, ranked=False))
        if each.project and not each.closed and not are_sealed_off(each.project, new.project) and _agree(each, new)
        if (each.project, each.session, each.line) != (new.project, new.session, new.line)
    ]


def _agree(one: Memory, other: Memory) -> bool:
    return one.kind == other.kind and says_the_same(f"{one.about} {one.text}", f"{other.about} {other.text}")


def _was_ever_proposed(db: Connection, memory: Memory) -> bool:
    return any(_agree(each, memory) for each in memories.wisdom(db))
