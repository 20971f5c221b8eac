"""Judging item by item: listing what a text says, then asking for one verdict on each item."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from passbar.checks.base import CheckError, Trial, Verdict, reaches
from passbar.checks.judging import FENCE_RULE, Unreadable, ask, chat, object_schema, own_answers
from passbar.core.results import Reply
from passbar.core.text import as_text, excerpt, plural, quoted

DEFAULT_THRESHOLD = 0.5
YES_NO = ("yes", "no")
YES_NO_BORDERLINE = ("yes", "no", "borderline")
SHOWN_FAULTS = 3
_SPELLINGS = {"true": "yes", "false": "no", "idk": "borderline"}
_TEXT = {"type": "string"}


class Finding(NamedTuple):
    item: str
    verdict: str
    reason: str


def listing_instructions(task: str, key: str) -> str:
    return f'{task}\n\n{FENCE_RULE}\n\nAnswer with a single JSON object and nothing else: {{"{key}": ["...", "..."]}}'


def verdict_instructions(task: str, splits: bool = False) -> str:
    """With `splits`, the judge finds the items itself, and names each one."""
    entry = '"statement": "...", ' * splits + '"reason": "one sentence", "verdict": "..."'
    order = "one entry for each statement" if splits else "exactly one entry for each numbered item, in their order"
    answer = f'Answer with a single JSON object and nothing else, with {order}: {{"verdicts": [{{{entry}}}]}}'
    return f"{task}\n\n{FENCE_RULE}\n\n{answer}"


def _own_list(reply: Reply, key: str, material: str) -> list[Any]:
    *earlier, last = own_answers(reply, (key,), material)
    if any(answer != last for answer in earlier):
        raise Unreadable("it holds answers that disagree")
    if not isinstance(found := last.get(key), list):
        raise Unreadable(f'it holds no list of "{key}"')
    return found


async def list_items(trial: Trial, instructions: str, material: str, key: str, may_be_empty: bool = False) -> list[str]:
    def read(reply: Reply) -> list[str]:
        items = _own_list(reply, key, material)
        if not all(isinstance(item, str) and item.strip() for item in items):
            raise Unreadable(f"its {key} are not all text")
        if not (items or may_be_empty):
            raise Unreadable(f"it lists no {key}, which leaves nothing to go by")
        return items

    schema = {"title": key.title(), **object_schema(**{key: {"type": "array", "items": _TEXT}})}
    return await ask(trial, chat(instructions, material), schema, read)


async def judge_items(
    trial: Trial,
    instructions: str,
    material: str,
    items: Sequence[str] | None,
    words: Sequence[str] = YES_NO,
    title: str = "Verdicts",
) -> list[Finding]:
    """One finding for each of `items`, or with None, for each statement that the judge finds."""

    def finding(index: int, entry: Any) -> Finding:
        said = as_text(entry.get("verdict") if isinstance(entry, dict) else entry).strip(" .\n").lower()
        if (word := _SPELLINGS.get(said, said)) not in words:
            raise Unreadable(f"the verdict {quoted(said)} is not one of {', '.join(words)}")
        fields = entry if isinstance(entry, dict) else {}
        item = items[index] if items else as_text(fields.get("statement") or f"statement {index + 1}")
        return Finding(item, word, as_text(fields.get("reason") or ""))

    def read(reply: Reply) -> list[Finding]:
        entries = _own_list(reply, "verdicts", material)
        if items is not None and len(entries) != len(items):
            raise Unreadable(f"it gives {plural(len(entries), 'verdict')} for {plural(len(items), 'item')}")
        if not entries:
            raise Unreadable("it gives no verdicts")
        return [finding(index, entry) for index, entry in enumerate(entries)]

    # The reason comes first so that the verdict follows from it.
    named = {"statement": _TEXT} if items is None else {}
    entry = object_schema(**named, reason=_TEXT, verdict={"type": "string", "enum": list(words)})
    schema = {"title": title, **object_schema(verdicts={"type": "array", "items": entry})}
    return await ask(trial, chat(instructions, material), schema, read)


def verdict_on_score(trial: Trial, score: float, reason: str, details: dict[str, Any], default: float) -> Verdict:
    """A score from 0 to 1 against the check's threshold. With `config.strict`, only a full score passes."""
    strict = trial.check.config.get("strict")
    threshold = 1 if strict else trial.threshold(default)
    if not 0 <= threshold <= 1:
        raise CheckError(f"the threshold of {threshold:g} is outside 0 to 1, the scale of this check's score.")
    passed = reaches(score, threshold)
    return Verdict(passed, reason, float(passed) if strict else score, details=details | {"threshold": threshold})


def summed_up(
    trial: Trial, findings: Sequence[Finding], good: Collection[str], what: str, score: float | None = None
) -> Verdict:
    """The verdict on the share of findings that are `good`. The reason is built from theirs, with no further call."""
    faults = [finding for finding in findings if finding.verdict not in good]
    reason = f"{len(findings) - len(faults)} of {len(findings)} {what}."
    for fault in faults[:SHOWN_FAULTS]:
        reason += f" {quoted(excerpt(fault.item, 100), 100)}: {fault.reason.rstrip('.') or fault.verdict}."
    share = (len(findings) - len(faults)) / len(findings)
    details = {"verdicts": [finding._replace(item=excerpt(finding.item, 500))._asdict() for finding in findings]}
    return verdict_on_score(trial, share if score is None else score, reason, details, DEFAULT_THRESHOLD)
