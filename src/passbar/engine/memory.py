"""What later tests may know of earlier ones: stored outputs and conversations. No column sees another's."""

import re
from collections import defaultdict
from typing import Any

from passbar.core.errors import PassbarError
from passbar.core.plan import Case, Job, Target
from passbar.core.results import Sample
from passbar.core.text import NOT_JSON, as_text, json_text, parse_json

CONVERSATION = "_conversation"


def conversation_of(case: Case) -> str:
    return as_text(case.metadata.get("conversationId"))


class Memory:
    """Each repeat has its own history. One that a test did not reach falls back on the first."""

    def __init__(self) -> None:
        # By column and repeat. None stands for the output of a test that ended in an error.
        self._stored: dict[tuple[int, int], dict[str, Any]] = defaultdict(dict)
        self._turns: dict[tuple[int, int, str], list[dict[str, Any]]] = defaultdict(list)

    def recall(self, job: Job, target: Target) -> dict[str, Any]:
        case = job.case
        stored = self._stored[job.column, 0] | self._stored[job.column, job.repeat]
        for name in [name for name, output in stored.items() if output is None]:
            del stored[name]
            templates = json_text([target.prompt.template, case.vars, case.setup.prefix, case.setup.suffix])
            if re.search(rf"\{{[{{%][^}}]*\b{re.escape(name)}\b", templates):
                raise PassbarError(f'not run, because the test that stores "{name}" ended in an error')
        if case.setup.in_conversation and CONVERSATION not in case.vars:
            stored[CONVERSATION] = list(self._turns[job.column, job.repeat, conversation_of(case)])
        return stored

    def keep(self, job: Job, sample: Sample) -> None:
        setup, reply = job.case.setup, sample.reply
        if setup.store_output_as:
            self._stored[job.column, job.repeat][setup.store_output_as] = reply.output
        if setup.in_conversation and not sample.error:
            parsed = parse_json(sample.prompt)
            last = parsed[-1] if isinstance(parsed, list) and parsed else sample.prompt
            turn = {
                "prompt": sample.prompt if parsed is NOT_JSON else parsed,
                "input": last.get("content", last) if isinstance(last, dict) else last,
                "output": reply.output if reply.untransformed is None else reply.untransformed,
                "metadata": reply.metadata,
            }
            self._turns[job.column, job.repeat, conversation_of(job.case)].append(turn)
