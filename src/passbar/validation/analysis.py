"""From labelled verdicts to figures, warnings and a status."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from msgspec.structs import asdict, replace

from passbar.core.errors import PassbarError
from passbar.core.intervals import Rate, wilson
from passbar.core.text import plural
from passbar.review.agreement import ENOUGH_SHARED
from passbar.validation.bias import length_bands, length_warnings
from passbar.validation.estimators import Confusion, rate_of, rogan_gladen, stratified_wilson
from passbar.validation.groups import compare_groups
from passbar.validation.ranks import best_cutoff, kendall, spearman
from passbar.validation.records import Corrected, Figures, Findings, Graded, Item, Method, Status, scores_by_label

# With fewer of a class, even a judge that gets one in twenty wrong cannot be told from one that misses the bar.
FEWEST_PER_CLASS = 20
LEAST_AGREEMENT = 0.6
MOST_GROUPS = 200
HUMAN, STRATIFIED, ROGAN_GLADEN = "human labels", "stratified Wilson", "adjusted Rogan-Gladen"
CARRY_OVER = "It assumes that the judge's TPR and TNR carry over from the labelled outputs to these."
HAND_PICKED = "hand-picked labels say nothing about the other outputs."


def _corrected(labels: Confusion, passed: int, others: int, method: Method) -> Corrected:
    """`others` are the outputs that have a verdict and no label, of which the judge `passed` some."""
    if method.sampling == "hand-picked":
        return Corrected(note=HAND_PICKED)
    if not others or not labels.n:
        return Corrected()
    if method.sampling == "unknown":
        return Corrected(note="it depends on how the labelled rows were chosen. Say so with --sampling.")
    if method.sampling != "balanced":
        rate = stratified_wilson(labels, passed + labels.tp + labels.fp, others + labels.n)
        return Corrected(rate, STRATIFIED, labels.n)
    try:
        return Corrected(rogan_gladen(labels, passed, others), ROGAN_GLADEN, labels.n, note=CARRY_OVER)
    except PassbarError as error:
        return Corrected(note=str(error))


def _graded(items: Sequence[Item]) -> Graded | None:
    pairs = [
        (float(item.human) if item.human_score is None else item.human_score, item.score)
        for item in items
        if item.human is not None and item.score is not None
    ]
    human, judge = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    if {*human, *judge} <= {0, 1}:
        return None
    graded = Graded(len(pairs), spearman(human, judge), kendall(human, judge), fmean(human), fmean(judge))
    good, bad = scores_by_label(items)
    if not (best := best_cutoff(good, bad)):
        return graded
    tpr, tnr = wilson(best[1], len(good)), wilson(best[2], len(bad))
    return replace(graded, suggested_cutoff=best[0], tpr_at_cutoff=tpr, tnr_at_cutoff=tnr)


def figures_of(items: Sequence[Item], method: Method) -> Figures:
    counts = Counter([(item.human, item.judge) for item in items])
    labels = Confusion(counts[True, True], counts[True, False], counts[False, True], counts[False, False])
    passed, others = counts[None, True], counts[None, True] + counts[None, False]
    judge_rate = rate_of(passed + labels.tp + labels.fp, others + labels.n)
    tpr, tnr = labels.tpr, labels.tnr
    if method.sampling == "by-verdict" and judge_rate and labels.n and (others or method.pass_share is not None):
        tpr, tnr = labels.reweighted(judge_rate.value if method.pass_share is None else method.pass_share)
    return Figures(
        n=labels.n, **asdict(labels), no_verdict=counts[True, None] + counts[False, None], tpr=tpr, tnr=tnr,
        kappa=labels.kappa, unlabelled=others + counts[None, None], human_rate=rate_of(labels.tp + labels.fn, labels.n),
        judge_rate=judge_rate, corrected=_corrected(labels, passed, others, method), graded=_graded(items),
        people=method.people,
    )  # fmt: skip


def _discord(method: Method) -> list[str]:
    found = []
    for pair in method.people:
        name, figure = ("kappa", pair.kappa) if pair.spearman is None else ("Spearman", pair.spearman)
        if figure is not None and figure < LEAST_AGREEMENT and pair.disagreements and pair.shared >= ENOUGH_SHARED // 2:
            found.append((figure, f"{' and '.join(pair.names)} reach a {name} of only {figure:.2f} on {pair.shared:,}"))
    advice = "Settle what passes before you blame the judge."
    return [f"The people disagree with each other: {min(found)[1]} outputs. {advice}"] if found else []


def _shortfall(figures: Figures) -> tuple[list[str], int]:
    """Warnings for each class with too few labels, and the labels that would fill both at the present mix."""
    warnings, needed = [], 0
    for word, have in (("failure", figures.tn + figures.fp), ("passing output", figures.tp + figures.fn)):
        if (missing := FEWEST_PER_CLASS - have) > 0:
            more = math.ceil(missing * figures.n / have) if have else missing
            at_this_mix = f", which is about {plural(more, 'more label')} at this mix" if have else ""
            warnings.append(
                f"Too few {word}s to tell: people labelled {have:,}. Label at least {missing} more{at_this_mix}."
            )
            needed = max(needed, more)
    return warnings, needed


def _status(items: Sequence[Item], figures: Figures, method: Method, too_few: bool) -> tuple[Status, str]:
    rates: dict[str, Rate | None] = {"TPR": figures.tpr, "TNR": figures.tnr}
    bar = method.bar - 1e-9
    if method.provisional:
        return "inconclusive", method.provisional
    # With few labels, only an interval that is wholly under the bar shows a failure.
    if missed := [name for name, rate in rates.items() if rate and (rate.high if too_few else rate.value) < bar]:
        if _discord(method):
            return "inconclusive", "the people disagree too much to hold a judge to their labels"
        return "failed", f"its {' and '.join(missed)} {'is' if len(missed) == 1 else 'are'} under {method.bar:.0%}"
    if too_few or not (figures.tpr and figures.tnr):
        return "inconclusive", "there are too few labels to tell"
    silent = Counter(item.human for item in items if item.judge is None) if figures.no_verdict else Counter()
    for human, rate, size in (
        (True, figures.tpr, figures.tp + figures.fn),
        (False, figures.tnr, figures.tn + figures.fp),
    ):
        if rate.value * size / (size + silent[human]) < bar:
            return "inconclusive", f"it gave no verdict on {plural(figures.no_verdict, 'output')}"
    return "validated", f"its TPR and TNR both reach {method.bar:.0%}"


def analyse(items: Sequence[Item], method: Method) -> Findings:
    figures = figures_of(items, method)
    members: dict[str, list[Item]] = {}
    for item in items:
        if item.group:
            members.setdefault(item.group, []).append(item)
    if len(members) > MOST_GROUPS:
        raise PassbarError(f"that makes {len(members):,} groups. Group by a column with at most {MOST_GROUPS} values.")
    # A pass share is known only for the whole.
    groups = {
        name: figures_of(some, replace(method, pass_share=None, people=method.people_by_group.get(name, [])))
        for name, some in members.items()
    }
    pairs, lengths = compare_groups(members, groups), length_bands(items)
    shortfall, needed = _shortfall(figures)
    status, reason = _status(items, figures, method, bool(shortfall))
    reversals = [
        f"The judge ranks {pair.before} and {pair.after} the opposite way to people "
        f"(p = {pair.judge.p:.2g} by the judge, {pair.human.p:.2g} by people)."
        for pair in pairs
        if pair.reversed
    ]
    return Findings(
        **asdict(figures), status=status, reason=reason, warnings=[*_discord(method), *shortfall, *method.notes],
        labels_needed=needed, relabelled=sum([item.relabelled for item in items]), lengths=lengths,
        biases=[*reversals, *length_warnings(lengths)], groups=groups, pairs=pairs,
    )  # fmt: skip
