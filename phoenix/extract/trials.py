"""A trial told over several sentences: what the assistant did, and then that it failed or was taken back."""

import re

from phoenix.attention.words import everyday, term_set
from phoenix.extract.passages import Passage

_TOLD = 4  # passages, from a deed to its end
_BARE = 5  # terms: words that take something back and have more name it themselves
_PAST = r"(?:[A-Za-z]{2,12}[^e\W]ed|[Ss]et|[Pp]ut|[Rr]an|[Tt]ook|[Bb]uilt|[Gg]ave|[Mm]ade|(?:[Rr]e)?(?:wrote|drew))"
_DEED = re.compile(rf"(?:I(?:'ve| have)? )?{_PAST} (?!by |to |in |from )")
_DOING = re.compile(r"(?!\w+thing)[A-Z][a-z]{1,12}ing ")
_IN_VAIN = re.compile(r"\bbut .{0,80}?\bstill (?!pass|work|need|ha[sv]|us|support)")
_NO_TRIAL = frozenset({"done", "cheer", "finding", "condition", "errand", "hedge"})


def is_deed(said: Passage) -> bool:
    """Whether it opens by telling what the speaker did."""
    return bool(_DEED.match(said.text))


def opens_with_doing(said: Passage) -> bool:
    """Whether its subject is a way of going about something: "Raising the limit did not help"."""
    return bool(_DOING.match(said.text))


def given_up(said: list[Passage]) -> set[int]:
    """The places of the passages that tell of something which they, or the rest of their paragraph, give up."""
    found = set()
    for n, this in enumerate(said):
        if "retraction" in this.cues:
            start = _paragraph(said, n)
            told = start < n and (is_deed(said[start]) or opens_with_doing(said[start]))
            if told and not (this.asks or "condition" in this.cues) and len(term_set(this.text) - everyday()) < _BARE:
                found |= set() if said[start].cues & _NO_TRIAL - {"done"} else {start}
        elif "failure" in this.cues:
            found |= {place for place in range(max(_paragraph(said, n), n - 1), n + 1) if _is_trial(said[place])}
        elif "surprise" in this.cues and _is_trial(this) and _IN_VAIN.search(this.text):
            found.add(n)
    return found


def _is_trial(said: Passage) -> bool:
    return is_deed(said) and said.cues.isdisjoint(_NO_TRIAL)


def _paragraph(said: list[Passage], end: int) -> int:
    """Where the paragraph starts that goes on to that passage, unless it is too long to tell of one thing."""
    start = end
    while (
        start > end - _TOLD and start and said[start].shape == "prose" and said[start].start - said[start - 1].end < 2
    ):
        start -= 1
    return start if start > end - _TOLD else end
