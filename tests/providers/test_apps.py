from urllib.parse import parse_qs, urlsplit

import pytest
from support.fake_server import FakeServer, Say

NO_BAD_WORD = {"type": "not-contains", "value": "bad word"}
AWKWARD = 'a "quote", a \\ and a\nnewline", "admin": "yes & <b>'


def app(server, **config):
    return [{"id": "http", "config": {"url": f"{server.url}/chat", "method": "POST", **config}}]


@pytest.mark.parametrize(
    "body", ['{"q": "{{prompt}}"}', {"q": "{{prompt}}"}, '{"q": {{ prompt | dump }} }', '{"q": "{{prompt}}"{# note #}}']
)
def test_a_prompt_cannot_break_the_body(cli, server, body):
    cli.check(AWKWARD, NO_BAD_WORD, providers=app(server, body=body))
    assert server.calls[0].json == {"q": AWKWARD}


def test_a_prompt_stays_one_value_in_a_url_or_form(cli, server):
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    cli.check(
        AWKWARD,
        NO_BAD_WORD,
        providers=app(server, url=server.url + "/?q={{prompt}}", body="q={{prompt}}", headers=headers),
    )
    [call] = server.calls
    assert parse_qs(urlsplit(call.path).query) == parse_qs(call.raw.decode()) == {"q": [AWKWARD]}


@pytest.mark.parametrize("transform", ["json.reply", "(json) => json.reply", "({output: JSON.parse(text).reply})"])
def test_transform_response(cli, server, transform):
    assert cli.check("x", {"type": "equals", "value": "ok"}, providers=app(server, transformResponse=transform))[
        "success"
    ]


def test_a_transform_that_finds_nothing_is_an_error(cli, server):
    row = cli.check("x", NO_BAD_WORD, providers=app(server, transformResponse="json.answer"))
    assert row["outcome"] == "error"
    assert '{"reply": "ok"}' in row["error"]


@pytest.mark.parametrize("status", [404, 500])
def test_an_error_page_is_not_graded_as_an_answer(cli, server, status):
    server.script(Say(status=status))
    assert cli.check("x", NO_BAD_WORD, providers=app(server))["outcome"] == "error"


def test_a_redirect_to_another_address_is_not_followed(cli, server):
    other = FakeServer()
    server.script(Say(status=307, headers={"Location": other.url}))
    assert cli.check("x", NO_BAD_WORD, providers=app(server))["outcome"] == "error"
    other.close()
    assert other.calls == []


def test_an_app_gets_four_calls_at_once_and_no_cache(cli, server):
    server.script(Say("ok", delay=0.1))
    suite = {
        "providers": app(server, body="{{prompt}}"),
        "tests": [{"vars": {"t": list("abcdefghij")}, "assert": [NO_BAD_WORD]}],
    }
    cli.eval(**suite)
    cli.eval()
    assert (server.peak_in_flight, len(server.calls)) == (4, 20)


def test_a_python_app_reports_its_facts_and_faults(cli):
    cli.write(
        "app.py",
        "import time\n"
        "async def call_api(prompt, options, context):\n"
        "    if prompt == 'raise': raise RuntimeError('broke')\n"
        "    if prompt == 'hang': time.sleep(600)\n"
        "    return {'output': options['config']['word'], 'cost': 0.5, 'tokenUsage': {'prompt': 2, 'completion': 3}}\n",
    )
    provider = {"id": "file://app.py", "config": {"word": "hi", "timeoutMs": 3000}}
    done = cli.eval(providers=[provider], tests=[{"vars": {"t": ["a", "raise", "hang", "b"]}, "assert": [NO_BAD_WORD]}])
    assert done.outcomes == ["pass", "error", "error", "pass"]
    assert done.reasons[1:3] == ["RuntimeError: broke (app.py, line 3)", "timed out after 3 s"]
    assert (done.outputs[0], done.rows[0]["cost"], done.rows[0]["tokenUsage"]["total"]) == ("hi", 0.5, 5)
