"""Permissions, such as "go ahead and push". They hold in the session in which they were given, and in no other."""

import re

from phoenix.attention.cues import cues
from phoenix.attention.words import term_set

_JOINT = re.compile(r"[,;] (?:but |just |and )?|\b(?:but|and) ")


def is_permission(text: str, about: str = "") -> bool:
    """Whether the words give leave for something, outright or by ordering or accepting a deed that needs it."""
    shown = cues(text)
    if "ban" in shown:
        return False
    if "permission" in shown and ("deed" in shown or not ("go_ahead" in shown or text.endswith("?"))):
        return True
    return ("order" in shown and "norm" not in shown) or ("assent" in shown and "deed" in cues(about))


def split_off_permission(sentence: str) -> list[str]:
    """The sentence, in two clauses if one is a permission and the other a prohibition or a task, which may pass on."""
    for joint in _JOINT.finditer(sentence) if cues(sentence) & {"permission", "order"} else ():
        first, second = sentence[: joint.start()].strip(), sentence[joint.end() :]
        rest = [half for half in (first, second) if not is_permission(half)]
        if len(rest) != 1 or not (first and second):
            continue
        shown = cues(rest[0])
        # After a permission, anything but a prohibition may be more of it.
        is_task = rest[0] == first and "request" in shown and "permission" not in shown and len(term_set(first)) > 1
        if "ban" in shown or is_task:
            return [first, second]
    return [sentence]
