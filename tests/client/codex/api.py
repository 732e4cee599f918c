"""Runs a command beside a scripted Responses API on loopback: `python api.py FOLDER COMMAND…`.

The replies wait in FOLDER/LANE.json, and each request is added to FOLDER/requests.jsonl. The lanes are `main`, `sub`
for subagents, `compact` and `scribe`. A reply may give `text`, `code` (JavaScript for the `exec` tool), `call` (another
tool's item), `tokens` (the context size to report), or an error's `status` and `error`.
"""

import json
import os
import re
import socket
import subprocess
import sys
import threading
import uuid
from fcntl import ioctl
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from struct import pack

OPAQUE = "an-opaque-summary"


def _texts(value):
    if isinstance(value, list):
        return [text for each in value for text in _texts(each)]
    if isinstance(value, dict):
        return _texts([value.get(key) for key in ("text", "content", "output", "encrypted_content")])
    return [value] if isinstance(value, str) else []


def _lane(headers, body):
    if json.loads(headers.get("x-codex-turn-metadata", "{}")).get("request_kind") == "compaction":
        return "compact"
    if "the scribe of Phoenix" in json.dumps(body):
        return "scribe"
    return "sub" if "x-openai-subagent" in headers else "side" if (body.get("text") or {}).get("format") else "main"


def _items(reply, body):
    name = uuid.uuid4().hex
    if any(item.get("type") == "compaction_trigger" for item in body["input"]):
        yield {"type": "compaction", "encrypted_content": OPAQUE}
    elif "text" in reply:
        content = [{"type": "output_text", "text": reply["text"]}]
        yield {"type": "message", "id": f"msg_{name}", "role": "assistant", "content": content}
    if "code" in reply:
        yield {"type": "custom_tool_call", "call_id": f"call_{name}", "name": "exec", "input": reply["code"]}
    if "call" in reply:
        yield {"type": "function_call", "call_id": f"call_{name}"} | reply["call"]


def _stream(reply, body):
    response, tokens = {"id": f"resp_{uuid.uuid4().hex}"}, reply.get("tokens", 9000)
    usage = {"input_tokens": tokens - 10, "output_tokens": 10, "total_tokens": tokens}
    yield {"type": "response.created", "response": response}
    for item in _items(reply, body):
        yield from ({"type": f"response.output_item.{state}", "item": item} for state in ("added", "done"))
    yield {"type": "response.completed", "response": response | {"usage": usage}}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self._answer(426 if self.headers.get("upgrade") else 404, "{}")  # 426: use plain HTTP, not a WebSocket

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        reply = self._next_reply(body)
        if "status" in reply:
            return self._answer(reply["status"], json.dumps({"error": reply.get("error", {})}))
        events = "".join(f"event: {each['type']}\ndata: {json.dumps(each)}\n\n" for each in _stream(reply, body))
        return self._answer(200, events, "text/event-stream")

    def _next_reply(self, body):
        lane, folder = _lane(self.headers, body), self.server.folder
        tools = [*body.get("tools", ()), *(tool for item in body["input"] for tool in item.get("tools", ()))]
        request = {"lane": lane, "text": "\n".join(_texts(body["input"])), "model": body["model"], "tools": tools}
        with (folder / "requests.jsonl").open("a") as log:
            log.write(json.dumps(request | {"login": self.headers.get("authorization", "")}) + "\n")
        script = folder / f"{lane}.json"
        reply, *rest = (json.loads(script.read_text()) if script.exists() else []) or [{"text": "ok"}]
        script.write_text(json.dumps(rest))
        return reply

    def _answer(self, status, text, kind="application/json"):
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *args):
        pass


def raise_loopback():
    if os.environ.get("ISOLATED"):
        with socket.socket() as handle:
            ioctl(handle, 0x8914, pack("16sH22x", b"lo", 0x41))  # SIOCSIFFLAGS: up and running


def main(folder, *command):
    raise_loopback()
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    server.folder, server.handle_error = Path(folder), lambda *args: None  # the client hangs up as it likes
    threading.Thread(target=server.serve_forever, daemon=True).start()
    config = Path(os.environ["HOME"], ".codex/config.toml")
    config.write_text(re.sub(r"127\.0\.0\.1:\d+", f"127.0.0.1:{server.server_port}", config.read_text()))
    sys.exit(subprocess.run(command).returncode)


if __name__ == "__main__":
    main(*sys.argv[1:])
