"""Checks that users write in JavaScript or Python."""

from functools import lru_cache
from typing import Any

import msgspec
from msgspec.structs import replace

from passbar.checks.base import CheckError, Trial, Verdict, check
from passbar.core.plan import Script
from passbar.core.text import excerpt, parse_json, quoted
from passbar.scripting.context import describe_case, describe_reply
from passbar.scripting.errors import ScriptRaised
from passbar.scripting.host import ASSERTION, reads

_PYTHON_SPELLINGS = {"pass_": "pass", "named_scores": "namedScores", "component_results": "componentResults"}


class _Returned(msgspec.Struct, rename={"passed": "pass", "named": "namedScores", "parts": "componentResults"}):
    passed: bool | None = None
    score: float | bool | None = None
    reason: Any = None
    named: dict[str, float | bool] | None = None
    parts: list[Any] | None = None


async def call_with_output(trial: Trial, script: Script) -> Any:
    """Call `script(output, context)`."""
    context = None
    if reads(script, "context"):
        sample, response = trial.sample, describe_reply(trial.sample.reply)
        context = {
            "prompt": sample.prompt,
            "vars": sample.vars,
            "test": describe_case(trial.case, sample.vars),
            "config": trial.check.config,
            "provider": trial.provider and {"id": trial.provider.id, "label": trial.provider.label},
            "providerResponse": response,
            "metadata": sample.reply.metadata,
            "logProbs": response.get("logProbs"),
        }
    return await trial.runtime.scripts.call(script, ASSERTION, trial.output, context)


def read_result(returned: Any, threshold: float | None, name: str) -> Verdict:
    """A script's boolean, number or `{pass, score, reason}` as a verdict."""
    result = (
        parse_json({"True": "true", "False": "false"}.get(returned, returned))
        if isinstance(returned, str)
        else returned
    )
    if isinstance(result, bool):
        return Verdict(result, f"{name} is {'true' if result else 'false'}")
    if isinstance(result, int | float):
        result = {"score": result}
    try:
        if isinstance(result, dict):
            result = {_PYTHON_SPELLINGS.get(key, key): value for key, value in result.items()}
        fields = msgspec.convert(result, _Returned)
    except msgspec.ValidationError:
        fields = _Returned()
    if fields.passed is None and fields.score is None:
        got = "nothing" if returned is None else quoted(returned)
        raise CheckError(f"the script returned {got}. Return true or false, a score, or {{pass, score, reason}}.")
    score = float(bool(fields.passed) if fields.score is None else fields.score)
    if not 0 <= score <= 1:
        raise CheckError(f"the script's score of {score:g} is outside 0 to 1. Scale it, or return true or false.")
    passed = score > 0 if fields.passed is None and threshold is None else fields.passed is not False
    reason = str(fields.reason or f"{name} scored {score:.4g}")
    if threshold is not None and score < threshold:
        passed, reason = False, f"{reason}, under the threshold of {threshold:g}"
    named = {key: float(value) for key, value in (fields.named or {}).items()}
    return Verdict(passed, reason, score, named, {"componentResults": fields.parts} if fields.parts else None)


def _answers_by_output(code: str) -> bool:
    """`output.items && output.items.length > 0` gives nothing for a bad output. A body with no `return` always does."""
    return "output" in code and ("\n" not in code.strip() or "return" in code)


@lru_cache(maxsize=1024)
def _name_of(script: Script) -> str:
    return excerpt(str(script), 100)


async def _run_script(trial: Trial) -> Verdict:
    script = trial.check.script
    assert script
    if "{{" in script.code:
        script = replace(script, code=trial.fill(script.code), file_digest=trial.check.identity)
    try:
        returned = await call_with_output(trial, script)
    except ScriptRaised as error:
        return Verdict(False, f"the script threw {error}", final=True)
    name, threshold = _name_of(script), trial.check.threshold
    if returned in (None, "") and _answers_by_output(script.code):
        return Verdict(False, f"{name} gave {'nothing' if returned is None else 'empty text'}", final=True)
    if type(returned) in (int, float):
        if threshold is not None and threshold > 1:
            # The threshold names another scale, as for a count. Only reaching it is scored, so it outweighs nothing.
            return Verdict(returned >= threshold, f"{name} is {returned:g}, against a threshold of {threshold:g}")
        if not trial.check.weight and not 0 <= returned <= 1:
            # With no weight it is a figure to total, and no share of any score.
            return Verdict(True, f"{name} is {returned:g}", returned, final=True)
    return read_result(returned, threshold, name)


@check("javascript")
async def javascript(trial: Trial) -> Verdict:
    """JavaScript over `output` and `context` gives true, a score from 0 to 1, or `{pass, score, reason}`."""
    return await _run_script(trial)


@check("python")
async def python(trial: Trial) -> Verdict:
    """Python over `output` and `context`, inline or `get_assert` in a file, gives the same as `javascript`."""
    return await _run_script(trial)
