"""A typed question: what it is about, and what it asks for."""

import re
from dataclasses import dataclass
from functools import cached_property

from phoenix.attention import terms
from phoenix.attention.words import words
from phoenix.memory.wording import pattern
from phoenix.store.accents import unaccented

_IDENTIFIER = re.compile(r"_|\w\.\w\w|[a-z][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z]-?\d|\d[A-Za-z]|\d{3}", re.ASCII)
_MOST_IDENTIFIERS = 4


@dataclass(frozen=True)
class Question:
    text: str

    @cached_property
    def plain(self) -> str:
        """The text without accents. A word of grammar that has one goes, since without it it would be a keyword."""
        kept = (word for word in self.text.split() if word == unaccented(word) or terms(word))
        return unaccented(" ".join(kept) or self.text)

    @cached_property
    def subject(self) -> str:
        """The text without the words that any question about past work has."""
        return " ".join(pattern("asking").sub(" ", self.plain).split())

    @property
    def has_subject(self) -> bool:
        return bool(terms(self.subject))

    @cached_property
    def is_name(self) -> bool:
        """Whether it is nothing but one identifier, path or option."""
        is_joined = bool(_IDENTIFIER.search(self.text)) or any(sign in self.text.strip("-/:") for sign in "-/:")
        return is_joined and len(self.text.split()) == 1

    @cached_property
    def identifiers(self) -> list[str]:
        if self.is_name:
            return [self.plain.strip("`'\"?.,()")]
        return [word for word in words(self.plain) if _IDENTIFIER.search(word)][:_MOST_IDENTIFIERS]

    def named_in(self, text: str) -> float:
        """Return the share of its identifiers that a text has whole, and not only in parts."""
        text = unaccented(text) if self.identifiers else ""
        whole = (rf"(?<!\w){re.escape(name)}(?!\w)" for name in self.identifiers)
        return sum(bool(re.search(each, text, re.IGNORECASE | re.ASCII)) for each in whole) / (
            len(self.identifiers) or 1
        )

    def asks(self, name: str) -> bool:
        """Whether it has that pattern of config/memory.yaml."""
        return bool(pattern(name).search(self.text))
