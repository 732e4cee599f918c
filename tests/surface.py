"""Every name that users and their scripts may rely on, read off the running product.

`python -m tests.surface` adds new names to surface.txt, and never takes one out.
"""

import asyncio
import json
import re
import shutil
import tempfile
from contextlib import closing
from pathlib import Path
from unittest import mock

import phoenix
from phoenix import yamlio
from phoenix.lifecycle import requests
from phoenix.mcp.server import server
from phoenix.mcp.tools import Tools
from phoenix.paths import CONFIG, HOOKS, relay
from phoenix.settings import Settings
from tests.generated import parsers
from tests.user import User

FILE = Path(__file__).with_suffix(".txt")


def released():
    return {place: set(names.split()) for place, names in re.findall(r"(?m)^(.+?):(.*)$", FILE.read_text())}


def present(user):
    """For each place, its names."""
    found = {"python": set(phoenix.__all__), "/phoenix": set(requests.actions_of(user.manager()))}
    found["skills"] = {path.name for path in CONFIG.glob("skills/*")}
    found["hooks"] = {path.name for path in HOOKS.glob("*.py")} - {"relay.py"}
    found["settings"] = _arguments(Settings.model_json_schema()["properties"], yamlio.table("default"))
    found["variables"] = set(relay.passed_on({f"PHOENIX_{name}": "" for name in relay._OWN.split()}))
    for name, parser in parsers():
        actions = [action for action in parser._actions if action.dest != "help"]
        found[f"phoenix {name}"] = {word for each in actions for word in (*each.option_strings, *(each.choices or ()))}
    for tool in asyncio.run(server(Tools(user.env, user.project, "", 0)).list_tools()):
        found[f"mcp {tool.name}"] = _arguments(given := tool.input_schema["properties"], given)
    schema = json.loads((CONFIG / "checkpoint.schema.json").read_text())
    del schema["properties"]["origin"]  # for Phoenix's own use
    found["checkpoint"] = set(_fields(schema, schema["$defs"]))
    return found | {f"{command} --json": set(_keys(data)) for command, data in _outputs(user)}


def _arguments(properties, names):
    return {*names, *(f"{name}={value}" for name in names for value in properties[name].get("enum", ()))}


def _fields(schema, definitions, path=""):
    """A record that several lists hold is given under the first."""
    schema = definitions.pop(schema["$ref"].rpartition("/")[2], {}) if "$ref" in schema else schema
    for inner in (*schema.get("anyOf", ()), *filter(None, [schema.get("items")])):
        yield from _fields(inner, definitions, path)
    for key, inner in schema.get("properties", {}).items():
        yield path + key
        yield from _fields(inner, definitions, f"{path}{key}.")


def _keys(data, path=""):
    if isinstance(data, list):
        for each in data:
            yield from _keys(each, path)
    elif isinstance(data, dict):
        for key, value in data.items():
            yield path + key
            yield from _keys(value, f"{path}{key}.")


def _outputs(user):
    """Each command's JSON, from a history that leaves no list empty."""

    def said(*words, **env):
        return json.loads(user.run(*words, "--json", **env).out)

    for name in ("blog", "wiki"):
        (other := user.session(folder=user.repository(name))).turn(f"Tidy the {name}. Always run the linter first.")
        other.end()
    (session := user.session().work()).compaction()
    session.turn("By grace window I mean the five minutes after a timeout.", tokens=30_000)
    for _ in range(3):
        session.bash("npm run build", "error: missing script", error=True).hook("PostToolBatch")
    for command, rest in (
        ("checkpoint", []),
        ("remember", ["rule", "Amounts are cents."]),
        ("show --item", ["advisory lock"]),
        ("concepts define", ["attempt", "one call", "--suggest", "charge"]),
        ("concepts confirm", ["attempt"]),
        ("recall", ["advisory lock"]),
        ("extract --note", [session.path]),
        ("demo", ["-o", user.folder / "demo.html"]),
        *((name, []) for name in ("status", "list", "resume", "diff", "handoff", "concepts", "audit", "wisdom")),
        *((name, []) for name in ("import", "report", "rhythm", "rhythm --all", "daemon", "doctor")),
    ):
        yield command, said(*command.split(), *rest)
    yield "show", dict.fromkeys(said("show").keys() - {"origin"})  # below the top they are the checkpoint's
    yield "extract", dict.fromkeys(said("extract", session.path))
    yield "edit", said("edit", EDITOR=shutil.which("true"))
    with mock.patch("phoenix.monitor.tokens.download"), mock.patch("phoenix.memory.model.download"):
        yield "download", said("download")
    yield "expand", said("expand", session.session_id)
    yield "export", said("export", user.folder / "exported")
    yield "done", said("done", "cents")
    yield "undo", said("undo")
    yield "forget", said("forget", "cents")
    yield "forget --session", said("forget", "--yes", "--session")
    yield "forget --project", said("forget", "--yes", "--project")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, closing(User(Path(folder).resolve())) as someone:
        now, before = present(someone), released()
    places = {place: now.get(place, set()) | before.get(place, set()) for place in sorted(now | before)}
    FILE.write_text("".join(" ".join([f"{place}:", *sorted(names)]) + "\n" for place, names in places.items()))
