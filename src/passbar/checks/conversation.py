"""A check on a whole conversation."""

from typing import Any

from passbar.checks.base import CheckError, Trial, Verdict, check
from passbar.checks.evidence import numbered
from passbar.checks.itemised import judge_items, summed_up, verdict_instructions
from passbar.core.text import as_text

TURN_RELEVANCE = verdict_instructions(
    "You are given the turns of a conversation, each a user's message and the assistant's reply. Decide each turn "
    'from that turn and the ones before it. The verdict is "yes" if the reply responds to what the user said or '
    'asked, and "no" if it is about something else. Whether it is true does not matter.'
)


def _turns(trial: Trial) -> list[tuple[Any, Any]]:
    given = trial.sample.vars.get("_conversation") or []
    if not isinstance(given, list) or not all(
        isinstance(one, dict) and {"input", "output"} <= one.keys() for one in given
    ):
        raise CheckError("`_conversation` must be a list of turns, each with `input` and `output`.")
    turns = [(one["input"], one["output"]) for one in given]
    # A test that writes its own conversation is judged on that. A run's earlier turns lack the newest.
    is_written = turns and "_conversation" in trial.case.vars
    return turns if is_written else [*turns, (trial.sample.prompt, trial.text)]


@check("conversation-relevance", needs_value=False, judge_calls=1, instructions=TURN_RELEVANCE)
async def conversation_relevance(trial: Trial) -> Verdict:
    """The share of the replies in `_conversation` that respond to the user reaches `threshold` (0.5)."""
    turns = [f"User: {as_text(asked)}\nAssistant: {as_text(answer)}" for asked, answer in _turns(trial)]
    findings = await judge_items(trial, TURN_RELEVANCE, numbered("Turn", turns), turns)
    return summed_up(trial, findings, ("yes",), "replies respond to the user")
