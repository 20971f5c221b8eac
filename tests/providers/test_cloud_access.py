"""Addresses, credentials and quirks that belong to one vendor."""

import asyncio
import datetime
import json
import subprocess
from urllib.parse import parse_qs

import pytest
from support import vendors
from support.fake_server import Say

from passbar.core.plan import Plan, ProviderSpec
from passbar.providers.runtime import Runtime

ANY = {"type": "not-equals", "value": "never"}
CLAUDE = "bedrock:us.anthropic.claude-haiku-4-5-20251001-v1:0"
RUBRIC = {"type": "llm-rubric", "value": "Is polite."}


def provider_for(provider_id, env, **config):
    return Runtime(Plan(targets=[], cases=[], env=env)).client.provider(ProviderSpec(provider_id, config=config))


def test_the_sigv4_test_vector(monkeypatch):
    monkeypatch.setattr("botocore.auth.get_current_datetime", lambda: datetime.datetime(2027, 1, 1))
    provider = provider_for(
        CLAUDE, {"AWS_ACCESS_KEY_ID": "dummy", "AWS_SECRET_ACCESS_KEY": "dummy"}, region="us-east-1"
    )
    headers = asyncio.run(provider.signer(provider.url, provider.headers, b"{}"))
    assert headers["Authorization"].endswith("3a4c191d3439df28846b547327a9632729164f4a998288abe807677da9d29892")


def test_an_aws_profile_signs_the_path_that_is_sent(cli, server, monkeypatch):
    profile = "[profile work]\nregion=eu-west-1\n"
    profile += "aws_access_key_id=AKID1\naws_secret_access_key=s\naws_session_token=canary-5521"
    monkeypatch.setenv("AWS_CONFIG_FILE", str(cli.write("aws.ini", profile)))
    server.script(lambda call: Say(body=vendors.converse(call, call.headers["x-amz-security-token"], "stop")))
    row = cli.check("x", ANY, providers=[{"id": CLAUDE, "config": {"profile": "work", "endpoint": server.url}}])
    [call] = server.calls
    assert call.path == "/model/us.anthropic.claude-haiku-4-5-20251001-v1%3A0/converse"
    assert "/eu-west-1/bedrock/aws4_request" in call.headers["authorization"]
    assert row["cost"] > 0
    assert b"canary-5521" not in cli.stored_bytes()


@pytest.mark.parametrize("cloud", ["vertex", "azure"])
def test_a_cloud_identity_is_exchanged_for_one_token_that_is_not_stored(cli, server, cloud):
    config = {"azureTenantId": "t", "azureClientId": "c", "azureClientSecret": "s", "azureAuthorityHost": server.url}
    if cloud == "vertex":
        key = subprocess.run(["openssl", "genrsa", "2048"], check=True, capture_output=True, text=True).stdout
        account = {"type": "service_account", "project_id": "p", "client_email": "a@example.com", "private_key": key}
        cli.write("key.json", json.dumps(account | {"token_uri": f"{server.url}/token"}))
        config = {"credentials": "file://key.json"}

    def answer(call):
        if call.path.endswith("/token"):
            return Say(body={"access_token": "canary-5521", "expires_in": 3600})
        return Say(
            body=(vendors.gemini if cloud == "vertex" else vendors.chat)(call, call.headers["authorization"], "stop")
        )

    server.script(answer)
    provider = {"id": f"{cloud}:gemini-2.5-pro", "config": config | {"apiBaseUrl": server.url, "showThinking": False}}
    done = cli.eval(providers=[provider], tests=[{"vars": {"t": ["a", "b"]}, "assert": [ANY]}])
    assert done.outputs == ["Bearer [redacted]"] * 2
    assert ("grant_type" in parse_qs(server.calls[0].raw.decode()), len(server.calls)) == (True, 3)
    assert b"canary-5521" not in cli.stored_bytes()


@pytest.mark.parametrize(
    ("provider", "env", "address"),
    [
        ("openai:m", {"OPENAI_API_HOST": "h.test", "OPENAI_BASE_URL": "http://no"}, "https://h.test/v1/chat/completions"),
        ("openai:ft:gpt-5.4:acme::1", {}, "https://api.openai.com/v1/chat/completions"),
        ("litellm:chat:m", {"LITELLM_API_BASE": "http://l.test"}, "http://l.test/chat/completions"),
        ("azure:chat:d", {"AZURE_OPENAI_ENDPOINT": "https://r.test/openai/v1/"}, "https://r.test/openai/v1/chat/completions"),
        ("azure:responses:d", {"AZURE_API_HOST": "r.test", "OPENAI_API_VERSION": "2025-04-01"}, "https://r.test/openai/responses?api-version=2025-04-01"),
        ("ollama:m", {"OLLAMA_HOST": "0.0.0.0"}, "http://127.0.0.1:11434/api/generate"),
        ("ollama:chat:m", {"OLLAMA_HOST": "box:81"}, "http://box:81/api/chat"),
        ("google:m", {"GOOGLE_API_HOST": "g.test"}, "https://g.test/v1beta/models/m:generateContent"),
        ("vertex:m", {"VERTEX_PROJECT_ID": "p", "VERTEX_REGION": "eu"}, "https://aiplatform.eu.rep.googleapis.com/v1/projects/p/locations/eu/publishers/google/models/m:generateContent"),
        ("bedrock:converse:arn:aws:bedrock:eu-west-3:1:x/y", {"AWS_REGION": "us-west-2"}, "https://bedrock-runtime.eu-west-3.amazonaws.com/model/arn%3Aaws%3Abedrock%3Aeu-west-3%3A1%3Ax%2Fy/converse"),
    ],
)  # fmt: skip
def test_addresses(provider, env, address):
    assert provider_for(provider, env, apiKey="k").address == address


