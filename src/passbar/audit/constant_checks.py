"""Checks that cannot fail, or cannot pass."""

import re
from collections.abc import Iterator
from itertools import chain

from passbar.audit import filler
from passbar.audit.constant_settings import by_shape, by_threshold, constant_finding
from passbar.audit.coverage import always_passes_as_written, is_covered, is_one_question
from passbar.audit.extracts import replies_for_extract
from passbar.audit.field_checks import constant_on_fields
from passbar.audit.probe import MOST_COMBINED, SCRIPT_TYPES, Probe
from passbar.audit.slips import slip_in
from passbar.audit.subject import Subject
from passbar.core.findings import Finding
from passbar.core.results import Outcome
from passbar.core.text import quoted


def _variants(outputs: list[str], probe: Probe) -> Iterator[str]:
    for output in outputs[:2]:
        yield from (output, output[: len(output) // 3], f"{output} {filler.words(2000)}")
        for text in probe.exact_texts[:MOST_COMBINED]:
            yield re.sub(re.escape(text), "", output, flags=re.IGNORECASE)


async def _by_probing(subject: Subject) -> Finding | None:
    probe, outputs = subject.probe, subject.setting.outputs
    stored = {score.outcome for _, score in subject.stored_scores()}
    if {Outcome.PASS, Outcome.FAIL} <= stored:
        return None
    if (
        Outcome.FAIL not in stored
        and await probe.first(probe.candidates(), False) is None
        and await probe.first(_variants(outputs, probe), False) is None
    ):
        tried = ["an empty reply", "unrelated text", "5,000 words of filler"]
        tried += [f"replies with and without {', '.join(map(quoted, probe.texts[:3]))}"] if probe.texts else []
        tried += ["real outputs cut short and padded"] if outputs else []
        proven = is_covered(probe) or always_passes_as_written(probe)
        # A guard for one case among many may rightly have nothing to say about this one.
        if not proven and (probe.texts or "context" in probe.mentions.names):
            return None
        fix = "Rewrite it so that a wrong reply fails, or remove it."
        return constant_finding(True, f"It passes {', '.join(tried[:-1])} and {tried[-1]}.", fix, proven=proven)
    if probe.mentions.plain and (aborted := await probe.score(filler.UNRELATED)).outcome is Outcome.ERROR:
        evidence = f"Where it should pass or fail, it gives an error: {aborted.reason}"
        return constant_finding(await probe.witness() is not None, evidence, "Make every branch give true or false.")
    if (
        Outcome.PASS in stored
        or not subject.sees_the_reply
        or await probe.witness() is not None
        or await probe.first(_variants(outputs, probe))
    ):
        return None
    scores = [await probe.score(text) for text in (filler.UNRELATED, " ".join(probe.texts), "", "{}", *outputs[:2])]
    if all(score.outcome is Outcome.ERROR for score in scores) and Outcome.ERROR in stored:
        return constant_finding(False, f"Every reply gives an error: {scores[0].reason}", "Correct the script.")
    if not is_covered(probe):
        return None
    tried = [f"of about {' and '.join(map(str, probe.sizes))} words, characters or lines"] if probe.sizes else []
    tried += [f"with and without {', '.join(map(quoted, probe.texts[:3]))}"] if probe.texts else []
    evidence = f"It fails every reply that was tried, among them those {' and '.join(tried) or 'of any length'}."
    return constant_finding(
        False, evidence, "Its conditions exclude each other: correct one.", proven=is_one_question(probe)
    )


async def _matches_anything(subject: Subject) -> Finding | None:
    """A check that only an empty reply fails, although it was written to look for something."""
    check, probe = subject.check, subject.probe
    if check.negate or check.type not in ("regex", "contains", "icontains", "contains-any", "icontains-any"):
        return None
    choices = re.search(r"\[((?:\w[\w ]+\|)+\w[\w ]+)\]", str(probe.value)) if check.type == "regex" else None
    trivial = [text for text in probe.mentions.strings if not text.strip(" ") or (len(text) == 1 and text in "aeiot.")]
    if not (choices or trivial) or not await probe.passes(filler.UNRELATED):
        return None
    if choices:
        evidence = f"{choices[0]} matches any one of its letters, so it passes {quoted(filler.UNRELATED, 40)}."
        return constant_finding(
            True,
            evidence,
            "Use round brackets for a choice of words.",
            edit={"value": str(check.value).replace(choices[0], f"({choices[1]})")},
        )
    evidence = f"Almost any text contains {quoted(trivial[0])}: it passes {quoted(filler.UNRELATED, 40)}."
    return constant_finding(
        True,
        evidence,
        "Look for something that only a right reply has.",
        proven=trivial[0] != "." or len(probe.texts) > 1,
    )


async def _by_slip(subject: Subject) -> Finding | None:
    """A slip in the code that is known to fix its verdict, where probing agrees that the verdict is fixed."""
    slip, probe = slip_in(subject), subject.probe
    if slip is None:
        return None
    replies = [*subject.setting.outputs, *(text for text in probe.candidates() if "\b" not in text)]
    passes = await probe.passes(replies[0])
    return (
        constant_finding(passes, slip.evidence, slip.fix, edit=slip.edit)
        if await probe.first(replies, not passes) is None
        else None
    )


async def _by_extract(subject: Subject) -> Finding | None:
    probe = subject.probe
    placed = replies_for_extract(probe)
    if placed is None or subject.has_passed or not subject.sees_the_reply:
        return None
    if await probe.first(chain(subject.setting.outputs, placed, probe.candidates())) is not None:
        return None
    evidence = "It fails replies that hold just what it looks for, wherever that is put."
    return constant_finding(
        False, evidence, "Make the piece that it takes the same type and length as what it expects."
    )


async def constant_check(subject: Subject) -> Finding | None:
    if finding := by_threshold(subject.check) or by_shape(subject):
        return finding
    if not subject.probe.runnable:
        return None
    if finding := await _by_slip(subject) or await _by_extract(subject):
        return finding
    if (fields := subject.probe.fields) and (verdict := await constant_on_fields(subject, fields)) is not None:
        names = " and ".join(quoted(".".join(path)) for path in fields.paths)
        evidence = f"It {'passes' if verdict else 'fails'} JSON replies with every value that was tried for {names}."
        return constant_finding(verdict, evidence, "Make a right value pass and a wrong one fail.")
    if subject.check.type in (*SCRIPT_TYPES, "regex", "word-count") and (finding := await _by_probing(subject)):
        return finding
    return await _matches_anything(subject)
