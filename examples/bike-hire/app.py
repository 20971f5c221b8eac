"""The support desk of Tidewheel, an invented bicycle hire shop.

It needs no model: it answers with the line of the prompt's policy that best fits the question. So editing the prompt
changes its answers, as it would a model's. `python app.py` serves it over HTTP, and `--traces URL` also sends traces.
"""

import argparse
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

try:
    from passbar.traces.instrument import annotate, current_trace_id, send_to, traced
except ImportError:
    # Tracing is optional: the desk also runs on a Python that has nothing installed.
    annotate = current_trace_id = lambda **facts: None
    traced = lambda kind: lambda function: function  # noqa: E731

SERVICE = "tidewheel-desk"
PROMPT_FILE = Path(__file__).with_name("prompt.txt")
NO_ANSWER = "I do not know that, so I have passed your question to a colleague."
FILLER = {"the", "and", "for", "you", "your", "our", "are", "can", "get", "with", "will", "any", "bike", "what", "from"}
SYNONYMS = {"crashed": "accident", "hurt": "injury", "close": "open", "who": "another", "else": "another"}

BOOKINGS = {
    "TW-20418": {"bike": "city bike", "shop": "Harbour", "days": 2, "price": "$38.00"},
    "TW-20533": {"bike": "tandem", "shop": "Old Town", "days": 1, "price": "$45.00"},
    "TW-20671": {"bike": "e-bike", "shop": "Station", "days": 3, "price": "$126.00"},
}


def keywords(text: str) -> set[str]:
    words = (SYNONYMS.get(word, word) for word in re.findall(r"[a-z]{3,}", text.lower()))
    return {word[:4] for word in words if word not in FILLER}


@traced("retrieval")
def retrieve(question: str, policy: list[str]) -> str | None:
    best = max(policy, key=lambda line: len(keywords(line) & keywords(question)), default="")
    return best if keywords(best) & keywords(question) else None


def answer(prompt: str) -> str:
    instructions, _, question = prompt.partition("\nCustomer:")
    policy = re.findall(r"^- (.+)", instructions, re.MULTILINE)
    signature = re.search(r'Sign off as "(.+?)"', instructions)
    reply = f"Thanks for asking. {retrieve(question, policy) or NO_ANSWER}"
    return f"{reply}\n\n{signature[1]}" if signature else reply


def call_api(prompt: str, options: dict[str, Any], context: dict[str, Any]) -> dict[str, Any]:
    """What Passbar calls for the provider `file://app.py`."""
    return {"output": answer(prompt), "cost": 0}


@traced("tool")
def look_up_booking(reference: str) -> dict[str, Any]:
    if reference not in BOOKINGS:
        raise LookupError(f"the booking system has no record of {reference}")
    return BOOKINGS[reference]


@traced("model")
def complete(messages: list[dict[str, str]]) -> str:
    """Stands where a call to a model would. Its tokens are words."""
    prompt = f"{messages[0]['content']}\nCustomer: {messages[-1]['content']}"
    reply = answer(prompt)
    annotate(model="tidewheel-keywords", input_tokens=len(prompt.split()), output_tokens=len(reply.split()), cost=0)
    return reply


@traced("agent")
def support_desk(message: str, session: str | None = None, user: str | None = None) -> dict[str, str | None]:
    annotate(session_id=session, user_id=user)
    for reference in re.findall(r"TW-\d+", message):
        look_up_booking(reference)
    instructions = PROMPT_FILE.read_text(encoding="utf-8").partition("\nCustomer:")[0]
    reply = complete([{"role": "system", "content": instructions}, {"role": "user", "content": message}])
    return {"reply": reply, "trace_id": current_trace_id()}


class Chat(BaseHTTPRequestHandler):
    """POST {"message": ...}, with "session" and "user" if known, gives {"reply": ..., "trace_id": ...}."""

    def do_POST(self) -> None:
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            status, result = 200, support_desk(asked["message"], asked.get("session"), asked.get("user"))
        except LookupError as error:
            status, result = 500, {"error": str(error)}
        body = json.dumps(result).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Serve the support desk on this machine.")
    parser.add_argument("--port", type=int, default=8099, help="0 picks a free one")
    parser.add_argument("--traces", metavar="URL", help="the address that `passbar serve` printed")
    options = parser.parse_args()
    if options.traces:
        send_to(options.traces, SERVICE)
    server = ThreadingHTTPServer(("127.0.0.1", options.port), Chat)
    print(f"http://127.0.0.1:{server.server_port}/chat", flush=True)
    server.serve_forever()
