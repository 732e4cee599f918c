"""The ways of speaking that a sentence shows, by the phrases in config/cues/.

All phrases of all languages are in one tree of words, so a sentence is read once however many there are.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from typing import Any

from phoenix.attention.words import FAR_LETTER, UNSPACED
from phoenix.paths import CONFIG
from phoenix.yamlio import table

Tree = dict[str, Any]  # a word: what may follow it. The empty key: the cues of the phrase that ends here.

_MARKS = "[,;:.!?(—–，。；：！？、✅❌✓✗⚠]| - "
_TOKEN = re.compile(rf"\w[\w'/-]*(?:\.\w+)*|{_MARKS}")
_CODE = re.compile(r"`[^`]{0,200}`")
_CHOICE = re.compile(r"\(([^()]*)\)")
_PAUSE = ","
_SAME = dict.fromkeys([*";:.!?(—–，。；：！？、", " - "], _PAUSE) | {"ca": "can", "wo": "will"}
_BARE_NEGATION = re.compile(r"\b(do|does|did|is|was|ca|wo|should|would|could|have|are)nt\b")


def _tokens(text: str) -> list[str]:
    text = text.lower().replace("’", "'").replace("n't", " not").replace("cannot", "can not")
    if "nt " in text:
        text = _BARE_NEGATION.sub(r"\1 not", text)
    if not text.isascii() and FAR_LETTER.search(text):
        text = re.sub(f"[{UNSPACED}]", r" \g<0> ", text)
    found = _TOKEN.findall(text)
    return list(map(_SAME.get, found, found))


@lru_cache(maxsize=2048)
def cues(sentence: str) -> frozenset[str]:
    """The names of the cues in a sentence. Of phrases that start at the same word, the longest counts."""
    anywhere, opening, fillers, joints = _tables()
    tokens = [*_tokens(_CODE.sub(" code ", sentence) if "`" in sentence else sentence), _PAUSE, "\n"]
    found: set[str] = set()
    trees: tuple[Tree, ...] = (opening, anywhere)
    resume = 0
    for start, token in enumerate(tokens):
        for tree in trees:
            if token in tree and start >= resume:
                node, end, names = tree[token], start + 1, ()
                while node:
                    names = node.get("", names)
                    node, end = node.get(tokens[end]), end + 1
                if "idiom" in names:
                    resume = end - 1
                found.update(names)
        if token in joints:
            trees = (opening, anywhere)
        elif token not in fillers:
            trees = (anywhere,)
    return frozenset(found)


@cache
def _tables() -> tuple[Tree, Tree, set[str], set[str]]:
    anywhere: Tree = {}
    opening: Tree = {}
    fillers, joints = set[str](), {_PAUSE}
    for path in sorted((CONFIG / "cues").glob("*.yaml")):
        for name, listed in table(f"cues/{path.stem}").items():
            if name in ("filler", "joint"):
                (fillers if name == "filler" else joints).update(listed.split())
                continue
            for phrase in _phrases(listed):
                node = opening if phrase[0] == "^" else anywhere
                for token in phrase.lstrip("^").split() if phrase.isascii() and "'" not in phrase else _tokens(phrase):
                    node = node.setdefault(token, {})
                node[""] = (*node.get("", ()), name)
    return anywhere, opening, fillers, joints


def _phrases(listed: str) -> Iterator[str]:
    """`a (b|c); d` gives `a b`, `a c` and `d`."""
    for pattern in listed.split(";"):
        if "(" in pattern:
            yield from map("".join, product(*(part.split("|") for part in _CHOICE.split(pattern.strip()))))
        elif pattern.strip():
            yield pattern.strip()
