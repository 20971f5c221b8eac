"""An app whose answers a test changes between runs, while its suite stays the same."""

import json

OK = [{"type": "contains", "value": "ok"}]
APP = """
import json, pathlib

def call_api(prompt, options, context):
    answer = json.loads(pathlib.Path(__file__).with_name("answers.json").read_text()).get(prompt, "ok")
    if isinstance(answer, list):
        calls = pathlib.Path(__file__).with_name("calls-" + prompt)
        with calls.open("a") as file:
            file.write(".")
        answer = answer[(calls.stat().st_size - 1) % len(answer)]
    return {"error": "down"} if answer == "error" else {"output": answer}
"""


def case(name, **more):
    return {"description": name, "vars": {"t": name}, "assert": OK, **more}


def run_app(cli, tests, *flags, **answers):
    """Every answer is "ok" unless given. "error" fails the call, and a list is answered in turn."""
    cli.write("app.py", APP)
    cli.write("answers.json", json.dumps(answers))
    tests = [case(test) if isinstance(test, str) else test for test in tests]
    return cli.eval("-j", 1, *flags, providers=["file://app.py"], tests=tests)


def changes(done):
    """The descriptions under each kind of change that has any."""
    kinds = ("regressed", "fixed", "added", "removed", "edited", "errored", "recovered", "flaky")
    return {kind: [one["description"] for one in done.json[kind]] for kind in kinds if done.json[kind]}
