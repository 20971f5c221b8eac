"""Which cells must be filled together, and in order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from passbar.core.plan import Job, Plan
from passbar.engine.memory import conversation_of
from passbar.engine.rows import compares_columns


def remembers(plan: Plan) -> bool:
    """Whether a case may depend on an earlier one's output."""
    return any(case.setup.store_output_as or case.setup.in_conversation for case in plan.cases)


def one_at_a_time(plan: Plan) -> bool:
    """A delay spaces calls out, which it can only do if they are made one at a time."""
    return bool(plan.settings.delay_ms) or plan.settings.max_concurrency == 1


def serial_first(jobs: Iterable[Job], plan: Plan) -> tuple[list[Job], Iterable[Job]]:
    """The jobs that run with nothing else under way, and the rest."""
    if not any(case.setup.alone for case in plan.cases):
        return [], jobs
    jobs = list(jobs)
    if remembers(plan):
        return jobs, []
    return [job for job in jobs if job.case.setup.alone], [job for job in jobs if not job.case.setup.alone]


def batches(jobs: Iterable[Job], plan: Plan) -> Iterator[list[Job]]:
    """Lists of jobs that need nothing from each other: one cell, a row that is compared, or a whole conversation."""
    if any(case.setup.store_output_as for case in plan.cases):
        yield list(jobs)
    elif remembers(plan):
        conversations = defaultdict(list)
        for job in jobs:
            conversations[conversation_of(job.case), job.repeat].append(job)
        yield from conversations.values()
    elif any(map(compares_columns, plan.cases)):
        yield from (list(row) for _, row in groupby(jobs, key=lambda job: job.row))
    else:
        yield from ([job] for job in jobs)
