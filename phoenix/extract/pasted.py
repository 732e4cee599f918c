"""Which parts of a prompt the user typed, and which they pasted. Pasted text is never their rule or their request."""

import re

from phoenix.attention.cues import cues
from phoenix.extract.passages import MOST_LINES

# A line of a terminal, a log, a diff, a stack trace, code or data.
_MACHINE = re.compile(
    r"""\s{0,40}(?:
    [❯>⏺⎿│╰├└✓✗×{}\[\]<+=] | \$\  | @@ | // | \#\  | "[\w-]{1,40}":
    | \d{1,4}[-/:]\d\d[-/:]\d | [\w.-]{1,40}@[\w.-]{1,80}:
    | (?:[\w.]{0,40}(?:Error|Exception)|error|fatal|warning|hint|panic|remote|Traceback)[:(] | npm\ ERR | File\ "
    | Traceback\ \( | at\ \S{1,200}\ \( | [A-Z]{4,8}[:\]]\s | [a-z]{1,30}\.[\w.]{1,40}:\ {1,9}[A-Z\[]
    | [a-z]{3,12}:(?:\s*$|\ (?:error|warning|-|\ |[A-Z][a-z]+ing\ ))
    | (?:export\ )?[\w.]{1,30}(?:=\S|\ =\ |\(\S.{0,200}\);?$)
    | [a-z][\w-]{1,20}\ (?:[a-z-]{1,20}\ ){0,2}--?[a-zA-Z].{0,200}(?:\\|<<\S{1,20})$
    )""",
    re.VERBOSE,
)
_ATTACHMENT = re.compile(r"\[(?:Image|Pasted text) #\d{1,4}[^\]\n]{0,30}\] ?")
_PROMPT_SIGN = re.compile(r" (?=[❯⏺] )")  # a paste that starts in the middle of a line
_SHOUTED = re.compile(r"\s*(?:IMPORTANT|NOTE|NEVER|ALWAYS|RULES?|GOAL|TASK|TODO|CRITICAL|REMEMBER|# )")
_SYMBOLS = re.compile(r"[{}\[\]=<>;\\|_/:()\d]")
_PERSONAL = re.compile(r"\b(?:i|we|me|my|our|us|please|let'?s|this|it|that)\b|[?？]", re.IGNORECASE)
_QUOTED = re.compile(r'(?<=[\s:])["“][^"“”]{25,2000}["”]')
_POINTS_BACK = re.compile(r"(?=[\w ,']{1,60}[.?!]?$)\w.*\b(?:it|this|that|these|those|them|please)\b.*")
_REMARK = 300  # a closing paragraph up to this size may be the user's comment on what they pasted


def parts(text: str) -> list[tuple[str, bool]]:
    """The prompt in runs, each with whether it was pasted."""
    lines = _PROMPT_SIGN.sub("\n", _ATTACHMENT.sub("", text)).split("\n")
    if len(lines) > MOST_LINES:
        lines[MOST_LINES // 2 : -MOST_LINES // 2] = []
    runs: list[tuple[list[str], bool]] = []
    for line, pasted in zip(lines, _judged(lines), strict=True):
        if runs and (runs[-1][1] == pasted or not line.strip()):
            runs[-1][0].append(line)
        else:
            runs.append(([line], pasted))
    return [part for run, pasted in runs for part in _unquoted("\n".join(run).strip(), pasted) if part[0]]


def _judged(lines: list[str]) -> list[bool]:
    verdicts: list[bool] = []
    output: list[int] = []
    fenced = announced = False
    closing = max((n for n, line in enumerate(lines) if not line.strip()), default=len(lines))
    for n, line in enumerate(lines):
        if line.lstrip().startswith(("```", "~~~", '"""')):
            fenced, announced = fenced ^ (line.count("```") < 2), False
            verdicts.append(True)
            continue
        if n == closing and announced and any(verdicts):
            announced = not _is_remark("\n".join(lines[closing:]).strip())
        machine = not fenced and _is_machine(line)
        output += [n] * (machine and not line.lstrip().startswith(">"))
        verdicts.append(bool(line.strip()) and (fenced or announced or machine))
        announced |= not verdicts[n] and line.rstrip().endswith((":", "：")) and "paste" in cues(line[-200:])
    # Output has lines of plain words too: those amid it, and those that hang on to its end.
    amid, commanded = True, bool(output) and lines[output[0]].startswith(("❯ ", "$ "))
    for n in range(output[0] + 1, len(lines)) if len(output) > 1 or commanded else ():
        if lines[n].strip():
            parted = not lines[n - 1].strip() and not lines[n][0].isspace()
            amid = verdicts[n] or (amid and not (parted and (n > output[-1] or _is_remark(lines[n]))))
            verdicts[n] = amid and (verdicts[n] or n < len(lines) - 1 or not _is_sign_off(lines[n]))
    return verdicts


def _is_machine(line: str) -> bool:
    start = line[:300]
    if _MACHINE.match(start):
        return not _SHOUTED.match(start)
    return len(_SYMBOLS.findall(start)) * 4 > len(start) > 12 and not _PERSONAL.search(start)


def _is_remark(text: str) -> bool:
    """Whether text reads as said to the assistant."""
    return len(text) <= _REMARK and bool(_PERSONAL.search(text) or "request" in cues(text)) and not _is_machine(text)


def _is_sign_off(line: str) -> bool:
    """Whether the line right under some output asks for something to be done about it."""
    return bool(_POINTS_BACK.fullmatch(line)) and (line.endswith("?") or "request" in cues(line))


def _unquoted(run: str, pasted: bool) -> list[tuple[str, bool]]:
    """Sets apart a quotation within a line, as in: the guide says "Never do this. Always do that."."""
    found, position = [], 0
    for match in () if pasted else _QUOTED.finditer(run):
        if "paste" in cues(run[max(position, match.start() - 60) : match.start()]) and cues(match[0]) & {
            "ban",
            "standing",
        }:
            found += [(run[position : match.start()].strip(), False), (match[0], True)]
            position = match.end()
    return [*found, (run[position:].strip(), pasted)]
