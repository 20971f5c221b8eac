"""What a judge is shown besides the output: the question, the retrieved passages and other named variables."""

from typing import Any

from passbar.checks.base import CheckError, Trial
from passbar.checks.judging import fence
from passbar.core.errors import did_you_mean
from passbar.core.text import as_text, quoted
from passbar.scripting.errors import ScriptError
from passbar.scripting.host import TRANSFORM

OUTPUT = "actual_output"


def question(trial: Trial) -> str:
    """The variable `query` or `input`, else the prompt that was sent."""
    variables = trial.sample.vars
    return as_text(variables.get("query") or variables.get("input") or trial.sample.prompt)


def field(trial: Trial, name: str) -> Any:
    variables = trial.sample.vars
    if name == OUTPUT:
        return trial.text
    if variables.get(name) is not None:
        return variables[name]
    if name == "input":
        return question(trial)
    raise CheckError(f'the check reads "{name}", which the test does not define.{did_you_mean(name, variables)}')


def expected_answer(trial: Trial) -> str:
    expected = as_text(field(trial, "expected_output") if trial.value is None else trial.value)
    if not expected.strip():
        raise CheckError("the expected answer is empty.")
    return expected


async def passages(trial: Trial, names: tuple[str, ...] = ("retrieval_context", "context")) -> list[str]:
    """What `contextTransform` gives, else the first of the variables `names` that is set. Blank ones are left out."""
    sample = trial.sample
    if script := trial.check.context_transform:
        context = {"vars": sample.vars, "prompt": {"raw": sample.prompt}, "metadata": sample.reply.metadata}
        try:
            found = await trial.runtime.scripts.call(script, TRANSFORM, sample.reply.output, context)
        except ScriptError as error:
            raise CheckError(f"the contextTransform failed: {error}") from None
        if not isinstance(found, str | list):
            raise CheckError(f"the contextTransform returned {quoted(found)}, not text or a list of passages.")
    else:
        found = next((sample.vars[name] for name in names if sample.vars.get(name) is not None), None)
        if found is None:
            raise CheckError("the check needs the variable `context`, or a contextTransform.")
    texts = [as_text(item) for item in (found if isinstance(found, list) else [found]) if item is not None]
    return [text for text in texts if text.strip()]


def section(title: str, content: Any) -> str:
    return f"{title}:\n{fence('text', as_text(content))}"


def numbered(title: str, items: list[str]) -> str:
    return "\n\n".join(section(f"{title} {index} of {len(items)}", item) for index, item in enumerate(items, 1))
