"""Prompts that are addressed to Phoenix."""

import re
from functools import cache

from phoenix.yamlio import table

_COURTESY = 12  # characters that may stand beside a request without being words of their own
_COMMAND = re.compile(r"/(?:phoenix:)?(phoenix|handoff)(?:\s+|$)", re.IGNORECASE)
_QUOTED = re.compile(r"```.{0,5000}?```|`[^`\n]{0,200}`|\"[^\"\n]{0,200}\"|“[^”\n]{0,200}”|^>.{0,1000}?$", re.S | re.M)


@cache
def _asking() -> re.Pattern[str]:
    words = {name: "|".join(each) for name, each in table("requests")["checkpoint"].items()}
    return re.compile(
        r"(?:^|[.!?;,:\n] ?| and | then )(?:(?:{lead})[, ]{{1,2}}){{0,4}}"
        r"(?:(?:{verb}) (?:(?:{filler}) ){{0,4}}(?:{noun})|{whole})"
        r"(?: ?(?:$|[.!?;,:\n—-](?!\w))| (?:{trail})\b)".format(**words)
    )


def command(prompt: str) -> tuple[str, str] | None:
    """The action and the words of a `/phoenix` or `/handoff` command."""
    if not (found := _COMMAND.match(prompt := prompt.strip())):
        return None
    words = prompt[found.end() :]
    action, *rest = ["handoff", words] if found[1].lower() == "handoff" else words.split(maxsplit=1) or ["checkpoint"]
    return action.lower(), "".join(rest)


def beside_checkpoint(text: str) -> int | None:
    """If the words ask for a checkpoint, how many characters say something else."""
    if "phoenix" not in (said := text.lower().replace("’", "'")):
        return None
    if len(said) > 2000:  # the middle of a long prompt is pasted
        said = said[:500].rpartition("\n")[0] + "\n" + said[-500:].partition("\n")[2]
    if said.count('"') == 2 and said[0] == said[-1] == '"':
        said = said[1:-1]
    said = re.sub(r"[^\S\n]+", " ", _QUOTED.sub("…", said))
    if said.rstrip(".!") in table("requests")["bare"]:
        return 0
    return len(text) - len(found[0]) if (found := _asking().search(said)) else None


def is_only_a_request(text: str) -> bool:
    """Such a prompt has been served, and is no part of the work."""
    return bool(command(text)) or ((rest := beside_checkpoint(text)) is not None and rest <= _COURTESY)
