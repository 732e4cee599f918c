"""All vectors in the worker's memory, a byte a dimension, and which of them are nearest a query."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import count
from sqlite3 import Row

import numpy as np
from numpy.typing import NDArray

from phoenix.memory.encoder import Vector
from phoenix.memory.records import Reach
from phoenix.yamlio import table

_SCALE = 254  # no component of a sentence's unit vector comes near a half
_BLOCK = 512  # rows widened to floats at a time, so that they stay in the processor's cache
_LEVELS = ("message", "exchange", "session")
_FACTS = ("id", "project", "kind", *_LEVELS, "at", "size")

_Rows = NDArray[np.intp] | slice


def packed(vector: Vector) -> bytes:
    return np.clip(np.rint(vector * _SCALE), -127, 127).astype(np.int8).tobytes()


class Space:
    """A passage is judged with its message, exchange and session, whose vectors are the sums of their passages'."""

    def __init__(self, width: int) -> None:
        self.number = 0  # of the last vector taken in
        self._vectors = np.zeros((0, width), np.int8)
        self._facts = {name: np.zeros(0, np.intp) for name in _FACTS}
        self._codes: dict[Hashable, int] = defaultdict(count().__next__)
        self._lengths = np.ones(0, np.float32)  # by the code of a message, exchange or session: that of its vector
        self._priors = np.zeros(0)

    def add(self, rows: Sequence[Row]) -> None:
        """Take in rows of `store.vectors.since`."""
        code, facts = self._codes, []
        for _, memory, project, kind, session, line, turn, at, size, _ in rows:
            message, exchange = ((session, line), (session, turn, "")) if kind == "dialogue" else (memory, memory)
            groups = (code[hash(message)], code[hash(exchange)], code[hash((session or memory, ""))])
            facts.append((memory, code[project], code[(kind,)], *groups, at, size))
        new = np.frombuffer(b"".join(row[-1] for row in rows), np.int8).reshape(len(rows), -1)
        self._vectors = np.concatenate([self._vectors, new])
        for name, column in zip(_FACTS, np.array(facts, np.intp).T, strict=True):
            self._facts[name] = np.concatenate([self._facts[name], column])
        self.number = rows[-1][0]
        self._lengths = np.pad(self._lengths, (0, len(code) - len(self._lengths)), constant_values=1)
        for level in _LEVELS:
            self._measure(self._facts[level], self._facts[level][-len(rows) :])
        self._priors = self._likelihoods()

    def _measure(self, groups: NDArray[np.intp], grown: NDArray[np.intp]) -> None:
        members = np.flatnonzero(np.isin(groups, grown))
        members = members[np.argsort(groups[members], kind="stable")]
        starts = np.flatnonzero(np.diff(groups[members], prepend=-1))
        sums = np.add.reduceat(self._vectors[members], starts, dtype=np.float32)
        self._lengths[groups[members[starts]]] = np.linalg.norm(sums, axis=1) / _SCALE

    def _likelihoods(self) -> NDArray[np.float64]:
        """How likely each passage is to be an answer, whatever the query: a brief message seldom is."""
        facts, weights = self._facts, table("memory")["rank"]
        sizes = np.bincount(facts["message"], facts["size"])[facts["message"]]
        return np.asarray(weights["brevity"] * np.log(np.clip(sizes / weights["full"], 0.1, 1)))

    def _cosines(self, query: Vector, rows: _Rows) -> Vector:
        vectors = self._vectors[rows]
        found = np.empty(len(vectors), np.float32)
        for n in range(0, len(vectors), _BLOCK):
            np.dot(vectors[n : n + _BLOCK].astype(np.float32), query, out=found[n : n + _BLOCK])
        return found / np.float32(_SCALE)

    def nearest(self, query: Vector, reach: Reach, also: list[int], limit: int) -> list[tuple[int, float, float]]:
        """Id, own cosine and score in context of the best `limit`, and of those in `also`."""
        facts, wanted = self._facts, self._within(reach)
        named = np.isin(facts["id"], np.array(also, np.intp), kind="table")
        if not len(rows := np.flatnonzero(wanted | named)):
            return []
        score = self._cosines if reach.kind else self._in_context
        most = len(rows) * 2 > len(wanted)  # then going through all is quicker than picking them out
        scores = score(query, slice(None))[rows] if most else score(query, rows)
        chosen = named[rows]
        chosen[np.argpartition(-scores, min(limit, len(rows) - 1))[:limit]] = True
        found = facts["id"][rows[chosen]], self._cosines(query, rows[chosen]), scores[chosen]
        return list(zip(*(column.tolist() for column in found), strict=True))

    def _within(self, reach: Reach) -> NDArray[np.bool_]:
        facts, code = self._facts, self._codes
        wanted = np.ones(len(self._vectors), bool)
        if reach.project is not None:
            wanted &= (facts["project"] == code.get(reach.project, -1)) | (facts["project"] == code.get("", -1))
        if reach.kind:
            wanted &= facts["kind"] == code.get((reach.kind,), -1)
        if reach.session:
            wanted &= facts["session"] == code.get(hash((reach.session, "")), -1)
        if reach.since or reach.until < np.inf:
            wanted &= (facts["at"] >= reach.since) & (facts["at"] < reach.until)
        return wanted

    def _in_context(self, query: Vector, rows: _Rows) -> Vector:
        weights = table("memory")["rank"]
        cosines = self._cosines(query, rows)
        scores: Vector = weights["passage"] * cosines + self._priors[rows]
        for level in _LEVELS:
            groups = self._facts[level][rows]
            sums = np.bincount(groups, cosines, len(self._lengths))
            sums *= weights[level] / self._lengths
            scores += sums.take(groups)
        return scores
