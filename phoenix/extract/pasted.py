"""Which parts of a prompt the user typed, and which they pasted. Pasted text is never their rule or their request."""

import re

from phoenix.attention import cues, everyday, term_set
from phoenix.extract.passages import MOST_LINES
from phoenix.model import Prompt
from phoenix.yamlio import table

Part = tuple[str, bool]

# A line of a terminal, a log, a diff, a stack trace, code or data.
_MACHINE = re.compile(
    r"""\s{0,40}(?:
    [❯>⏺⎿│╰├└✓✗×{}\[\]<+=] | \$\  | @@ | // | \#\  | "[\w-]{1,40}":
    | [\w,\ \[]{0,8}\d{1,4}[-/:]\d\d[-/:]\d\S{0,4}[T\ .]\d | \d{1,4}[-/:]\d\d[-/:]\d
    | \d{1,5}:\d{1,4}\ {1,9}(?:error|warning|[A-Z]{3})
    | [\w./\\-]{1,200}\.\w{1,5}[:(]\d{1,6}[:,]\S | [\w.-]{1,40}@[\w.-]{1,80}:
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
_ASSISTANT = "(?i:{})\\b".format("|".join(table("words")["assistants"]))
_FORMAL = re.compile(
    rf"(?:From|Subject): \S|(?:Dear|Estimad[oa]s?|Prezad[oa]s?|Sehr geehrte\w?) (?!{_ASSISTANT}).{{2,40}}[,:]\s*$"
)
_GREETING = re.compile(rf"(?:Hi|Hello|Hey|Hallo|Hola|Bonjour|Olá)(?: (?!{_ASSISTANT})[\w .'-]{{2,40}})?,")
_SIGNATURE = re.compile(r"(?:-{1,2} ?)?(?!Thanks|Go\b)[A-Z][a-z]{1,15}(?: [A-Z][a-z]{1,15})?(?:, [A-Z][\w ]{1,40})?")
_HANDS_OVER = re.compile(r"\b(?:says|said|wrote|(?:got|received|found|sent me) this\b.{0,40})$")
_ASKS_OF_IT = re.compile(r"\b(?:this|these)\b[^.]{0,30}\?$")
_FAREWELL = re.compile(
    r"(?:\w{1,10} )?(?:regards|sincerely|cheers|thanks|thank you|best|wishes|grüße|saludos|cordialement)\b.{0,30}",
    re.IGNORECASE,
)
_ANNOUNCEMENT = 80  # characters
_REMARK = 300  # a closing paragraph up to this size may be the user's comment on what they pasted


def split_prompt(prompt: Prompt) -> list[Part]:
    """The prompt in parts, each with whether it was pasted and is somebody else's.

    A paste that the client marked is somebody else's, unless it is the user's own brief.
    """
    parts: list[Part] = []
    rest = prompt.text
    is_brief = len(prompt.pastes) == 1 and _is_brief(prompt.pastes[0], prompt.text.replace(prompt.pastes[0], "\n"))
    for paste in prompt.pastes:
        before, _, rest = rest.partition(paste)
        parts += _unmarked_parts(before) + (_unmarked_parts(paste) if is_brief else [(paste, True)])
    return parts + _unmarked_parts(rest)


def typed_text(prompt: Prompt) -> str:
    """The user's own words in a prompt."""
    return "\n".join(text for text, is_pasted in split_prompt(prompt) if not is_pasted)


def _is_brief(paste: str, typed: str) -> bool:
    """Whether a paste is the request itself: no signed letter, and the user calls it their task or adds nothing."""
    shown = cues(typed.strip()[:400])
    if "?" in typed or "paste" in shown or _SIGNATURE.fullmatch(paste.rpartition("\n")[2].strip()):
        return False
    return "brief" in shown or not term_set(typed[:400]) - everyday()


def _unmarked_parts(text: str) -> list[Part]:
    lines = _PROMPT_SIGN.sub("\n", _ATTACHMENT.sub("", text)).split("\n")
    if len(lines) > MOST_LINES:
        lines[MOST_LINES // 2 : -MOST_LINES // 2] = []
    letter = _letter(lines)
    runs: list[tuple[list[str], bool]] = []
    for n, (line, pasted) in enumerate(zip(lines, _pasted_lines(lines), strict=True)):
        pasted = pasted or n in letter
        if runs and (runs[-1][1] == pasted or not line.strip()):
            runs[-1][0].append(line)
        else:
            runs.append(([line], pasted))
    return [part for run, pasted in runs for part in _unquoted("\n".join(run).strip(), pasted) if part[0]]


def _letter(lines: list[str]) -> range:
    """The lines from a letter's greeting to its signature. One that is not signed must at least open formally."""
    start = next((n for n, line in enumerate(lines) if _FORMAL.match(line) or _GREETING.fullmatch(line.strip())), None)
    if start is None:
        return range(0)
    closings = (n for n in range(start + 2, len(lines)) if _is_closing(lines[n].strip(), is_first=not start))
    end = next(closings, len(lines) if _FORMAL.match(lines[start]) else start - 1)
    blank_lines = (n for n in range(end, len(lines)) if not lines[n].strip())
    return range(0) if end < start else range(start, next(blank_lines, len(lines)))


def _is_closing(line: str, *, is_first: bool) -> bool:
    """Whether a line closes a letter. The user may greet the assistant and thank it, but does not sign."""
    return bool(_SIGNATURE.fullmatch(line) or (_FAREWELL.fullmatch(line) and (line.endswith(",") or not is_first)))


def _announces(lines: list[str], n: int) -> bool:
    """Whether somebody else's text follows this line: "Here is the guide:", "eslint says", "Is this right?"."""
    line = lines[n].strip()
    if line.endswith((":", "：")):
        return "paste" in cues(line[-200:])
    if n or len(line) > _ANNOUNCEMENT:
        return False
    return bool(_HANDS_OVER.search(line)) or (bool(_ASKS_OF_IT.search(line)) and sum(map(bool, lines[1:9])) > 1)


def _pasted_lines(lines: list[str]) -> list[bool]:
    verdicts: list[bool] = []
    machine_lines: list[int] = []
    fenced = announced = False
    for n, line in enumerate(lines):
        if line.lstrip().startswith(("```", "~~~", '"""')):
            fenced, announced = fenced ^ (line.count("```") < 2), False
            verdicts.append(True)
        elif not fenced and _is_machine(line):
            machine_lines.append(n)
            verdicts.append(True)
        elif line.strip():
            verdicts.append(fenced or announced)
            announced |= not verdicts[n] and _announces(lines, n)
        else:
            announced = announced and not _is_closing_remark(lines, n, verdicts)
            verdicts.append(False)
    return _with_words_amid_output(lines, verdicts, machine_lines)


def _is_closing_remark(lines: list[str], blank: int, pasted_above: list[bool]) -> bool:
    if not any(pasted_above) or not all(map(str.strip, lines[blank + 1 :])):
        return False
    last = "\n".join(lines[blank:]).strip()
    return _addresses_assistant(last) or (lines[0].endswith("?") and "ban" in cues(last[:_REMARK]))


def _with_words_amid_output(lines: list[str], verdicts: list[bool], machine_lines: list[int]) -> list[bool]:
    # Output has lines of plain words too: those amid it, and those that hang on to its end.
    output, amid = [n for n in machine_lines if not lines[n].lstrip().startswith(">")], True
    if len(output) > 1 or (output and lines[output[0]].startswith(("❯ ", "$ "))):
        for n in range(output[0] + 1, len(lines)):
            if lines[n].strip():
                verdicts[n] = amid = verdicts[n] or (amid and not _ends_output(lines, n, output[-1]))
    return verdicts


def _ends_output(lines: list[str], n: int, last_output: int) -> bool:
    parted = not lines[n - 1].strip() and not lines[n][0].isspace()
    return (parted and (n > last_output or _addresses_assistant(lines[n]))) or (
        n == len(lines) - 1 and _asks_about_output(lines[n])
    )


def _is_machine(line: str) -> bool:
    start = line[:300]
    if _MACHINE.match(start):
        return not _SHOUTED.match(start)
    return len(_SYMBOLS.findall(start)) * 4 > len(start) > 12 and not _PERSONAL.search(start)


def _addresses_assistant(text: str) -> bool:
    return len(text) <= _REMARK and bool(_PERSONAL.search(text) or "request" in cues(text)) and not _is_machine(text)


def _asks_about_output(line: str) -> bool:
    return bool(_POINTS_BACK.fullmatch(line)) and (line.endswith("?") or "request" in cues(line))


def _unquoted(run: str, pasted: bool) -> list[Part]:
    """Set apart a quotation within a line, as in: the guide says "Never do this. Always do that."."""
    found, position = [], 0
    for match in () if pasted else _QUOTED.finditer(run):
        if "paste" in cues(run[max(position, match.start() - 60) : match.start()]) and cues(match[0]) & {
            "ban",
            "standing",
        }:
            found += [(run[position : match.start()].strip(), False), (match[0], True)]
            position = match.end()
    return [*found, (run[position:].strip(), pasted)]
