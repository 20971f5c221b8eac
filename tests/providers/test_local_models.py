"""`transformers:` providers. The tests marked local_model run real models; docs/local-models.md has the set-up."""

import asyncio
import json
import math

import pytest

from passbar.core.plan import Plan, ProviderSpec
from passbar.providers.base import Request
from passbar.providers.runtime import Runtime

CHAT = "transformers:text-generation:HuggingFaceTB/SmolLM2-135M-Instruct"
EMBEDDER = "transformers:feature-extraction:sentence-transformers/all-MiniLM-L6-v2"
ANY = {"type": "not-equals", "value": "never"}


def together(make_calls):
    async def run():
        async with Runtime(Plan(targets=[], cases=[])) as runtime:
            return await asyncio.gather(*make_calls(runtime.client))

    return asyncio.run(run())


def test_an_onnx_copy_is_refused_with_the_alternative(cli):
    done = cli.eval(providers=["transformers:feature-extraction:Xenova/all-MiniLM-L6-v2"], tests=[{"assert": [ANY]}])
    assert done.code == 1
    assert "sentence-transformers/all-MiniLM-L6-v2" in done.err


@pytest.mark.local_model
def test_a_model_answers_a_suite_and_a_prompt_too_long_costs_one_cell(cli):
    tests = [
        {"vars": {"t": text}, "assert": [{"type": "contains", "value": "Paris"}]}
        for text in ("What is the capital of France?", "word " * 9000, "Count from 1 to 50.")
    ]
    done = cli.eval(providers=[{"id": CHAT, "config": {"maxNewTokens": 12}}], tests=tests)
    assert done.outcomes == ["pass", "error", "fail"]
    assert "takes 8,192" in done.reasons[1]
    assert [done.rows[row]["response"]["finishReason"] for row in (0, 2)] == ["stop", "length"]
    assert cli.eval().rows[0]["response"]["cached"]


@pytest.mark.local_model
def test_a_batch_gives_each_prompt_the_answer_and_probabilities_that_it_gets_alone():
    spec = ProviderSpec(CHAT, config={"max_tokens": 8})
    chat = json.dumps([{"role": "system", "content": "Answer briefly."}, {"role": "user", "content": "Is ice cold?"}])
    requests = [Request(prompt, top_logprobs=5) for prompt in (chat, "Name a long river in Africa, and say why.")]
    batched = together(lambda client: [client.call(spec, request) for request in requests])
    [alone] = together(lambda client: [client.call(spec, requests[0])])
    assert alone.output == batched[0].output != batched[1].output
    assert [t["logprob"] for t in alone.logprobs] == pytest.approx(
        [t["logprob"] for t in batched[0].logprobs], abs=1e-3
    )
    assert "".join(token["token"] for token in alone.logprobs) == alone.output
    for token in alone.logprobs:
        assert token["top_logprobs"][0] == {"token": token["token"], "logprob": token["logprob"]}
        assert 0 < sum(math.exp(rival["logprob"]) for rival in token["top_logprobs"]) <= 1.0001


@pytest.mark.local_model
def test_a_seed_repeats_a_sample_and_a_stop_text_ends_one():
    seeded = ProviderSpec(CHAT, config={"max_tokens": 8, "temperature": 1.5, "seed": 1})
    stopping = ProviderSpec(CHAT, config={"max_tokens": 20, "stop": "of Fr"})
    first, again, other, stopped = together(
        lambda client: [
            *(client.call(seeded, Request("Tell a story.", repeat=repeat)) for repeat in (0, 0, 1)),
            client.call(stopping, Request("What is the capital of France?")),
        ]
    )
    assert first.output == again.output != other.output
    assert (stopped.output, stopped.finish_reason) == ("The capital ", "stop")


@pytest.mark.local_model
def test_embeddings_follow_meaning_to_the_end_of_a_long_text():
    opening = "The shop rents bicycles by the hour. " * 40
    texts = ["A man is eating food.", "Someone is having a meal.", "Stocks fell sharply."]
    texts += [opening + "Refunds are never given. " * 60, opening + "Penguins live in Antarctica. " * 60]
    vectors = [reply.output for reply in together(lambda c: [c.embed(ProviderSpec(EMBEDDER), text) for text in texts])]

    def cosine(one, other):
        return sum(a * b for a, b in zip(vectors[one], vectors[other], strict=True))

    assert (len(vectors[0]), cosine(0, 0)) == (384, pytest.approx(1))
    assert cosine(0, 1) > 0.5 > 0.2 > cosine(0, 2)
    assert cosine(3, 4) < 0.9
