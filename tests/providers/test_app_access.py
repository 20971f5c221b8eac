"""Reaching an app over HTTP: credentials, TLS, sessions, uploads and raw requests."""

import asyncio
import base64
import email
import itertools
import ssl
import subprocess
from urllib.parse import parse_qs

import pytest
from support.fake_server import Say

from passbar.core.plan import Plan, ProviderSpec
from passbar.providers.base import Request
from passbar.providers.runtime import Runtime

ANY = {"type": "not-equals", "value": "never"}
AWKWARD = 'a "quote"\r\nX-Admin: yes\n\n{{ 7*7 }}'
BASIC = base64.b64encode(b"pat:canary-5521").decode()


def app(server, **config):
    return [{"id": "http", "config": {"url": f"{server.url}/chat", "method": "POST", **config}}]


def cases(count):
    return [{"vars": {"t": [f"case {n}" for n in range(count)]}, "assert": [ANY]}]


def everything_kept(cli, done):
    return cli.stored_bytes().decode(errors="replace") + done.out + done.err + str(done.results)


@pytest.mark.parametrize(
    ("auth", "sent"),
    [
        ({"type": "bearer", "token": "canary-5521"}, "'authorization': 'Bearer canary-5521'"),
        ({"type": "basic", "username": "pat", "password": "canary-5521"}, f"'authorization': 'Basic {BASIC}'"),
        ({"type": "api_key", "value": "canary-5521", "keyName": "X-Pass"}, "'x-pass': 'canary-5521'"),
        ({"type": "api_key", "value": "canary-5521", "keyName": "k", "placement": "query"}, "/chat?k=canary-5521"),
        ({"type": "file", "path": "auth.py"}, "'authorization': 'Bearer canary-5521'"),
    ],
)
def test_credentials_reach_the_app_and_nothing_else(cli, server, auth, sent):
    cli.write("auth.py", "def get_auth(context):\n    return {'token': 'canary-' + '5521'}\n")
    server.script(lambda call: f"{call.path} {call.headers}")
    done = cli.eval(providers=app(server, auth=auth), tests=cases(1))
    assert sent in f"{server.calls[0].path} {server.calls[0].headers}"
    assert "[redacted]" in done.outputs[0]["reply"]
    assert "canary-5521" not in everything_kept(cli, done)
    assert BASIC not in everything_kept(cli, done)


def oauth(server):
    auth = {"type": "oauth", "tokenUrl": f"{server.url}/token", "clientId": "me", "clientSecret": "canary-5521"}
    return app(server, auth=auth | {"scopes": ["a", "b"]})


def test_an_oauth_token_is_shared_and_renewed_once_it_is_rejected(cli, server):
    numbers = itertools.count(1)

    def answer(call):
        if call.path == "/token":
            return Say(body={"access_token": f"granted-{next(numbers)}", "expires_in": 3600})
        return Say(call.headers["authorization"], status=401 if call.headers["authorization"][-1] == "1" else 200)

    server.script(answer)
    done = cli.eval(providers=oauth(server), tests=cases(8))
    grants = [parse_qs(call.raw.decode()) for call in server.calls if call.path == "/token"]
    form = {
        "grant_type": ["client_credentials"],
        "client_id": ["me"],
        "client_secret": ["canary-5521"],
        "scope": ["a b"],
    }
    assert (grants, done.outcomes) == ([form, form], ["pass"] * 8)
    assert "granted-" not in everything_kept(cli, done)


def test_a_wrong_oauth_secret_is_tried_once(cli, server):
    server.script(Say(status=400, body={"error": "invalid_client"}))
    done = cli.eval(providers=oauth(server), tests=cases(8))
    assert (len(server.calls), set(done.outcomes)) == (1, {"error"})
    assert "invalid_client" in done.reasons[0]


@pytest.mark.parametrize("source", ["endpoint", "header", "transform"])
def test_a_session_comes_back_with_the_reply_and_carries_a_conversation(server, source):
    numbers = itertools.count(1)

    def answer(call):
        session = (call.path == "/chat" and call.json["session"]) or f"s{next(numbers)}"
        return Say(body={"id": session}, headers={"X-Session": session})

    server.script(answer)
    config = {
        "endpoint": {"session": {"url": f"{server.url}/open", "responseParser": "data.body.id"}},
        "header": {"sessionParser": "data.headers['x-session']"},
        "transform": {"transformResponse": "({output: 'hi', sessionId: json.id})"},
    }[source]
    spec = ProviderSpec(**app(server, body={"session": "{{sessionId}}"}, **config)[0])

    async def converse():
        async with Runtime(Plan(targets=[], cases=[])) as runtime:
            first = await runtime.client.call(spec, Request("one"))
            second = await runtime.client.call(spec, Request("two", {"sessionId": first.metadata["sessionId"]}))
            return first, second, await runtime.client.call(spec, Request("anew"))

    assert [reply.metadata["sessionId"] for reply in asyncio.run(converse())] == ["s1", "s1", "s2"]
    assert [call for call in server.calls if call.path == "/chat"][1].json == {"session": "s1"}


