"""Checks that cannot fail, or cannot pass."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from passbar.audit import filler
from passbar.audit.extracts import replies_for_extract
from passbar.audit.field_checks import constant_on_fields
from passbar.audit.probe import MOST_COMBINED, SCRIPT_TYPES, Probe
from passbar.audit.regex_samples import samples_of
from passbar.audit.slips import slip_in
from passbar.audit.subject import Subject
from passbar.core.findings import Finding
from passbar.core.plan import Check
from passbar.core.results import Outcome
from passbar.core.text import quoted
from passbar.engine.score import CHECK_SET
from passbar.scripting.errors import ScriptError
from passbar.scripting.javascript import run as run_javascript

# Types that pass when a score from 0 to 1 reaches the threshold.
_SCORED = re.compile(r"similar|rouge-|bleu|gleu|g-eval|answer-relevance|context-|tool-call-f1|perplexity-score")
_ANY_EDITS = 200
_SLASHED = re.compile(r"/(.*[\\^$|()\[*+?].*)/[gimsu]*|/(.+)/[gimsu]+")

_NEVER_NEGATIVE = re.compile(r"(?:\.length|\b(?:len|abs|count)\(.*\))\s*(?:>=\s*0|>\s*-1)\s*;?\s*$")
_BRANCHING = re.compile(r"&&|\?|\b(?:and|if|not|assert|raise|throw)\b|\s-\s(?![^()]*\))|!\(")
_A_PASS = re.compile(r"""(?:\{\s*['"]?pass_?['"]?\s*:\s*)?[Tt]rue\s*(?:[,;}]|\n|$)""")


def _constant(
    passes: bool, evidence: str, fix: str, *, proven: bool = True, edit: dict[str, Any] | None = None
) -> Finding:
    doubt = "" if proven else "probably "
    return Finding(
        kind="cannot-fail" if passes else "cannot-pass",
        severity="error" if proven else "warning",
        diagnosis=f"This check {doubt}cannot fail, so it tests nothing."
        if passes
        else f"No reply can {doubt}pass this check.",
        evidence=evidence,
        fix=fix,
        edit=edit or {},
    )


def _by_threshold(check: Check) -> Finding | None:
    limit = check.threshold
    if limit is None:
        return None
    if check.type == CHECK_SET and not 0 < limit <= 1:
        evidence = f"Its score runs from 0 to 1 whatever its checks say, and its threshold is {limit:g}."
        return _constant((limit <= 0) != check.negate, evidence, "Use a threshold above 0 and at most 1, or none.")
    if check.type == "levenshtein" and limit >= max(_ANY_EDITS, 2 * len(str(check.value))):
        evidence = f"An empty reply, and any text of up to {limit:,g} characters, is within {limit:,g} edits of it."
        return _constant(not check.negate, evidence, "Allow fewer edits than the expected text has characters.")
    scored = bool(_SCORED.match(check.type))
    if limit > 1 and (scored or check.type == "llm-rubric") and ":" not in check.type:
        edit = {"threshold": limit / (10 if limit <= 10 else 100)} if limit <= 100 else {}
        return _constant(
            check.negate,
            f"Scores run from 0 to 1, and its threshold is {limit:g}.",
            "Use a threshold from 0 to 1.",
            edit=edit,
        )
    if limit <= 0 and scored and ":" not in check.type:
        return _constant(not check.negate, f"Every score reaches its threshold of {limit:g}.", "Raise the threshold.")
    if check.type in ("latency", "cost", "levenshtein") and (limit < 0 or (limit == 0 and check.type == "latency")):
        return _constant(check.negate, f"No {check.type} is within {limit:g}.", "Raise the threshold.")
    return None


def _schema_flaw(schema: Any) -> str | None:
    """Why no document fits. Only parts that every document must have are looked at."""
    if not isinstance(schema, dict):
        return None
    for low, high in (("minimum", "maximum"), ("minLength", "maxLength"), ("minItems", "maxItems")):
        if low in schema and high in schema and schema[low] > schema[high]:
            return f"its {low} of {schema[low]} is above its {high} of {schema[high]}"
    kinds: Any = {"string": str, "boolean": bool, "integer": int, "number": int | float}.get(
        str(schema.get("type")), object
    )
    if "enum" in schema and not any(isinstance(choice, kinds) for choice in schema["enum"]):
        return f"none of its allowed values is of type {schema.get('type')}"
    properties = schema.get("properties", {})
    for key in schema.get("required", []):
        if key not in properties and schema.get("additionalProperties") is False and "patternProperties" not in schema:
            return f'it requires "{key}", but allows no key of that name'
        if flaw := _schema_flaw(properties.get(key)):
            return f'for "{key}", {flaw}'
    return None


def _regex_slip(pattern: str, subject: Subject) -> tuple[str, str] | None:
    """A pattern that was meant otherwise and matches no real reply: why, and the pattern that was meant."""
    if reason := samples_of(pattern).impossible:
        meant = re.sub(r"(?<!\\)\$(?=[\w\\(\[])", r"\\$", pattern.replace("\b", r"\b"))
        return reason, meant
    setting = subject.setting
    seen = "\n".join([setting.input, *setting.outputs, *(rules.text for rules in setting.rule_sets)])
    if re.search(r"(?<!\\)\\\\[dswb.$(]", pattern) and not re.search(
        r"\\|regex|regular expression|escap|latex", seen, re.I
    ):
        return "its doubled backslash asks for a real backslash in the reply", pattern.replace("\\\\", "\\")
    if (slashed := _SLASHED.fullmatch(pattern)) and not any(sample in seen for sample in samples_of(pattern).exact):
        inner = slashed[1] or slashed[2]
        is_path = slashed[1] and (re.match(r"\w+/", inner) or re.search(r"\s/\w|\w/\w", seen)) and pattern.endswith("/")
        if not is_path:
            flags = pattern.rpartition("/")[2]
            return "the slashes around it are matched as text", f"(?i:{inner})" if "i" in flags else inner
    return None


def _by_shape(subject: Subject) -> Finding | None:
    check, value = subject.check, subject.probe.value
    if check.type in ("is-json", "contains-json") and (flaw := _schema_flaw(value)):
        return _constant(check.negate, f"No document fits the schema: {flaw}.", "Correct the schema.")
    if check.type == "regex" and isinstance(value, str) and (slip := _regex_slip(value, subject)):
        reason, meant = slip
        edit = {"value": meant} if meant != value and value == check.value else {}
        fix = f"Write the pattern as '{meant}'." if meant != value else "Move or escape the anchor."
        return _constant(check.negate, f"The pattern never matches: {reason}.", fix, edit=edit)
    return None


def _always_passes_as_written(probe: Probe) -> bool:
    """Every way out of the script is a pass, or its only test is that a count is not negative."""
    code, check = re.sub(r"""(['"])(?:return|assert|raise|throw)\1""", "''", probe.source), probe.check
    # What is raised in a `try` and caught for good is no way out.
    uncaught = re.sub(r"(?s)\btry\b.*\b(?:catch|except(?: Exception\b[^:]*)?:)", "", code)
    if check.negate or check.threshold is not None or re.search(r"\b(?:assert|raise|throw)\b", uncaught):
        return False
    if re.fullmatch(r"(?:return )?typeof [\w.]+ !==? (?:undefined|null);?", code.strip()):
        return True
    returned = [code[match.start(1) :] for match in re.finditer(r"\breturn\b\s*()", code)]
    if returned and all(_A_PASS.match(value) for value in returned):
        return True
    last_test = re.sub(r"\[.* for .*\]", "", code)
    return len(returned) <= 1 and bool(_NEVER_NEGATIVE.search(code)) and not _BRANCHING.search(last_test)


def _ignores_the_reply(probe: Probe) -> bool:
    script, mentions = probe.check.script, probe.mentions
    if script is None or script.path or {"output", "arguments"} & mentions.names:
        return False
    if "context" in mentions.names:
        # A variable that the test does not set may come from an earlier output, or from a hook.
        known = "|".join(map(re.escape, probe.variables)) or "$^"
        return not re.search(rf"""\bcontext\b(?!(?:\.vars|\[['"]vars['"]\])(?:\.|\[['"])(?:{known})\b)""", probe.source)
    return mentions.operations <= {"Boolean", "bool", "len", "length", "any", "all"} and "=>" not in probe.source


def _is_covered(probe: Probe) -> bool:
    """Whether the probes try everything that the check can tell apart."""
    mentions = probe.mentions
    if _ignores_the_reply(probe):
        return True
    if not mentions.plain or len(probe.texts) > MOST_COMBINED or max(probe.sizes, default=0) >= filler.LARGEST - 2:
        return False
    return all(samples_of(*pattern).impossible or _has_sample(*pattern) for pattern in mentions.patterns)


def _has_sample(pattern: str, flags: str) -> bool:
    samples = samples_of(pattern, flags)
    code = "samples.some((text) => new RegExp(pattern, flags).test(text))"
    try:
        return bool(
            run_javascript(code, ("pattern", "flags", "samples"), (pattern, flags, samples.exact + samples.loose))
        )
    except ScriptError:
        return False


def _is_one_question(probe: Probe) -> bool:
    """A passing reply is sure to be found only if it need not meet several unlike conditions at once."""
    mentions = probe.mentions
    measures_the_reply = re.search(r"output\.length|len\(output", probe.source)
    if mentions.counts_its_strings and len(probe.sizes) == 1 and not measures_the_reply:
        return True
    if len(probe.sizes) == len(mentions.strings) == 1 and "split" in mentions.operations and not measures_the_reply:
        return not mentions.patterns
    if any(size > 1 for size in probe.sizes):
        return not probe.texts and len(mentions.strings) + len(mentions.patterns) <= 2 and len(probe.loose_texts) <= 1
    return len(mentions.patterns) <= 1 and len(mentions.strings) <= (0 if mentions.patterns else 3)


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
        proven = _is_covered(probe) or _always_passes_as_written(probe)
        # A guard for one case among many may rightly have nothing to say about this one.
        if not proven and (probe.texts or "context" in probe.mentions.names):
            return None
        fix = "Rewrite it so that a wrong reply fails, or remove it."
        return _constant(True, f"It passes {', '.join(tried[:-1])} and {tried[-1]}.", fix, proven=proven)
    if probe.mentions.plain and (aborted := await probe.score(filler.UNRELATED)).outcome is Outcome.ERROR:
        evidence = f"Where it should pass or fail, it gives an error: {aborted.reason}"
        return _constant(await probe.witness() is not None, evidence, "Make every branch give true or false.")
    if (
        Outcome.PASS in stored
        or not subject.sees_the_reply
        or await probe.witness() is not None
        or await probe.first(_variants(outputs, probe))
    ):
        return None
    scores = [await probe.score(text) for text in (filler.UNRELATED, " ".join(probe.texts), "", "{}", *outputs[:2])]
    if all(score.outcome is Outcome.ERROR for score in scores) and Outcome.ERROR in stored:
        return _constant(False, f"Every reply gives an error: {scores[0].reason}", "Correct the script.")
    if not _is_covered(probe):
        return None
    tried = [f"of about {' and '.join(map(str, probe.sizes))} words, characters or lines"] if probe.sizes else []
    tried += [f"with and without {', '.join(map(quoted, probe.texts[:3]))}"] if probe.texts else []
    evidence = f"It fails every reply that was tried, among them those {' and '.join(tried) or 'of any length'}."
    return _constant(False, evidence, "Its conditions exclude each other: correct one.", proven=_is_one_question(probe))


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
        return _constant(
            True,
            evidence,
            "Use round brackets for a choice of words.",
            edit={"value": str(check.value).replace(choices[0], f"({choices[1]})")},
        )
    evidence = f"Almost any text contains {quoted(trivial[0])}: it passes {quoted(filler.UNRELATED, 40)}."
    return _constant(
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
        _constant(passes, slip.evidence, slip.fix, edit=slip.edit)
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
    return _constant(False, evidence, "Make the piece that it takes the same type and length as what it expects.")


async def constant_check(subject: Subject) -> Finding | None:
    if finding := _by_threshold(subject.check) or _by_shape(subject):
        return finding
    if not subject.probe.runnable:
        return None
    if finding := await _by_slip(subject) or await _by_extract(subject):
        return finding
    if (fields := subject.probe.fields) and (verdict := await constant_on_fields(subject, fields)) is not None:
        names = " and ".join(quoted(".".join(path)) for path in fields.paths)
        evidence = f"It {'passes' if verdict else 'fails'} JSON replies with every value that was tried for {names}."
        return _constant(verdict, evidence, "Make a right value pass and a wrong one fail.")
    if subject.check.type in (*SCRIPT_TYPES, "regex", "word-count") and (finding := await _by_probing(subject)):
        return finding
    return await _matches_anything(subject)
