"""Sections and keys as people and other tools name and fill them, gathered into a checkpoint."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from itertools import islice
from typing import Any, get_args

from phoenix.attention import sentences
from phoenix.handoff.concepts import shown
from phoenix.handoff.markdown import is_nothing, key, labelled
from phoenix.model import TEXT_LIMIT, Checkpoint, Entry, File, Said, Speaker, Status, TestRun, Well
from phoenix.redact import redact
from phoenix.text import is_question, one_line
from phoenix.yamlio import table

MOST_ENTRIES = 400

_DEPTH = 3
_STATUSES: dict[str, Status] = {"blocked": "blocked", "deferred": "deferred", "question": "needs-user-input"}
_FACTS = ("branch", "commit", "operator", "updated", "test")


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
        """What has an unknown name is kept under that name."""
        self._room -= 1
        if self._room < 0 or depth > _DEPTH or value is None or key(name) in table("handoff")["passed_over"]:
            return
        kind = names().get(key(name), "")
        if isinstance(value, dict) and (kind == "group" or (not kind and names().keys() & set(map(key, value)))):
            for inner, each in list(value.items())[:MOST_ENTRIES]:
                self.add(str(inner), each, depth + 1)
        elif kind in _FACTS:
            self._fact(kind, value)
        else:
            if isinstance(value, dict) and not _field(value, "text") and not _field(value, "name"):
                value = [{inner: each} for inner, each in value.items()]
            elif isinstance(value, str) and kind not in ("goal", "stop"):
                value = re.split(r"\n\s*\n|\n\s*[-*] ", value)
            for each in (value if isinstance(value, list) else [value])[: min(self._room, MOST_ENTRIES // 4)]:
                self._room -= 1
                self._one(kind, name, each)

    def _fact(self, kind: str, value: Any) -> None:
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

    def _one(self, kind: str, name: str, value: Any) -> None:
        fields = value if isinstance(value, dict) else {"text": value}
        if kind in ("well", "file", "rising"):
            self._named(kind, fields)
            return
        if not _field(fields, "text") and not _field(fields, "name"):  # such as `- advisory lock: it gets dropped`
            fields = {"text": shown(fields)}
        text, about, why = (
            _field(fields, "text") or _field(fields, "name"),
            _field(fields, "about"),
            _field(fields, "why"),
        )
        if chosen := _field(fields, "chose"):
            text, about = chosen, text if text != chosen else ""
        if (label := labelled(text, names())) and label[1]:
            named = names()[key(label[0])]
            # Among steps, "Commit: the rates" and "Task 1: the rates" are steps like any other.
            stays = kind in ("step", "thread") and named in (*_FACTS, "goal", "stop")
            if not stays and key(label[0]) in facts():
                self._fact(named, label[1])
                return
            if not stays and named not in ("test", "group", "well", "file", "rising"):
                kind, (name, text) = named, label
        if not why and " Why: " in text:
            text, _, why = text.partition(" Why: ")
        status = key(_field(fields, "status")).replace(" ", "-")
        if status in table("handoff")["finished"]:
            kind, name = "done", "Done"
        if is_nothing(text):
            return
        about = about or ("" if kind not in ("", "done", "group") else one_line(redact(name), 60))
        status = status if status in get_args(Status) else ""
        for part in _parts(text):
            entry = {"text": part, "about": about or None, "why": one_line(why, TEXT_LIMIT) or None}
            self._place(kind, Entry.model_validate(entry | {"source": _source(fields), "status": status or None}))

    def _place(self, kind: str, entry: Entry) -> None:
        document = self.document
        if entry.text in self._seen or len(self._seen) >= MOST_ENTRIES:
            return
        self._seen.add(entry.text)
        entry.about = entry.about and one_line(entry.about, TEXT_LIMIT)
        if kind == "goal" and not document.goal:
            document.goal = entry
        elif kind == "stop" and not document.work.stopping_point:
            document.work.stopping_point = entry.text
        elif kind == "thread" or kind in _STATUSES:
            asks = is_question(entry.text)
            entry.status = entry.status or _STATUSES.get("question" if asks and kind == "thread" else kind, "noted")
            document.open_threads.append(entry)
        else:
            document.sections().get("insight" if kind == "goal" else kind, document.key_insights).append(entry)

    def _named(self, kind: str, fields: dict[Any, Any]) -> None:
        name, said = _field(fields, "name"), _field(fields, "text")
        if not (name or said) and fields:  # `- name: what is said of it`
            first, value = next(iter(fields.items()))
            inner = value if isinstance(value, dict) else {"text" if isinstance(value, str) else "": value}
            name, said = shown(first), _field(inner, "text")
        name, said = (name, said) if name else (said, "")
        if is_nothing(name):
            return
        if kind == "well":
            self.document.gravity_wells.append(Well(name=name, insight=said))
        elif kind == "rising":
            self.document.momentum.rising.append(name)
        else:
            role = _field(fields, "role")
            path = name.split("`")[1] if name.count("`") > 1 else name
            self.document.key_files.append(
                File(path=path, role=role if role in ("created", "deleted", "read") else "edited")
            )


def _field(fields: dict[Any, Any], wanted: str) -> str:
    """The first of the keys that config/handoff.yaml lists for a field."""
    given = {key(name): value for name, value in islice(fields.items(), 20)}
    value = next((given[name] for name in table("handoff")["fields"][wanted] if given.get(name)), None)
    return one_line(redact(value[:4000])) if isinstance(value, str) else shown(value)


def _source(fields: dict[Any, Any]) -> Said:
    source = fields.get("source")
    speaker, line = (source.get("speaker"), source.get("line")) if isinstance(source, dict) else (None, 0)
    known = {"speaker": speaker} if speaker in get_args(Speaker) else {}
    return Said.model_validate(known | {"line": line if isinstance(line, int) and 0 < line < 1e9 else 0})


def _parts(text: str) -> list[str]:
    """A long paragraph as several entries, each of whole sentences."""
    parts = [""]
    for sentence in sentences(text) if len(text) > TEXT_LIMIT else [text]:
        if parts[-1] and len(parts[-1]) + len(sentence) >= TEXT_LIMIT:
            parts.append("")
        parts[-1] = one_line(f"{parts[-1]} {sentence}", TEXT_LIMIT)
    return parts
