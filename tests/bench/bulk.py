"""Large invented transcripts, in the proportions of real ones: prompts and prose are about 2% of the bytes."""

import random
from itertools import product

NOUNS = [
    "invoice",
    "refund",
    "ledger",
    "gateway",
    "webhook",
    "worker",
    "queue",
    "cache",
    "schema",
    "token",
    "retry",
    "charge",
    "tenant",
    "report",
    "export",
]
VERBS = ["reads", "writes", "retries", "validates", "caches", "drops", "locks", "parses", "sends", "merges"]
NAMES = [f"{a}_{b}_{c}" for a, b, c in product(VERBS, NOUNS, NOUNS)]
PROMPTS = (
    "Can you look at why the {0} {1} is slow? It got worse after we changed {2}.",
    "No, don't touch the {0} {1}. Use {2} instead, since the other team depends on it.",
    "ok go ahead",
    "Add a test for {2}, and make sure the {0} still works with an empty {1}.",
    "Let's leave the {0} {1} for later. What about {2}?",
)
# Each with its weight: in real sessions about one sentence in a hundred tells of a dead end.
SENTENCES = {
    "Let me check how `{2}` handles the {0}.": 22,
    "Now I'll update the {0} tests.": 18,
    "The {0} {3} each {1} once, and `{2}` is the only caller.": 30,
    "Updated `{2}` so that it {3} the {1} along with the {0}.": 20,
    "The root cause is that the {0} {3} the {1} before `{2}` has finished, so the second call sees stale data.": 5,
    "Should the {0} also cover the {1}?": 2,
    "I chose `{2}` rather than a new {0}, because it already {3} the {1}.": 2,
    "I tried moving the {0} into `{2}`, but it failed because the {1} is not ready at that point.": 1,
}


class Bulk:
    def __init__(self, script, seed=0):
        self.script, self.chance = script, random.Random(seed)

    def words(self, template):
        pick = self.chance.choice
        return template.format(pick(NOUNS), pick(NOUNS), pick(NAMES), pick(VERBS))

    def prose(self, sentences):
        return " ".join(map(self.words, self.chance.choices(list(SENTENCES), SENTENCES.values(), k=sentences)))

    def code(self, lines):
        return "\n".join(
            f'{n:6}\t    {name} = settings.get("{name}", None)'
            for n, name in enumerate(self.chance.choices(NAMES, k=lines))
        )

    def prompt(self):
        return self.words(self.chance.choice(PROMPTS))

    def step(self):
        """One model step: a little prose, a tool call and its result, which the client records twice."""
        script, roll = self.script, self.chance.random()
        path = f"{script.folder}/billing/{self.chance.choice(NOUNS)}.py"
        script.tokens += 900
        if self.chance.random() < 0.6:
            script.assistant(self.prose(1))
        if roll < 0.35:
            text = self.code(self.chance.randint(10, 140))
            script.tool("Read", {"file_path": path}, text, toolUseResult={"file": {"filePath": path, "content": text}})
        elif roll < 0.6:
            change = {"file_path": path, "old_string": self.code(4), "new_string": self.code(7)}
            script.tool(
                "Edit", change, "The file has been updated.", toolUseResult=change | {"originalFile": self.code(120)}
            )
        else:
            text = f"{self.code(self.chance.randint(2, 40))}\n{self.chance.randint(1, 90)} passed in 1.2s"
            command = self.chance.choice(("pytest -q", "git diff", "grep -n def", "ruff check"))
            script.tool("Bash", {"command": f"{command} {path}"}, text, toolUseResult={"stdout": text, "stderr": ""})

    def grow(self, megabytes):
        script = self.script
        while not script.path.exists() or script.path.stat().st_size < megabytes * 1e6:
            script.wait(60).user(self.prompt())
            for _ in range(self.chance.randint(1, 16)):
                self.step()
            script.assistant(self.prose(self.chance.randint(3, 28)))
            if script.tokens > 140_000:
                script.compact("\n".join(f"- {self.prose(2)}" for _ in range(50)))
        return self
