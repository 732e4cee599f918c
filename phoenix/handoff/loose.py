"""Sections and keys as people and other tools name and fill them, gathered into a checkpoint."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from itertools import islice
from typing import Any, cast, get_args

from phoenix.attention import sentences
from phoenix.handoff.concepts import shown
from phoenix.handoff.markdown import is_nothing, key, labelled
from phoenix.model import TEXT_LIMIT, Checkpoint, Entry, File, Said, Speaker, Status, TestRun, Well
from phoenix.redact import redact
from phoenix.text import is_question, one_line
from phoenix.yamlio import table

MOST_ENTRIES = 400

_DEPTH = 3
_STATUSES: dict[str, Status] = {
    "thread": "noted",
    "blocked": "blocked",
    "deferred": "deferred",
    "question": "needs-user-input",
}
_FACTS = ("branch", "commit", "operator", "updated", "test")
_NAMED = ("well", "file", "rising")
_ASSISTANT = "Assistant: "  # as the page has it before an excerpt


@cache
def names() -> dict[str, str]:
    """What a section holds, by the `key` of each name that it goes by."""
    return {name.strip(): kind for kind, each in table("handoff")["sections"].items() for name in each.split(";")}


@cache
def facts() -> set[str]:
    """The keys of the names that a single value follows."""
    return {name for name, kind in names().items() if kind in _FACTS and kind != "test"}


class Loose:
    def __init__(self) -> None:
        self.document = Checkpoint()
        self._room = 4 * MOST_ENTRIES  # values that may still be looked at
        self._seen: set[str] = set()  # a summary repeats what the sections say

    def add(self, name: str, value: Any, depth: int = 0) -> None:
        """Add a section or a key to the document. What has an unknown name is kept under that name."""
        self._room -= 1
        if self._room < 0 or depth > _DEPTH or value is None or key(name) in table("handoff")["passed_over"]:
            return
        kind = names().get(key(name), "")
        if _is_group(kind, value):
            for inner, each in list(value.items())[:MOST_ENTRIES]:
                self.add(str(inner), each, depth + 1)
        elif kind in _FACTS:
            self._set_fact(kind, value)
        else:
            for fields in _as_records(kind, value, min(self._room, MOST_ENTRIES // 4)):
                self._room -= 1
                if kind in _NAMED:
                    self._add_named(kind, fields)
                else:
                    self._add_entry(kind, name, fields)

    def _set_fact(self, kind: str, value: Any) -> None:
        text, work = shown(value).strip("`"), self.document.work
        if kind == "test":
            command, _, result = text.rpartition(": ") if isinstance(value, str) else ("", "", text)
            given = value if isinstance(value, dict) and "result" in value else {"command": command, "result": result}
            run = TestRun(command=shown(given.get("command")) or "tests", result=shown(given["result"]))
            work.last_test = run if run.result else None
        elif kind == "updated":
            with suppress(ValueError):
                moment = datetime.fromisoformat(text)
                self.document.updated = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
        elif kind == "operator":
            self.document.operator = text
        else:
            setattr(work, kind, text.partition(" ")[0].strip("`"))

    def _add_entry(self, kind: str, name: str, fields: dict[Any, Any]) -> None:
        if not _text_of(fields):  # such as `- advisory lock: it gets dropped`
            fields = {"text": shown(fields)}
        text, about = _text_of(fields), _field(fields, "about")
        if chosen := _field(fields, "chose"):
            text, about = chosen, text if text != chosen else ""
        kind, name, text = _relabelled(kind, name, text)
        if kind in _FACTS:
            self._set_fact(kind, text)
            return
        status = key(_field(fields, "status")).replace(" ", "-")
        if status in table("handoff")["finished"]:
            kind, name = "done", "Done"
        if not about and kind in ("", "done", "group"):
            about = one_line(redact(name), 60)
        for entry in _entries(text, about, status, fields):
            self._place(kind, entry)

    def _place(self, kind: str, entry: Entry) -> None:
        if entry.text in self._seen or len(self._seen) >= MOST_ENTRIES:
            return
        self._seen.add(entry.text)
        if kind == "goal" and not self.document.goal:
            self.document.goal = entry
        elif kind == "stop" and not self.document.work.stopping_point:
            self.document.work.stopping_point = entry.text
        elif kind in _STATUSES:
            entry.status = entry.status or _implied_status(kind, entry.text)
            self.document.open_threads.append(entry)
        else:
            self.document.sections().get("insight" if kind == "goal" else kind, self.document.key_insights).append(
                entry
            )

    def _add_named(self, kind: str, fields: dict[Any, Any]) -> None:
        name, said = _name_and_text(fields)
        if is_nothing(name):
            return
        if kind == "well":
            self.document.gravity_wells.append(Well(name=name, insight=said))
        elif kind == "rising":
            self.document.momentum.rising.append(name)
        else:
            role = _field(fields, "role")
            self.document.key_files.append(
                File(
                    path=name.split("`")[1] if name.count("`") > 1 else name,
                    role=role if role in ("created", "deleted", "read") else "edited",
                )
            )


def _is_group(kind: str, value: Any) -> bool:
    return isinstance(value, dict) and (
        kind == "group" or (not kind and not names().keys().isdisjoint(map(key, value)))
    )


def _as_records(kind: str, value: Any, limit: int) -> list[dict[Any, Any]]:
    if isinstance(value, dict) and not _text_of(value):
        value = [{inner: each} for inner, each in value.items()]
    elif isinstance(value, str) and kind not in ("goal", "stop"):
        value = re.split(r"\n\s*\n|\n\s*[-*] ", value)
    return [
        each if isinstance(each, dict) else {"text": each}
        for each in (value if isinstance(value, list) else [value])[:limit]
    ]


def _relabelled(kind: str, name: str, text: str) -> tuple[str, str, str]:
    """Return an entry's kind, section name and text, as a label such as `Rule: ` at the text's start changes them."""
    label, rest = labelled(text, names()) or ("", "")
    named = names().get(key(label), "")
    # Among steps, "Commit: the rates" and "Task 1: the rates" are steps like any other.
    stays = kind in ("step", "thread") and named in (*_FACTS, "goal", "stop")
    return (kind, name, text) if not rest or stays or named in ("test", "group", *_NAMED) else (named, label, rest)


def _entries(text: str, about: str, status: str, fields: dict[Any, Any]) -> list[Entry]:
    why = _field(fields, "why")
    if text.startswith(_ASSISTANT):
        text, fields = text.removeprefix(_ASSISTANT), fields | {"source": {"speaker": "assistant"}}
    if not why and " Why: " in text:
        text, _, why = text.partition(" Why: ")
    return [
        Entry(
            text=part,
            about=one_line(about, TEXT_LIMIT) or None,
            why=one_line(why, TEXT_LIMIT) or None,
            status=cast(Status, status) if status in get_args(Status) else None,
            source=_source(fields),
        )
        for part in _split_at_sentences(text)
        if not is_nothing(text)
    ]


def _implied_status(kind: str, text: str) -> Status:
    return _STATUSES["question" if kind == "thread" and is_question(text) else kind]


def _name_and_text(fields: dict[Any, Any]) -> tuple[str, str]:
    name, said = _field(fields, "name"), _field(fields, "text")
    if not (name or said) and fields:  # `- name: what is said of it`
        first, value = next(iter(fields.items()))
        inner = value if isinstance(value, dict) else {"text" if isinstance(value, str) else "": value}
        name, said = shown(first), _field(inner, "text")
    return (name, said) if name else (said, "")


def _text_of(fields: dict[Any, Any]) -> str:
    return _field(fields, "text") or _field(fields, "name")


def _field(fields: dict[Any, Any], wanted: str) -> str:
    """The first of the keys that config/handoff.yaml lists for a field."""
    given = {key(name): value for name, value in islice(fields.items(), 20)}
    value = next((given[name] for name in table("handoff")["fields"][wanted] if given.get(name)), None)
    return one_line(redact(value[:4000])) if isinstance(value, str) else shown(value)


def _source(fields: dict[Any, Any]) -> Said:
    source = fields.get("source")
    speaker, line = (source.get("speaker"), source.get("line")) if isinstance(source, dict) else (None, 0)
    return Said(
        speaker=cast(Speaker, speaker) if speaker in get_args(Speaker) else "user",
        line=line if isinstance(line, int) and 0 < line < 1e9 else 0,
    )


def _split_at_sentences(text: str) -> list[str]:
    parts = [""]
    for sentence in sentences(text) if len(text) > TEXT_LIMIT else [text]:
        if parts[-1] and len(parts[-1]) + len(sentence) >= TEXT_LIMIT:
            parts.append("")
        parts[-1] = one_line(f"{parts[-1]} {sentence}", TEXT_LIMIT)
    return parts
