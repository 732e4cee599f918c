"""A ledger as a checkpoint, and the way back."""

from collections.abc import Iterator
from typing import Any

from phoenix.attention import TIERS, is_permission, score, term_set
from phoenix.attention.wells import wells_and_rising
from phoenix.extract.endings import REPLY_LIMIT
from phoenix.extract.plan_steps import LABEL, MOST_STEPS
from phoenix.extract.plans import PATIENCE
from phoenix.extract.upgrade import review_guesses
from phoenix.ledger.entering import item_id
from phoenix.ledger.revisions import MOST_LATER
from phoenix.model import (
    LABELS,
    OUTLOOK,
    TEXT_LIMIT,
    Checkpoint,
    Entry,
    Exchange,
    Item,
    KeyFile,
    Kind,
    LastTest,
    Ledger,
    PlanStep,
    Quote,
    RepoState,
    Said,
    Source,
)
from phoenix.render.facts import key_files
from phoenix.render.outlook import outlook
from phoenix.render.quoting import shown_words
from phoenix.repo import relative
from phoenix.text import one_line

MOST_FILES = 30

_FIELDS = {
    "rule": "rules",
    "dead_end": "paths_not_taken",
    "decision": "decisions",
    "insight": "key_insights",
    "thread": "open_threads",
    "step": "ready_to_implement",
    "forming": "almost_formed",
    "words": "user_words",
    "goal": "user_words",  # that of an earlier session
    "intention": "intentions",
    "idea": "ideas",
}
_MARKS = ("pasted", "permission", "plan", "refused", "read")  # signals that change how a quotation must be read


def checkpoint(ledger: Ledger, note: str, repo: RepoState | None = None, root: str = "", **header: Any) -> Checkpoint:
    """Return a checkpoint of every live item that is not COLD. `header` gives the keys that the ledger lacks."""
    goal, root = ledger.goal, root or ledger.folder
    latest = {item.id: "latest" for item in ledger.latest_request}
    latest |= {item.id: "unfinished" for item in ledger.unanswered}
    lists = _entry_lists(ledger, goal, latest)
    wells, rising = wells_and_rising(ledger)
    return Checkpoint.model_validate(
        {
            "cycle": ledger.cycle,
            "goal": goal and _entry(goal, latest.get(goal.id, "")),
            "gravity_wells": [
                well.model_copy(update={"file": well.file and relative(well.file, root)}) for well in wells
            ],
            "momentum": {"rising": rising, "almost_formed": lists.pop("almost_formed")},
            "key_files": [_file(file, root) for file in key_files(ledger)[:MOST_FILES]],
            "work": _work(ledger, repo),
            "resurrection_notes": note.rstrip("\n") + "\n" if note else "",
            **lists,
            **header,
        }
    )


def _entry_lists(ledger: Ledger, goal: Item | None, latest: dict[str, str]) -> dict[str, list[dict[str, Any]]]:
    lists: dict[str, list[dict[str, Any]]] = {field: [] for field in _FIELDS.values()}
    for item in sorted(ledger.live(), key=lambda item: latest.get(item.id) != "unfinished"):
        mark = latest.get(item.id, "")
        if (
            item is not goal
            and item.kind not in OUTLOOK
            and (mark or item.basis or score(item, ledger) >= TIERS["COOL"])
        ):
            lists["ready_to_implement" if mark == "unfinished" else _FIELDS[item.kind]].append(_entry(item, mark))
    return lists


def _file(file: KeyFile, root: str) -> dict[str, Any]:
    return {"path": relative(file.path, root), "role": file.role} | ({"by": "subagent"} if file.by_subagent else {})


def _work(ledger: Ledger, repo: RepoState | None) -> dict[str, Any]:
    return {
        "branch": (repo and repo.branch) or ledger.branch,
        "commit": repo.commit if repo else "",
        "goal": next((item.text for item in outlook(ledger) if item.kind == "aim"), None),
        "state": ledger.state and ledger.state.text,
        "stopping_point": "\n\n".join(reply.text for reply in ledger.last_replies),
        "last_test": ledger.last_test and {"command": ledger.last_test.command, "result": ledger.last_test.result},
    }


def _said(source: Source) -> dict[str, Any]:
    said = {"speaker": source.speaker, "line": source.line}
    return said | {"session": source.session} if source.session else said


def _entry(item: Item, standing: str) -> dict[str, Any]:
    """Return an item's entry. `standing` is the mark of the latest request, or empty."""
    entry: dict[str, Any] = {"id": item.id, "text": item.text[:TEXT_LIMIT], "source": _said(item.source)}
    for key, quote in (("about", item.about), ("why", item.why)):
        if quote:
            entry[key] = quote.text
            if quote.source != item.source:
                entry[f"{key}_source"] = _said(quote.source)
    return entry | {key: value for key, value in _optional_keys(item, standing).items() if value}


