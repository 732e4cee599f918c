"""The ways of speaking that a sentence shows, by the phrases in config/cues/.

The phrases of all languages are in one tree of words, so a sentence is read once however many there are.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, compress, count, pairwise, product
from operator import itemgetter
from typing import Any

from phoenix.attention.words import FAR_LETTER, UNSPACED
from phoenix.paths import CONFIG
from phoenix.yamlio import table

Tree = dict[str, Any]  # a word: what may follow it. The empty key: the cues of the phrase that ends here.

_PAUSE = ","
_PAUSES = ";:.!?(—–，。；：！？、"
_TOKEN = re.compile(rf"\w[\w'/-]*(?:\.\w+)*|[,{_PAUSES}✅❌✓✗⚠]")
_SAME = dict.fromkeys(_PAUSES, _PAUSE) | {"ca": "can", "wo": "will"}
_CODE = re.compile(r'`[^`]{0,200}`|"(?<=[ (]")[^"]{0,200}"')  # code and quotations are not the speaker's own voice
_OTHER_SCRIPT = re.compile(r"[^\x00-\u02ff\W]")
_CHOICE = re.compile(r"\(([^()]*)\)")
_BARE_NEGATION = re.compile(r"nt (?:(?<=\b[dw]ont )|(?<=\bcant )|(?<=[sd]nt )|(?<=\bhavent )|(?<=\barent ))")


def _tokens(text: str) -> list[str]:
    text = text.lower()
    if not text.isascii():
        text = re.sub(f"[{UNSPACED}]", r" \g<0> ", text) if FAR_LETTER.search(text) else text.replace("’", "'")
    text = _BARE_NEGATION.sub(" not ", text) if "nt " in text else text
    text = text.replace("n't", " not").replace("cannot", "can not").replace(" - ", ",")
    found = _TOKEN.findall(text)
    return list(map(_SAME.get, found, found))


class _Phrases:
    def __init__(self, latin: bool) -> None:
        self.opening: Tree = {}
        self.anywhere: Tree = {}
        self.fillers, self.joints = set[str](), {_PAUSE}
        # Reading the other scripts' files is left until a text needs them.
        for path in sorted((CONFIG / "cues").glob("*.yaml")):
            if not (latin and path.stem in table("words")["other_scripts"]):
                for name, listed in table(f"cues/{path.stem}").items():
                    self._add(name, listed)
        self.single = {word: node[""] for word, node in self.anywhere.items() if "" in node}
        self.pairs = {(word, following) for word, node in self.anywhere.items() for following in node if following}

    def _add(self, name: str, listed: str) -> None:
        if name in ("filler", "joint"):
            (self.fillers if name == "filler" else self.joints).update(listed.split())
            return
        for phrase in _expanded(listed):
            tokens = phrase.lstrip("^").split() if max(phrase) < "\u0800" and "'t" not in phrase else _tokens(phrase)
            trees = [self.opening, self.anywhere] if name == "idiom" else [self.anywhere]
            for node in [self.opening] if phrase[0] == "^" else trees:
                for token in tokens:
                    node = node.setdefault(token, {})
                node[""] = (*node.get("", ()), name)


_phrases = cache(_Phrases)


def _expanded(listed: str) -> Iterator[str]:
    """`a (b|c); d` gives `a b`, `a c` and `d`."""
    for pattern in map(str.strip, listed.split(";")):
        if "(" in pattern:
            yield from map("".join, product(*(part.split("|") for part in _CHOICE.split(pattern))))
        elif pattern:
            yield pattern


@lru_cache(maxsize=512)
def cues(sentence: str) -> frozenset[str]:
    """The names of the cues in a sentence. Of longer phrases that start at the same word, only the longest counts."""
    known = _phrases(sentence.isascii() or not _OTHER_SCRIPT.search(sentence))
    tokens = _tokens(_CODE.sub(" code ", sentence) if "`" in sentence or '"' in sentence else sentence)
    tokens += (_PAUSE, "\n")
    paired = compress(count(), map(known.pairs.__contains__, pairwise(tokens)))
    found = [_longest_phrase(known.anywhere, tokens, start) for start in paired]
    for start in (0, *compress(count(1), map(known.joints.__contains__, tokens))):
        while True:
            if tokens[start] in known.opening:
                found.append(_longest_phrase(known.opening, tokens, start))
            if tokens[start] not in known.fillers:
                break
            start += 1
    return _cues_outside_idioms(found, tokens, known)


def _cues_outside_idioms(
    found: list[tuple[int, int, tuple[str, ...]]], tokens: list[str], known: _Phrases
) -> frozenset[str]:
    for start, end, names in found:
        if "idiom" in names:
            tokens[start:end] = [""] * (end - start)
            found = [match for match in found if not start < match[0] < end]
    return frozenset(chain(*map(itemgetter(2), found), *filter(None, map(known.single.get, tokens))))


def _longest_phrase(node: Tree, tokens: list[str], start: int) -> tuple[int, int, tuple[str, ...]]:
    place, end, names = start, start, ()
    while tokens[place] in node:
        node, place = node[tokens[place]], place + 1
        if "" in node:
            end, names = place, node[""]
    return start, end, names
