"""What the voices of attention are told of a passage: its cues, and its form."""

import re
from math import log

from phoenix.attention import everyday, heard, subject, term_set
from phoenix.extract.passages import Passage

OBJECTING = frozenset({"refusal", "dislike", "failure", "undo"})
# The user's words with one of these say how the work should go.
INSTRUCTING = OBJECTING | {"ban", "standing", "directive", "norm", "wish", "contrast", "choice", "deferral", "change"}

_NAME = re.compile(r"[_./A-Z-](?:(?<=\w[_./])\w|(?<=[a-z][A-Z])|(?<=--)\w)")
_FIGURE = re.compile(r"\d(?:[\d,.]{2}|\s?(?:[%×xkKs]|ms|[MG]i?B)\b)")
_POINTED = frozenset({"request", "negation", "norm", "wish", "contrast", "dislike", "offer"})  # more than curiosity
_FULL = 300  # bytes: more do not make a statement fuller
_LOG = [round(log(max(n, 1)), 1) for n in range(_FULL + 1)]


def signals_of(said: Passage, *circumstances: str) -> dict[str, float]:
    """Return a passage's signals. `circumstances` are further ones; empty ones are passed over."""
    named = sorted(heard() & said.cues.union(circumstances, (said.shape,)))
    sizes = {
        "substance": _LOG[min(len(subject(said.text)) + 1, _FULL)],
        "length": _LOG[min(len(said.text.encode()), _FULL)],
    }
    return dict.fromkeys(named, 1.0) | sizes | dict.fromkeys(_signals_of_form(said), 1)


def _signals_of_form(said: Passage) -> list[str]:
    text, is_option = said.text, said.option or (said.label and not said.label.isdecimal())
    holds = {
        "fragment": said.shape in ("bullet", "row") and "statement" not in said.cues,
        "cheer": text[0] > "\u2600" and not text[0].isalnum() and "harm" not in said.cues,  # an emoji
        _kind_of_question(said): said.asks or "curiosity" in said.cues,
        "slight": len(term_set(text) - everyday()) < 2,
        "code": "`" in text and len("".join(text.split("`")[1::2])) * 2 > len(text),
        "option": is_option,
        "weighed": is_option and said.cues & {"drawback", "advice"},
        "bold": "**" in text,
        "names": "`" in text or _NAME.search(text),
        "figures": _FIGURE.search(text),
    }
    return list(filter(holds.get, holds))


def _kind_of_question(said: Passage) -> str:
    pointed = _POINTED - {"request"} if "curiosity" in said.cues else _POINTED
    return "inquiry" if said.cues.isdisjoint(pointed) else "question"