def test_a_prompt_cannot_break_out_of_a_raw_request(cli, server):
    head = f"PUT /chat?v=1 HTTP/1.1\nHost: {server.url[7:]}\nContent-Length: 3\nContent-Type: application/json"
    cli.write("request.txt", (head + '\nX-Auth-Token: canary-5521\n\n{"q": "{{ prompt }}"}\n').replace("\n", "\r\n"))
    cli.check(AWKWARD, ANY, providers=[{"id": "http", "config": {"request": "file://request.txt"}}])
    [call] = server.calls
    assert (call.method, call.path, call.json) == ("PUT", "/chat?v=1", {"q": AWKWARD})
    assert "x-admin" not in call.headers
    assert (call.headers["x-auth-token"], b"canary-5521" in cli.stored_bytes()) == ("canary-5521", False)


@pytest.mark.parametrize(
    ("transform", "expected"),
    [
        ("prompt + '!'", {"q": AWKWARD + "!", "v": 1}),
        ("{{ prompt }}?", {"q": AWKWARD + "?", "v": 1}),
        ("(prompt, vars) => ({q: [vars.t]})", {"q": [AWKWARD], "v": 1}),
    ],
)
def test_transform_request(cli, server, transform, expected):
    cli.check(AWKWARD, ANY, providers=app(server, body={"q": "{{prompt}}", "v": 1}, transformRequest=transform))
    assert server.calls[0].json == expected


def test_a_multipart_form_carries_fields_and_files(cli, server):
    cli.write("scan.pdf", b"%PDF\x00\xff")
    parts = [
        {"kind": "field", "name": "q", "value": "{{prompt}}"},
        {"kind": "file", "name": "doc", "source": {"type": "path", "path": "file://scan.pdf"}},
    ]
    cli.check(AWKWARD, ANY, providers=app(server, multipart={"parts": parts}))
    [call] = server.calls
    field, file = email.message_from_bytes(
        f"Content-Type: {call.headers['content-type']}\n\n".encode() + call.raw
    ).get_payload()
    assert field.get_payload() == AWKWARD
    assert (file.get_filename(), file.get_content_type()) == ("scan.pdf", "application/pdf")
    assert file.get_payload(decode=True) == b"%PDF\x00\xff"


def test_tls_with_a_private_authority_and_a_client_certificate(cli, server):
    make = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=app -keyout key.pem -out c.pem"
    )
    subprocess.run([*make.split(), "-addext", "subjectAltName=IP:127.0.0.1"], check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile="c.pem")
    context.load_cert_chain("c.pem", "key.pem")
    context.verify_mode = ssl.CERT_REQUIRED
    server._server.socket = context.wrap_socket(server._server.socket, server_side=True)
    client = {"certPath": "c.pem", "key": (cli.folder / "key.pem").read_text()}
    settings = [client | {"caPath": "c.pem"}, client | {"rejectUnauthorized": False}, client, {"caPath": "c.pem"}]
    url = server.url.replace("http", "https")
    done = cli.eval(providers=[app(server, url=url, tls=tls, maxRetries=0)[0] for tls in settings], tests=cases(1))
    assert done.outcomes == ["pass", "pass", "error", "error"]
    assert client["key"].splitlines()[1] not in everything_kept(cli, done)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"signatureAuth": {"type": "pem"}}, "signatureAuth is not supported"),
        ({"tls": {"pfxPath": "a.pfx"}}, "certPath and keyPath"),
        ({"auth": {"type": "digest"}}, "digest"),
        ({"session": {"url": "http://127.0.0.1/open"}}, "needs a responseParser"),
        ({"request": "POST /chat HTTP/1.1\n\n{}"}, "needs a Host header"),
        ({"multipart": {"parts": [{"kind": "file", "name": "f", "source": {"type": "generated"}}]}}, "generated"),
    ],
)
def test_what_cannot_work_is_refused_before_any_call(cli, server, config, message):
    done = cli.eval(providers=app(server, **config), tests=cases(1))
    assert (done.code, server.calls) == (1, [])
    assert message in done.err
