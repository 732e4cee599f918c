"""How well recall answers labelled questions: `python -m tests.bench.recall STORE LABELS...`.

STORE is a data folder into which the transcripts, named `AUTHOR__NAME.jsonl`, were imported. Each folder of LABELS has
files `AUTHOR__NAME.json`, whose `queries` each have a question `q`, a `style` and the answering `lines`.

It prints the figure for the weights in config/memory.yaml, that for weights fitted with one author left out at a time,
and the weights fitted on all.
"""

import json
import os
import sys
from collections import Counter
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np

from phoenix import app
from phoenix.memory import indexing, model
from phoenix.memory.embedding_client import Nearness
from phoenix.memory.query import Query
from phoenix.memory.records import Reach
from phoenix.memory.search import by_message, judged
from phoenix.memory.worker import Worker
from phoenix.yamlio import table

FITTED = ("passage", "message", "exchange", "session", "usual", "keywords", "kept", "labelled", "landmark", "brevity")
FITTED += ("crowd", "own", "reason")
CANDIDATES = 500
STEP = 0.01


class InProcess:
    """The worker without its pipes, so that it sees the weights change."""

    def __init__(self, home):
        self.worker = Worker(home, *model.files(dict(os.environ)))
        self.encode = cache(lambda text, keywords: self.worker.encode(text, dict(keywords)))

    def near(self, env, text, keywords, reach, also, limit, wait):
        found = self.worker.refreshed().nearest(self.encode(text, tuple(keywords.items())), reach, also, limit)
        return {memory: Nearness(cosine, score) for memory, cosine, score in found}


def weigh(library, **weights):
    table("memory")["rank"].update(weights)
    space = library.meaning.worker.refreshed()
    space._priors = space._likelihoods()


def answers(question, memory):
    return Path(memory.transcript).stem == question["name"] and memory.line in question["lines"]


def hits(library, questions):
    return [any(answers(each, match.memory) for match in library.search(each["q"], None, 5)) for each in questions]


def slopes(library, question):
    """How much each weight adds to each candidate's score, and which candidates answer the question."""
    with library.database.read() as db:
        query = Query(db, question["q"])
        ids = query.find(Reach(None), CANDIDATES // 5)
    query.share = cache(query.share)
    ids = [*ids, *library.near(question["q"], query.keywords, Reach(None), ids, CANDIDATES)]
    messages, shipped, columns = by_message(library.get(ids)), dict(table("memory")["rank"]), []
    for moved in (*({name: shipped[name] + STEP} for name in FITTED), {}):
        weigh(library, **shipped | {"least": -1} | moved)
        near = library.near(question["q"], query.keywords, Reach(None), ids, 0)
        columns.append([judged(members, query, near).score for members in messages])
    weigh(library, **shipped)
    rows = (np.array(columns[:-1]) - columns[-1]).T / STEP
    # `usual` acts through the first four, whose slopes must be those without it.
    rows[:, :4] -= rows[:, [4]] * shipped["usual"] / sum(shipped[name] for name in FITTED[:4])
    return rows, np.array([answers(question, members[0]) for members in messages])


def fit(cases):
    """The weights under which a softmax over the candidates makes the answers likeliest, by Newton's method from 0."""
    weights, ridge = np.zeros(len(FITTED)), np.eye(len(FITTED)) * 0.005
    for _ in range(60):
        slope, curve = -ridge @ weights, ridge.copy()
        for rows, right in (case for case in cases if case[1].any()):
            odds = np.exp(rows @ weights - max(rows @ weights))
            slope += np.average(rows, 0, odds * right) - np.average(rows, 0, odds)
            curve += np.cov(rows.T, aweights=odds, bias=True)
        step = np.linalg.solve(curve, slope)
        weights += step / max(1, abs(step).max())
    found = dict(zip(FITTED, weights / weights[:3].sum(), strict=True))
    return {name: round(float(value), 3) for name, value in (found | {"usual": weights[4] / weights[:4].sum()}).items()}


def report(title, found, questions):
    tally = Counter((each["set"], each["style"], hit) for each, hit in zip(questions, found, strict=True))
    kinds = sorted({key[:2] for key in tally})
    print(f"{title:22}", *(f"{' '.join(k)} {tally[*k, True]}/{tally[*k, True] + tally[*k, False]} " for k in kinds))


def main(folders, home):
    questions = [
        query | {"name": path.stem, "author": path.stem.partition("__")[0], "set": folder.name}
        for folder in folders
        for path in sorted(folder.glob("*.json"))
        for query in json.loads(path.read_text())["queries"]
    ]
    questions.sort(key=itemgetter("author"))
    library = indexing.memory_search(app.session_manager({"PHOENIX_HOME": str(home)}), {}, None)
    report("keywords only", hits(library, questions), questions)
    library.meaning = InProcess(home)
    report("as shipped", hits(library, questions), questions)
    cases, found = [slopes(library, each) for each in questions], []
    for author, own in groupby(questions, itemgetter("author")):
        weigh(library, **fit([case for each, case in zip(questions, cases, strict=True) if each["author"] != author]))
        found += hits(library, own)
    report("one author left out", found, questions)
    print(fit(cases))


if __name__ == "__main__":
    main([Path(each) for each in sys.argv[2:]], Path(sys.argv[1]))
