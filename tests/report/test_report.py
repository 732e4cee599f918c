"""The report, as a file and in headless Chromium."""

import html
import json
import os
import re
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from phoenix.report import gathering
from tests.user import RULE

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser")
MARKUP = "<img src=/leak onerror=alert(1)></style></title><script>fetch('/leak')</script> {{ 7*7 }} &lt;"

# The report runs no script, so a page around it does the looking.
_LOOKING = """<link rel=icon href="data:,"><pre id=seen></pre>
<iframe src="/report%s" style="width: %dpx; height: 900px; color-scheme: %s"></iframe>
<script>onload = () => {
  const page = frames[0].document, all = query => [...page.querySelectorAll(query)];
  const shown = query => all(query).filter(each => each.getClientRects().length);
  all("details").forEach(each => each.open = true);
  const script = page.createElement("script"), width = page.documentElement.clientWidth;
  const elements = [...new Set(all("*").map(each => each.localName))];
  script.textContent = "window.ran = true";
  page.body.append(script);
  seen.textContent = JSON.stringify({
    text: page.body.innerText, elements, ran: Boolean(frames[0].ran),
    headings: shown("h2").map(each => each.innerText), links: all("a").map(each => each.hash),
    axes: shown("figcaption, .up").map(each => each.innerText),
    checkpoints: shown("circle.checkpoint").length, compactions: shown(".tall .fall").length,
    zones: shown(".tall rect").length, curve: shown(".tall polyline").map(each => each.getBBox().height),
    overflow: page.documentElement.scrollWidth - width,
    cut: shown("text").map(each => each.getBoundingClientRect()).filter(at => at.left < 0 || at.right > width).length,
    smallest: Math.min(...shown("text").map(each => each.getBoundingClientRect().height)),
    colours: ["backgroundColor", "color"].map(name => frames[0].getComputedStyle(page.body)[name]),
  });
}</script>"""


