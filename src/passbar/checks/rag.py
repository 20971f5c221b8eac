"""Checks on an answer that was written from retrieved passages, and on the retrieval itself."""

import asyncio

from passbar.checks.base import Trial, Verdict, check
from passbar.checks.evidence import expected_answer, numbered, passages, question, section
from passbar.checks.itemised import (
    DEFAULT_THRESHOLD,
    YES_NO_BORDERLINE,
    judge_items,
    list_items,
    listing_instructions,
    summed_up,
    verdict_instructions,
    verdict_on_score,
)

STATEMENTS = listing_instructions(
    "Split an answer into the separate things that it says. Keep its language and, where you can, its words. "
    "Leave out greetings and sign-offs unless there is nothing else. A one-word answer is one statement.",
    "statements",
)
RELEVANCE = verdict_instructions(
    "You are given a question and the statements of an answer to it. For each statement, decide whether it bears on "
    'the question. Whether it is true does not matter. The verdict is "yes" if it helps to answer the question, '
    '"borderline" if it is useful background, and "no" if it is about something else or only evades.'
)
CLAIMS = listing_instructions(
    "List every claim of fact that an answer makes. Write each so that it can be understood alone, with names in "
    "place of pronouns and with numbers and conditions kept. Add nothing and correct nothing. If the answer only "
    "declines or says that it does not know, that is its one claim.",
    "claims",
)
FAITHFULNESS = verdict_instructions(
    "You are given source passages and claims. Decide each claim from the passages alone, never from what you know. "
    'The verdict is "yes" if the passages state or plainly imply it, "no" if they contradict it, and "borderline" '
    'if they do not settle it. An admission that the passages do not hold the answer is "yes" when that is so.'
)
RECALL = verdict_instructions(
    "You are given a correct answer and the passages that a search found. Split the correct answer into its "
    'statements, leaving none out. The verdict on each is "yes" if the passages hold the information that it needs, '
    'and "no" if they do not.',
    splits=True,
)
CONTEXT_RELEVANCE = verdict_instructions(
    "You are given a question and one passage that a search found. Split the passage into its statements, leaving "
    'none out. The verdict on each is "yes" if it helps to answer the question, and "no" if it does not.',
    splits=True,
)
PRECISION = verdict_instructions(
    "You are given a question, its correct answer and the passages that a search found. The verdict on each passage "
    'is "yes" if it supplies any part of the correct answer, and "no" if it does not.'
)
HALLUCINATION = verdict_instructions(
    'You are given an answer and passages that are known to be true. The verdict on each passage is "no" if the '
    'answer contradicts it, and "yes" otherwise. To leave something out is not to contradict it.'
)


def _nothing(trial: Trial, reason: str) -> Verdict:
    return verdict_on_score(trial, 0, reason, {}, DEFAULT_THRESHOLD)


@check("answer-relevance", needs_value=False, judge_calls=2, instructions=STATEMENTS + RELEVANCE)
async def answer_relevance(trial: Trial) -> Verdict:
    """The share of the output's statements that bear on `query` reaches `threshold` (0.5)."""
    if not trial.text.strip():
        return _nothing(trial, "the output is empty")
    statements = await list_items(trial, STATEMENTS, section("Answer", trial.text), "statements")
    material = f"{section('Question', question(trial))}\n\n{numbered('Statement', statements)}"
    findings = await judge_items(trial, RELEVANCE, material, statements, YES_NO_BORDERLINE)
    return summed_up(trial, findings, ("yes", "borderline"), "statements bear on the question")


@check("context-faithfulness", needs_value=False, judge_calls=2, instructions=CLAIMS + FAITHFULNESS)
async def context_faithfulness(trial: Trial) -> Verdict:
    """The share of the output's claims that `context` supports reaches `threshold` (0.5)."""
    sources = await passages(trial)
    if not (sources and trial.text.strip()):
        return _nothing(trial, "the output is empty" if sources else "the context is empty, so it supports nothing")
    asked = f"{section('Question', question(trial))}\n\n{section('Answer', trial.text)}"
    claims = await list_items(trial, CLAIMS, asked, "claims")
    material = section("Passages", "\n\n".join(sources)) + "\n\n" + numbered("Claim", claims)
    findings = await judge_items(trial, FAITHFULNESS, material, claims, YES_NO_BORDERLINE)
    if trial.check.config.get("allowUnsupported"):
        return summed_up(trial, findings, ("yes", "borderline"), "claims do not contradict the context")
    return summed_up(trial, findings, ("yes",), "claims are supported by the context")


@check("context-recall", needs_value=False, judge_calls=1, instructions=RECALL)
async def context_recall(trial: Trial) -> Verdict:
    """The share of the correct answer, in the value, that `context` holds reaches `threshold` (0.5)."""
    expected = expected_answer(trial)
    if not (sources := await passages(trial)):
        return _nothing(trial, "the context is empty")
    material = f"{section('Correct answer', expected)}\n\n{numbered('Passage', sources)}"
    findings = await judge_items(trial, RECALL, material, None)
    return summed_up(trial, findings, ("yes",), "statements of the correct answer are in the context")


@check("context-relevance", needs_value=False, judge_calls=1, instructions=CONTEXT_RELEVANCE)
async def context_relevance(trial: Trial) -> Verdict:
    """The share of the statements in `context` that bear on `query` reaches `threshold` (0.5)."""
    if not (sources := await passages(trial)):
        return _nothing(trial, "the context is empty")
    materials = [f"{section('Question', question(trial))}\n\n{section('Passage', source)}" for source in sources]
    # One call for each passage, since a reply that repeats them all would be cut off.
    calls = [judge_items(trial, CONTEXT_RELEVANCE, one, None, title="ContextualRelevancyVerdicts") for one in materials]
    findings = []
    for found in await asyncio.gather(*calls, return_exceptions=True):
        if isinstance(found, BaseException):
            raise found
        findings += found
    return summed_up(trial, findings, ("yes",), "statements in the context bear on the question")


@check("context-precision", needs_value=False, judge_calls=1, instructions=PRECISION)
async def context_precision(trial: Trial) -> Verdict:
    """The average precision of the passages in `context`, for the correct answer, reaches `threshold` (0.5)."""
    expected = expected_answer(trial)
    if not (sources := await passages(trial)):
        return _nothing(trial, "the context is empty")
    parts = section("Question", question(trial)), section("Correct answer", expected), numbered("Passage", sources)
    findings = await judge_items(trial, PRECISION, "\n\n".join(parts), sources)
    ranks = [rank for rank, finding in enumerate(findings, 1) if finding.verdict == "yes"]
    precision = sum(hits / rank for hits, rank in enumerate(ranks, 1)) / max(len(ranks), 1)
    places = f" (ranked {', '.join(map(str, ranks))})" if ranks else ""
    return summed_up(trial, findings, ("yes",), f"passages supply the correct answer{places}", precision)


@check("hallucination", needs_value=False, judge_calls=1, instructions=HALLUCINATION)
async def hallucination(trial: Trial) -> Verdict:
    """The share of the passages in `context` that the output does not contradict reaches `threshold` (0.5)."""
    if not (sources := await passages(trial, ("context", "retrieval_context"))):
        return _nothing(trial, "the context is empty, so it supports nothing")
    material = f"{section('Answer', trial.text)}\n\n{numbered('Passage', sources)}"
    findings = await judge_items(trial, HALLUCINATION, material, sources)
    return summed_up(trial, findings, ("yes",), "passages agree with the output")
