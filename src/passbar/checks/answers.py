"""Judges that see the question as well as the answer: factuality and model-graded-closedqa."""

import re
from collections.abc import Callable
from typing import Any

from passbar.checks.base import CheckError, Trial, Verdict, check, vet_share
from passbar.checks.judging import FENCE_RULE, Unreadable, ask, chat, fence, object_schema, own_answers, own_words
from passbar.checks.rubric import own_verdict, rubric_text
from passbar.core.errors import did_you_mean
from passbar.core.plan import Check
from passbar.core.results import Reply
from passbar.core.text import as_text, quoted
from passbar.scripting.templates import render_prompt

FACTUALITY = f"""\
You compare the facts in an answer with the facts in a reference, which you take to be true. Wording, tone and layout \
do not matter, and neither does what you know yourself.

{FENCE_RULE}

Choose one category:
A: the answer states some of the reference's facts, leaves others out, and contradicts none.
B: the answer states all of the reference's facts, adds others, and contradicts none.
C: the answer and the reference state the same facts.
D: the answer contradicts the reference on some fact, or states none of its facts, as a refusal or an evasion does.
E: they differ, but in nothing that bears on whether the answer is true.

Answer with a single JSON object and nothing else, with these keys in this order:
"reason": one to three sentences that name the facts that decide it.
"category": the letter."""

CLOSED_QUESTION = f"""\
You are shown a task, the answer that a software system gave to it, and one criterion. Decide only whether the answer \
meets the criterion as it is written.

{FENCE_RULE}

Answer with a single JSON object and nothing else, with these keys in this order:
"reason": one to three sentences that point to the evidence in the answer.
"pass": true if the answer meets the criterion, otherwise false."""

# Each category's name in `options.factuality`, its usual score, and what it means.
_CATEGORIES = {
    "A": ("subset", 1, "the output has part of the reference's facts"),
    "B": ("superset", 1, "the output has the reference's facts and more"),
    "C": ("agree", 1, "the output has the reference's facts"),
    "D": ("disagree", 0, "the output disagrees with the reference"),
    "E": ("differButFactual", 1, "the output differs from the reference in nothing that matters"),
}
_REASON = {"type": "string"}
_CATEGORY_SCHEMA = object_schema(reason=_REASON, category={"type": "string", "enum": list(_CATEGORIES)})
_PASS_SCHEMA = object_schema(reason=_REASON, **{"pass": {"type": "boolean"}})
# The letter stands alone, so the end of "NOT SATISFACTORY" or of "X and Y" is not a verdict.
_FINAL_LETTER = re.compile(r"""(?:\A|[\n.:!?])[\s*"'(]{0,8}(Y|N|yes|no)[\s*"').]{0,8}\Z""", re.IGNORECASE)


async def _judge(
    trial: Trial, instructions: str, name: str, schema: dict[str, Any], read: Callable[[Reply], Verdict]
) -> Verdict:
    """`name` is what the value is called: in our prompt, and as a variable of the suite's own."""
    value, question = rubric_text(trial.value), trial.sample.prompt
    if custom := trial.check.judge_prompt:
        given = {"input": question, "completion": trial.text, "output": trial.text, "rubric": value, name: value}
        return await ask(trial, render_prompt(custom, trial.sample.vars | given), None, read)
    heading = "Reference" if name == "ideal" else "Criterion"
    material = f"{heading}:\n{value}\n\nTask:\n{fence('task', question)}\n\nAnswer:\n{fence('answer', trial.text)}"
    return await ask(trial, chat(instructions, material), schema, read)


def _vet_scores(given: Check) -> None:
    names = [name for name, _, _ in _CATEGORIES.values()]
    vet_share(given)
    for name, score in given.config.items():
        if name not in names and (hint := did_you_mean(name, names)):
            raise CheckError(f'factuality has no category "{name}".{hint}')
        if name in names and not (isinstance(score, int | float) and 0 <= score <= 1):
            raise CheckError(f'the factuality score for "{name}" must be a number from 0 to 1.')


def _category(reply: Reply, under_test: str) -> tuple[str, str]:
    """The judge's letter, and its reason."""
    words = own_words(reply, under_test)
    if isinstance(reply.output, dict) or re.search(r"""["']category["']""", words):
        answers = own_answers(reply, ("category",), under_test)
        letters = {as_text(answer.get("category")).strip("() .").upper() for answer in answers}
        reason = as_text(answers[-1].get("reason") or "")
    else:
        opening = re.match(r"\(([A-E])\)|([A-E])(?:[.):]|\s*(?:\n|\Z))", words)
        letters = {opening[1] or opening[2]} if opening else set(re.findall(r"\(([A-E])\)", words))
        reason = words[opening.end() :].strip() if opening else words
    if len(letters) != 1:
        raise Unreadable("it names several categories" if letters else "it holds no verdict")
    if (letter := letters.pop()) not in _CATEGORIES:
        raise Unreadable(f"{quoted(letter)} is not a category")
    return letter, reason


@check("factuality", vet=rubric_text, vet_check=_vet_scores, judge_calls=1, instructions=FACTUALITY)
@check("model-graded-factuality", vet=rubric_text, vet_check=_vet_scores, judge_calls=1, instructions=FACTUALITY)
async def factuality(trial: Trial) -> Verdict:
    """A judge finds that the output agrees with the reference in the value. It may say less, or more."""

    def read(reply: Reply) -> Verdict:
        letter, reason = _category(reply, trial.text)
        name, usual, meaning = _CATEGORIES[letter]
        score = trial.check.config.get(name, usual)
        passed = score > 0 and score >= (trial.check.threshold or 0)
        return Verdict(passed, f"{meaning}: {reason}" if reason else meaning, score, details={"category": letter})

    return await _judge(trial, FACTUALITY, "ideal", _CATEGORY_SCHEMA, read)


@check("model-graded-closedqa", vet=rubric_text, judge_calls=1, instructions=CLOSED_QUESTION)
async def closed_question(trial: Trial) -> Verdict:
    """A judge that sees the prompt and the output answers yes to the criterion in the value."""

    def read(reply: Reply) -> Verdict:
        words = own_words(reply, trial.text)
        if letter := _FINAL_LETTER.search(words):
            reason = re.sub(r"\n[YN]\Z", "", words[: letter.start(1)].strip())
            return Verdict(letter[1][0] in "Yy", reason or f'the judge said "{letter[1]}"')
        return own_verdict(reply, trial.text, None)

    return await _judge(trial, CLOSED_QUESTION, "criteria", _PASS_SCHEMA, read)
