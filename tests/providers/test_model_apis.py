import json

import pytest
from support.fake_server import Say

ANY = {"type": "not-equals", "value": "never"}
MODELS = ["openai:chat:gpt-5.4-mini", "anthropic:messages:claude-haiku-4-5"]


@pytest.mark.parametrize(("provider", "cost"), list(zip(MODELS, [0.0012, 0.0015], strict=True)))
def test_a_reply_records_its_facts(cli, server, provider, cost):
    server.script(Say("half an ans", cut_off=True))
    done = cli.eval(providers=[provider], tests=[{"vars": {"t": "x"}, "assert": [ANY]}])
    response = done.rows[0]["response"]
    assert response["tokenUsage"] == {"prompt": 1000, "completion": 100, "total": 1100, "cached": 0}
    assert response["cost"] == pytest.approx(cost)
    assert response["model"] == f"{provider.rpartition(':')[2]}-2027"
    assert (response["finishReason"], response["cutOff"]) == ("length", True)
    assert response["latencyMs"] > 0
    assert "cut off" in done.out


@pytest.mark.parametrize(
    ("provider", "expected"),
    [
        ("openai:chat:llama3", {"temperature": 0, "max_tokens": 1024}),
        ("openai:chat:gpt-6-luna", {}),
        ({"id": "openai:o3", "config": {"temperature": 0.2, "max_tokens": 9}}, {"max_completion_tokens": 9}),
        ("anthropic:claude-sonnet-4-6", {"temperature": 0, "max_tokens": 1024}),
        ("anthropic:claude-opus-4-7", {"max_tokens": 8192}),
        ("anthropic:claude-sonnet-5-6", {"max_tokens": 8192}),
        ({"id": "anthropic:claude-haiku-4-5", "config": {"top_p": 0.5}}, {"top_p": 0.5, "max_tokens": 1024}),
    ],
)
def test_only_settings_that_the_model_takes_are_sent(cli, server, provider, expected):
    cli.check("x", ANY, providers=[provider])
    assert {key: value for key, value in server.calls[0].json.items() if key not in ("model", "messages")} == expected


def test_a_chat_prompt_keeps_its_roles_and_special_characters(cli, server):
    cli.write(
        "chat.json", json.dumps([{"role": "system", "content": "Be brief."}, {"role": "user", "content": "{{t}}"}])
    )
    cli.check('say "hi"\n\\', ANY, prompts=["file://chat.json"], providers=MODELS[1:])
    [call] = server.calls
    assert call.json["system"] == [{"type": "text", "text": "Be brief."}]
    assert call.json["messages"] == [{"role": "user", "content": 'say "hi"\n\\'}]
    assert call.headers["x-api-key"] == "sk-test-anthropic-1"


def test_a_compatible_host_never_gets_the_openai_key(cli, server, monkeypatch):
    monkeypatch.setenv("GROQ_API_KEY", "gsk-test-1")
    cli.check("x", ANY, providers=[{"id": "groq:llama", "config": {"apiBaseUrl": server.url}}])
    assert server.calls[0].headers["authorization"] == "Bearer gsk-test-1"


@pytest.mark.parametrize(
    "answer",
    [
        Say(body=b"<html>proxy</html>"),
        Say(body={"choices": []}),
        Say(body={"error": {"message": "x"}}),
        Say("", cut_off=True),
    ],
)
def test_a_200_without_an_answer_is_an_error(cli, server, answer):
    server.script(answer)
    assert cli.check("x", ANY, providers=MODELS[:1])["outcome"] == "error"
