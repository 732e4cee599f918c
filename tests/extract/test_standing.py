"""Where the work stands: the latest request, the last reply of substance, and what is left to do."""

import json
import re

import pytest

from tests.extract.talk import section

STATUS = """Here's where we are:

{}
- The export streams its rows
- Fonts load once

{}
- Backfill the old invoices
- Ask finance about the footer"""


def test_a_request_is_unfinished_until_a_reply_closes_its_turn(begun):
    begun.say("Now add a CSV export.", "The writer belongs in exports.py.").edit("exports.py")
    assert 'Latest request, not finished. User, L3: "Now add a CSV export."' in begun.note()
    assert "not finished" in begun.assistant("Let me run the tests.").note()
    assert "not finished" not in begun.assistant("The CSV export is in place.").note()


def test_an_interrupted_request_says_so_and_goes_on_after_a_nudge(begun):
    begun.user("Now add a CSV export.").bash("ls").user("[Request interrupted by user]")
    assert "Latest request, interrupted by the user." in begun.note()
    assert [item.text for item in begun.user("continue").bash("ls").ledger().unanswered] == ["Now add a CSV export."]


def test_a_cancelled_request_is_gone(begun):
    begun.user("Rewrite the renderer in Rust so that it needs less memory.").bash("ls")
    begun.user("[Request interrupted by user]").say("Never mind, forget that.", "OK.")
    assert "Rust" not in begun.note("same")


def test_a_word_typed_amid_the_work_does_not_cancel_the_request(begun):
    begun.user("Rewrite the renderer in Rust.").bash("cargo bench")
    begun.row("attachment", attachment={"type": "queued_command", "prompt": "skip that, the benchmark is slow"})
    assert "Rewrite the renderer in Rust." in begun.note("same")


def test_a_prompt_that_was_mended_and_sent_again_is_quoted_once(begun):
    assert begun.user("Deploy previews.").user("Deploy previews. One folder for each.").note().count("previews") == 1


def test_the_words_of_a_command_are_kept_with_its_name(begun):
    begun.user("<command-name>/review</command-name><command-args>focus on security</command-args>")
    assert 'User, L3: "/review … focus on security"' in begun.note()


def test_a_greeting_is_not_the_goal(talk):
    assert talk.say("hi", "Hello.", "Speed up the invoice export.").texts("goal") == ["Speed up the invoice export."]


@pytest.mark.parametrize("leads", [("Done:", "Still to do:"), ("**Finished**", "**Needs doing**")])
def test_the_lists_of_a_status_are_the_stopping_point_and_the_next_steps(user, leads):
    session = user.session().work()
    session.turn("what's left?", STATUS.format(*leads))
    sections = dict(re.findall(r"## (.*)\n((?:.+\n)+)", user.run("handoff", "--json").json["page"]))
    assert re.fullmatch("1. .*Backfill the old invoices\n2. .*Ask finance about the footer\n", sections["Next Steps"])
    data = json.loads((user.project / ".claude/buffer/handoff.json").read_text())
    stop, note = session.checkpoint["work"]["stopping_point"], session.clear().continued.model
    for text in (sections["Stopping Point"], data["active_work"]["in_progress"], stop, section(note, "The last reply")):
        assert "Fonts load once" in text and "Ask finance about the footer" in text


def test_narration_and_courtesies_do_not_displace_the_last_reply(begun):
    begun.say("what's left?", STATUS.format("Done:", "Left:"), "thanks", "Sure!", "go on", "Now let me run the tests.")
    text = begun.bash("pytest", "3 passed").note()
    assert "Backfill the old invoices" in section(text, "The last reply (L4)")
    assert "let me run" not in text


def test_a_short_reply_follows_the_full_one_unless_files_were_edited_between(begun):
    begun.say("what's left?", STATUS.format("Done:", "Left:"), "which port is it on?", "It listens on port 8443.")
    assert "Backfill" in section(begun.note(), "The last reply of substance")
    assert "port 8443" in section(begun.note(), "Since then")
    begun.user("do the rest").edit("backfill.py").assistant("The old invoices are backfilled.")
    assert section(begun.note(), "The last reply").splitlines()[1:] == ["> The old invoices are backfilled."]


def test_a_bare_done_is_shown_after_the_reply_that_says_what_was_to_be_done(begun):
    begun.say("Plan it.", "The footer moves into the layout.", "ok do that").edit("layout.py").assistant("Done.")
    assert "footer moves" in section(begun.note(), "The last reply")
    assert '"Done."' in section(begun.note(), "Since then")


def test_a_long_reply_keeps_its_opening_and_what_is_left_to_do(begun):
    details = "\n".join(f"- Renamed helper{n} in module{n} and moved its tests along" for n in range(80))
    reply = f"The refactor is in.\n\nChanges:\n{details}\n\nNext steps:\n1. Tag the release\n2. Tell support\n\nBye."
    block = section(begun.say("Refactor it.", reply).note(), "The last reply")
    assert all(line in block for line in ("> The refactor is in.", "> Next steps:\n> 1. Tag the release\n> 2. Tell"))
    assert "…" in block and len(block) < 2500


def test_the_to_do_list_gives_the_items_that_are_not_done(begun):
    def todos(*states):
        names = ("Profile the renderer", "Batch the queries")
        return {"todos": [{"content": name, "status": state} for name, state in zip(names, states, strict=True)]}

    begun.tool("TodoWrite", todos("in_progress", "pending")).tool("TodoWrite", todos("completed", "in_progress"))
    text = begun.chatter(80).note()
    assert ("Batch the queries" in section(text, "Open"), "Profile the renderer" in text) == (True, False)


def test_a_stated_step_is_shown_once(begun):
    assert begun.assistant("The race test fails. Next I'll mend the refund handler.").note().count("refund") == 1
