"""A scripted HTTP server on loopback. It stands in for hosted models and deployed apps."""

import contextlib
import json
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PASSING_VERDICT = '{"reason": "It does.", "pass": true, "score": 1}'


@dataclass
class Call:
    method: str
    path: str
    headers: dict
    raw: bytes
    at: float = field(default_factory=time.monotonic)

    @property
    def json(self):
        return json.loads(self.raw)

    @property
    def model(self):
        with contextlib.suppress(ValueError, AttributeError):
            return self.json.get("model")

    @property
    def last_message(self):
        return self.json["messages"][-1]["content"]


@dataclass
class Say:
    """An answer: `text` in the shape of the API that was called, or else `body` exactly as given."""

    text: str | None = None
    status: int = 200
    body: object = None
    headers: dict = field(default_factory=dict)
    cut_off: bool = False
    delay: float = 0
    hang_up: bool = False


def _model_reply(call, say):
    served = f"{call.model}-2027"
    if call.path.endswith("/messages"):
        return {
            "id": "msg_1", "type": "message", "role": "assistant", "model": served,
            "content": [{"type": "text", "text": say.text}], "stop_reason": "max_tokens" if say.cut_off else "end_turn",
            "usage": {"input_tokens": 1000, "output_tokens": 100},
        }  # fmt: skip
    if call.path.endswith("/chat/completions"):
        message = {"role": "assistant", "content": say.text}
        return {
            "id": "chat_1", "object": "chat.completion", "created": 1, "model": served,
            "choices": [{"index": 0, "message": message, "finish_reason": "length" if say.cut_off else "stop"}],
            "usage": {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100},
        }  # fmt: skip
    return {"reply": say.text}


class _Server(ThreadingHTTPServer):
    request_queue_size = 1024

    def handle_error(self, request, client_address):
        """Clients that time out or are killed leave broken pipes, which are no news."""


class FakeServer:
    """With no script, a model named "judge" passes everything and any other repeats the last message."""

    def __init__(self):
        self.calls: list[Call] = []
        self.in_flight = self.peak_in_flight = 0
        self._scripts: dict[str | None, list] = {}
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), self._handler())
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def script(self, *answers: str | Say | Callable[[Call], str | Say], model: str | None = None):
        """Give these answers in turn, to one model or to all. The last one repeats."""
        self._scripts[model] = list(answers)

    def calls_to(self, model):
        return [call for call in self.calls if call.model == model]

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, call):
        with self._lock:
            self.calls.append(call)
            self.in_flight += 1
            self.peak_in_flight = max(self.peak_in_flight, self.in_flight)
            script = self._scripts.get(call.model) or self._scripts.get(None)
            answer = (script.pop(0) if len(script) > 1 else script[0]) if script else None
        if answer is None:
            answer = PASSING_VERDICT if call.model == "judge" else call.last_message if call.model else "ok"
        answer = answer(call) if callable(answer) else answer
        say = answer if isinstance(answer, Say) else Say(answer)
        time.sleep(say.delay)
        with self._lock:
            self.in_flight -= 1
        return say

    def _handler(self):
        answer = self._answer

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def respond(self):
                raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                call = Call(self.command, self.path, {k.lower(): v for k, v in self.headers.items()}, raw)
                say = answer(call)
                if say.hang_up:
                    self.close_connection = True
                    return
                body = say.body
                if body is None:
                    body = _model_reply(call, say) if say.status == 200 else {"error": {"message": say.text or "no"}}
                data = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(say.status)
                for name, value in {
                    "Content-Type": "application/json",
                    "Content-Length": len(data),
                    **say.headers,
                }.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(data)

            do_GET = do_POST = do_PUT = respond

            def log_message(self, *_):
                pass

        return Handler