@pytest.mark.parametrize(
    ("provider", "message"),
    [
        ("openai:assistant:asst_1", "openai:responses:MODEL"),
        ("openai:chats:m", 'Did you mean "openai:chat"?'),
        ("anthropic:embedding:m", "anthropic:messages:MODEL"),
        ("webhook:http://127.0.0.1/x", "Use http"),
        ("watsonx:m", "file://provider.py"),
        ("google:gemini-3.8-flash", "GOOGLE_API_KEY"),
        ("azure:chat:d", "AZURE_API_HOST"),
        ("vertex:gemini-3.8-flash", "GOOGLE_CLOUD_PROJECT"),
        ({"id": "openai:m", "config": {"tools": "file://absent.yaml"}}, "no file absent.yaml"),
        ({"id": "openai:m", "config": {"tools": ["weather"]}}, "a tool is a mapping"),
        ({"id": "anthropic:m", "config": {"response_format": {"type": "json_object"}}}, "no json_object mode"),
    ],
)
def test_what_cannot_work_is_refused_by_name_before_any_call(cli, server, provider, message):
    done = cli.eval(providers=["openai:m", provider], tests=[{"assert": [ANY]}])
    assert (done.code, server.calls) == (1, [])
    assert message in done.err


def test_a_default_that_a_host_refuses_is_dropped_but_a_chosen_setting_is_not(cli, server):
    def answer(call):
        refused = [name for name in ("max_tokens", "temperature") if name in call.json]
        return Say(f"Unsupported parameter: '{refused[0]}'", status=400) if refused else "fine"

    server.script(answer)
    chosen = {"id": "openai:b", "config": {"temperature": 0.5}}
    assert cli.eval(providers=["openai:a", chosen], tests=[{"assert": [ANY]}]).outcomes == ["pass", "error"]


def test_a_prompt_that_a_filter_blocks_is_a_refusal(cli, server):
    google = {"id": "google:m", "config": {"apiBaseUrl": server.url}}
    filtered = Say(status=400, body={"error": {"code": "content_filter", "message": "Filtered."}})
    server.script(lambda call: filtered if call.model else Say(body={"promptFeedback": {"blockReason": "SAFETY"}}))
    done = cli.eval(providers=["openai:m", google], tests=[{"vars": {"t": "x"}, "assert": [ANY]}])
    assert [row["response"]["isRefusal"] for row in done.rows] == [True, True]


def test_gemini_is_left_alone_for_as_long_as_its_error_body_asks(cli, server):
    busy = Say(status=429, body={"error": {"message": "busy", "details": [{"retryDelay": "0.3s"}]}})
    server.script(busy, lambda call: Say(body=vendors.gemini(call, "fine", "stop")))
    assert cli.check("x", ANY, providers=[{"id": "google:m", "config": {"apiBaseUrl": server.url}}])["success"]
    assert server.calls[1].at - server.calls[0].at >= 0.3


def test_inline_reasoning_is_removed_only_when_asked(cli, server):
    server.script("<think>hm</think>\n\nParis")
    hidden = {"id": "openai:m", "config": {"showThinking": False}}
    done = cli.eval(providers=["openai:m", hidden], tests=[{"assert": [ANY]}])
    assert done.outputs == ["<think>hm</think>\n\nParis", "Paris"]


def test_a_retired_model_is_named_in_a_warning(cli, server):
    assert (
        "o1-mini was due to retire on 2025-10-27"
        in cli.eval(providers=["openai:o1-mini"], tests=[{"assert": [ANY]}]).err
    )


@pytest.mark.parametrize("written", ["file://list.yaml", ["file://list.yaml"]])
def test_providers_from_a_file(cli, written):
    cli.write("list.yaml", [{"id": "echo", "label": "one"}, {"id": "echo", "label": "two", "prompts": ["b"]}])
    prompts = [{"raw": text, "label": text} for text in "ab"]
    done = cli.eval(providers=written, prompts=prompts, tests=[{"assert": [ANY]}])
    assert [(row["provider"]["label"], row["response"]["output"]) for row in done.rows] == [
        ("one", "a"),
        ("one", "b"),
        ("two", "b"),
    ]


@pytest.mark.parametrize(
    ("grader", "models"),
    [
        ({"text": "openai:judge", "embedding": "openai:embedding:e"}, {"judge", "e"}),
        ("openai:judge", {"judge", "text-embedding-3-large"}),
    ],
)
def test_each_check_gets_the_kind_of_grader_that_it_needs(cli, server, grader, models):
    for model in models - {"judge"}:
        server.script(lambda call: Say(body=vendors.embedding(call, [0.6, 0.8])), model=model)
    row = cli.check("x", RUBRIC, {"type": "similar", "value": "y"}, defaultTest={"options": {"provider": grader}})
    assert (row["outcome"], {call.model for call in server.calls}) == ("pass", models)
    cli.eval()
    assert len(server.calls) == 3
