"""Keeps the assistant's words and a script's prompts from passing for the user's in a handoff."""

from collections.abc import Callable

from phoenix.model import Item, Ledger, Quote, Source, Speaker

MESSAGE = "message"  # the id of the next step that was given with the command


def lower_standing(item: Item) -> None:
    """Make an item that is not the user's no pin and no rule. It keeps its speaker, and its claim to space."""
    if item.source.speaker == "user" or not (item.pinned or item.kind == "rule"):
        return
    item.pinned, item.signals = None, item.signals | {"listed": 1}
    if item.kind == "rule":
        item.unlabel()
    elif item.basis:
        item.basis = "report"


def message(text: str, speaker: Speaker, turn: int) -> Item:
    """Return the next step that was given with the command."""
    source = Source(speaker=speaker)
    return Item(id=MESSAGE, kind="step", basis="user", text=text, source=source, pinned="session", turn=turn + 1)


def without_scripts(view: Ledger, is_unattended: Callable[[str], bool]) -> Ledger:
    """Return the ledger without the prompts of unattended sessions. Only the first request stays, marked as pasted.

    `is_unattended` takes a session's id, which is empty for the ledger's own.
    """

    def is_scripted(quote: Quote) -> bool:
        return quote.source.speaker == "user" and bool(quote.source.line) and is_unattended(quote.source.session)

    items = []
    for item in view.items:
        if not is_scripted(item):
            items.append(item.model_copy(update={"later": [each for each in item.later if not is_scripted(each)]}))
        elif item.kind == "goal":
            items.append(item.model_copy(update={"signals": item.signals | {"pasted": 1}}))
    return view.model_copy(update={"items": items})
