import asyncio
import subprocess
import sys

import pytest

from passbar.dataset import ConversationalGolden, EvaluationDataset, Golden
from passbar.errors import EvaluationError
from passbar.evaluate import AsyncConfig, ErrorConfig
from passbar.metrics import Assertion, ConversationalGEval, ExactMatchMetric
from passbar.test_case import ConversationalTestCase, Turn
from passbar.tracing import observe, update_current_span, update_current_trace


def dataset(*inputs):
    return EvaluationDataset([Golden(input=one, expected_output=one.upper(), actual_output="old") for one in inputs])


def outcomes(data):
    return [(one.actual_output, one.outcome) for one in data.result.test_results]


def test_the_application_and_its_parts_are_one_run(cli):
    @observe(metrics=[Assertion("contains", "a")])
    def retrieve(question):
        update_current_span(output=f"on {question}")

    @observe
    def app(question):
        retrieve(question)
        return question.upper()

    data = dataset("a", "b")
    for golden in data.evals_iterator([ExactMatchMetric()], identifier="parts"):
        app(golden.input)
    assert outcomes(data) == [("A", "pass"), ("on a", "pass"), ("B", "pass"), ("on b", "fail")]
    assert not data.result.passed and cli("show", "latest", "--json").json["description"] == "parts"


def test_overlapping_async_calls_keep_their_own_outputs():
    async def app(question):
        await asyncio.sleep(0.02 if question == "a" else 0)
        update_current_trace(output=question.upper())

    data = dataset("a", "b")
    for golden in data.evals_iterator([ExactMatchMetric()]):
        data.evaluate(app(golden.input))
    assert outcomes(data) == [("A", "pass"), ("B", "pass")]


def test_a_streamed_answer_is_joined():
    data, app = dataset("ab"), observe(lambda question: (yield from question.upper()))
    for golden in data.evals_iterator([ExactMatchMetric()]):
        list(app(golden.input))
    assert outcomes(data) == [("AB", "pass")]


def test_a_golden_that_was_not_run_is_never_scored_on_its_old_output():
    with pytest.raises(EvaluationError, match='nothing was recorded for the golden "a"'):
        list(dataset("a").evals_iterator([Assertion("equals", "old")]))


def test_conversations_added_in_the_loop_are_scored(server):
    server.script('{"reason": "Polite.", "score": 9}')
    data = EvaluationDataset([ConversationalGolden(scenario="A late return")])
    metric = ConversationalGEval("Tone", evaluation_steps=["Check it."], model="openai:chat:judge")
    for golden in data.evals_iterator([metric]):
        turns = [Turn(role="user", content="I am late."), Turn(role="assistant", content="No problem.")]
        data.add_test_case(ConversationalTestCase(turns=turns, scenario=golden.scenario))
    assert data.result.passed and "No problem." in server.calls[0].last_message


def test_goldens_and_hooks_under_pytest(cli):
    body = """
import passbar, pytest
from passbar import assert_test
from passbar.dataset import Golden
from passbar.metrics import Assertion
from passbar.tracing import observe

part = observe(metrics=[Assertion("equals", "good")], name="part")(lambda text: text)
app = observe(lambda text: part(text) and "whole")
passbar.log_hyperparameters(lambda: {"model": "m1"})
passbar.on_test_run_end(lambda: open("ended", "w").close())

@pytest.mark.parametrize("golden", [Golden(input="good"), Golden(input="bad")])
def test_app(golden):
    app(golden.input)
    assert_test(golden=golden, metrics=[Assertion("equals", "whole")])
"""
    cli.write("test_app.py", body)
    done = subprocess.run([sys.executable, "-m", "pytest", "-n", "1", "test_app.py"], capture_output=True, text=True)
    assert done.returncode == 1 and "3 passed, 1 failed, 0 errors of 4" in done.stdout
    assert (cli.folder / "ended").exists()
    assert '"m1"' in cli("export", "latest").out


def test_a_mandatory_golden_stays_so_whatever_metadata_the_application_sets():
    data = EvaluationDataset([Golden(input="a", additional_metadata={"mandatory": True})])
    for _ in data.evals_iterator([Assertion("equals", "good")], pass_rate=0):
        update_current_trace(output="bad", metadata={"region": "eu"})
    assert not data.result.passed


@observe
async def shout(question):
    await asyncio.sleep(0.02 if question == "a" else 0)
    if question == "!":
        raise KeyError("no such order")
    return question.upper()


