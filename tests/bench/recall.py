"""How well recall answers labelled questions: `python -m tests.bench.recall CORPUS [STORE]`.

CORPUS has `transcripts/AUTHOR__NAME.jsonl` and `labels/AUTHOR__NAME.json`, whose `queries` each have a question `q`, a
`style` and the answering `lines`. STORE is a data folder into which it was imported already, which saves a minute.

It prints the figure for the weights in config/memory.yaml, and for weights chosen with one author left out at a time.
"""

import json
import os
import sys
import tempfile
from functools import cache
from itertools import product
from pathlib import Path

from phoenix.lifecycle import indexing
from phoenix.lifecycle.keeper import Keeper
from phoenix.memory import model
from phoenix.memory.meaning import Nearness
from phoenix.memory.worker import Worker
from phoenix.yamlio import table
from tests.user import User

GRID = [
    {
        "passage": passage,
        "message": 1 - passage - exchange,
        "exchange": exchange,
        "keywords": keywords,
        "brevity": brevity,
    }
    for passage, exchange, keywords, brevity in product((0, 0.2), (0.1, 0.25, 0.4), (0.25, 0.4), (0.03, 0.07))
]


class InProcess:
    """The worker without its pipes, so that it sees the weights change."""

    def __init__(self, home):
        self.worker = Worker(home, *model.files(dict(os.environ)))
        self.encode = cache(lambda text, keywords: self.worker.encode(text, dict(keywords)))

    def near(self, env, text, keywords, reach, also, limit, wait):
        found = self.worker.refreshed().nearest(self.encode(text, tuple(keywords.items())), reach, also, limit)
        return {memory: Nearness(cosine, score) for memory, cosine, score in found}


def ranks(library, questions):
    """Where the first answer comes among ten results; 20 if it does not."""

    def rank(name, query):
        found = [match.memory for match in library.search(query["q"], None, 10)]
        answers = (
            n for n, each in enumerate(found) if Path(each.transcript).stem == name and each.line in query["lines"]
        )
        return next(answers, 20)

    return [rank(*question) for question in questions]


def report(title, found, questions):
    styles = {"all": ("literal", "paraphrase"), "literal": ("literal",), "paraphrase": ("paraphrase",)}
    hits = {
        name: [r < 5 for r, (_, q) in zip(found, questions, strict=True) if q["style"] in s]
        for name, s in styles.items()
    }
    print(f"{title:28}", "  ".join(f"{name} {sum(each)}/{len(each)}" for name, each in hits.items()))


def main(corpus, home):
    labels = sorted((corpus / "labels").glob("*.json"))
    questions = [(path.stem, query) for path in labels for query in json.loads(path.read_text())["queries"]]
    authors = [name.partition("__")[0] for name, _ in questions]
    library = indexing.library(Keeper(home), {}, None)
    report("keywords only", ranks(library, questions), questions)
    library.meaning = InProcess(home)
    report("as shipped", ranks(library, questions), questions)
    tried = []
    for weights in GRID:
        table("memory")["rank"].update(weights)
        library.meaning.worker.inode = 0  # it works out its priors again
        tried.append(ranks(library, questions))

    def worth(found, but):
        """Recall@5 with a soft edge, which one question cannot tip."""
        return sum(
            1 / (1 + ((rank + 1) / 5.5) ** 3) for rank, author in zip(found, authors, strict=True) if author != but
        )

    chosen = {author: max(tried, key=lambda found, but=author: worth(found, but)) for author in {*authors, ""}}
    report("one author left out", [chosen[author][n] for n, author in enumerate(authors)], questions)
    report("best on all", chosen[""], questions)
    print(GRID[tried.index(chosen[""])])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        if not sys.argv[2:]:
            user = User(Path(folder))
            weights, _ = model.files(dict(os.environ))
            user.run("import", Path(sys.argv[1], "transcripts").absolute(), PHOENIX_MODEL_DIR=str(weights.parents[1]))
        main(Path(sys.argv[1]), Path(sys.argv[2]) if sys.argv[2:] else user.data)
