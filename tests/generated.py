"""The files that are made from the code. `make docs` writes them, and test_generated.py holds them to it."""

import json
import re
import tempfile
from pathlib import Path

from phoenix import cli
from phoenix.cli.demo import Demo
from phoenix.hosts.claude import registration
from phoenix.model import Checkpoint
from phoenix.paths import CONFIG
from phoenix.store import checkpoints

ROOT = Path(__file__).parents[1]


def schema():
    found = Checkpoint.model_json_schema(mode="serialization")
    found["required"] = list(Checkpoint().data())
    return json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema"} | found, indent=2) + "\n"


def plugin_hooks():
    def handler(script):
        return {"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/hooks/plugin", "args": [script]}

    hooks = {event: [{"hooks": [handler(script)]}] for event, script in registration.SCRIPTS.items()}
    return json.dumps({"hooks": hooks}, indent=2) + "\n"


def example():
    """The demo's checkpoint, without what differs from run to run: times and the temporary folder."""
    with tempfile.TemporaryDirectory() as home:
        demo = Demo(Path(home).resolve())
        list(demo.play())
        demo.manager.database.close()
        (path,) = Path(home).rglob(f"*{checkpoints.SUFFIX}")
        text = path.read_text(encoding="utf-8")
    text = re.sub(r"\d{4}-\d\d-\d\dT[\d:.]+Z", "2026-03-02T11:40:12Z", text.partition("\n")[2])
    return re.sub(r"^origin:.*\n(?: .*\n)*", "", text, flags=re.MULTILINE)


def parsers():
    """Of each command, and of each of its actions."""
    for name in cli.COMMANDS:
        yield name, (parser := cli.parser(name))
        for action in parser._actions:
            for choice in getattr(action, "_choices_actions", ()):
                action.choices[choice.dest].description = choice.help
                yield f"{name} {choice.dest}", action.choices[choice.dest]


def _usage(action):
    """Not argparse's own, which differs between versions of Python."""
    value = action.metavar or "|".join(action.choices or ())
    if action.option_strings:
        value = f"[{value}]" if action.nargs == "?" else value
        return f"[{action.option_strings[0]} {value}".rstrip() + "]"
    return {"?": f"[{value}]", "*": f"[{value} ...]", "A...": f"[{value}]"}.get(action.nargs, value)


def commands():
    parts = [(ROOT / "docs/commands.md").read_text(encoding="utf-8").partition("\n## ")[0]]
    for name, parser in parsers():
        usage = " ".join(["phoenix", name, *(_usage(action) for action in parser._actions if action.dest != "help")])
        rows = [
            f"| `{' '.join([', '.join(a.option_strings), a.metavar or '']).strip() or a.dest}` | {a.help} |\n"
            for a in parser._actions
            if a.help and a.dest not in ("help", "json")
        ]
        table = "\n| argument | meaning |\n|---|---|\n" + "".join(rows) if rows else ""
        about = " ".join(filter(None, [f"{parser.description[0].upper()}{parser.description[1:]}.", parser.epilog]))
        parts.append(f"## {name}\n\n{about}\n\n    {usage}\n{table}")
    return "\n".join(parts)


def configuration():
    before = (ROOT / "docs/configuration.md").read_text(encoding="utf-8").partition("\n## Settings")[0]
    return f"{before}\n## Settings\n\n```yaml\n{(CONFIG / 'default.yaml').read_text(encoding='utf-8')}```\n"


FILES = {
    "config/checkpoint.schema.json": schema,
    "hooks/hooks.json": plugin_hooks,
    "sessions/2026-03-02-parcel-labels.phoenix.yaml": example,
    "docs/commands.md": commands,
    "docs/configuration.md": configuration,
}

if __name__ == "__main__":
    for name, make in FILES.items():
        (ROOT / name).write_text(make(), encoding="utf-8")
