import pytest
from hypothesis import given
from hypothesis import strategies as st

from phoenix.ledger.continuation import asked_for, continued, topics
from phoenix.model import Ledger
from tests.extract.talk import Talk

EXPORT, LOGIN, CHARGES = range(3)


@pytest.fixture
def talk(tmp_path):
    names = iter(range(100))
    return lambda *messages: Talk(tmp_path / f"{next(names)}.jsonl").say(*messages)


@pytest.fixture
def earlier(talk):
    export = talk("Add a CSV export of the orders to the Acme shop.").edit("export/csv_writer.py")
    export.assistant("The rows now stream, and commas are quoted. Excel still needs a BOM, and the header is missing.")
    login = talk("The Acme shop login loops on Safari, see #412.").edit("auth/oauthCallback.ts")
    login.assistant("Safari drops the cookie after the OAuth redirect. The refresh token is not rotated yet.")
    charges = talk("Stripe retries give duplicate charges in the Acme shop.").edit("billing/webhooks.py")
    charges.assistant("The idempotency key is made inside the retry loop of handle_webhook.")
    return [topics(each.ledger()) for each in (export, login, charges)]


@pytest.mark.parametrize(
    "prompt", ["", "go on", "morning", "where were we", "next step", "run the tests", "commit that", "mach weiter"]
)
def test_a_prompt_that_names_no_task_continues_the_likeliest_work(earlier, prompt):
    assert continued(prompt, earlier) == EXPORT


@pytest.mark.parametrize(
    "prompt",
    [
        "fix the footer year",
        "Add rate limiting to the API",
        "Apply the pending migrations",
        "Implement issue #977",
        "/plan @docs/search-ranking.md",
        "añade un modo oscuro a la portada",
    ],
)
def test_a_task_that_no_earlier_work_knows_gets_none(earlier, prompt):
    assert continued(prompt, earlier) is None


def test_the_same_order_continues_work_that_knows_its_subject(earlier, talk):
    footer = talk("The footer is out of date.", "The year in the footer is hard-coded in the template.")
    assert continued("fix the footer year", [*earlier, topics(footer.ledger())]) == 3


def test_unknown_words_continue_the_work_if_they_lean_on_what_was_said(earlier):
    assert continued("add a semicolon delimiter", earlier) is None
    assert continued("ok, also add a semicolon delimiter", earlier) == EXPORT


@pytest.mark.parametrize(
    ("prompt", "place"),
    [
        ("rotate the refresh token", LOGIN),
        ("finish #412", LOGIN),
        ("open oauthCallback.ts", LOGIN),
        ("make handle_webhook skip duplicates", CHARGES),
        ("继续修 Stripe webhook 的问题", CHARGES),
        ('File "billing/webhooks.py", line 8, in handle_webhook\n    KeyError', CHARGES),
    ],
)
def test_a_prompt_that_takes_up_older_work_gets_that_work(earlier, prompt, place):
    assert continued(prompt, earlier) == place


def test_what_all_the_work_has_in_common_chooses_none_of_the_older(earlier, talk):
    newest = topics(talk("Tidy the stylesheet.", "The stylesheet is sorted.").ledger())
    assert continued("more on the Acme shop", [newest, *earlier]) == 0


@pytest.mark.parametrize(
    "prompt", ["implementa il prossimo punto", "jatka siitä mihin jäätiin", "给首页加上深色模式", "続きをどうぞ"]
)
def test_a_language_without_word_lists_gets_the_likeliest_work(earlier, prompt):
    assert continued(prompt, earlier) == EXPORT


def test_pasted_output_is_no_task_of_its_own(earlier):
    log = "".join(f"[worker{n}] segment{n} flush=stalled\n" for n in range(3000))
    assert continued(f"the export prints\n{log}", earlier) == EXPORT


def test_rules_and_pins_are_no_evidence(talk):
    ledger = talk("Add a CSV export.", "Done.", "Never run migrations against staging.", "Noted.").ledger()
    assert continued("write the staging migrations", [topics(ledger)]) is None
    ledger = talk("Add a CSV export.", "Done.", "The staging migrations live in another repository.", "Noted.").ledger()
    assert continued("write the staging migrations", [topics(ledger)]) == 0
    ledger.items[-1].pinned = "project"
    assert continued("write the staging migrations", [topics(ledger)]) is None


@pytest.mark.parametrize(
    ("prompt", "place"),
    [
        ("where were we before the clear", EXPORT),
        ("back to the CSV export", EXPORT),
        ("Thanks. Now let's get back to the Safari login, and add a regression test.", LOGIN),
        ("what were we doing about Stripe in the last session?", CHARGES),
    ],
)
def test_a_later_prompt_can_ask_for_earlier_work(earlier, prompt, place):
    assert asked_for(prompt, earlier) == place


@pytest.mark.parametrize(
    "prompt",
    [
        "go on",
        "yes",
        "where were we",
        "the footer also links to the CSV export",
        "send the user back to the login",
        "go back to the blue footer",
        "go back to the cookie",
        "show the last session",
        "resume the last session when the player reconnects",
    ],
)
def test_an_ordinary_later_prompt_asks_for_nothing(earlier, prompt):
    assert asked_for(prompt, earlier) is None


def test_without_earlier_work_there_is_no_place():
    assert continued("go on", []) is None
    assert asked_for("where were we before the clear", []) is None


@given(st.text() | st.text(' \n"`#/.-_aB1漢'))
def test_any_text_gets_a_place_or_none(prompt):
    earlier = [topics(Ledger())]
    assert continued(prompt, earlier) in (0, None)
    assert asked_for(prompt, earlier) in (0, None)
