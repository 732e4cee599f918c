"""Whether the work since an intention has served it."""

from phoenix.attention import everyday
from phoenix.memory.query import Query
from phoenix.memory.records import Memory, Reach
from phoenix.memory.search import MemorySearch
from phoenix.memory.wording import stems

_SERVES = 0.5  # the share of the intention's subject that the work must name


def served_by(search: MemorySearch, project: str, text: str, since: float) -> Memory | None:
    """The latest episode after that time which changed files and was about the same. Talk alone serves nothing."""
    subject = set(stems(text)) - everyday() or set(stems(text))
    with search.database.read() as db:
        ids = Query(db, text).find(Reach(project, "episode"), 10)
    for episode in sorted(search.get(ids), key=lambda each: -each.at):
        if episode.at >= since and (story := episode.story) and story.files:
            names = " ".join(path.rpartition("/")[2] for path in story.files)
            if len(subject.intersection(stems(f"{episode.text} {story.outcome} {names}"))) >= _SERVES * len(subject):
                return episode
    return None
