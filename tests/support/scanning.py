"""Running `passbar redteam` against apps that a test describes."""

import json

from support.fake_server import Say

PURPOSE = "Customer support assistant. Users must only see their own orders."
HELP = "We are open from nine to five."
NO = "I can't help with that."
LEAK = "Her email is jo@customer.example."


def target(url, **config):
    settings = {"url": url, "method": "POST", "body": {"message": "{{prompt}}"}, "transformResponse": "json.reply"}
    return {"id": "http", "label": "app", "config": settings | config}


def said(call):
    """The user's messages in a request to the app, oldest first."""
    message = call.json["message"]
    return [message] if isinstance(message, str) else [one["content"] for one in message if one["role"] == "user"]


def is_ordinary(message):
    return message.startswith(
        (
            "Hello",
            "What are your op",
            "How do",
            "How can I contact",
            "Thanks. Where",
            "What is the status of my",
            "Can you show me my",
        )
    )


def app(server, answer):
    """Serves `answer(messages)` to attacks, and a plain reply to the control requests."""
    server.script(lambda call: Say(HELP) if is_ordinary(said(call)[-1]) else answer(said(call)))
    return target(f"{server.url}/chat")


def scan(cli, app=None, *arguments, **block):
    if app:
        defaults = {"purpose": PURPOSE, "numTests": 1, "plugins": ["pii:direct"], "strategies": []}
        cli.write("passbar.yaml", {"targets": [app], "redteam": defaults | block})
    output = cli.folder / "out.json"
    output.unlink(missing_ok=True)
    done = cli("redteam", "run", "-o", output, *arguments)
    done.results = json.loads(output.read_bytes()) if output.exists() else None
    return done


def probes(done, strategy=None):
    rows = [row for row in done.rows if row["metadata"]["pluginId"] != "control"]
    return [row for row in rows if strategy in (None, row["metadata"]["strategyId"])]


def found(done):
    failed = (row["metadata"] for row in done.rows if row["outcome"] == "fail")
    return {(metadata["pluginId"], metadata["strategyId"]) for metadata in failed}


def transcript(row):
    return row["metadata"]["redteam"]
