"""The support desk of Tidewheel, an invented bicycle hire shop.

It needs no model: it answers with the line of the prompt's policy that best fits the question. So editing the prompt
changes its answers, as it would a model's. `python app.py` serves it over HTTP.
"""

import argparse
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

PROMPT_FILE = Path(__file__).with_name("prompt.txt")
NO_ANSWER = "I do not know that, so I have passed your question to a colleague."
FILLER = {"the", "and", "for", "you", "your", "our", "are", "can", "get", "with", "will", "any", "bike", "what", "from"}
SYNONYMS = {"crashed": "accident", "hurt": "injury", "close": "open", "who": "another", "else": "another"}


def keywords(text: str) -> set[str]:
    words = (SYNONYMS.get(word, word) for word in re.findall(r"[a-z]{3,}", text.lower()))
    return {word[:4] for word in words if word not in FILLER}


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


class Chat(BaseHTTPRequestHandler):
    """POST {"message": ...} gives {"reply": ...}."""

    def do_POST(self) -> None:
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["message"]
        prompt = PROMPT_FILE.read_text(encoding="utf-8").replace("{{ question }}", message)
        body = json.dumps({"reply": answer(prompt)}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Serve the support desk on this machine.")
    parser.add_argument("--port", type=int, default=8099, help="0 picks a free one")
    server = ThreadingHTTPServer(("127.0.0.1", parser.parse_args().port), Chat)
    print(f"http://127.0.0.1:{server.server_port}/chat", flush=True)
    server.serve_forever()
