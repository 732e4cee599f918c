"""The report in headless Chromium, opened from its file as a user would."""

import os
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.script import Script
from tests.user import PROJECT_RULE, RULE, block

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser")
MARKUP = "<img src=/leak onerror=alert(1)></style></title></script><script>fetch('/leak')</script> {{ 7*7 }} &lt;"
TITLES = ["Translate the Café menu for the Straße branch.", "invoice-rounding", "Stop the duplicate charges"]

pytestmark = pytest.mark.skipif(not BROWSER, reason="Chromium is not installed")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    env = {"HOME": str(tmp_path_factory.mktemp("browser")), "PATH": os.defpath}
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=BROWSER, env=env, args=["--host-resolver-rules=MAP * ~NOTFOUND"]
        )


@pytest.fixture
def visit(browser):
    """Opens a report. Afterwards it must have asked for nothing but itself, and have caused no error."""
    pages, problems = [], []

    def visit(path, width=1100, **options):
        address = Path(path).as_uri()
        page = browser.new_page(viewport={"width": width, "height": 900}, **options)
        page.on("request", lambda request: request.url == address or problems.append(request.url))
        for event in ("pageerror", "console", "dialog"):
            page.on(event, lambda problem: problems.append(problem))
        page.goto(address)
        pages.append(page)
        return page

    visit.problems = problems
    yield visit
    for page in pages:
        page.close()
    assert problems == []


@pytest.fixture
def history(user):
    """The report of three sessions, which have the `TITLES`."""
    first = user.session().work()
    first.turn(PROJECT_RULE)
    first.end()
    second = user.session()
    second.ask("Round each invoice line before the sum.")
    second.edit("src/invoice.py").bash("git commit -am 'Round each line'", "[main 9be41d0] Round each line")
    second.raw({"type": "custom-title", "customTitle": TITLES[1]})
    second.assistant("Each line is now rounded before the sum is taken.")
    second.end()
    third = user.session()
    third.turn(TITLES[0], "The menu is translated.\n\n- The soup is called Żurek.\n- The prices are unchanged.")
    third.end()
    return written(user)


def written(user):
    return user.run("report", "--json").json["path"]


def shown(page, query):
    return page.locator(f"{query} >> visible=true")


def search(page, words):
    page.keyboard.press("Escape")
    page.fill("#search", words)
    expect(page.locator("#found")).not_to_be_empty()
    return page.inner_text("#found")


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")


def pasted(page):
    page.fill("#search", "")
    page.keyboard.press("ControlOrMeta+v")
    return page.input_value("#search")


def brightness(page):
    """Of the background and of the text."""
    colours = page.evaluate("['backgroundColor', 'color'].map(name => getComputedStyle(document.body)[name])")
    return [sum(map(int, re.findall(r"\d+", colour)[:3])) / 3 for colour in colours]


def test_without_scripts_the_rules_lead_and_each_session_opens(history, visit):
    page = visit(history, java_script_enabled=False)
    assert shown(page, "h2").all_inner_texts() == [
        "Standing rules 1",
        "Sessions 3, latest first",
        "Rhythm across sessions",
    ]
    expect(shown(page, "h3")).to_contain_text(TITLES)
    assert shown(page, "blockquote").all_inner_texts() == [PROJECT_RULE]
    assert not page.is_visible("#search")
    page.click(f"h3:has-text('{TITLES[2]}')")
    expect(shown(page, "h4")).to_contain_text(["Where it stood", "Rules 2", "Dead ends 1", "What was said", "Charts"])
    expect(shown(page, "[data-list='Dead ends']")).to_contain_text("PgBouncer drops it")


def test_a_search_shows_the_matching_sessions_and_lines_whatever_the_case_and_accents(history, visit):
    page = visit(history)
    cases = [
        ("CAFE strasse", 0, "Translate the", {"Café", "Straße"}),
        ("zurek", 0, "- The soup is called Żurek.", {"Żurek"}),
        ("src/invoice.py", 1, "Changed src/invoice.py", {"src/invoice.py"}),
        ("9be41", 1, "Commit 9be41d0 Round each line", {"9be41"}),
        ('"ádvisory lock"', 2, "dead ends", {"advisory lock"}),
    ]
    for words, session, line, marks in cases:
        assert search(page, words) == "Found in 1 of 3 sessions."
        expect(shown(page, "h3")).to_contain_text([TITLES[session]])
        expect(shown(page, ".hits")).to_contain_text(line)
        expect(shown(page, ".hits")).not_to_contain_text("prices")
        assert set(shown(page, "mark").all_inner_texts()) == marks
    assert search(page, "prod database") == "Found in the standing rules and 1 of 3 sessions."
    assert search(page, "ledger_v1 pgbouncer") == "Found in 1 of 3 sessions, but in no one line."
    for words in ('"lock advisory"', "assistant", ".*", "(["):
        assert search(page, words).startswith("Nothing on this page")
        assert shown(page, "h3").count() == 0


def test_the_keyboard_searches_copies_and_brings_the_page_back(history, visit, user):
    page = visit(history)
    page.locator(".session > summary").nth(1).press("Enter")
    before = page.inner_text("main")
    page.keyboard.type("/ledger_v1")
    expect(shown(page, "h3")).to_have_count(1)
    for key in ("Tab", "Tab", "Tab", "Enter"):  # the session, the line's reference, its id
        page.keyboard.press(key)
    expect(page.locator("#copied")).to_contain_text("Copied")
    page.keyboard.press("Escape")
    assert page.inner_text("main") == before
    assert user.run("done", pasted(page), "--json").json[0]["text"] == RULE


