import base64
import random
import re
import textwrap
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phoenix.hosts.fields import ends, head
from phoenix.redact import MARK, redact
from phoenix.yamlio import table

NOISE = "q7Zx9Lm2Vb4Nc8Rt1Yw6Ke3Hs5Dg0JfAuPoI7q9Z"
PASSWORDS = ["Otter9lamp", "w1nter#Moss!", "heron-kettle-77", "marble2031"]
SAMPLES = {
    "P": PASSWORDS,
    "W": [*PASSWORDS, "otterlampmoss", "HeronKettleMoss"],
    "K": [NOISE, "c41d09be5f1e4a7b8c9d0e1f2a3b4c5d", "Zk3_vQ8-mW1xTr5Ys0Lp", "madeupvalue0123456789"],
}
BLOB = base64.b64encode(random.Random(1).randbytes(1200)).decode()
PEM = ["-----BEGIN RSA PRIVATE KEY-----", *textwrap.wrap(BLOB[:1548], 64), "-----END RSA PRIVATE KEY-----"]


def forms(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.replace("⏎", "\n") for line in lines if not line.startswith("##")]


def filled(form):
    kind = re.search("⟦([PWK])⟧", form)
    return [form.replace(kind[0], sample) for sample in SAMPLES[kind[1]]] if kind else [re.sub("[⟦⟧]", "", form)]


SECRETS = forms("secrets.txt")
ORDINARY = forms("ordinary.txt")


@pytest.mark.parametrize("form", SECRETS)
def test_a_secret_goes_and_its_surroundings_stay(form):
    assert {redact(text) for text in filled(form)} == {re.sub("⟦.*?⟧", MARK, form)}


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_stays(text):
    assert redact(text) == text


def test_a_key_with_a_known_prefix_needs_no_name():
    prefixes = [*table("secrets")["prefixes"].split(), "sk-ant-\x1b[0mapi03-", "eyJhbGciOiJI.eyJzdWIi0."]
    assert [prefix for prefix in prefixes if redact(f"saw {prefix}{NOISE}.") != f"saw {MARK}."] == []


@pytest.mark.parametrize(
    "joint",
    ["\n", "\\n", " ", "\n+", "\n> ", "\n# ", '\\n" +\n    "', '",\n"', "\n  12→", "\n2026-01-05 10:00:00 web-1 | "],
)
def test_a_private_key_goes_whatever_stands_between_its_lines(joint):
    assert redact(f"look {joint.join(PEM)} there") == f"look {MARK} there"


def test_a_private_key_goes_when_its_start_or_its_end_is_cut_off():
    assert redact("\n".join(PEM[:5]) + "\nand so on") == f"{MARK}\nand so on"
    assert redact("\n".join(PEM[5:]) + "\ndone") == f"{MARK}\ndone"


@pytest.mark.parametrize(
    "text", ["\n".join(PEM), f'"password": "{BLOB}"', f"API_TOKEN={BLOB}", "eyJ" + re.sub("[+/]", "_", BLOB) + ".a.b"]
)
def test_no_cut_shows_part_of_a_long_secret(text):
    shown = ends(f"{text}\ndone", 40, 200)
    assert not re.search("[A-Za-z0-9]{9}", shown.replace(MARK, ""))


def test_no_cut_hides_a_secret_s_context():
    for form in SECRETS:
        text = filled(form)[0]
        limit = form.index("⟦") + 4
        assert head(text + "\n" + "and so on " * 50, limit) == redact(text)[:limit]


FRAGMENTS = sorted({part for form in SECRETS + ORDINARY for part in re.findall(r"\w+|\W", filled(form)[0])})
PARTS = st.sampled_from(FRAGMENTS) | st.sampled_from([filled(form)[0] for form in SECRETS] + PEM[:2] + PEM[-1:])


@given(st.lists(PARTS | st.sampled_from([MARK, " ", "\n", "=", '"']) | st.text(max_size=3), max_size=30).map("".join))
def test_redacting_twice_changes_nothing_more(text):
    once = redact(text)
    assert redact(once) == once


def test_text_around_a_flood_of_hints_is_kept_and_redacted():
    cleaned = redact("before " + "token=" * 5000 + "\npassword: Otter9lamp\nafter")
    assert cleaned.startswith(f"before {MARK}")
    assert cleaned.endswith(f"password: {MARK}\nafter")


def seconds(text):
    began = time.process_time()
    redact(text)
    return time.process_time() - began


@pytest.mark.parametrize(
    "unit",
    [
        *(
            "password",
            "password ",
            "token=",
            'secret:"',
            "key=a1",
            "password is a1 ",
            "密码",
            "token,\n",
            "|token|\n|a|\n",
        ),
        *('"', " ", "a", "a1.", "://a:", "curl -u ", "mysql ", "Cookie: a=", "sk-", "eyJ", "-eyJa1A", "SG.A1-", "http"),
        *(
            PEM[0],
            PEM[-1],
            PEM[1] + "\n",
            "login a ",
            "echo a ",
            "pwd=Otter9lamp ",
            "the key, and then some more ",
            "a,a1bcdefghijklmnopqrs_token\n",
            "webhookb2/" + "a" * 20 + "/",
        ),
    ],
)
def test_time_is_linear_on_hostile_text(unit):
    seconds(unit * 20)
    short, long = (seconds("token=" + unit * (size // len(unit))) for size in (25_000, 200_000))
    assert long < 24 * short + 0.05
