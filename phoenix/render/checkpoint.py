"""A ledger as a checkpoint, and the way back."""

from typing import Any

from phoenix.attention.voices import TIERS, score
from phoenix.attention.words import term_set
from phoenix.extract import rising, wells
from phoenix.extract.book import item_id
from phoenix.extract.rules import is_permission
from phoenix.model.checkpoint import Checkpoint, Entry, Said
from phoenix.model.item import TEXT_LIMIT, Item, Quote, Source
from phoenix.model.ledger import KeyFile, LastTest, Ledger
from phoenix.model.repo import RepoState
from phoenix.render.facts import key_files
from phoenix.render.quoting import line_of
from phoenix.repo import relative
from phoenix.text import one_line

MOST_FILES = 30

_FIELDS = {
    "rule": "rules",
    "dead_end": "paths_not_taken",
    "decision": "decisions",
    "insight": "key_insights",
    "thread": "open_threads",
    "request": "ready_to_implement",
    "step": "ready_to_implement",
    "forming": "almost_formed",
    "words": "user_words",
    "goal": "user_words",  # that of an earlier session
    "intention": "intentions",
    "idea": "ideas",
}
_MARKS = ("pasted", "permission", "plan", "refused")  # signals that change how a quotation must be read


def checkpoint(ledger: Ledger, note: str, repo: RepoState | None = None, root: str = "", **header: Any) -> Checkpoint:
    """Every live item that is not COLD. `header` gives the keys that the ledger does not know."""
    goal, root, test, stop = ledger.goal, root or ledger.folder, ledger.last_test, ledger.stopping_point
    lists: dict[str, list[dict[str, Any]]] = {field: [] for field in _FIELDS.values()}
    items = [item for item in ledger.live() if item is not goal and score(item, ledger) >= TIERS["COOL"]]
    for item in sorted(items, key=lambda item: item.kind != "request"):
        lists[_FIELDS[item.kind]].append(_entry(item))
    made = {
        "cycle": ledger.cycle,
        "goal": goal and _entry(goal),
        "gravity_wells": [
            well.model_copy(update={"file": well.file and relative(well.file, root)}) for well in wells(ledger)
        ],
        "momentum": {"rising": rising(ledger), "almost_formed": lists.pop("almost_formed")},
        "key_files": [
            {"path": relative(file.path, root), "role": file.role} for file in key_files(ledger)[:MOST_FILES]
        ],
        "work": {
            "branch": (repo and repo.branch) or ledger.branch,
            "commit": repo.commit if repo else "",
            "stopping_point": stop.text if stop else "",
            "last_test": test and {"command": test.command, "result": test.result},
        },
        "resurrection_notes": note.rstrip("\n") + "\n" if note else "",
    }
    return Checkpoint.model_validate(made | lists | header)


def _said(source: Source) -> dict[str, Any]:
    said = {"speaker": source.speaker, "line": source.line}
    return said | {"session": source.session} if source.session else said


def _entry(item: Item) -> dict[str, Any]:
    entry: dict[str, Any] = {"id": item.id, "text": item.text[:TEXT_LIMIT], "source": _said(item.source)}
    for key, quote in (("about", item.about), ("why", item.why)):
        if quote:
            entry[key] = quote.text
            if quote.source != item.source:
                entry[f"{key}_source"] = _said(quote.source)
    if item.kind == "thread":
        entry["status"] = item.status or "noted"
    if item.pinned:
        entry["pinned"] = item.pinned
    if item.others:
        entry["not_chosen"] = [other.text for other in item.others]
    marks = [mark for mark in _MARKS if mark in item.signals]
    if item.kind == "request" or (item.kind == "goal" and not item.settled and "answered" not in item.signals):
        marks.append("unfinished")
    if item.kind == "goal" and item.source.session:
        marks.append("goal")
    return entry | {"marks": marks} if marks else entry


def ledger_of(checkpoint: Checkpoint) -> Ledger:
    """The ledger that a checkpoint shows, whoever wrote it. What its note quoted goes first into the next one."""
    work = checkpoint.work
    items: dict[str, Item] = {}
    for kind, entries in checkpoint.sections().items():
        for entry in entries:
            if entry.text.strip():
                item = _item(kind, entry, checkpoint.resurrection_notes)
                items.setdefault(item.id, item)
    stop = Quote(text=one_line(work.stopping_point, TEXT_LIMIT), source=Source(speaker="assistant"))
    return Ledger(
        items=sorted(items.values(), key=lambda item: (not item.source.session, item.source.line)),
        stopping_point=stop if stop.text else None,
        files={file.path: KeyFile(path=file.path, role=file.role) for file in checkpoint.key_files},
        last_test=work.last_test and LastTest(command=work.last_test.command, result=work.last_test.result),
        earlier_cycles=max(checkpoint.cycle - 1, 0),
        branch=work.branch,
    )


def _source(said: Said) -> Source:
    return Source(speaker=said.speaker, line=said.line, session=said.session or "")


def _item(kind: str, entry: Entry, note: str) -> Item:
    def quote(text: object, said: Said | None) -> Quote | None:
        return Quote(text=one_line(str(text), TEXT_LIMIT), source=_source(said or entry.source)) if text else None

    marks = entry.marks or []
    kind = "goal" if "goal" in marks else "request" if kind == "step" and "unfinished" in marks else kind
    item = Item.model_validate(
        {
            "id": entry.id or item_id(kind, entry.text),
            "kind": kind,
            "text": one_line(entry.text),
            "source": _source(entry.source),
            "about": quote(entry.about, entry.about_source),
            "why": quote(entry.why, entry.why_source),
            "others": [quote(text, entry.about_source) for text in entry.not_chosen or () if text],
            "status": entry.status,
            "pinned": entry.pinned,
            "signals": {mark: 1 for mark in _MARKS if mark in marks},
        }
    )
    quoted = not entry.source.line or line_of(item, brief=True).body[:60] in note
    item.signals["listed"] = 0.8 if quoted else TIERS["COOL"] if note and term_set(item.text) else TIERS["HOT"]
    if kind in ("rule", "dead_end") and quoted:
        item.signals["sure"] = 1
    if kind == "goal" and entry.source.line and "unfinished" not in marks:
        item.signals["answered"] = 1
    if kind in ("words", "decision") and is_permission(item.text, entry.about or ""):
        item.signals["permission"] = 1
    return item
