"""The client as a plain text call: one request, with no tools, hooks, files or transcript."""

import json
import os

from pydantic import BaseModel, Field, ValidationError

from phoenix.errors import UserError
from phoenix.hosts.claude import environment, login
from phoenix.hosts.protocol import Answer
from phoenix.paths import Env, find_program, user_home
from phoenix.text import one_line

SYSTEM_PROMPT = "You are the scribe of Phoenix. Do what the request says, and give only the reply that it asks for."
_SMALL_MODEL = "haiku"
_SIZES = {"haiku": 0, "sonnet": 1, "opus": 2, "best": 2, "fable": 3, "mythos": 3}
_OPTIONS = (
    "-p",
    "--safe-mode",  # no hooks, MCP servers, instructions, skills or memory
    *("--setting-sources", "user"),  # a folder's settings could name a key
    *("--tools", ""),
    *("--permission-mode", "dontAsk"),  # the user's plan mode would choose a larger model
    "--no-session-persistence",
    *("--system-prompt", SYSTEM_PROMPT),
    *("--output-format", "json"),
)
# These go in --settings, since the user's settings beat the process's environment.
_VARIABLES = {
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # or `@path` in the text sends that file
    "CLAUDE_CODE_MAX_RETRIES": "0",  # a retry may fall back on a larger model
    "CLAUDE_CODE_RETRY_WATCHDOG": "0",
    "CLAUDE_CODE_EFFORT_LEVEL": "low",
    "DISABLE_PROMPT_CACHING": "1",
}
_HIDE_A_LOGIN = ("CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SIMPLE")
_OVERHEAD = 800  # tokens that the client adds
_DENSITY = 1.5  # the models count up to 45% more than the estimate
_ADVICE = {
    401: "Sign in to Claude Code again.",
    403: "Sign in to Claude Code again.",
    404: "Check `scribe_model`.",
    429: "A limit of your plan or key is reached.",
    529: "The service is overloaded.",
}


class _Usage(BaseModel):
    input_tokens: int = 0
    cache_creation_input_tokens: int = 0
    cache_read_input_tokens: int = 0
    output_tokens: int = 0


class _Result(BaseModel):
    is_error: bool  # `subtype` says "success" even after an error
    result: str = ""
    api_error_status: int | None = None
    num_turns: int = 1
    usage: _Usage = _Usage()
    models: dict[str, object] = Field(default={}, alias="modelUsage")


class Headless:
    """A `TextCall`. Making one raises `UserError` if there is no client, or the login is not the user's own."""

    name = "Claude Code"
    seconds = 180.0

    def __init__(self, environ: Env, model: str) -> None:
        login.require_the_user_s(environ)
        own = environment.own(environ)
        self._model = model or _SMALL_MODEL
        no_key = {login.KEY: ""} if login.has_unused_key(own) else {}
        settings = json.dumps({"verbose": False, "env": _VARIABLES | no_key})
        self.command: list[str] | str = [_program(own), *_OPTIONS, f"--model={self._model}", "--settings", settings]
        self.environ = {name: value for name, value in own.items() if name not in (*_HIDE_A_LOGIN, *no_key)}
        self.terms = (
            f"It goes through your own Claude Code to {login.recipient(own)}, for the model `{self._model}`, "
            f"and draws on {login.payer(own)}. "
            "Whether a subscription's terms allow such background requests is yours to check."
        )

    def most_tokens(self, estimate: int) -> int:
        return round(estimate * _DENSITY) + _OVERHEAD

    def framed(self, request: str) -> str:
        """A text that starts with `/` would run as a command."""
        return f"Request:\n{request}" if request.lstrip().startswith("/") else request

    def answer(self, status: int, output: str) -> Answer:
        try:
            result = _Result.model_validate_json(output)
        except ValidationError:
            return Answer(problem=f"Claude Code gave no result (exit status {status}). It may need an update.")
        usage = result.usage
        sent = usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens
        larger = [name for name in result.models if _size(name) > _size(self._model)]
        if larger:
            problem = (
                f"Claude Code used {one_line(larger[0], 80)} in place of `{self._model}`, so nothing more is sent. "
                "See to `availableModels` in its settings or to `scribe_model`, then run `phoenix scribe on`."
            )
            return Answer("", sent, usage.output_tokens, problem, is_lasting=True)
        if problem := _problem(status, result):
            return Answer("", sent, usage.output_tokens, problem, result.result if result.is_error else "")
        return Answer(result.result, sent, usage.output_tokens)


def _problem(status: int, result: _Result) -> str:
    if refusal := result.api_error_status:
        return f"Claude Code's request was refused with status {refusal}. {_ADVICE.get(refusal, '')}".strip()
    if result.is_error and "not logged in" in result.result.lower():
        return "Claude Code is not logged in, or only in a way that its hooks do not inherit. Run `/login` there."
    if result.is_error or status:
        return f"Claude Code's request failed (exit status {status})."
    if result.num_turns > 1:  # the result is only the last piece
        return "The model's reply was cut off at its limit of tokens."
    return ""


def _size(model: str) -> int:
    """Return the rank of a model's family. A name that shows none, as a gateway's may, counts as small."""
    return max((size for family, size in _SIZES.items() if family in model.lower()), default=0)


def _program(environ: Env) -> str:
    """Return the client's path. A relative folder in PATH would be the project's."""
    usual = [str(user_home(environ) / folder) for folder in (".local/bin", ".claude/local")]
    if not (found := find_program("claude", os.pathsep.join([environ.get("PATH", ""), *usual]))):
        raise UserError("`claude` is not on the PATH. Add it, or use `phoenix scribe on --command`.")
    return found
