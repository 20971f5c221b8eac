"""An output as HTML for someone to read and label. It holds no judge's verdict and nobody else's label."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup

from passbar.core.results import Sample
from passbar.core.text import as_text, number_text
from passbar.core.traces import Turn
from passbar.redteam.records import transcript_of
from passbar.review.criteria import NOTE, Criterion
from passbar.review.labels import Label, labels_of
from passbar.review.subjects import is_trace
from passbar.store.database import Store
from passbar.store.labels import read_samples
from passbar.traces.reading import read_details
from passbar.web.pages import fragment

# As many answers as there are digit keys.
MOST_BUTTONS = 10


def _buttons(criterion: Criterion) -> list[tuple[str, str]]:
    """Each answer with its key, or nothing where the answer is typed."""
    low, high = criterion.low, criterion.high
    if criterion.kind == "number":
        if low is None or high is None or low % 1 or high % 1 or low < 0 or not high - low > 1 or high >= MOST_BUTTONS:
            return []
        return [(number_text(number), number_text(number)) for number in range(int(low), int(high) + 1)]
    answers = ("pass", "fail") if criterion.kind == "pass-fail" else criterion.choices
    return [(answer, str(place) if place < MOST_BUTTONS else "") for place, answer in enumerate(answers, 1)]


def answer_form(
    subject: str, criteria: Sequence[Criterion], labels: Iterable[Label], person: str, queue: str = "", cell: str = ""
) -> Markup:
    """The criteria with this person's answers so far. There is always room for a note."""
    asked = [one for one in criteria if one.kind != "note"]
    notes = [one for one in criteria if one.kind == "note" and one.name != NOTE.name]
    notes += [one for one in criteria if one.name == NOTE.name] or [NOTE]
    return fragment(
        "queues/answers.html",
        subject=subject,
        criteria=[(one, _buttons(one), one in (asked or criteria)) for one in asked + notes],
        answers={label.criterion: label.answer for label in labels if label.person == person},
        person=person,
        queue=queue,
        cell=cell,
    )


def _turns(sample: Sample) -> list[Turn]:
    # A scan's judge reads every turn of an attack, so the person who checks it must see them too.
    if len(attack := transcript_of(sample).turns) > 1:
        pairs = ((Turn("user", one.message), Turn("assistant", one.error or one.reply)) for one in attack)
        return [turn for pair in pairs for turn in pair]
    question = as_text(*sample.vars.values()) if len(sample.vars) == 1 else "" if sample.vars else sample.prompt
    turns = [Turn("user", question)] if question else []
    for call in (call.get("function", {}) for call in sample.reply.tool_calls):
        turns.append(Turn("tool", name=call.get("name", ""), arguments=call.get("arguments")))
    return [*turns, Turn("error", sample.error, failed=True) if sample.error else Turn("assistant", sample.text)]


def rendered_items(
    store: Store, subjects: Sequence[str], criteria: Sequence[Criterion], person: str, queue: str = ""
) -> list[Markup]:
    samples, labels = read_samples(store, subjects), labels_of(store, subjects)
    traces = {detail.trace.trace_id: detail for detail in read_details(store, list(filter(is_trace, subjects)))}
    return [
        fragment(
            "queues/item.html",
            sample=samples[subject],
            trace=traces.get(subject),
            turns=traces[subject].turns if subject in traces else _turns(samples[subject]),
            form=answer_form(subject, criteria, labels.get(subject, ()), person, queue),
        )
        for subject in subjects
        if subject in samples
    ]
