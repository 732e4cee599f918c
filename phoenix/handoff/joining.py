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
    # Wells may quote what was struck out.
    wells, rising = ([], []) if alone else (other.gravity_wells, other.momentum.rising)
    work = {name: value for name, value in document.work if value and not (alone and name == "last_test")}
    return other.model_copy(
        update={
            **_merged_lists(document, other, alone),
            "goal": _original_goal(document.goal, other) if document.goal else other.goal,
            "key_files": document.key_files + other.key_files,
            "gravity_wells": document.gravity_wells + wells,
            "momentum": Momentum(
                rising=document.momentum.rising + rising,
                almost_formed=_merged(document.momentum.almost_formed, other.momentum.almost_formed, alone=bool(alone)),
            ),
            "work": other.work.model_copy(update=work),
        }
    )


def _merged_lists(document: Checkpoint, other: Checkpoint, alone: tuple[str, ...]) -> dict[str, list[Entry]]:
    # The page has decisions and the user's words among its findings.
    labelled = _originals([*other.rules, *other.paths_not_taken, *other.decisions, *other.user_words])
    ours = dict(document) | {
        "key_insights": [line for line in document.key_insights if not _verbatim_source(line, labelled)]
    }
    theirs = dict(other) | {"open_threads": other.open_threads + other.momentum.almost_formed}
    return {name: _merged(ours[name], theirs[name], alone=name in alone) for name in _LISTS}


def _original_goal(goal: Entry, other: Checkpoint) -> Entry:
    first_request = Entry(text=goal.text.rpartition(BEGAN.lstrip())[2])
    return _verbatim_source(first_request, _originals(other.sections()["goal"])) or goal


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
        """Whether a line may be this entry reworded: it may have lost the start or the end, and gained words."""
        return min(len(letters), len(self.letters)) > _TELLING and (
            self.letters[:60] in letters or letters[:60] in self.letters
        )


def _originals(entries: list[Entry]) -> list[_Original]:
    return [_Original(entry) for entry in entries[:MOST_ENTRIES]]


def _verbatim_source(line: Entry, originals: list[_Original]) -> Entry | None:
    clauses = _clauses(line.about, line.text, line.why) - _clauses(*OWN_WORDS)
    return next((each.entry for each in originals if each.gave(clauses)), None)


def _merged(lines: list[Entry], entries: list[Entry], *, alone: bool) -> list[Entry]:
    originals = _originals(entries)
    found = {id(entry): entry for line in lines for entry in [_verbatim_source(line, originals) or line]}
    reworded = [_letters(line.text) for line in lines if id(line) in found]
    rest = [each.entry for each in originals if not alone and not any(map(each.resembles, reworded))]
    return list((found | {id(entry): entry for entry in rest}).values())


def _clauses(*texts: str | None) -> set[str]:
    """Return the letters of each clause of the texts. A clause that was cut keeps its mark."""
    found = (clause for text in texts if text for clause in _CLAUSE.findall(unmarked(text)))
    return {f"{letters}…" if clause.endswith("…") else letters for clause in found if (letters := _letters(clause))}


def _is_among(clause: str, whole: set[str]) -> bool:
    return clause in whole or (clause.endswith("…") and any(each.startswith(clause[:-1]) for each in whole))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()
