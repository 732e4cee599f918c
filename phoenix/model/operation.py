"""The operations that change a ledger's items. `ledger.operations.apply` carries them out."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from phoenix.model.curation import Curation
from phoenix.model.item import Basis, Item, Kind, Quote, Status


@dataclass(slots=True)
class Add:
    """Enter an item. With `merge`, one that only restates an earlier item counts as a mention of that."""

    item: Item
    merge: bool = True


@dataclass(slots=True)
class End:
    """From `line` on an item no longer holds (`close`), or its label is in doubt (`unlabel`)."""

    action: Literal["close", "unlabel"]
    id: str
    line: int


@dataclass(slots=True)
class Annotate:
    """Give an item a signal, the user's later words on it, or a new turn."""

    id: str
    signal: str = ""
    later: list[Quote] | None = None
    turn: int | None = None


@dataclass(slots=True)
class Explain:
    """A model has read the same as code did: the item takes its `says`, its reason and its scope."""

    id: str
    read: Item


@dataclass(slots=True)
class Retract:
    """Undo all that was said and done from a line on."""

    since: int


@dataclass(slots=True)
class Prune:
    """Drop what matters least, if the ledger has outgrown its limits."""


@dataclass(slots=True)
class Forget:
    """The user removes these items, and these sentences from every other quotation."""

    ids: set[str]
    marks: set[frozenset[int]]
    rewritten: set[str]  # items that the user has worded, and that keep those words


@dataclass(slots=True)
class Close:
    """The user is done with these items."""

    ids: set[str]


@dataclass(slots=True)
class Edit:
    """The user rewrites an item."""

    entry: Curation


@dataclass(slots=True)
class Pin:
    """The user puts an item at the head of the ledger."""

    item: Item


Operation = Add | End | Annotate | Explain | Retract | Prune | Forget | Close | Edit | Pin


class Logged(NamedTuple):
    """An `End` that was applied, with the label that its item had before. It holds none of the item's words."""

    line: int
    id: str
    kind: Kind
    basis: Basis | None
    status: Status | None
