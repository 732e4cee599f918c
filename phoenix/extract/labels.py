"""The plain words that put a label beyond doubt. Whatever fails these tests is an excerpt, however likely it seems."""

import re

from phoenix.attention import cues, everyday, is_permission, sentences, subject, term_set
from phoenix.extract.passages import Passage, leans
from phoenix.model import Item, Kind, Status

Left = tuple[Kind, Status | None]

_IN_DOUBT = frozenset({"hedge", "passing", "lift", "cancel"})
_ENDING = frozenset({"tried", "abandoned", "failure"})
_NO_STATEMENT = ("heading", "intro", "row")
_DESCRIBES = re.compile(  # "and never returns", "always the same error"
    r"(?:^|[,;:] |\b(?:and|but|we) )(?:never|always) "
    r"(?:\w{2,20}(?:[^s]s|[^e]ed)|\w{3,20}ing|had|got|saw|did|ran|made|the|an?)\b",
    re.IGNORECASE,
)
_EXPLAINING = re.compile(r" because | since |[,;:] (?=(?:it|they|that|the|we)\b)")
_RULE_WORDS = term_set("ground hard house coding rules constraints conventions guidelines restrictions preferences")
_WORKS_AFTER_ALL = re.compile(r"\bas (?:expected|intended)\b|\bit (?:now )?works\b", re.IGNORECASE)
_FOR_THIS_TURN = re.compile(r"[,;.—-] ?(?:just|only) ", re.IGNORECASE)  # "Don't fix it, just look"
_UNNAMED = re.compile(r"\b(?:it|them|that|this|those|there)(?: be| alone| again)?(?:[,.;!]|\W*$)")
_REASON = re.compile(r"\b(?:because|since|due to|porque|parce|weil|потому) |因为|因為|(?<=[:—–] )\S", re.IGNORECASE)
_IN_THE_PAST = re.compile(
    r"\bdid(?: not|n['’]t) (?:work|help|scale)\b|\bmade (?:no|it|things) |\bhad no effect\b|\bbackfired\b"
)
_ASIDE = re.compile(r"\([^()]{0,200}\)")
_HEADING = 60  # characters: a longer lead-in is a sentence, whose words say little of the list under it


def is_rule(said: Passage) -> bool:
    """Whether the user's words forbid something, or order it for good."""
    shown = said.cues
    if said.asks or shown.isdisjoint({"ban", "standing", "untouched"}) or not term_set(said.text) or _is_no_order(said):
        return False
    if "standing" in shown or shown >= {"ban", "general"}:
        return True
    forbids = "ban" in shown or shown >= {"directive", "untouched"}
    return forbids and not _FOR_THIS_TURN.search(said.text) and not names_nothing(said.text)


def _is_no_order(said: Passage) -> bool:
    order = _order_without_reason(said.text)
    is_doubtful = cues(order) & (_IN_DOUBT | {"failure"}) or _DESCRIBES.search(order)
    return bool(is_doubtful) or is_permission(said.text) or _is_somebody_else_s(said)


def _order_without_reason(rule: str) -> str:
    for joint in _EXPLAINING.finditer(rule):
        if cues(rule[: joint.start()]) & {"ban", "standing"}:
            return rule[: joint.start()]
    return rule


def _is_somebody_else_s(said: Passage) -> bool:
    """Whether the words are something to write ("Add a tooltip: Do not close this"), or in a list that is set aside."""
    before, colon, _ = said.text.partition(": ")
    is_content = bool(colon) and "request" in cues(before) and not cues(before) & {"ban", "standing"}
    return is_content or bool(said.lead and cues(said.lead) & {"cancel", "lift", "composing"})


def is_rulebook(lead_in: str) -> bool:
    """Whether a list's lead-in calls its entries rules for the work, and not those of a firewall or a game."""
    is_about_the_work = term_set(lead_in) - everyday() <= _RULE_WORDS and "old" not in lead_in.split()
    return "rulebook" in cues(lead_in) and is_about_the_work


def names_nothing(text: str) -> bool:
    """Whether words such as "Don't do that" leave their subject to what was said before."""
    pronoun = _UNNAMED.search(text)
    return bool(pronoun and len(term_set(text[: pronoun.start()])) < 2)