@pytest.mark.parametrize("has_clipboard", [True, False])
def test_a_click_copies_a_reference_that_expand_opens(history, visit, user, has_clipboard):
    page = visit(history)
    if not has_clipboard:
        page.evaluate("delete Navigator.prototype.clipboard")
    page.click(f"h3:has-text('{TITLES[2]}')")
    page.locator("[data-list='Dead ends']").get_by_role("button").first.click()
    expect(page.locator("#copied")).to_contain_text("Copied")
    assert '→ L2 assistant: "I tried an advisory lock.' in user.run("expand", pasted(page)).out


def test_all_matches_can_be_reached_in_a_long_list(user, visit):
    for number in range(20):
        script = Script(user.folder / "old" / f"{number}.jsonl", user.project).wait(number * 1000)
        script.user(f"Rework the basket, part {number}.")
        for part in "abcde":
            script.edit(f"cart/{part}.py")
        script.assistant("The basket is reworked.")
    user.run("import", user.folder / "old")
    page = visit(written(user))
    assert search(page, "cart/") == "Found in 20 of 20 sessions."
    last = page.locator("article").last
    last.scroll_into_view_if_needed()
    last.get_by_role("button", name="2 more").click()
    assert last.locator(".hits code").all_inner_texts() == [f"cart/{part}.py" for part in "edcba"]


def test_a_link_opens_the_session_that_was_continued(user, visit):
    first = user.session().work()
    first.clear().turn("Go on with the duplicate charges.")
    page = visit(written(user))
    search(page, '"go on with"')
    shown(page, "h3").click()
    page.get_by_role("link", name=first.session_id[:8]).click()
    expect(shown(page, "[data-list='Rules']")).to_contain_text(RULE)


def test_a_model_s_reading_is_shown_as_one_and_an_excerpt_has_no_label(user, visit):
    session = user.session()
    session.turn("Speed up the invoice export.")
    said = "The queue in Postgres is plenty for our volume."
    session.turn("Where should the jobs wait?", f"{said}\n{block(('decision', said, 'Keep jobs in Postgres.', ''))}")
    page = visit(written(user))
    unfold(page)
    reading = page.locator("[data-list='Decisions'] li")
    expect(reading).to_contain_text(f"A model's reading: Keep jobs in Postgres. {said}", use_inner_text=True)
    expect(reading).to_contain_text(f"Assistant {session.session_id[:8]}:4")
    expect(page.locator(".part li", has_text="Speed up")).to_have_text(re.compile(r"export\.\s*User \w{8}:1 \w+$"))


def test_markup_stays_text_on_a_narrow_dark_screen(user, visit):
    user.session().work().end()
    session = user.session()
    session.model = MARKUP
    session.turn(f"Fix the banner {MARKUP}", f"I tried {MARKUP} but it didn't work because it is escaped.", 90_000)
    session.edit('"><img src=x>.py').raw({"type": "custom-title", "customTitle": MARKUP[:90]})
    session.turn(f"Never write {'x' * 300} again.", tokens=150_000)
    session.compaction()
    user.run("remember", "rule", MARKUP, "--why", f'"><b>{MARKUP}')
    page = visit(written(user), width=340, color_scheme="dark")
    overflow = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
    search(page, "<IMG")
    assert set(shown(page, "mark").all_inner_texts()) == {"<img"}
    assert (page.locator("img").count(), page.locator("script").count(), page.evaluate(overflow)) == (0, 1, 0)
    page.keyboard.press("Escape")
    unfold(page)
    assert page.inner_text("main").count(MARKUP) >= 4
    assert page.evaluate(overflow) == 0
    labels = page.locator("text").evaluate_all("all => all.map(each => each.getBoundingClientRect().toJSON())")
    assert all(each["left"] >= 0 and each["right"] <= 340 and each["height"] >= 11 for each in labels)
    background, text = brightness(page)
    assert text > 200 > 60 > background


def test_the_policy_runs_only_the_page_s_own_script(user, visit):
    user.session().work()
    path = Path(written(user))
    path.write_text(path.read_text().replace("</footer>", "</footer><script>document.title = 'ran'</script>"))
    page = visit(path)
    assert (page.title(), page.is_visible("#search")) == ("shop · Phoenix", True)
    assert "Content Security Policy" in visit.problems.pop().text


def test_the_demo_s_page_ends_with_the_sawtooth_wells_and_rhythm(user, visit):
    page = visit(user.run("demo", "--json", "-o", "demo.html").json["report"])
    expect(shown(page, "h5")).to_contain_text(["Context", "What was dropped", "Gravity wells", "Pulse and fatigue"])
    assert (page.locator(".tall .fall").count(), page.locator(".tall rect").count()) == (3, 4)
    assert shown(page, "circle.checkpoint").count() >= 6
    assert page.locator(".tall polyline").bounding_box()["height"] > 100
    assert {"tokens", "transcript line", "turn", "pulse, fatigue"} <= set(
        shown(page, "figcaption, .up").all_inner_texts()
    )
    for words in ("Never change the signature", "different hosts", "6f1c2a90:1", "unveiled", "recovered"):
        assert words in page.inner_text("main")
    background, text = brightness(page)
    assert background > 200 > 60 > text
