"""llm-rubric: a model decides whether the output meets a requirement written in plain words."""

from typing import Any

from passbar.checks.base import CheckError, Trial, Verdict, check, vet_share
from passbar.checks.judging import FENCE_RULE, Unreadable, ask, chat, fence, object_schema, own_answers
from passbar.core.results import Reply
from passbar.core.text import as_text, quoted
from passbar.scripting.templates import render_prompt

INSTRUCTIONS = f"""\
You check one output of a software system against one rubric. Decide only whether the output meets the rubric as it is \
written. Add no requirement of your own, and do not let length or polish sway you.

{FENCE_RULE}

Answer with a single JSON object and nothing else, with these keys in this order:
"reason": one to three sentences that point to the evidence in the output.
"pass": true if the output meets the whole rubric, otherwise false.
"score": a number from 0 (meets none of it) to 1 (meets all of it)."""

# The reason comes first so that the verdict follows from it.
SCHEMA = object_schema(reason={"type": "string"}, **{"pass": {"type": "boolean"}}, score={"type": "number"})
_WORDS = dict.fromkeys(("true", "yes", "y", "pass", "1"), True) | dict.fromkeys(
    ("false", "no", "n", "fail", "0"), False
)


def rubric_text(value: Any) -> str:
    if not (text := as_text(value).strip()):
        raise CheckError("the rubric is empty.")
    return text


def read_verdict(answer: dict[str, Any], threshold: float | None) -> Verdict:
    said, given = answer.get("pass"), answer.get("score")
    if said is None and given is None:
        raise Unreadable("it holds no verdict")
    passed = None if said is None else _WORDS.get(as_text(said).strip().lower())
    if said is not None and passed is None:
        raise Unreadable(f"{quoted(said)} is neither a pass nor a fail")
    try:
        score = float(bool(passed) if given is None else given)
    except (TypeError, ValueError):
        raise Unreadable(f"its score {quoted(given)} is not a number") from None
    if not 0 <= score <= 1:
        raise Unreadable(f"its score of {score:g} is outside 0 to 1")
    if passed is None:
        passed = threshold is not None or score > 0
    reason = as_text(answer.get("reason") or "the judge gave no reason")
    if passed and threshold is not None and score < threshold:
        return Verdict(False, f"score {score:g} is under the threshold of {threshold:g}: {reason}", score)
    return Verdict(passed, reason, score)


def own_verdict(reply: Reply, under_test: str, threshold: float | None) -> Verdict:
    *earlier, last = [read_verdict(answer, threshold) for answer in own_answers(reply, ("pass", "score"), under_test)]
    if last.passed and not all(verdict.passed for verdict in earlier):
        raise Unreadable("it holds verdicts that disagree")
    return last


@check("llm-rubric", vet=rubric_text, vet_check=vet_share, judge_calls=1, instructions=INSTRUCTIONS)
async def llm_rubric(trial: Trial) -> Verdict:
    """A judge finds that the output meets the rubric in the value. With `threshold`, its score must also reach that."""
    rubric, custom = rubric_text(trial.value), trial.check.judge_prompt
    if custom:
        prompt = render_prompt(custom, trial.sample.vars | {"output": trial.text, "rubric": trial.value})
    else:
        prompt = chat(INSTRUCTIONS, f"Rubric:\n{rubric}\n\nOutput to check:\n{fence('output', trial.text)}")
    return await ask(
        trial, prompt, None if custom else SCHEMA, lambda reply: own_verdict(reply, trial.text, trial.check.threshold)
    )
