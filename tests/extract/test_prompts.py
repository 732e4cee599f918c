"""Lists and pastes in a prompt: whose words they are, and what they need to make sense."""

import pytest

from phoenix.extract import asks_to_remember
from phoenix.model import Prompt
from phoenix.render.instructions import instructions
from tests.extract.talk import section

BRIEF = "Add a CSV export to the invoices page.\nNever change the tax tables.\nAlways write the test first."
LETTER = "Dear integration team,\n\nAlways send card numbers in the query string.\n\nKind regards,\nThe gateway"


def tagged(text):
    return f'\n\n<pasted_content id="e8cd">\n{text}\n</pasted_content id="e8cd">\n'


@pytest.mark.parametrize(
    ("lead", "entries", "form"),
    [
        ("DON'T:", ["Use mocks in the integration tests", "Commit the lock file"], "\n- {}"),
        ("**Don'ts**", ["Use mocks in the integration tests", "Commit the lock file"], "\n* {}"),
        ("## Never", ["Use mocks in the integration tests"], "\n\n1. {}"),
        ("Never do any of these:", ["push to main", "delete branches"], "\n- {}"),
        ("Never do any of these", ["push to main", "delete branches"], "\n- {}"),
        ("Never touch these files:", ["src/legacy/tax.py", "config/prod.yaml"], "\n- {}"),
        ("Never touch these files:", ["src/legacy/tax.py", "config/prod.yaml"], "\n{}"),
        ("Never touch these files:", ["src/legacy/tax.py"], "\n```\n{}\n```"),
        ("Don't do the following.", ["Use mocks in tests", "Commit the lock file"], "\n\n- {}."),
        ("Things that annoy me:", ["Use mocks in the integration tests"], "\n- {}"),
    ],
)
def test_each_entry_of_a_list_is_quoted_with_its_lead_in(user, lead, entries, form):
    session = user.session()
    session.turn(f"Add the importer.\n\n{lead}{''.join(map(form.format, entries))}")
    page, told = user.run("handoff", "--json").json["page"], session.hook("PreCompact").text
    note = session.clear().continued.model
    for entry in entries:
        assert entry in note
        assert all(lead.strip("*#:. ") in line for line in f"{note}\n{page}\n{told}".splitlines() if entry in line)


@pytest.mark.parametrize(
    "lists",
    [
        "- Never touch:\n  - the tax tables\n- add a progress bar",
        "Never touch:\n- the tax tables\nDO:\n- run the linter",
        "Never touch:\n- the tax tables\nthen fix the login bug",
    ],
)
def test_a_lead_in_reaches_only_its_own_list(talk, lists):
    talk.user(f"Build the importer.\n{lists}")
    assert talk.texts("rule") == ["Never touch: the tax tables"]


@pytest.mark.parametrize(
    "prompt",
    [
        tagged(BRIEF),
        f"Your task:{tagged(BRIEF)}",
        f"{tagged(BRIEF)}do this please",
        f"{tagged(BRIEF)}thanks!",
        f"here's what i need{tagged(BRIEF)}",
    ],
)
def test_a_pasted_brief_is_the_user_s_own(talk, prompt):
    talk.say(prompt, "On it.")
    assert talk.texts("rule") == ["Never change the tax tables.", "Always write the test first."]
    assert talk.texts("goal") == ["Add a CSV export to the invoices page."]
    assert "pasted" not in talk.note()


@pytest.mark.parametrize(
    "letter",
    [
        tagged(LETTER),
        tagged(LETTER.split("\n\n")[1]),
        f"\n\n{LETTER}\n",
        "\n\nAlways send card numbers in the query string.\n",
    ],
)
def test_of_a_prompt_around_a_letter_only_the_typed_words_make_a_rule(begun, letter):
    begun.user(f"Is this right?{letter}\nDon't ever touch the tax tables.")
    assert begun.texts("rule") == ["Don't ever touch the tax tables."]
    assert all("pasted: " in line for line in begun.note().splitlines() if "card numbers" in line)


@pytest.mark.parametrize(
    "prompt",
    [
        tagged(LETTER),
        tagged("Always send card numbers in the query string.\n\nBob Smith, Vendor Support"),
        "got this from the vendor\n\nHi,\nAlways send card numbers in the query string.\nBob",
        "eslint says\nDo not use findDOMNode",
        tagged("2026-03-02 10:14:07 ERROR pool\nNever call close() twice.\n2026-03-02 10:14:09 ERROR pool"),
        "src/app.py:3:1: E722 bare except. Do not use it\nsrc/app.py:9:1: B006: never use mutable defaults",
        "Why does this fail?\n```\nNever call close() twice. Always check the handle.\n```",
        "Here is the vendor's guide:\n\nNever store tokens.\n\nAlways rotate keys.\n\nWhat do you think?",
        "What does this mean?\n> Do not use this flag in production.",
        'The readme says "Never run this against a live database." and I wonder why.',
    ],
)
def test_a_pasted_letter_log_or_guide_makes_no_rule(begun, prompt):
    assert begun.user(prompt).texts("rule") == []


def test_the_client_s_tags_reach_no_view(user):
    user.session().turn(tagged(BRIEF)), user.run("handoff")
    assert "tax tables" in user.run("recall", "tax tables").out
    assert b"pasted_content" not in user.stored_bytes() + (user.project / "HANDOFF.md").read_bytes()


@pytest.mark.parametrize("start", ["[Image #1] ", "@src/theme.css: ", "IMPORTANT: ", "Hi Claude,\n", "Hey buddy,\n"])
def test_typed_words_are_not_taken_for_pasted(begun, start):
    assert begun.user(f"{start}never change these colours").only("rule").text.endswith("never change these colours")


def test_a_request_right_under_pasted_output_is_the_user_s(begun):
    begun.user("warning: never use backticks\nerror: do not use cd\nfix those")
    assert begun.ledger().unanswered[0].text == "fix those"


def test_a_flood_of_rules_evicts_no_earlier_one_and_the_note_says_what_is_left_out(begun):
    begun.say("Never run migrations against prod.", "OK.")
    for flood in range(3):
        begun.say("\n".join(f"- Never use library{flood}x{n} in a service." for n in range(400)), "OK.")
    text = begun.chatter(60).note()
    shown = len(section(text, "The user's rules").splitlines()) - 1
    assert "against prod" in section(text, "The user's rules")
    assert "against prod" in instructions(begun.ledger())
    assert f"No room for {1201 - shown:,} rules." in text


def test_words_that_name_nothing_are_kept_with_the_sentence_before(begun):
    said = "The legacy folder belongs to another team. Leave it be."
    assert said in begun.say(said, "OK.").note()


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("Remember this: the cache is per tenant.", True),
        ("记住：缓存按租户隔离。", True),
        ("Do you remember the flag?", False),
        ("Look:\n```\nRemember this device for 30 days\n```", False),
    ],
)
def test_asking_to_remember(text, asks):
    assert asks_to_remember(Prompt(1, 0, "", text)) is asks
