"""Which login a headless client will use, and keeping it from one that the session does not use."""

import re
from urllib.parse import urlsplit

from phoenix.errors import UserError
from phoenix.hosts.claude import config, environment
from phoenix.paths import Env

KEY = "ANTHROPIC_API_KEY"
_TOKEN = "CLAUDE_CODE_OAUTH_TOKEN"
_PROVIDERS = {
    "CLAUDE_CODE_USE_BEDROCK": "Amazon Bedrock",
    "CLAUDE_CODE_USE_VERTEX": "Google Vertex AI",
    "CLAUDE_CODE_USE_FOUNDRY": "Microsoft Foundry",
}
_CHOOSES_LOGIN = re.compile(
    r"ANTHROPIC_(?!\w*MODEL|BETAS)\w+|CLAUDE_CODE_(OAUTH_\w+|USE_(BEDROCK|VERTEX|FOUNDRY|MANTLE|ANTHROPIC_\w+))"
)
_CHOOSES_ACCOUNT = re.compile(r"(AWS|GOOGLE|GCLOUD|CLOUD_ML|AZURE)_\w+")  # where a provider is in use
_HELPERS = ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport")


def require_the_user_s(environ: Env) -> None:
    """Raise `UserError` if a project chooses the session's login or address.

    A project must not choose where the dialogue goes, and the user's own login is then not the one that was meant.
    """
    has_provider = any(config.is_set(environ, name) for name in _PROVIDERS)
    for file, data in environment.project_settings(environ).items():
        names = config.section(data, "env")
        chosen = [name for name in _HELPERS if data.get(name)]
        chosen += filter(_CHOOSES_LOGIN.fullmatch, names)
        chosen += filter(_CHOOSES_ACCOUNT.fullmatch, names) if has_provider else ()
        if chosen:
            raise UserError(
                f"{file} sets {chosen[0]}, and only your own login is ever used. "
                "Move it to your own settings, or put `scribe: off` in the project's .phoenix.yaml."
            )


def has_unused_key(environ: Env) -> bool:
    """Whether there is a key that the session does not use. A headless client would bill it, even if declined."""
    key = _in_force(environ).get(KEY, "").strip()
    if not key or environ.get("CLAUDE_CODE_SESSION_ATTENDED") == "0":  # that session is headless itself
        return False
    state = config.read(config.state_file(environ))
    if _is_listed(key, state, "rejected"):
        return True
    return not _is_listed(key, state, "approved") and _has_other_login(environ, state)


def _is_listed(key: str, state: config.Json, answer: str) -> bool:
    endings = config.section(state, "customApiKeyResponses").get(answer)
    return isinstance(endings, list) and key[-20:] in endings


def _has_other_login(environ: Env, state: config.Json) -> bool:
    signs = (
        state.get("oauthAccount"),
        state.get("primaryApiKey"),
        (config.client_config(environ) / ".credentials.json").exists(),
        environment.user_settings(environ).get("apiKeyHelper"),
        _in_force(environ).get(_TOKEN),
    )
    return any(signs)


def _in_force(environ: Env) -> Env:
    return environ | environment.user_variables(environ)


def recipient(environ: Env) -> str:
    """Return who gets a request."""
    variables = _in_force(environ)
    if provider := _provider(variables):
        return provider
    address = variables.get("ANTHROPIC_BASE_URL")
    return (
        f"{urlsplit(address).netloc.rpartition('@')[2] or 'the address'} (ANTHROPIC_BASE_URL)"
        if address
        else "Anthropic"
    )


def payer(environ: Env) -> str:
    """Return what a request draws on, in the order in which the client chooses."""
    variables = _in_force(environ)
    if provider := _provider(variables):
        return f"your {provider} account"
    if variables.get("ANTHROPIC_AUTH_TOKEN"):
        return "the account of your ANTHROPIC_AUTH_TOKEN"
    if variables.get(KEY) and not has_unused_key(environ):
        return f"your key in {KEY}, which is billed by the token"
    if environment.user_settings(environ).get("apiKeyHelper"):
        return "the key from your apiKeyHelper, which is billed by the token"
    if environ.get(_TOKEN):
        return f"the plan that Claude Code is signed in with (hooks do not get {_TOKEN}, so it must be signed in)"
    return "the plan or the key that Claude Code is signed in with"


def _provider(variables: Env) -> str:
    return next((title for name, title in _PROVIDERS.items() if config.is_set(variables, name)), "")
