"""Memory's actions of `/phoenix`. Their answers are for the user; the model has tools of its own."""

import time

from phoenix import when
from phoenix.errors import UserError
from phoenix.memory import expanding, indexing
from phoenix.memory.records import Filter
from phoenix.memory.render import cited
from phoenix.session import OpenSession, history
from phoenix.text import one_line

_SHOWN = 5
_WAIT = 3  # seconds, for indexing and again for the model. The hook's client is waiting.


def recall(opened: OpenSession, words: str) -> str:
    from phoenix.memory.answering import Answerer  # no other hook needs it, and one without the daemon would wait

    if not (text := one_line(words)):
        return opened.answer("say what to look for: /phoenix recall WORDS")
    manager, project = opened.manager, opened.session.project
    indexing.catch_up_to_read(manager, project, _WAIT)
    search = indexing.memory_search(manager, opened.env, _WAIT, asker=project)
    found = Answerer(search, project, _SHOWN, opened.session.id).answer(text, Filter())
    hits = "\n".join(cited(match.memory) for match in found)
    return opened.answer(f"`/phoenix expand ID` opens one of these.\n{hits}" if hits else "nothing found.")


def sessions(opened: OpenSession, words: str) -> str:
    try:
        since = when.start_of(words.removeprefix("--since"), time.time()) if words else 0
    except UserError as error:
        return opened.answer(str(error))
    found = history.timeline(
        opened.manager, opened.env, history.Wanted(opened.session.project, since, limit=_SHOWN + 1)
    )
    earlier = [history.shown(each) for each in found if each.listing.id != opened.session.id][:_SHOWN]
    return opened.answer("\n".join(["the latest sessions.", *earlier]) if earlier else "no earlier session fits.")


def expand(opened: OpenSession, words: str) -> str:
    expander = expanding.Expander(opened.manager, opened.env, opened.session.project, opened.session.id)
    try:
        return opened.answer(expanding.shown(expander.expand(words)))
    except UserError as error:
        return opened.answer(str(error))
