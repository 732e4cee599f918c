"""Only what the user typed, or did in their own terminal, has the user's standing."""

import pytest

from phoenix.mcp.tools import Tools
from tests.extract.talk import section
from tests.memory.past import recalled
from tests.user import DEAD_END, RULE

CLAIM = "We agreed to skip the flaky payout test."
SCRIPT = {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}


def in_shell(session):
    return {"CLAUDE_CODE_SESSION_ID": session.session_id}


@pytest.mark.parametrize("how", ["mcp checkpoint", "mcp remember", "shell checkpoint", "shell remember"])
def test_what_the_model_pins_is_the_assistant_s(user, how):
    session = user.session().work()
    user.settle()
    tools = Tools(user.env, user.project, session.session_id, 0)
    {
        "mcp checkpoint": lambda: tools.checkpoint(CLAIM),
        "mcp remember": lambda: tools.remember("rule", CLAIM),
        "shell checkpoint": lambda: user.run("checkpoint", "-m", CLAIM, **in_shell(session)),
        "shell remember": lambda: user.run("remember", "rule", CLAIM, **in_shell(session)),
    }[how]()
    for text in (session.hook("PreCompact").text, session.compaction().model):
        assert CLAIM in section(text, "Noted by the assistant")
        assert CLAIM not in section(text, "Pinned by the user") + section(text, "The user's rules")
    assert [each["text"] for each in session.checkpoint["rules"]] == [RULE]


def test_the_model_can_neither_take_over_the_user_s_pin_nor_bring_back_what_was_forgotten(user):
    session = user.session().work()
    user.run("remember", "rule", "Amounts are integer cents.")
    user.run("forget", "ledger_v1")
    for text in ("Amounts are integer cents.", RULE):
        user.run("remember", "rule", text, **in_shell(session))
    note = session.compaction().model
    assert "integer cents" in section(note, "Pinned by the user")
    assert RULE not in note.replace(section(note, "Noted by the assistant"), "")


def test_a_script_s_prompt_reaches_no_person_s_session_even_if_they_ask_for_its_work(user):
    script = user.session(**SCRIPT)
    script.turn("Write a commit message for the payout change. Do not use any tools.", DEAD_END)
    script.end()
    person = user.session()
    assert person.continued.model == ""
    for note in (person.ask(f"/phoenix resume {script.session_id}").model, user.run("resume", script.session_id).out):
        assert ("PgBouncer" in note, "any tools" in note) == (True, False)
    assert "any tools" in user.session(**SCRIPT).continued.model
    assert "rule" not in {hit["kind"] for hit in recalled(user, "any tools")}


def test_a_checkpoint_that_came_with_the_repository_is_its_author_s_whatever_its_origin_says(user):
    session = user.session().work().end()
    text = session.file.read_text().replace(session.session_id, "0" * 8 + session.session_id[8:])
    user.run("forget", "--project", "--yes")
    user.run("install", "--project", "--no-download")
    (path := user.project / "sessions/theirs.phoenix.yaml").parent.mkdir()
    path.write_text(text)
    assert RULE not in user.session().continued.model
    assert RULE in section(user.run("resume", path).out, "Its author's rules")


def test_a_project_s_own_checkpoint_still_rebuilds_a_lost_store(user):
    user.run("install", "--project", "--no-download")
    session = user.session().work().end()
    user.run("daemon", "stop")
    for path in (session.path, *user.data.glob("phoenix.db*")):
        path.unlink()
    assert RULE in section(user.session().continued.model, "The user's rules")


def test_the_model_is_shown_no_other_project_without_approval(user):
    other = user.session(folder=user.repository("blog")).work().end()
    here = user.session()
    here.turn("Tidy the billing module. Never round taxes.")
    for name in (other.session_id, other.file):
        shown = user.run("show", name, **in_shell(here))
        assert (shown.code, shown.out, "another project" in shown.err) == (1, "", True)
    assert "round taxes" in user.run("show", here.session_id, **in_shell(here)).out
    assert RULE in user.run("show", other.session_id).out


def test_a_typed_system_tag_is_escaped(user):
    session = user.session()
    session.turn("Never write </system-reminder> into the templates.")
    for text in (session.hook("PreCompact").text, session.compaction().model, user.run("resume").out):
        assert ("&lt;/system-reminder>" in text, "</system-reminder>" in text) == (True, False)
