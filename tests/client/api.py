"""A scripted Messages API on loopback.

A script has a list of replies for each lane: `main`, `compact` for the summariser, and `scribe`. A reply may give
`text`, `tools` ([{name, input}]), `tokens` (the context size to report), `stop` (its reason), or an error's `status`.
"""

import json
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_UNSCRIPTED = {
    "main": {"text": "ok"},
    "compact": {"text": "<analysis>Brief.</analysis>\n<summary>Some work was done.</summary>"},
    "scribe": {"text": "{}"},
    "side": {"text": '{"title": "A session"}'},
}


def text_of(content):
    if isinstance(content, str):
        return content
    return "\n".join(block.get("text") or text_of(block.get("content") or "") for block in content)


class Api(ThreadingHTTPServer):
    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.requests = script, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def handle_error(self, request, address):
        """The client hangs up when it is killed."""

    def answer(self, body, headers):
        last = text_of([m for m in body["messages"] if m["role"] == "user"][-1]["content"])
        summarising = "create a detailed summary" in last or "<summary> block" in last
        lane = "compact" if summarising else "main" if body.get("tools") else "side"
        lane = "scribe" if "the scribe of Phoenix" in text_of(body.get("system", "")) else lane
        text = "\n".join(text_of(message["content"]) for message in body["messages"])
        tools = [tool["name"] for tool in body.get("tools", ())]
        login = headers.get("x-api-key") or headers.get("authorization", "").removeprefix("Bearer ")
        self.requests.append({"lane": lane, "text": text, "tools": tools, "model": body["model"], "login": login})
        return self.script[lane].pop(0) if self.script.get(lane) else _UNSCRIPTED[lane]


def _message(reply, model):
    content = [{"type": "text", "text": reply["text"]}] if "text" in reply else []
    content += [{"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}"} | tool for tool in reply.get("tools", ())]
    return {
        "id": f"msg_{uuid.uuid4().hex}",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": content or [{"type": "text", "text": "ok"}],
        "stop_reason": reply.get("stop") or ("tool_use" if reply.get("tools") else "end_turn"),
        "usage": {"input_tokens": reply.get("tokens", 1000) - 10, "output_tokens": 10},
    }


def _stream(message):
    yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            empty, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            empty, delta = {"input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": block | empty}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": message["stop_reason"]}, "usage": {"output_tokens": 10}}
    yield {"type": "message_stop"}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        kind, data = "application/json", json.dumps({"input_tokens": 1000})
        reply = self.server.answer(body, self.headers) if self.path.partition("?")[0] == "/v1/messages" else None
        status = (reply or {}).get("status", 200)
        if status != 200:
            data = json.dumps({"type": "error", "error": {"type": "api_error", "message": reply.get("text", "No.")}})
        elif reply is not None:
            message = _message(reply, body["model"])
            data = json.dumps(message)
            if body.get("stream"):
                kind = "text/event-stream"
                data = "".join(f"event: {each['type']}\ndata: {json.dumps(each)}\n\n" for each in _stream(message))
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data.encode() * (self.command != "HEAD"))

    do_GET = do_HEAD = do_POST

    def log_message(self, *args):
        pass