def dead_end_in(said: Passage, following: Passage | None = None) -> tuple[str, str] | None:
    """Return the words and the reason, if the passage says that a named approach did not work, and why.

    "The build doesn't work because…" is a diagnosis: something must have been tried, or be ruled out.
    """
    if (
        said.cues.isdisjoint(_ENDING)
        or said.cues & {"hedge", "condition", "revival"}
        or said.asks
        or said.shape in _NO_STATEMENT
    ):
        return None
    first, rest = _ending_and_sequel(said, following)
    if not _ends_an_approach(first, rest) or _WORKS_AFTER_ALL.search(f"{first} {rest}"):
        return None
    return (first, why) if (why := _reason_given(first, rest)) else None


def _ending_and_sequel(said: Passage, following: Passage | None) -> tuple[str, str]:
    told = sentences(said.text)
    if following and not (following.opens_line or following.asks or "announcement" in following.cues):
        told += sentences(following.text)
    start = next((place for place, sentence in enumerate(told) if cues(sentence) & _ENDING), 0)
    return told[start], " ".join(told[start + 1 : start + 3])


def _reason_given(first: str, rest: str) -> str:
    if (reason := _REASON.search(first, 8)) and ("cause" in cues(first) or not rest):
        return first[reason.start() :]
    if "cause" in cues(first):
        return first
    return rest if "cause" in cues(rest) or cues(first) & {"failure", "abandoned"} else ""


def _ends_an_approach(sentence: str, rest: str) -> bool:
    own, shown = cues(sentence), cues(sentence) | cues(rest)
    if "tried" in own:
        return bool(shown & {"failure", "abandoned"} or (shown >= {"surprise", "harm"} and "done" not in shown))
    is_named = not leans(sentence) and len(term_set(_REASON.split(sentence, maxsplit=1)[0]) - everyday()) > 0
    return is_named and ("abandoned" in own or "approach" in own or bool(_IN_THE_PAST.search(sentence)))


def left_to_do(said: Passage) -> Left | None:
    """A step or a thread, if the assistant's words or the lead-in of their list say that something is still to do."""
    if said.asks or said.shape in _NO_STATEMENT or said.cues & {"condition", "done"}:
        return None
    is_entry = said.shape == "bullet" and said.opens_line and len(said.lead) <= _HEADING
    own = cues(_ASIDE.sub("", said.text)) if "(" in said.text else said.cues
    shown = own | cues(said.lead) if is_entry else own
    return None if "done" in shown else _step_or_thread(said.text, shown)


def _step_or_thread(text: str, shown: frozenset[str]) -> Left | None:
    if "next" in shown or text.startswith("[ ] "):
        return "step", None
    if "blocked" in shown and "negation" not in shown:
        return "thread", "blocked"
    return ("thread", "noted") if "open" in shown and "negation" not in cues(text[:12]) else None


def is_put_off(said: Passage, *, answers_offer: bool = False) -> bool:
    """Whether the user's words set aside for later what they name, or do nothing but put off an offer: "not now"."""
    defers_offer = answers_offer and "deferral" in said.cues and term_set(said.text) <= everyday()
    postpones = "postponed" in said.cues and not names_nothing(said.text) and len(term_set(said.text)) > 2
    return not said.asks and (defers_offer or postpones)


def names_approach(text: str, item: Item) -> bool:
    """Whether a text has at least half of the terms for what an item gave up, chose or put off, its reason apart."""
    answered = item.about if item.basis == "refusal" or (item.status and "answer" in item.signals) else None
    named = subject(answered.text if answered else _REASON.split(item.text, maxsplit=1)[0])
    return len(named & subject(text)) * 2 >= max(len(named), 1)


def takes_up(new: Item, dead_end: Item) -> bool:
    """Whether the user's words order what a dead end gave up: "Let's go back to the advisory lock"."""
    shown = cues(new.text)
    orders = shown & {"revival", "choice", "directive"} and not shown & {"negation", "contrast", "condition"}
    return bool(orders) and new.is_typed and not new.text.endswith("?") and names_approach(new.text, dead_end)


def label_refusal(reason: Item, call: str) -> None:
    """Label the reason for refusing a call: a rule if it speaks of a deed such as a push, and else a dead end.

    A question, a correction ("wrong folder", "use the venv") or words for the moment turn nothing down for good.
    """
    shown = cues(reason.text)
    if "?" in reason.text or shown & (_IN_DOUBT | {"assent", "sequence", "request", "directive", "mistake"}):
        return
    if "deed" not in cues(call) and len(term_set(reason.text)) > 2:
        reason.kind, reason.basis = "dead_end", "refusal"
    elif "deed" in cues(call) and "deed" in shown:
        reason.kind, reason.basis = "rule", "refusal"
        reason.signals.pop("permission", None)