BOTH_PASS = [("A", "pass"), ("B", "pass")]


def test_tasks_are_made_as_in_deepeval_with_no_loop_running():
    data, usual, tasks = dataset("a", "b"), asyncio.create_task, []
    for golden in data.evals_iterator([ExactMatchMetric()]):
        tasks.append(asyncio.create_task(shout(golden.input)))
        data.evaluate(tasks[-1])
    assert (outcomes(data), [task.result() for task in tasks]) == (BOTH_PASS, ["A", "B"])
    assert asyncio.create_task is usual


@pytest.mark.parametrize("style", ["task", "call", "awaited", "both"])
def test_tasks_are_made_inside_a_running_loop_as_in_a_notebook(style):
    async def main():
        tasks = []
        for golden in data.evals_iterator([ExactMatchMetric()]):
            tasks.append(shout(golden.input) if style == "call" else asyncio.create_task(shout(golden.input)))
            if style != "awaited":
                data.evaluate(tasks[-1])
            if style in ("awaited", "both"):
                await tasks[-1]
        assert style == "call" or await asyncio.gather(*tasks) == ["A", "B"]

    data = dataset("a", "b")
    asyncio.run(main())
    assert outcomes(data) == BOTH_PASS


def test_a_task_that_is_under_way_on_the_callers_loop_is_refused_not_waited_for():
    async def main():
        for golden in data.evals_iterator([ExactMatchMetric()]):
            data.evaluate(asyncio.create_task(shout(golden.input)))
            await asyncio.sleep(0)

    data = dataset("a")
    with pytest.raises(EvaluationError, match="Await it in the loop's body"):
        asyncio.run(main())


def test_the_callers_own_idle_loop_and_asyncio_run_work():
    async def app(question):
        return await asyncio.create_task(shout(question))

    data, loop = dataset("a", "b"), asyncio.new_event_loop()
    for golden in data.evals_iterator([ExactMatchMetric()]):
        if golden.input == "a":
            data.evaluate(loop.create_task(app("a")))
        else:
            asyncio.run(app("b"))
    loop.close()
    assert outcomes(data) == BOTH_PASS


def test_tasks_overlap_up_to_the_cap():
    flying, most = set(), []

    @observe
    async def app(question):
        flying.add(question)
        most.append(len(flying))
        await asyncio.sleep(0.01)
        flying.remove(question)
        return question.upper()

    data = dataset(*"abcdefg")
    for golden in data.evals_iterator([ExactMatchMetric()], async_config=AsyncConfig(max_concurrent=3)):
        data.evaluate(asyncio.create_task(app(golden.input)))
    assert (max(most), data.result.passed) == (3, True)


def test_a_crash_is_raised_or_with_ignore_errors_is_that_goldens_error():
    def run(**options):
        for golden in data.evals_iterator([ExactMatchMetric()], **options):
            data.evaluate(asyncio.create_task(shout(golden.input)))

    data = dataset("!", "b")
    with pytest.raises(KeyError):
        run()
    run(error_config=ErrorConfig(ignore_errors=True, skip_on_missing_params=True))
    assert outcomes(data) == [(None, "error"), ("B", "pass")] and not data.result.passed
    assert "KeyError: 'no such order'" in data.result.test_results[0].metrics_data[0].error


@pytest.mark.parametrize("in_a_task", [False, True])
@pytest.mark.parametrize("stop", [SystemExit, pytest.fail.Exception])
def test_an_exit_in_an_async_application_reaches_the_caller_and_later_loops_work(stop, in_a_task):
    async def leave():
        raise stop("no key")

    async def app():
        await (asyncio.gather(leave()) if in_a_task else leave())

    data = dataset("a", "b")
    with pytest.raises(stop, match="no key"):
        for _ in data.evals_iterator([ExactMatchMetric()]):
            data.evaluate(app())
    for golden in data.evals_iterator([ExactMatchMetric()]):
        data.evaluate(shout(golden.input))
    assert outcomes(data) == BOTH_PASS


def test_a_loop_that_is_left_early_runs_nothing_and_restores_asyncio():
    data, usual = dataset("a", "b"), asyncio.create_task
    for golden in data.evals_iterator([ExactMatchMetric()]):
        task = asyncio.create_task(shout(golden.input))
        break
    assert (task.cancelled(), data.result, asyncio.create_task) == (True, None, usual)
