"""Whether a rule is meant for all work in the project. In doubt it stays with its task."""

import re
from functools import cache

from phoenix.attention import cues
from phoenix.extract import labels
from phoenix.model import Item
from phoenix.yamlio import table

_BRIEF = 1200  # characters: the rules of a longer prompt are those of the task that it sets
_SPACED = "a-zà-ɏа-яё"


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(
        rf"(?:(?<![{_SPACED}])|(?=[^{_SPACED}]))(?:{'|'.join(table('scope')[name])})(?![{_SPACED}](?<=[{_SPACED}]{{2}}))"
    )


def _says(name: str, text: str) -> bool:
    return bool(_pattern(name).search(text.lower()))


def is_for_project(rule: Item, prompt: str = "") -> bool:
    """Whether the user's words put a rule beyond its task. `prompt` is all that they typed with it."""
    lead_in = rule.about.text if rule.about and not rule.answered else ""
    words = f"{lead_in} {rule.text}".strip()
    if not rule.is_typed or "lead_lost" in rule.signals or _is_bounded(words) or labels.names_nothing(rule.text):
        return False
    if _says("declared", words):
        return True
    return _says("lasting", rule.text) and len(prompt) <= _BRIEF and not _says("task", prompt.partition(rule.text)[0])


def is_timed(words: str) -> bool:
    """Whether the words tie themselves to a time or to the task."""
    return "passing" in cues(words) or _says("timed", words) or _says("task", words)


def _is_bounded(words: str) -> bool:
    return is_timed(words) or _says("pointing", _pattern("declared").sub("", words.lower()))
