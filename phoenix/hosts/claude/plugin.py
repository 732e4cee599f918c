"""The plugin's MCP server. Where `phoenix install` has registered one too, this one offers no tools."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path

from phoenix import __version__
from phoenix.errors import UserError
from phoenix.hosts.changes import SERVER
from phoenix.hosts.claude import config
from phoenix.hosts.claude.config import Json, section
from phoenix.paths import Env


def main() -> None:
    if not _is_registered(dict(os.environ)):
        os.execv(sys.executable, [sys.executable, *SERVER])
    for line in sys.stdin.buffer:  # the client reports a server that just exits as failed
        if "id" in (request := json.loads(line)):
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"]} | _answer(request)), flush=True)


def _is_registered(env: Env) -> bool:
    with suppress(UserError, OSError):
        state = config.read(config.state_file(env))
        project = section(state, "projects", config.project_key(config.start_folder(env, Path.cwd())))
        servers = (section(holder, "mcpServers", "phoenix") for holder in (state, project))
        return any(each.get("args") == SERVER and os.path.exists(str(each.get("command"))) for each in servers)
    return False


def _answer(request: Json) -> Json:
    if request.get("method") == "initialize":
        version, about = section(request, "params").get("protocolVersion"), {"name": "phoenix", "version": __version__}
        return {"result": {"protocolVersion": version, "capabilities": {}, "serverInfo": about}}
    if request.get("method") == "ping":
        return {"result": {}}
    return {"error": {"code": -32601, "message": "Method not found"}}


if __name__ == "__main__":
    main()
