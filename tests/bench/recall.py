"""How well recall answers labelled questions: `python -m tests.bench.recall STORE LABELS...`.

STORE is a data folder into which the transcripts, named `AUTHOR__NAME.jsonl`, were imported. Each of LABELS is a file
`AUTHOR__NAME.json`, whose `queries` each have a question `q`, a `style` and the answering `lines`.

It prints the figures on keywords only and with the model. With `--weights` it also halves and doubles each weight in
turn, and gives the figure for choosing the best of those variants with one author left out at a time.
"""

import json
import os
import sys
from collections import Counter
from functools import cache
from pathlib import Path

from phoenix import app
from phoenix.memory import indexing, model
from phoenix.memory.answering import Answerer
from phoenix.memory.embedding_client import Nearness
from phoenix.memory.records import Filter
from phoenix.memory.worker import Worker
from phoenix.yamlio import table

VARIED = ("passage", "message", "exchange", "session", "keywords", "identifier", "brevity", "noted", "own")
UNRELATED = Path(__file__).with_name("unrelated.txt").read_text(encoding="utf-8").splitlines()


class InProcess:
    """The worker without its pipes, so that it sees the weights change."""

    def __init__(self, home):
        self.worker = Worker(home, *model.files(dict(os.environ)))
        self.encode = cache(lambda text, keywords: self.worker.encode(text, dict(keywords)))

    def near(self, env, text, keywords, reach, also, limit, wait):
        if not self.worker.encode.reads(text):
            return None
        found = self.worker.refreshed().nearest(self.encode(text, tuple(keywords.items())), reach, also, limit)
        return {memory: Nearness(cosine, score) for memory, cosine, score in found}


def weigh(search, weights):
    table("memory")["rank"].update(weights)
    space = search.embeddings.worker.refreshed()
    space._priors = space._likelihoods()


def recalled(search, text):
    return [match.memory for match in Answerer(search, None, 5).answer(text, Filter())]


def is_answered(search, question):
    found = recalled(search, question["q"])
    return any(Path(each.transcript).stem == question["name"] and each.line in question["lines"] for each in found)


def report(title, hits, questions):
    right = Counter(each["style"] for each, hit in zip(questions, hits, strict=True) if hit)
    styles = [f"{style} {right[style]}/{n}" for style, n in sorted(Counter(q["style"] for q in questions).items())]
    print(f"{title:24} all {sum(hits)}/{len(hits)}", *styles, sep="  ", flush=True)


def measure(title, search, questions):
    hits = [is_answered(search, each) for each in questions]
    report(title, hits, questions)
    return hits


def vary(search, questions, shipped_hits):
    shipped, variants = dict(table("memory")["rank"]), [shipped_hits]
    for name in VARIED:
        for factor in (0.5, 2):
            weigh(search, shipped | {name: shipped[name] * factor})
            variants.append(measure(f"{name} times {factor}", search, questions))
    weigh(search, shipped)

    def best_without(author):
        others = [n for n, each in enumerate(questions) if each["author"] != author]
        return max(variants, key=lambda hits: sum(hits[n] for n in others))

    report("one author left out", [best_without(each["author"])[n] for n, each in enumerate(questions)], questions)


def main(home, files):
    labelled = {path.stem: json.loads(path.read_text(encoding="utf-8")) for path in files}
    questions = [
        query | {"name": name, "author": name.partition("__")[0]}
        for name, labels in labelled.items()
        if labels.get("host", "claude") == "claude"
        for query in labels["queries"]
    ]
    search = indexing.memory_search(app.session_manager({"PHOENIX_HOME": str(home)}), {}, None)
    for title, embeddings in (("keywords only", None), ("with the model", InProcess(home))):
        search.embeddings = embeddings
        hits = measure(title, search, questions)
        answered = [text for text in UNRELATED if recalled(search, text)]
        print(f"  unrelated questions with a result: {len(answered)}/{len(UNRELATED)} {answered}")
    if "--weights" in sys.argv:
        vary(search, questions, hits)


if __name__ == "__main__":
    store, *given = (Path(word) for word in sys.argv[1:] if word != "--weights")
    main(store, given)
