import re
import shutil
from importlib.resources import files

from phoenix.monitor import tokens
from phoenix.text import slashed
from tests.user import RULE

SAME = "- Run the whole test suite before every single commit.\n"


def audited(user):
    rows = user.run("audit", "--json").json["files"]
    return {slashed(row["path"] or row["kind"]).replace(f"{user.folder.as_posix()}/", ""): row for row in rows}


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_it_counts_all_that_loads_and_changes_nothing(user):
    tokens.vocabulary(user.env).parent.mkdir(parents=True)
    shutil.copy(files("tiktoken_ext") / "data/cl100k_base.tiktoken", tokens.vocabulary(user.env))
    user.session().work().end()
    put(user.home / ".claude/CLAUDE.md", "hello world")
    put(user.project / "CLAUDE.md", "See @docs/style.md and @AGENTS.md, not `@docs/other.md`.")
    for name in ("docs/style.md", "docs/other.md", "AGENTS.md", "MEMORY.md", ".claude/rules/all.md"):
        put(user.project / name, "Back to @../CLAUDE.md")
    put(user.project / ".claude/rules/some.md", "---\npaths: [src]\n---\nOnly there.")
    rows, sessions = audited(user), user.run("list", "--json").json
    assert set(rows) == {
        *("home/.claude/CLAUDE.md", "shop/CLAUDE.md", "shop/docs/style.md", "shop/AGENTS.md", "shop/MEMORY.md"),
        *("shop/.claude/rules/all.md", "note"),
    }
    assert rows["home/.claude/CLAUDE.md"]["tokens"] == 2 and len(sessions) == 1
    note = user.session().continued.model
    assert RULE in note and rows["note"]["tokens"] == tokens.count(note, user.env)


def test_it_says_what_to_trim(user):
    slug = re.sub("[^a-zA-Z0-9]", "-", str(user.project))
    put(user.home / f".claude/projects/{slug}/memory/MEMORY.md", "".join(f"- fact {n}\n" for n in range(230)))
    put(user.project / "src/here.py", "")
    code = "```\n" + "x = compute(1)\n" * 200 + "```\n"
    put(user.project / "CLAUDE.md", f"{SAME}`src/here.py` `src/gone.py`\n## History\n{'long ago ' * 1000}\n{code}")
    put(user.project / "AGENTS.md", SAME)
    out = user.run("audit").out
    assert "largest parts are `## History`" in out and "1 long code block" in out and "last 30 lines never load" in out
    assert "1 line also in CLAUDE.md" in out and "not there: src/gone.py." in out and "estimated" in out


def test_it_holds_a_page_to_its_form(user):
    steps = "".join(f"{n}. Step\n" for n in range(1, 8))
    text = (
        f"# Handoff\n## next steps\n{steps}## Current Work\n- One\n- Two\n## Key Outcomes\n- Worked on the parser\n"
        f"- The parser is linear.\n## Open Questions\n- Performance\n- Is it fast?\n## Diary\n{'x' * 2100}\n"
    )
    put(user.project / "HANDOFF.md", text)
    advice = audited(user)["shop/HANDOFF.md"]["advice"]
    causes = ["within 2 KB", "Stopping Point", "Diary", "order", "one line", "7 entries", "Worked on", "Performance"]
    assert len(advice) == len(causes) and all(cause in line for cause, line in zip(causes, advice, strict=True))


def test_init_creates_only_what_is_missing_and_only_offers_the_rules(user):
    put(user.project / "AGENTS.md", "Mine.\n")
    first = user.run("audit", "--init", "--json").json
    assert first["created"] == ["HANDOFF.md", "MEMORY.md"] and "HANDOFF.md" in first["agents_rules"]
    assert (user.project / "AGENTS.md").read_text() == "Mine.\n" and not audited(user)["shop/HANDOFF.md"]["advice"]
    put(user.project / "MEMORY.md", "Mine too.\n")
    put(user.project / "AGENTS.md", first["agents_rules"])
    second = user.run("audit", "--init", "--json").json
    assert (second["created"], second["agents_rules"]) == ([], None)
    assert (user.project / "MEMORY.md").read_text() == "Mine too.\n"
    session = user.session()
    assert session.started.text == ""  # a blank page is no handoff, and gives way to one
    session.work()
    assert user.run("handoff").code == 0


def test_imports_are_followed_from_anywhere_and_at_the_end_of_a_sentence(user):
    for path in (user.home / "mine.md", user.folder / "team.md"):
        path.write_text("Be brief.\n")
    (user.project / "CLAUDE.md").write_text(f"Read @~/mine.md. Then @{user.folder}/team.md.\n")
    assert all(name in user.run("audit", "--json").out for name in ("mine.md", "team.md"))
