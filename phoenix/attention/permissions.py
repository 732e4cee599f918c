"""Permissions, such as "go ahead and push". They hold in the session in which they were given, and in no other."""

import re
from functools import lru_cache

from phoenix.attention.phrases import cues
from phoenix.attention.words import sentences, term_set

_LEAVE_TAKEN = re.compile(r"\bI may\b|\bI(?: am|'m) (?:allowed|free|cleared)\b|\bwithout asking\b")
_WAIVER = re.compile(  # it is worded as a ban, and allows
    r"\b(?:do not|don['’]?t|never|no need to|stop) "
    r"(?:ask(?:ing)?(?: me)? (?:before|first|for (?:permission|conf))|check(?:ing)? with me)",
    re.IGNORECASE,
)
_UNASKED = re.compile(
    r"\bwithout (?:asking|checking with)|^\W*always (?:just )?(?:push|deploy|merge|force|delete|publish|release)\b",
    re.IGNORECASE,
)
_JOINT = re.compile(r"[,;] (?:but |just |and )?|\b(?:but|and) ")


def is_permission(text: str, about: str = "") -> bool:
    """Whether the words give leave for something, outright or by ordering or accepting a deed that needs it."""
    shown = cues(text)
    if _WAIVER.search(text):
        return True
    if "ban" in shown:
        return False
    if _UNASKED.search(text) and "negation" not in cues(_UNASKED.sub("", text)):
        return True
    if "permission" in shown and ("deed" in shown or not ("go_ahead" in shown or text.endswith("?"))):
        return True
    return ("order" in shown and "norm" not in shown) or ("assent" in shown and "deed" in cues(about))


@lru_cache(maxsize=512)
def without_leave_taken(reply: str) -> str:
    """The assistant's words without the sentences in which it tells what it has been allowed to do."""
    if not _LEAVE_TAKEN.search(reply):
        return reply
    for sentence in sentences(reply):
        if _LEAVE_TAKEN.search(sentence) and "deed" in cues(sentence) and "negation" not in cues(sentence[:40]):
            reply = reply.replace(sentence, "…")
    return reply


def split_off_permission(sentence: str) -> list[str]:
    """The sentence, in two clauses if one is a permission and the other a prohibition or a task, which may pass on."""
    for joint in _JOINT.finditer(sentence) if cues(sentence) & {"permission", "order"} else ():
        first, second = sentence[: joint.start()].strip(), sentence[joint.end() :]
        rest = [half for half in (first, second) if not is_permission(half)]
        if first and second and len(rest) == 1 and _may_pass_on(rest[0], joint[0], is_second=rest[0] == second):
            return [first, second]
    return [sentence]


def _may_pass_on(clause: str, joint: str, *, is_second: bool) -> bool:
    shown, size = cues(clause), len(term_set(clause))
    is_task = "request" in shown and "permission" not in shown and size > 1
    if is_second:  # what follows a permission may be more of it
        is_task = is_task and joint == ", " and size > 2 and "deed" not in shown
    return "ban" in shown or is_task
