"""The queue whose labels would narrow a corrected rate's interval most."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from passbar.core.errors import PassbarError
from passbar.core.results import Run
from passbar.review.pools import run_pool
from passbar.review.queues import Queue, create_queue
from passbar.store.database import Store, pack
from passbar.store.queues import save_queue
from passbar.validation.correction import Evidence, stratified
from passbar.validation.records import Validation
from passbar.validation.uses import Use


class Narrowing(NamedTuple):
    queue: Queue
    # Of the interval, now and as expected once the queue is labelled.
    width_now: float
    width_after: float


def _width(
    sizes: Mapping[str, int], tallies: Mapping[str, tuple[int, int]], more: Mapping[str, int], cases: int
) -> float:
    expected = {}
    for verdict in sizes:
        good, labelled = tallies.get(verdict, (0, 0))
        # Before any label, the judge is taken to be right four times in five.
        share = (good + {"pass": 1.6, "fail": 0.4}.get(verdict, 1)) / (labelled + 2)
        expected[verdict] = (good + share * more.get(verdict, 0), labelled + more.get(verdict, 0))
    rate = stratified(sizes, expected, cases)
    return rate.high - rate.low


def narrowing_queue(
    store: Store, run: Run, use: Use, validation: Validation | None, *, name: str, size: int,
    column: int | None = None, criterion: str = "", seed: int | None = None,
) -> Narrowing:  # fmt: skip
    """Without a column, the one whose interval is widest. Each label goes to the verdict where it helps most."""
    evidence = Evidence(store, store, run, use, validation, criterion)
    if column is not None and column not in evidence.outputs:
        raise PassbarError(
            f"the judge gave no verdict in that column. The columns are: {', '.join(run.column_names())}."
        )
    tallies = {one: evidence.tallies(one) for one in evidence.outputs}
    sizes = {one: Counter(output.verdict for output in outputs) for one, outputs in evidence.outputs.items()}

    def width(of: int, more: Mapping[str, int]) -> float:
        return _width(sizes[of], tallies[of], more, len({output.case for output in evidence.outputs[of]}))

    chosen = max(evidence.outputs, key=lambda one: width(one, {})) if column is None else column
    drawn, cases = set(evidence.drawn(chosen)), len({output.case for output in evidence.outputs[chosen]})
    left = {one.sample_id: one.verdict for one in evidence.outputs[chosen] if evidence.usable(one) and one not in drawn}
    if not left:
        raise PassbarError(f"every output of {run.column_names()[chosen]} that could help is already labelled.")
    room, shares = Counter(left.values()), Counter[str]()
    for _ in range(min(size, len(left))):
        open_verdicts = [verdict for verdict in sorted(room) if shares[verdict] < room[verdict]]
        widths = {v: _width(sizes[chosen], tallies[chosen], shares + Counter([v]), cases) for v in open_verdicts}
        shares[min(widths, key=widths.__getitem__)] += 1
    pool = replace(
        run_pool(store, run, chosen), sample_ids=list(left), verdicts=left, judge=use.fingerprint, judge_name=use.name
    )
    with store.transaction():
        queue = create_queue(store, name, pool, [evidence.criterion], size=shares, seed=seed)
        # Labels are weighted by the whole column's verdicts, and not by those that were left to draw from.
        queue = replace(queue, sampling=replace(queue.sampling, verdicts=dict(sizes[chosen])))
        save_queue(store, name, queue.created_at, pack(queue))
    return Narrowing(queue, width(chosen, {}), width(chosen, shares))
