"""End users' feedback, as our API, Langfuse and LangSmith write it."""

import re
import time
from typing import Any
from unicodedata import normalize

from passbar.core.errors import PassbarError
from passbar.core.text import as_text
from passbar.core.traces import Feedback, canonical_id
from passbar.traces.batch import Batch
from passbar.traces.messages import first, listed

_POSITIVE = "up thumbs_up positive good yes true like liked helpful correct pass 👍"
_NEGATIVE = "down thumbs_down negative bad no false dislike disliked unhelpful not_helpful incorrect fail 👎"
_WORDS = dict.fromkeys(_POSITIVE.split(), 1) | dict.fromkeys(_NEGATIVE.split(), -1)
_IS_STARS = re.compile(r"star|rating|csat", re.IGNORECASE).search
# For a score of this name, more is worse.
_IS_FAULT = re.compile(r"toxic|hallucinat|harm|thumbs.?down|dislike|complain", re.IGNORECASE).search


def _sentiment(name: str, value: float | str | None, is_boolean: bool) -> int:
    if isinstance(value, str):
        return _WORDS.get(re.sub(r"[ -]", "_", normalize("NFKC", value).strip(" .!").lower()), 0)
    if value is None:
        return 0
    if _IS_STARS(name) and not is_boolean and 1 <= value <= 5:
        return (value > 3) - (value < 3)
    # Any other scale is unknown, so a 3 is neither.
    liked = (value > 0.5) - (value < 0.5) if -1 <= value <= 1 else 0
    return min(-liked, 0) if _IS_FAULT(name) else liked


def read_feedback(record: Any, created_at: float | None = None) -> Feedback:
    trace_id = first(record, "trace_id", "traceId", "run_id")
    if not isinstance(trace_id, str):
        raise PassbarError("it names no trace_id")
    is_boolean = first(record, "dataType", "data_type") == "BOOLEAN"
    label = None if is_boolean else first(record, "string_value", "stringValue")
    value = first(record, "score", "value") if label is None else label
    comment = as_text(first(record, "comment") or "")
    if value is None and not comment:
        raise PassbarError("it has neither a value nor a comment")
    if isinstance(value, str) and re.fullmatch(r"-?\d{1,6}(?:\.\d+)?", value.strip()):
        value = float(value)
    if not isinstance(value, str | int | float | None) or (isinstance(value, int) and abs(value) > 2**53):
        raise PassbarError("its value is not a number, true, false or text")
    name = as_text(first(record, "name", "key") or "feedback")
    sentiment = _sentiment(name, value, is_boolean or isinstance(value, bool))
    value = float(value) if isinstance(value, int) else value
    given_id = as_text(first(record, "id") or "")[:200]
    return Feedback(given_id, canonical_id(trace_id), name, value, sentiment, comment, created_at or time.time())


def feedback_batch(given: Any) -> Batch:
    """One record, or a list of them."""
    batch = Batch()
    for record in listed(given):
        try:
            batch.feedback.append(read_feedback(record))
        except PassbarError as error:
            batch.rejected.append(str(error))
    return batch
