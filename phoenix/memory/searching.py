"""Asking memory, for the command line and the MCP server alike. Neither needs the daemon."""

import time
from contextlib import suppress
from dataclasses import replace
from functools import partial

from phoenix.errors import UserError
from phoenix.memory import deeds, indexing, memories, ranking, vectors
from phoenix.memory.answering import Answerer
from phoenix.memory.confidence import confidence
from phoenix.memory.question import Question
from phoenix.memory.records import ACTIVITY, Filter, Match, Memory, Reach
from phoenix.memory.render import day, told
from phoenix.model import Item
from phoenix.paths import Env
from phoenix.session import SessionManager, naming
from phoenix.text import clean, one_line

_EMBED = 20  # seconds that a search gives to what is not yet embedded
_ANY = Filter()


def search(
    manager: SessionManager,
    env: Env,
    text: str,
    project: str | None,
    limit: int,
    only: Filter = _ANY,
    asker: str = "",
) -> list[Match]:
    """Return the best matches, waiting for the model if there is one.

    `project` None searches all. `asker` is the session that asks, which is never "the last session".
    """
    if not (text := one_line(clean(text))) and only == _ANY:
        raise UserError("The query is empty. Say in a few words what to look for.")
    indexing.catch_up_to_read(manager, project)
    memory = indexing.memory_search(manager, env, asker=project or "")
    with manager.errors.catch("recall"):
        indexing.embedding_client(manager.home).fill(env, _EMBED)
        return Answerer(memory, project, limit, asker).answer(text, only)
    return Answerer(replace(memory, embeddings=None), project, limit, asker).answer(text, only)


def unembedded(manager: SessionManager) -> int:
    with manager.database.read() as db:
        return vectors.waiting(db)


def described(match: Match) -> dict[str, object]:
    memory = match.memory
    source = {
        "transcript": memory.transcript,
        "session_id": memory.session,
        "line": memory.line,
        "speaker": memory.speaker,
    }
    return {
        "id": memory.key,
        "text": told(memory),
        "kind": memory.kind,
        "type": memory.type,
        "score": round(match.score, 3),
        "confidence": round(confidence(memory, time.time()), 2),
        "holds": not memory.closed,
        "date": day(memory),
        "project": memory.project,
        "source": source,
    }


def named(manager: SessionManager, env: Env, project: str, key: str) -> Memory | None:
    """The memory of the project that has this id, unless it was forgotten."""
    with manager.database.read() as db:
        found = memories.by_key(db, project, clean(key).strip().lower())
    return next(iter(indexing.memory_search(manager, env, None, asker=project).corrected(filter(None, [found]))), None)


def items_named(manager: SessionManager, env: Env, project: str, session_id: str, wanted: str) -> list[Item]:
    """Return what `forget` and `done` mean: the items of several ids, or one item."""
    by_words = partial(item_named, manager, env, project, session_id)

    def by_id(name: str) -> Item | None:
        with suppress(UserError):
            return item if (item := by_words(name)).id == name else None
        return None

    return naming.several(wanted, by_id, by_words)


def item_named(manager: SessionManager, env: Env, project: str, session_id: str, wanted: str) -> Item:
    """What `forget` means: an item of the session, or else anything that the project's memory holds."""
    opened = naming.shown_copy(manager, env, session_id)
    items = naming.forgettable(opened, wanted) if opened else naming.standing_items(manager, env, project)
    indexing.catch_up_to_read(manager, project)
    if memory := named(manager, env, project, wanted):
        items = [*items, as_item(memory)]
    elif not any(all(word in item.text.casefold() for word in wanted.casefold().split()) for item in items):
        items = [*items, *map(as_item, _with_words(manager, env, project, wanted))]
    return naming.find(list({item.id: item for item in reversed(items)}.values())[::-1], wanted)


def _with_words(manager: SessionManager, env: Env, project: str, wanted: str) -> list[Memory]:
    """Return the items that may have these words; or, if none has them all, the commands."""
    search, question = indexing.memory_search(manager, env, None, asker=project), Question(one_line(clean(wanted)))
    said = [match.memory for match in ranking.said(search, question, Reach(project), 10)]
    found = [each for each in said if each.kind not in ("dialogue", "episode")]
    if any(all(word in each.text.casefold() for word in wanted.casefold().split()) for each in found):
        return found
    return [match.memory for match in deeds.matching(search, question, Reach(project, "command"), 10)]


def as_item(memory: Memory) -> Item:
    """Return a hit as `forget` and `done` take it."""
    path = memory.text if memory.kind == "file" else ""
    if path:  # the words of its folders are those of every other path
        memory = replace(memory, text=path.replace("\\", "/").rpartition("/")[2])
    kind = "words" if memory.kind in ("dialogue", "episode", "fix", *ACTIVITY) else memory.kind
    facts = {
        "id": memory.key,
        "kind": kind,
        "text": memory.text,
        "file": path,
        "pinned": memory.pinned or None,
        "closed": memory.closed,
    }
    return Item.model_validate(facts | {"source": {"speaker": memory.speaker, "line": memory.line}})
