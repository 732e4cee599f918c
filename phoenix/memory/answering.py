"""Chooses how a question is answered: by time, by what was done, or by what was said."""

import time
from dataclasses import dataclass, replace
from itertools import accumulate

from phoenix.memory import deeds, memories, periods, ranking
from phoenix.memory.periods import Period
from phoenix.memory.question import Question
from phoenix.memory.records import ACTIVITY, Filter, Match, Memory, Reach
from phoenix.memory.search import MemorySearch
from phoenix.memory.wording import pattern
from phoenix.text import is_question

_LONGEST_QUERY = 2000
_MOST_RECENT = 400  # memories of a period from which its account is chosen


@dataclass(frozen=True)
class Answerer:
    search: MemorySearch
    project: str | None  # None: all
    limit: int
    asker: str = ""  # the session that asks, if one does

    def answer(self, text: str, only: Filter) -> list[Match]:
        """Return the best results first; or, for a question that has a time and no subject, the oldest first."""
        whole = Question(text[:_LONGEST_QUERY])
        reach = Reach(self.project, only.kind, only.session, only.since)
        if whole.asks("dead_end") and (dropped := self._account(whole, replace(reach, kind=only.kind or "dead_end"))):
            return dropped
        if not (period := periods.named_in(whole.text, time.time())):
            is_open = not text or whole.asks("work") or (only != Filter() and whole.asks("question"))
            return self._account(whole, reach) if is_open and not whole.has_subject else self._found(whole, reach)
        question = Question(" ".join(whole.text.replace(period.words, " ", 1).split()))
        if period.is_vague and question.has_subject:
            return self._found(question, reach)
        within = self._narrowed(reach, period)
        if not question.has_subject:
            return self._account(question, within) if within else []
        return (within and self._found(question, within)) or self._spoken_of(whole, reach, period)

    def _spoken_of(self, whole: Question, reach: Reach, period: Period) -> list[Match]:
        """Return what has the period's words too, which may be the subject's: "why are yesterday's orders missing"."""
        words = period.words.lower()
        return [match for match in self._found(whole, reach) if words in match.memory.text.lower()]

    def _narrowed(self, reach: Reach, period: Period) -> Reach | None:
        if not period.is_last_session:
            return replace(reach, since=max(reach.since, period.since), until=period.until)
        with self.search.database.read() as db:
            last = reach.session or memories.last_session(db, self.project, {self.asker, *self.search.hidden})
        return replace(reach, session=last) if last else None

    def _account(self, question: Question, reach: Reach) -> list[Match]:
        """Return the latest work of a period, in its order."""
        asked = [kind for kind in (*ACTIVITY, "decision") if question.asks(kind)]
        for kind in [reach.kind] if reach.kind else [*asked, "episode", "dialogue"]:
            with self.search.database.read() as db:
                recent = memories.latest(db, replace(reach, kind=kind), _MOST_RECENT)
            if found := [each for each in self.search.corrected(recent) if not self._is_the_question(each)]:
                changing = [each for each in found if each.story and each.story.files and question.asks("change")]
                return [Match(each, 1) for each in reversed((changing or found)[: self.limit])]
        return []

    def _is_the_question(self, memory: Memory) -> bool:
        """Whether this is the prompt that has a session ask, which would be its own best match."""
        if (memory.session, memory.speaker) != (self.asker, "user") or not memory.line:
            return False
        with self.search.database.read() as db:
            is_last = memory.line == memories.last_prompt(db, self.asker)
        return is_last and (is_question(memory.text) or bool(pattern("question").match(memory.text)))

    def _found(self, question: Question, reach: Reach) -> list[Match]:
        if reach.kind in ACTIVITY:
            changes = deeds.changes(self.search, question, reach) if reach.kind == "file" else []
            return changes[: self.limit] or deeds.matching(self.search, question, reach, self.limit)
        said = ranking.said(self.search, question, reach, self.limit + 1)
        said = [match for match in said if not self._is_the_question(match.memory)][: self.limit]
        return said if reach.kind else self._with_deeds(question, reach, said)

    def _with_deeds(self, question: Question, reach: Reach, said: list[Match]) -> list[Match]:
        """Commands and files lead where they are asked for. Otherwise one that has every word comes last."""
        leading, trailing = deeds.changes(self.search, question, reach), list[Match]()
        for kind in ["command"] if leading else ACTIVITY:
            of_kind = replace(reach, kind=kind)
            if question.asks(kind):
                leading += deeds.matching(self.search, question, of_kind, self.limit)
            elif kind == "command" and " " in question.text:
                leading += deeds.spelt_out(self.search, question, of_kind)
            else:
                trailing += deeds.spelt_out(self.search, question, of_kind)
        room, last = self.limit - self.limit * 2 // 5, max(self.limit - 1, 1)
        first = [*leading[:room], *said]
        return _descending([*first[:last], *trailing[:1], *first[last:], *leading[room:], *trailing[1:]][: self.limit])


def _descending(found: list[Match]) -> list[Match]:
    """Return the matches with no score above an earlier one's, since each way of finding has a scale of its own."""
    scores = accumulate((match.score for match in found), min)
    return [Match(match.memory, score) for match, score in zip(found, scores, strict=True)]
