"""One contract for every model API. support/vendors.py checks each request and reply against the vendor's SDK."""

import asyncio
import base64
import json
from typing import NamedTuple

import pytest
from support import vendors
from support.fake_server import Say

from passbar.core.plan import Plan, ProviderSpec
from passbar.providers.runtime import Runtime

KEY = "canary-5521"
ANY = {"type": "not-equals", "value": "never"}
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
TOOL = {"type": "function", "function": {"name": "weather", "description": "Looks it up.", "parameters": SCHEMA}}
PIXELS = base64.b64encode(b"\x89PNG pixels").decode()
CLAUDE = "us.anthropic.claude-haiku-4-5-20251001-v1:0"
DEPLOYMENT = "/openai/deployments/dep/chat/completions?api-version=2024-12-01-preview"
IN_PROJECT = "x-goog-api-key", (("projectId", "p"),)
PROJECT = "/v1/projects/p/locations/global/publishers"


class Api(NamedTuple):
    id: str
    vendor: object
    path: str
    key_header: str = "authorization"
    config: tuple = ()


APIS = [
    Api("openai:chat:gpt-5.4-mini", vendors.chat, "/chat/completions"),
    Api("openai:responses:gpt-5.4-mini", vendors.responses, "/responses"),
    Api("togetherai:meta-llama/Llama-3:free", vendors.chat, "/chat/completions"),
    Api("azure:chat:dep", vendors.chat, DEPLOYMENT, "api-key"),
    Api("azure:dep", vendors.chat, "/openai/v1/chat/completions", "api-key", (("apiVersion", "v1"),)),
    Api("azure:responses:dep", vendors.responses, "/openai/v1/responses", "api-key"),
    Api("anthropic:messages:claude-haiku-4-5", vendors.messages, "/v1/messages", "x-api-key"),
    Api(f"bedrock:{CLAUDE}", vendors.converse, f"/model/{CLAUDE}/converse"),
    Api("google:gemini-3.8-flash", vendors.gemini, "/v1beta/models/gemini-3.8-flash:generateContent", "x-goog-api-key"),
    Api(
        "vertex:gemini-2.5-pro", vendors.gemini, f"{PROJECT}/google/models/gemini-2.5-pro:generateContent", *IN_PROJECT
    ),
    Api(
        "vertex:claude-haiku-4-5",
        vendors.messages,
        f"{PROJECT}/anthropic/models/claude-haiku-4-5:rawPredict",
        *IN_PROJECT,
    ),
    Api("ollama:chat:llama3:8b", vendors.ollama, "/api/chat"),
    Api("ollama:llama3:8b", vendors.ollama, "/api/generate"),
]
every_api = pytest.mark.parametrize("api", APIS, ids=lambda api: api.id)
apis_with_tools = pytest.mark.parametrize("api", APIS[:-1], ids=lambda api: api.id)


@pytest.fixture
def serve(server):
    """Has the server answer as an API does, and gives a provider that calls it."""
    objections = []

    def start(api, text="fine", ending="stop", **config):
        def answer(call):
            try:
                return Say(body=api.vendor(call, text, ending))
            except Exception as error:
                objections.append(error)
                return Say(status=400)

        server.script(answer)
        return {"id": api.id, "config": {"apiBaseUrl": server.url, "apiKey": KEY, **dict(api.config), **config}}

    yield start
    if objections:
        raise objections[0]


@every_api
def test_a_call_goes_to_the_right_place_records_its_facts_and_is_paid_once(cli, server, serve, api):
    provider = serve(
        api, showThinking=False, max_tokens=77, **({} if api.vendor is vendors.responses else {"stop": "END"})
    )
    done = cli.eval(providers=[provider], tests=[{"vars": {"t": "x"}, "assert": [ANY]}])
    response = done.rows[0]["response"]
    assert (response["output"], response["finishReason"]) == ("fine", "stop")
    assert response["model"] == (CLAUDE if api.vendor is vendors.converse else "served")
    cached = 0 if api.vendor is vendors.ollama else 200
    assert response["tokenUsage"] == {"prompt": 1000, "completion": 100, "total": 1100, "cached": cached}
    assert "ignores" not in done.err
    assert cli.eval().rows[0]["response"]["cached"]
    [call] = server.calls
    assert (call.path, call.headers[api.key_header].removeprefix("Bearer ")) == (api.path, KEY)
    assert b":77" in call.raw
    assert KEY.encode() not in cli.stored_bytes()


