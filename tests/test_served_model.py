"""A real language model behind `transformers serve`. docs/local-models.md has the set-up."""

import os
import shutil
import socket
import subprocess

import pytest
from support.command import EXAMPLE, wait_until

pytestmark = pytest.mark.local_model
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def model_url():
    program = shutil.which("transformers")
    if not program:
        pytest.skip("transformers[serving] is not on PATH")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def listening():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    command = [program, "serve", MODEL, "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, env=os.environ | {"HF_HUB_OFFLINE": "1"}) as process:
        try:
            wait_until(listening, 180)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def test_the_example_prompt_gets_real_answers(cli, model_url, monkeypatch):
    monkeypatch.setenv("LOCAL_MODEL_URL", model_url)
    done = cli.eval("-c", EXAMPLE / "local-model.yaml")
    print(done.out)
    assert set(done.outcomes) <= {"pass", "fail"}
    assert all(row["response"]["output"] and row["tokenUsage"]["completion"] for row in done.rows)


def test_a_judge_too_weak_for_the_job_gives_errors(cli, model_url):
    judge = {"id": f"openai:chat:{MODEL}", "config": {"apiBaseUrl": model_url, "max_tokens": 60}}
    checks = [
        {"type": kind, "value": "States the deposit.", "provider": judge} for kind in ("llm-rubric", "not-llm-rubric")
    ]
    done = cli.eval(tests=[{"vars": {"t": "We open at 8:00."}, "assert": [check]} for check in checks])
    print(done.out)
    assert done.outcomes == ["error", "error"]
    assert all("could not read the reply" in reason for reason in done.reasons)
