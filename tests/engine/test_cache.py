import pytest
from support.fake_server import Say

ANY = {"type": "not-equals", "value": "never"}
RUBRIC = {"type": "llm-rubric", "value": "Is polite.", "provider": "openai:chat:judge"}
CITY_APP = "def call_api(prompt, options, context):\n    return {'output': context['vars']['city']}\n"


def test_a_second_run_makes_no_calls_unless_told_to(cli, server):
    first = cli.check("x", RUBRIC, providers=["openai:chat:m"])
    second = cli.eval().rows[0]
    assert (len(server.calls), first["response"]["cached"], second["response"]["cached"]) == (2, False, True)
    cli.eval("--no-cache")
    assert len(server.calls) == 4


@pytest.mark.parametrize(
    "change", [{"id": "openai:chat:other"}, {"config": {"temperature": 1}}, {"config": {"headers": {"x-route": "b"}}}]
)
def test_another_model_or_setting_misses(cli, server, change):
    cli.check("x", ANY, providers=[{"id": "openai:chat:m"}])
    cli.check("x", ANY, providers=[{"id": "openai:chat:m"} | change])
    assert len(server.calls) == 2


def test_another_address_or_rubric_misses(cli, server, monkeypatch):
    cli.check("x", RUBRIC)
    cli.check("x", RUBRIC | {"value": "Is brief."})
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v2")
    cli.check("x", RUBRIC)
    assert len(server.calls) == 3


@pytest.mark.parametrize("config", [{}, {"cache": True}])
def test_an_app_is_keyed_by_its_variables_and_code(cli, config):
    cli.write("app.py", CITY_APP)
    tests = [{"vars": {"city": ["Oslo", "Lima"]}, "assert": [ANY]}]
    assert cli.eval(prompts=["fixed"], providers=[{"id": "file://app.py", "config": config}], tests=tests).outputs == [
        "Oslo",
        "Lima",
    ]
    assert cli.eval().rows[0]["response"]["cached"] is bool(config)
    cli.write("app.py", CITY_APP.replace("['city']", "['city'].upper()"))
    assert cli.eval().outputs == ["OSLO", "LIMA"]


def test_latency_is_not_the_time_to_read_the_cache(cli, server):
    server.script(Say("slow", delay=0.2))
    assert cli.check("x", {"type": "latency", "threshold": 100}, providers=["openai:chat:m"])["outcome"] == "fail"
    assert (cli.eval().outcomes, len(server.calls)) == (["fail"], 1)


def test_each_repeat_has_its_own_entry(cli, server):
    server.script("1", "2", "3", "4")
    first = cli.eval("--repeat", 3, providers=["openai:chat:m"], tests=[{"vars": {"t": "x"}, "assert": [ANY]}])
    assert sorted(first.outputs) == ["1", "2", "3"]
    assert (cli.eval("--repeat", 3).outputs, len(server.calls)) == (first.outputs, 3)


def test_identical_calls_in_one_run_are_paid_once(cli, server):
    cli.eval(providers=["openai:chat:m"], tests=[{"vars": {"t": ["same"] * 5}, "assert": [ANY]}])
    assert len(server.calls) == 1
