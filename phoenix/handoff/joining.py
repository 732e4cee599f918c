"""A handoff's file that somebody may have edited, laid over the checkpoint that it was made from."""

import re

from phoenix.handoff.loose import MOST_ENTRIES
from phoenix.handoff.outline import BEGAN, OWN_WORDS, unmarked
from phoenix.model import Checkpoint, Entry, Momentum

OPEN = ("open_threads", "ready_to_implement")  # from these, whoever edits a handoff strikes out what they finished

_LISTS = ("rules", "paths_not_taken", "decisions", "key_insights", "user_words", "intentions", "ideas", *OPEN)
_CLAUSE = re.compile("[^.!?:“”…。！？：]+…?")
_TELLING = 12  # letters; fewer could stand in any line


def joined(document: Checkpoint, other: Checkpoint, alone: tuple[str, ...] = ()) -> Checkpoint:
    """The document with all that the other adds, except to the lists that it has `alone`.

    Where both have an entry, it is the other's, which is not shortened and says who spoke, unless it was reworded.
    """
    ours = {name: getattr(document, name) for name in _LISTS}
    # The page has decisions and the user's words among its findings.
    labelled = _originals([*other.rules, *other.paths_not_taken, *other.decisions, *other.user_words])
    ours["key_insights"] = [line for line in document.key_insights if not _source(line, labelled)]
    changes: dict[str, object] = {"key_files": document.key_files + other.key_files}
    for name, lines in ours.items():
        theirs = getattr(other, name) + (other.momentum.almost_formed if name == "open_threads" else [])
        changes[name] = _merged(lines, theirs, alone=name in alone)
    forming = _merged(document.momentum.almost_formed, other.momentum.almost_formed, alone=bool(alone))
    # Wells may quote what was struck out.
    changes["gravity_wells"] = document.gravity_wells + ([] if alone else other.gravity_wells)
    rising = document.momentum.rising + ([] if alone else other.momentum.rising)
    changes["momentum"] = Momentum(rising=rising, almost_formed=forming)
    if goal := document.goal:
        first = Entry(text=goal.text.rpartition(BEGAN.lstrip())[2])
        changes["goal"] = _source(first, _originals(other.sections()["goal"])) or goal
    given = {name: value for name, value in document.work if value and not (alone and name == "last_test")}
    return other.model_copy(update=changes | {"work": other.work.model_copy(update=given)})


class _Original:
    """An entry of the checkpoint, as lines are compared with it."""

    def __init__(self, entry: Entry) -> None:
        self.entry, self.letters = entry, _letters(entry.text)
        self.own = _clauses(entry.text)
        self.all = _clauses(entry.about, entry.text, entry.why, *(words.text for words in entry.later or ()))

    def gave(self, clauses: set[str]) -> bool:
        """Whether a line has some of its words, and none that are not its own or of what it answers."""
        return all(_is_among(each, self.all) for each in clauses) and any(_is_among(each, self.own) for each in clauses)

    def resembles(self, letters: str) -> bool:
        """A line may have lost the start or the end of its entry, and gained words."""
        shorter = min(len(letters), len(self.letters))
        return shorter > _TELLING and (self.letters[:60] in letters or letters[:60] in self.letters)


def _originals(entries: list[Entry]) -> list[_Original]:
    return [_Original(entry) for entry in entries[:MOST_ENTRIES]]


def _source(line: Entry, originals: list[_Original]) -> Entry | None:
    """The entry that the line was made from, if nobody has reworded it."""
    clauses = _clauses(line.about, line.text, line.why) - _clauses(*OWN_WORDS)
    return next((each.entry for each in originals if each.gave(clauses)), None)


def _merged(lines: list[Entry], entries: list[Entry], *, alone: bool) -> list[Entry]:
    originals = _originals(entries)
    found = {id(entry): entry for line in lines for entry in [_source(line, originals) or line]}
    reworded = [_letters(line.text) for line in lines if id(line) in found]
    rest = [each.entry for each in originals if not alone and not any(map(each.resembles, reworded))]
    return list((found | {id(entry): entry for entry in rest}).values())


def _clauses(*texts: str | None) -> set[str]:
    """The letters of each. One that was cut keeps its mark."""
    found = (clause for text in texts if text for clause in _CLAUSE.findall(unmarked(text)))
    return {letters + "…" * clause.endswith("…") for clause in found if (letters := _letters(clause))}


def _is_among(clause: str, whole: set[str]) -> bool:
    return clause in whole or (clause.endswith("…") and any(each.startswith(clause[:-1]) for each in whole))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()