def _optional_keys(item: Item, standing: str) -> dict[str, Any]:
    inherited_goal = "goal" if item.kind == "goal" and item.source.session else ""
    return {
        "later": [{"text": words.text, "source": _said(words.source)} for words in item.later],
        "says": item.says,
        "basis": item.basis,
        "status": (item.status or "noted") if item.kind == "thread" else None,
        "pinned": item.pinned,
        "not_chosen": [other.text for other in item.others],
        "marks": [*(mark for mark in _MARKS if mark in item.signals), *filter(None, (standing, inherited_goal))],
        "plan": _plan(item) if item.basis == "plan" else None,
    }


def _plan(item: Item) -> dict[str, Any]:
    """Return a plan's file and its steps. Like the note, it leaves out steps that the work has passed by."""
    steps = item.steps if item.patience or all(step.done for step in item.steps) else []
    listed = [{"label": step.label or None, "text": step.text, "done": step.done or None} for step in steps]
    return {key: value for key, value in {"file": item.file, "steps": listed}.items() if value}


def ledger_of(checkpoint: Checkpoint) -> Ledger:
    """The ledger that a checkpoint shows, whoever wrote it. What its note quoted goes first into the next one."""
    work = checkpoint.work
    items: dict[str, Item] = {}
    end = Exchange(state="answered")
    for kind, entries in checkpoint.sections().items():
        for entry in filter(lambda entry: entry.text.strip(), entries):
            marks = entry.marks or []
            item = _item(kind, entry, marks)
            _add_plan(item, entry)
            _add_signals(item, entry, checkpoint.resurrection_notes)
            items.setdefault(item.id, item)
            if "unfinished" in marks:
                end.lead, end.state = item.id, "working"
            elif "latest" in marks:
                end.lead = item.id
    if stop := work.stopping_point.strip():
        end.full_reply = Quote(text=stop[: 2 * REPLY_LIMIT], source=Source(speaker="assistant"))
    ledger = Ledger(
        items=sorted(items.values(), key=lambda item: (not item.source.session, item.source.line)),
        exchanges=[end],
        files={
            file.path: KeyFile(path=file.path, role=file.role, by_subagent=file.by == "subagent")
            for file in checkpoint.key_files
        },
        last_test=work.last_test and LastTest(command=work.last_test.command, result=work.last_test.result),
        earlier_cycles=max(checkpoint.cycle - 1, 0),
        branch=work.branch,
    )
    review_guesses(ledger)
    ledger.items += _outlook_of(checkpoint)
    return ledger


def _outlook_of(checkpoint: Checkpoint) -> Iterator[Item]:
    texts: dict[Kind, str | None] = {"aim": checkpoint.work.goal, "state": checkpoint.work.state}
    for kind, text in texts.items():
        if text := one_line(text or "", 2 * TEXT_LIMIT):
            yield Item(id=item_id(kind, text), kind=kind, text=text, source=Source(speaker="scribe"))


def _source(said: Said) -> Source:
    return Source(speaker=said.speaker, line=said.line, session=said.session or "")


def _kind_and_basis(section: str, entry: Entry, marks: list[str]) -> tuple[str, str | None]:
    kind = "goal" if "goal" in marks else "words" if section == "step" and "unfinished" in marks else section
    by_hand = entry.pinned or not entry.id or not entry.source.line
    return kind, (entry.basis or ("user" if by_hand else None)) if kind in LABELS else None


def _item(section: str, entry: Entry, marks: list[str]) -> Item:
    def quote(text: object, said: Said | None) -> Quote | None:
        return Quote(text=one_line(str(text), TEXT_LIMIT), source=_source(said or entry.source)) if text else None

    kind, basis = _kind_and_basis(section, entry, marks)
    return Item.model_validate(
        {
            "id": entry.id or item_id(kind, entry.text),
            "kind": kind,
            "basis": basis,
            "later": [quote(words.text, words.source) for words in (entry.later or [])[-MOST_LATER:] if words.text],
            "text": one_line(entry.text),
            "says": one_line(entry.says or "") if kind in LABELS else "",
            "source": _source(entry.source),
            "about": quote(entry.about, entry.about_source),
            "why": quote(entry.why, entry.why_source),
            "others": [quote(text, entry.about_source) for text in entry.not_chosen or () if text],
            "status": entry.status,
            "pinned": entry.pinned,
            "signals": {mark: 1 for mark in _MARKS if mark in marks},
        }
    )


def _add_plan(item: Item, entry: Entry) -> None:
    if not entry.plan:
        return
    item.file, item.patience = one_line(entry.plan.file or "", 300), PATIENCE
    for step in (entry.plan.steps or [])[:MOST_STEPS]:
        label = step.label if step.label and LABEL.fullmatch(step.label) else ""  # it stands bare in a note
        text = one_line(step.text, TEXT_LIMIT)
        item.steps.append(PlanStep(text=text, source=_source(entry.source), label=label, done=bool(step.done)))


def _add_signals(item: Item, entry: Entry, note: str) -> None:
    quoted = not entry.source.line or item.says or shown_words(item)[:60] in note
    item.signals["listed"] = 0.8 if quoted else TIERS["COOL"] if note and term_set(item.text) else TIERS["HOT"]
    if item.kind in ("words", "decision") and is_permission(item.text, entry.about or ""):
        item.signals["permission"] = 1
