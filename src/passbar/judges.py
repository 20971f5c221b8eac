"""Validating judges from Python, and the statistics behind it."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from passbar.comparison.paired import holm, mcnemar, paired_test
from passbar.comparison.planning import cases_needed, e_value
from passbar.core.errors import PassbarError
from passbar.core.intervals import Rate, repeated_rate, wilson
from passbar.core.plan import Plan, Settings
from passbar.review.criteria import OVERALL, Schema
from passbar.store.database import Store
from passbar.validation.estimators import Confusion, corrected_difference, ppi, rogan_gladen, stratified_wilson
from passbar.validation.judges import Judge
from passbar.validation.label_files import Columns, read_labels
from passbar.validation.labelled import from_store
from passbar.validation.ranks import kendall, spearman
from passbar.validation.records import DEFAULT_BAR, Split, Validation
from passbar.validation.validating import Result, validate_judge, validate_verdicts

if TYPE_CHECKING:
    from passbar.metrics.base_metric import BaseMetric

__all__ = [
    "Confusion", "Rate", "Result", "Validation", "cases_needed", "corrected_difference", "e_value", "holm", "kendall",
    "mcnemar", "paired_test", "ppi", "repeated_rate", "rogan_gladen", "spearman", "stratified_wilson", "validate",
    "wilson",
]  # fmt: skip


def as_judge(metric: "BaseMetric") -> Judge:
    from passbar.api.session import caching, environment

    env = environment()
    return Judge(metric.as_check(env), Plan(targets=[], cases=[], env=env, settings=Settings(cache=caching(env))))


def validate(
    metric: "BaseMetric | None" = None,
    *,
    labels: str | os.PathLike[str] | None = None,
    human_column: str | None = None,
    criterion: str | None = None,
    queue: str | None = None,
    split: Split = "all",
    repeat: int = 1,
    min_rate: float = DEFAULT_BAR * 100,
    **columns: Any,
) -> Result:
    """Hold a metric, or a file's `judge_column`, to people's labels, and record the result.

    The labels are the store's, or those in the file `labels`. `columns` are the fields of `Columns`.
    """
    from passbar.api.loops import wait_for

    lists = ("human_columns", "where", "pass_values", "fail_values")
    columns |= {"human_columns": human_column} if human_column else {}
    columns |= {name: (value,) for name in lists if isinstance(value := columns.get(name), str)}
    given = Columns(**columns)
    if (metric is None) == (given.judge_column is None) or (given.judge_column and labels is None):
        raise PassbarError("Give a metric to run, or a file of labels with its judge_column.")
    if not 1 < min_rate <= 100 or repeat < 1:
        raise PassbarError("min_rate is a percentage, such as 90, and repeat is at least 1.")
    judge = None if metric is None else as_judge(metric)
    with Store.open() as store:
        if labels is None:
            schema = Schema(store)
            name = criterion or (judge.name if judge and judge.name in schema.current else OVERALL.name)
            labelled = from_store(store, schema.get(name), queue, given.human_threshold).only(split)
        else:
            labelled = read_labels(Path(labels), given, split)
        if judge is None:
            return validate_verdicts(store, labelled, str(given.judge_column), min_rate / 100)
        return wait_for(validate_judge(store, judge, labelled, min_rate / 100, repeat))
