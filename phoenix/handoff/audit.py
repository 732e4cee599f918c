"""What the boot files cost, and what to trim."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from phoenix.handoff import page, places
from phoenix.handoff.records import Outline
from phoenix.hosts import BootFile
from phoenix.paths import CONFIG
from phoenix.text import count, one_line
from phoenix.yamlio import table

Count = Callable[[str], int]

_REPEATED = 40  # characters; a shorter line may well be there twice
_SECTION = re.compile(r"^(?=#{1,3} )", re.MULTILINE)
_PATH = re.compile(r"`((?:[\w-][\w.-]{0,60}/){1,8}[\w-][\w.-]{0,60}\.[a-z]{1,5})`")


@dataclass(frozen=True, slots=True)
class Cost:
    path: str
    kind: str
    bytes: int
    tokens: int
    advice: list[str]


def costs(files: list[BootFile], root: Path, tokens: Count) -> list[Cost]:
    seen: dict[str, Path] = {}
    found = []
    for file in files:
        size = file.path.stat().st_size
        advice = [file.problem] if file.problem else [*_trims(file, tokens), *_repeats(file, seen, tokens)]
        if file.path.is_relative_to(root) and file.kind != "handoff":
            advice += _stale(file, root)
        if file.kind == "handoff" and not file.problem:
            advice += page.problems(file.text, size)
        found.append(Cost(str(file.path), file.kind, size, tokens(file.text), advice))
    return found


def _trims(file: BootFile, tokens: Count) -> Iterator[str]:
    limits = table("handoff")["audit"]
    if file.unloaded:
        yield f"Its last {count(file.unloaded, 'line')} never load: the client reads only the start of this file."
    if tokens(file.text) > limits["file"]:
        parts = sorted(((tokens(part), part) for part in _SECTION.split(file.text)[:500]), reverse=True)[:3]
        largest = ", ".join(f"`{one_line(part.partition(chr(10))[0], 40)}` ({size:,})" for size, part in parts if size)
        yield (
            f"It is over {limits['file']:,} tokens. Move what few tasks need to a file that is read on demand; "
            f"the largest parts are {largest}."
        )
    if blocks := [size for block in file.text.split("```")[1::2] if (size := tokens(block)) > limits["code_block"]]:
        yield f"{count(len(blocks), 'long code block')}, {sum(blocks):,} tokens: name the file that has the code."


def _repeats(file: BootFile, seen: dict[str, Path], tokens: Count) -> Iterator[str]:
    again: dict[Path, list[str]] = {}
    for line in file.text.split("\n"):
        if len(bare := one_line(line).lstrip("-*#0123456789. ").casefold()) >= _REPEATED and bare.strip("-|=: "):
            if bare in seen:
                again.setdefault(seen[bare], []).append(line.strip())
            seen.setdefault(bare, file.path)
    for path, lines in again.items():
        where = "this file" if path == file.path else str(path)
        size = tokens("\n".join(lines))
        yield f'{count(len(lines), "line")} also in {where}, {size:,} tokens, such as "{one_line(lines[0], 60)}".'


def _stale(file: BootFile, root: Path) -> list[str]:
    """Only a path whose first folder is there counts: any other may be an example, or start elsewhere."""
    named = dict.fromkeys(_PATH.findall(file.text)[:500])
    gone = [name for name in named if (root / name.partition("/")[0]).is_dir() and not (root / name).exists()]
    return [f"It names files that are not there: {one_line(', '.join(gone), 200)}."] if gone else []


def create_missing(root: Path) -> list[str]:
    """Create HANDOFF.md and MEMORY.md from their templates, where nothing has that name. Returns those created."""
    texts = {places.PAGE: page.text_of(Outline()), "MEMORY.md": template("MEMORY.md")}
    missing = [name for name in texts if not (root / name).exists() and not (root / name).is_symlink()]
    for name in missing:
        places.write(root / name, texts[name])
    return missing


def rules_to_offer(files: list[BootFile]) -> str:
    """The context rules for AGENTS.md, unless it has them."""
    rules = template("agents-rules.md")
    heading = rules.partition("\n")[0].casefold()
    return "" if any(heading in file.text.casefold() for file in files) else rules


def template(name: str) -> str:
    return (CONFIG / "templates" / name).read_text(encoding="utf-8")
