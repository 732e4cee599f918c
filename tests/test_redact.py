import pytest

from phoenix.redact import redact

NOISE = "q7Zx9Lm2Vb4Nc8Rt1Yw6Ke3Hs5Dg0JfAuPoI7q9Z"


@pytest.mark.parametrize(
    "template",
    [
        *(
            f"use {prefix}{{}} for it"
            for prefix in ("sk-ant-api03-", "sk-", "sk-proj-", "sk_live_", "ghp_", "github_pat_")
        ),
        *(
            f"use {prefix}{{}} for it"
            for prefix in ("glpat-", "xoxb-12-", "AIza", "hf_", "npm_", "eyJhbGciOiJI.eyJzdWIi0.")
        ),
        "postgres://app:{}@db.example/shop",
        "curl -H 'Authorization: Bearer {}'",
        "curl -s -u admin:{} https://example.invalid",
        "export AWS_SECRET_ACCESS_KEY={}",
        'DB_PASSWORD="{}"',
        '{{"api_key": "{}"}}',
        "the password is {}.",
        "DB_PASS={}",
        "SECRET_KEY_BASE={} rails s",
        'MAPS_KEY = "{}(x"',
        "**Password:** {} for staging",
        "postgres://app:a/{}@db",
        "mysql -u root -p{} shop",
        "-----BEGIN RSA PRIVATE KEY-----\n{0}\n{0}\n-----END RSA PRIVATE KEY-----",
        "-----BEGIN OPENSSH PRIVATE KEY-----\n{}",
        "sk-ant-\x1b[0mapi03-{}",
    ],
)
def test_a_secret_goes(template):
    cleaned = redact(template.format(NOISE))
    assert NOISE[:12] not in cleaned
    assert "[redacted]" in cleaned


@pytest.mark.parametrize(
    "text",
    [
        "fixed in 9be41d0c5f1e4a7b8c9d0e1f2a3b4c5d6e7f8091",
        "session 6f1c2a90-5d3e-4b7a-9c41-0e8d7f6a5b34",
        "Never log the password or the token.",
        "token = parse_token2(line)",
        "max_tokens: 200000, and the secret is configurable",
        "see https://example.invalid:8080/a@b and git@example.invalid:shop.git",
        "the task-queue-consumer-for-billing-events job",
        "PASSWORD=$FROM_VAULT",
        "MAX_TOKENS=200000 BYPASS=everything SECRET_FILE=/run/secret API_KEY = os.getenv(name)",
        "password: required",
        "the token oauth2_client.py reads",
    ],
)
def test_ordinary_text_stays(text):
    assert redact(text) == text


@pytest.mark.parametrize("text", ["db_password=hunter2", "password: correcthorsebattery", "API_KEY=lettersonlyvalue"])
def test_a_plain_word_that_is_named_as_a_secret_goes(text):
    assert redact(text).endswith("[redacted]")