@apis_with_tools
def test_tools_from_a_file_and_a_conversation_that_used_them(cli, server, serve, api):
    cli.write("tools.yaml", [TOOL])
    earlier = {"id": "c0", "type": "function", "function": {"name": "weather", "arguments": '{"city": "Lima"}'}}
    conversation = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Lima?"},
        {"role": "assistant", "content": None, "tool_calls": [earlier]},
        {"role": "tool", "tool_call_id": "c0", "content": "Sunny."},
        {"role": "user", "content": "{{t}}"},
    ]
    choice = {"type": "function", "function": {"name": "weather"}}
    provider = serve(api, None, "tool_calls", tools="file://tools.yaml", tool_choice=choice)
    row = cli.check("Oslo?", ANY, providers=[provider], prompts=[json.dumps(conversation)])
    [called] = row["response"]["output"]
    assert (called["function"]["name"], json.loads(called["function"]["arguments"])) == ("weather", vendors.ARGUMENTS)
    assert (row["outcome"], row["response"]["finishReason"]) == ("pass", "tool_calls")
    assert all(text in server.calls[0].raw.decode() for text in ("Be brief.", "Sunny.", "Looks it up.", "Oslo?"))


@every_api
def test_structured_output_about_an_image(cli, server, serve, api):
    cli.write("schema.json", json.dumps(SCHEMA))
    cli.write("format.yaml", {"type": "json_schema", "json_schema": {"name": "place", "schema": "file://schema.json"}})
    image = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{PIXELS}"}}
    prompt = json.dumps([{"role": "user", "content": [{"type": "text", "text": "{{t}}"}, image]}])
    provider = serve(api, '{"city": "Oslo"}', response_format="file://format.yaml")
    assert cli.check("Where?", ANY, providers=[provider], prompts=[prompt])["response"]["output"] == {"city": "Oslo"}
    assert all(text in server.calls[0].raw.decode() for text in (PIXELS, "properties", "Where?"))


@every_api
def test_a_judge_is_given_a_schema_and_its_reasoning_is_not_its_verdict(cli, server, serve, api):
    judge = serve(api, '{"reason": "It is rude.", "pass": false, "score": 0}', showThinking=True)
    row = cli.check("Go away.", {"type": "llm-rubric", "value": "Is polite.", "provider": judge})
    assert (row["outcome"], row["gradingResult"]["componentResults"][0]["reason"]) == ("fail", "It is rude.")
    assert b"additionalProperties" in server.calls[0].raw


@every_api
def test_a_reply_that_was_cut_off_or_filtered_says_so(cli, serve, api):
    assert cli.check("x", ANY, providers=[serve(api, ending="length")])["response"]["cutOff"]
    if api.vendor is not vendors.ollama:
        assert cli.check("y", ANY, providers=[serve(api, ending="content_filter")])["response"]["isRefusal"]


@every_api
def test_an_overload_is_retried_and_a_strange_reply_is_an_error(cli, server, serve, api):
    provider = serve(api)
    server.script(Say(status=429), Say(body={"unexpected": True}))
    assert cli.check("x", ANY, providers=[provider])["outcome"] == "error"
    assert len(server.calls) == 2


@pytest.mark.parametrize(
    "provider",
    [
        "openai:embedding:text-embedding-3-small", "openai:text-embedding-3-small", "azure:embeddings:dep",
        "google:embedding:gemini-embedding-001", "vertex:embedding:gemini-embedding-2", "vertex:text-embedding-005",
        "bedrock:embeddings:amazon.titan-embed-text-v2:0", "bedrock:embedding:cohere.embed-english-v3",
        "ollama:embeddings:nomic-embed-text",
    ],
)  # fmt: skip
def test_embeddings(server, serve, provider):
    spec = ProviderSpec(**serve(Api(provider, lambda call, *_: vendors.embedding(call, [0.6, 0.8]), "")))

    async def embed():
        async with Runtime(Plan(targets=[], cases=[])) as runtime:
            return await runtime.client.embed(spec, "some text")

    assert asyncio.run(embed()).output == [0.6, 0.8]
    assert b"some text" in server.calls[0].raw


@pytest.mark.parametrize("mistake", [{"max_tokenz": 1}, {"messages": [{"role": "user", "content": [{"type": "img"}]}]}])
def test_the_type_check_itself_notices_a_mistake(mistake):
    from anthropic.types.message_create_params import MessageCreateParamsNonStreaming

    with pytest.raises(AssertionError):
        vendors.conforms({"model": "m", "max_tokens": 1, "messages": []} | mistake, MessageCreateParamsNonStreaming)
