"""`.claude/buffer/handoff.json`: a session's state for programs, and the one home of the concept map."""

import json
import re
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any

from phoenix import jsonio
from phoenix.errors import NewerData, UserError
from phoenix.handoff import codex, places
from phoenix.handoff.concepts import ConceptMap, shown
from phoenix.handoff.markdown import key
from phoenix.handoff.outline import fitted, ranked, said
from phoenix.handoff.records import Check, Outline
from phoenix.model import Checkpoint, Item, Ledger
from phoenix.text import short_id

SCHEMA_VERSION = 1
FILE_LIMIT = 1 << 20
MOST_CHECKS = 200
MOST_ENTRIES = 30  # of one list; the checkpoint has the rest
SUMMARY_LIMIT = 1_600  # characters, before abbreviating

_KEYS = (
    *("schema_version", "session_meta", "active_work", "decisions", "open_threads"),
    *("concept_map", "validation_log", "compact_summary", "codex"),
)


class Buffer:
    """Whatever it does not know in the file, it keeps."""

    def __init__(self, data: dict[str, Any], where: object = "") -> None:
        known = {key(name): name for name in _KEYS}
        self.data = {known.get(key(name), name): value for name, value in data.items()}
        version = str(self.data.get("schema_version")).partition(".")[0][:9]
        if version.isdecimal() and int(version) > SCHEMA_VERSION:
            raise NewerData(where)
        for name, shape, wanted in (("concept_map", dict, "an object of groups"), ("validation_log", list, "a list")):
            self.data[name] = self.data.get(name) or shape()
            if not isinstance(self.data[name], shape):
                raise UserError(f"{where}: `{name}` should be {wanted}. Mend it.")
        self.concepts = ConceptMap(self.data["concept_map"])

    @classmethod
    def load(cls, path: Path) -> "Buffer":
        """An empty one if there is no file."""
        text = places.read(path, FILE_LIMIT) if path.exists() else ""
        return cls(jsonio.parse_object(text, path) if text.strip() else {}, path)

    def text(self) -> str:
        data = {"schema_version": SCHEMA_VERSION} | self.data
        ordered = {name: data[name] for name in (*_KEYS, *data) if name in data}
        return json.dumps(ordered, ensure_ascii=False, indent=2) + "\n"

    def save(self, path: Path) -> None:
        places.write(path, self.text())

    def meta(self, name: str) -> str:
        meta = self.data.get("session_meta")
        return shown(meta.get(name)) if isinstance(meta, dict) else ""

    @cached_property
    def checks(self) -> list[Check]:
        entries = (entry for entry in _trimmed(self.data["validation_log"]) if isinstance(entry, dict))
        return [Check(*(shown(entry.get(name)) for name in Check.__match_args__)) for entry in entries]

    def summary(self) -> list[str]:
        """The entries of the compact summary, decoded."""
        text = self.data.get("compact_summary")
        if not isinstance(text, str):
            return []
        return re.split(r"\s\|\s", codex.decode(text[:4000], self.data.get("codex")))

    def questions(self) -> list[Check]:
        """The checks that still wait for the user."""
        latest = {check.check.casefold(): check for check in self.checks}
        return [check for check in latest.values() if _asks(check.status)]

    def log(self, *checks: Check) -> None:
        self.data["validation_log"] = _trimmed([*self.data["validation_log"], *map(asdict, checks)])
        self.__dict__.pop("checks", None)

    def describe(self, document: Checkpoint, ledger: Ledger, outline: Outline, file: str, done: list[str]) -> None:
        """Put in a session, in place of the last. `file` is its shared checkpoint, and `done` what it completed."""
        assert document.updated
        work, session = document.work, document.session_id
        blocked = [said(item) for item in ranked(ledger, "thread") if item.status == "blocked"]
        summary, table = codex.encode(_summary(fitted(outline, lambda part: len(_summary(part)) <= SUMMARY_LIMIT)))
        self.data |= {
            "schema_version": SCHEMA_VERSION,
            "session_meta": {
                "date": f"{document.updated.astimezone():%Y-%m-%d}",
                "commit": work.commit,
                "branch": work.branch,
                "files_modified": sorted(each.path for each in ledger.files.values() if each.role != "read"),
                "tests": f"{work.last_test.command}: {work.last_test.result}" if work.last_test else "",
                "session_id": session,
                "written": document.updated.isoformat(),
                "checkpoint": file,
            },
            "active_work": {
                "current_phase": outline.current,
                "completed_this_session": done,
                "in_progress": outline.stopped or None,
                "blocked_by": blocked[0] if blocked else None,
            },
            "decisions": [
                {
                    "what": (item.about or item).text,
                    "chose": item.text,
                    "why": item.why.text if item.why else "",
                    "ref": _ref(item, session),
                }
                for item in ranked(ledger, "decision")[:MOST_ENTRIES]
                if not item.later
            ],
            "open_threads": [
                {"thread": said(item), "status": item.status or "noted", "ref": _ref(item, session)}
                for item in [*ledger.unanswered[:1], *ranked(ledger, "thread", "forming")][:MOST_ENTRIES]
            ],
            "compact_summary": summary,
            "codex": table,
        }


def _asks(status: object) -> bool:
    return key(status) == "needs user input"


def _trimmed(log: list[Any]) -> list[Any]:
    """When the log is full its oldest entries go, but for the questions that are still open."""
    if len(log) <= MOST_CHECKS:
        return log
    latest = {str(entry.get("check")).casefold(): n for n, entry in enumerate(log) if isinstance(entry, dict)}
    asking = {n for n in latest.values() if _asks(log[n].get("status"))}
    kept = sorted(range(len(log)), key=asking.__contains__)[-MOST_CHECKS:]
    return [log[n] for n in sorted(kept)]


def _ref(item: Item, session: str) -> str:
    """The item's id, and the session and transcript line where it was said."""
    place = f" {short_id(item.source.session or session)}:{item.source.line}" if item.source.line else ""
    return item.id + place


def _summary(outline: Outline) -> str:
    entries = [
        *(f"{label}: {text}" for label, text in (("Goal", outline.current), ("Stopped", outline.stopped)) if text),
        *(f"Next: {step}" for step in outline.steps),
        *outline.rules,
        *outline.dead_ends,
        *outline.questions,
        *(line if line.startswith("Decision: ") else f"Said: {line}" for line in outline.findings),
    ]
    return " | ".join(entry.replace(" | ", "|") for entry in entries)