@pytest.fixture
def look(tmp_path):
    """What Chromium makes of a report, with the `requests` that it caused."""
    if not BROWSER:
        pytest.skip("Chromium is not installed")
    pages, requests = {}, []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(pages.get(self.path, b""))

        def log_message(self, *_):
            pass

    def look(path, width=1100, scheme="light", target=""):
        pages.update({"/": (_LOOKING % (target, width, scheme)).encode(), "/report": Path(path).read_bytes()})
        flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
        flags += " --disable-component-update --disable-sync --no-proxy-server --dump-dom"
        flags += " --no-sandbox" if os.geteuid() == 0 else ""
        flags = [*flags.split(), "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        command = [BROWSER, *flags, f"--user-data-dir={tmp_path}/browser", f"http://127.0.0.1:{server.server_port}/"]
        env = {"HOME": str(tmp_path), "PATH": os.defpath}
        done = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", timeout=180)
        seen = re.search('<pre id="seen">(.+?)</pre>', done.stdout, re.DOTALL)
        assert seen, done.stderr
        return json.loads(html.unescape(seen[1])) | {"requests": set(requests) - pages.keys()}

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield look
        server.shutdown()


def written(user, *words):
    return Path(user.run("report", "--json", *words).json["path"])


def brightness(colour):
    return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3


def test_the_demo_s_page_shows_the_sawtooth(user, look):
    seen = look(user.run("demo", "--json", "-o", "demo.html").json["report"])
    assert (seen["compactions"], seen["zones"], seen["requests"]) == (3, 4, set())
    assert seen["checkpoints"] >= 6
    assert seen["curve"][0] > 50
    assert {"tokens", "transcript line", "turn", "pulse, fatigue"} <= set(seen["axes"])
    for words in ("Never change the signature", "different hosts", "backfill", "User, line 1", "unveiled", "recovered"):
        assert words in seen["text"]
    assert brightness(seen["colours"][0]) > 200 > 60 > brightness(seen["colours"][1])


def test_markup_stays_text_on_a_narrow_dark_screen(user, look):
    user.session().work().end()
    session = user.session()
    session.model = MARKUP
    session.turn(f"Fix the banner {MARKUP}", f"I tried {MARKUP} but it didn't work because it is escaped.", 90_000)
    session.turn(f"Never write {'x' * 300} again.", tokens=150_000)
    session.compaction()
    user.run("remember", "rule", MARKUP, "--why", f'"><b>{MARKUP}')
    seen = look(written(user), width=340, scheme="dark")
    assert seen["text"].count(MARKUP) >= 4
    assert not {"img", "script"} & set(seen["elements"])
    assert (seen["requests"], seen["ran"], seen["overflow"], seen["cut"]) == (set(), False, 0, 0)
    assert seen["smallest"] >= 11
    assert brightness(seen["colours"][1]) > 200 > 60 > brightness(seen["colours"][0])


def test_a_project_s_page_opens_on_the_latest_session_and_links_to_the_others(user, look):
    goals = ["Rename the basket module.", "Speed up the product page."]
    for goal in goals:
        session = user.session()
        session.turn(goal)
        session.end()
    path = written(user)
    seen = look(path)
    assert (seen["headings"], sorted(seen["links"])) == (goals[1:], ["#session-0", "#session-1"])
    assert look(path, target="#session-1")["headings"] == goals[:1]


def test_the_page_goes_to_the_data_folder_for_its_owner_alone(user):
    user.session().work()
    path = Path(user.run("report").out.strip())
    assert (path.is_relative_to(user.data), path.stat().st_mode & 0o777) == (True, 0o600)
    assert not user.git("status", "--porcelain")
    assert "default-src 'none'" in path.read_text()
    assert not re.search(r"<script|src=|url\(|https?:|href=\"[^#]", path.read_text())


def test_a_named_session_is_alone_on_its_page(user):
    first, second = user.session(), user.session()
    first.turn("Rename the basket module.")
    second.turn("Speed up the product page.")
    text = written(user, first.session_id[:8], "-o", "one.html").read_text()
    assert ("basket" in text, "product page" in text) == (True, False)


def test_older_sessions_are_only_listed(user, monkeypatch):
    monkeypatch.setattr(gathering, "IN_FULL", 2)
    sessions = [user.session().wait(100 * n).work().end() for n in range(3)]
    text = written(user).read_text()
    assert text.count("<article") == 2
    assert f"phoenix report {sessions[0].session_id[:8]}" in text


def test_a_compaction_s_figures_are_those_of_diff(user):
    user.session().work().compaction("Duplicate charges in the retry path are to stop.")
    diff, text = user.run("diff", "--json").json, written(user).read_text()
    assert diff["restored"]
    assert f"kept {diff['kept']} and dropped {len(diff['dropped'])}." in text
    assert f"Phoenix put back {diff['restored']}." in text


def test_a_compaction_too_old_to_be_itemised_is_drawn_but_given_no_figures(user):
    session = user.session().work()
    for _ in range(30):
        session.assistant("Going on.", 150_000).compact()
    text = written(user).read_text()
    assert text.count('class="fall"') == 30
    assert 0 < text.count("The summary kept") < 30
    assert "kept 0 and dropped 0" not in text


@pytest.mark.parametrize(("words", "trace"), [(RULE, "ledger_v1"), ("duplicate charges", "duplicate")])
def test_forgotten_words_are_nowhere_on_the_page(user, words, trace):
    session = user.session().work()
    session.compaction()
    session.clear().turn("Rename the basket module.")
    assert trace in written(user).read_text()
    assert user.run("forget", words).code == 0
    assert trace not in written(user).read_text()


def test_a_session_in_which_nothing_was_said_has_a_page(user):
    assert "No session" in user.run("report").err
    user.session()
    assert "gives no sizes" in written(user).read_text()


@pytest.mark.parametrize(("name", "problem"), [(".", "not a regular file"), ("README.md/page.html", "Could not write")])
def test_a_place_that_takes_no_page_is_refused(user, name, problem):
    user.session().work()
    result = user.run("report", "-o", name)
    assert result.code == 1
    assert problem in result.err
