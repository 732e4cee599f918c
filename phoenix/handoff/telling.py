"""What the user is told of a handoff: all that it shares, and what became of the commit."""

from phoenix.handoff.records import Saved
from phoenix.model import FULL_NOTE
from phoenix.text import count, one_line, units


def report(saved: Saved, committing: str) -> str:
    """Return what was saved. `committing` is the command that would commit it."""
    title, rest = f"Handoff saved: {', '.join(saved.files)}", _note_and_outcome(saved, committing)
    page = saved.page.partition("-->\n")[2].strip()
    whole = f"{title}\n\n{page}\n\n{rest}"
    return whole if units(whole) <= FULL_NOTE else f"{title}\n\n{rest}"  # the note has all that the page has


def _note_and_outcome(saved: Saved, committing: str) -> str:
    lines = ["All that the files share:", "", saved.note, ""]
    lines += [f"{name}: {'; '.join(entries)}" for name, entries in saved.facts.items() if any(entries)]
    lines += _concept_lines(saved)
    if saved.for_memory:
        lines += ["", "These will last, and belong in MEMORY.md, which is left to you:"]
        lines += [f"- {each}" for each in saved.for_memory]
    lines += ["", *_lacking_lines(saved)]
    if saved.is_of_conversation:
        lines.append("The agent's other conversations, groups too, share this folder and can read these files.")
    if saved.commit:
        lines.append(f"Committed {', '.join(saved.to_commit)} as {saved.commit[:7]}. Nothing was pushed.")
    else:
        lines.append(f"Not committed: {saved.not_committed or f'`{committing}` commits these files only.'}")
    return "\n".join(lines)


def preview(saved: Saved) -> str:
    """Return the outcome of a dry run: what would be committed, and each file whole."""
    lines = ["Dry run: nothing was written or committed.", *_lacking_lines(saved)]
    if saved.replaced:
        lines.append(f"It would remove {saved.replaced}.")
    if saved.not_committed:
        lines.append(f"--commit would fail: {saved.not_committed}")
    else:
        lines.append(f"--commit would commit {', '.join(saved.to_commit)}.")
    return "\n".join([*lines, *(f"\n==> {name} <==\n{text}" for name, text in saved.texts.items())])


def _concept_lines(saved: Saved) -> list[str]:
    noted = [check for check in saved.checks if check.status != "PASS"]
    lines = [f"Concept map: {check.status} {check.check}: {check.detail}" for check in noted]
    passed = len(saved.checks) - len(noted)
    return [*lines, f"Concept map: PASS for {count(passed, 'term')}."] if passed else lines


def _lacking_lines(saved: Saved) -> list[str]:
    groups = {
        "Not in any commit, so a clone will lack them": saved.uncommitted,
        "Left out of the commit, because git ignores them": saved.ignored,
    }
    return [f"{name}: {one_line(', '.join(paths), 300)}" for name, paths in groups.items() if paths]
