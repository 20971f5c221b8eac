"""Whether a verdict that never changed under probing is proof, or only what the probes happened to reach."""

import re

from passbar.audit import filler
from passbar.audit.probe import MOST_COMBINED, Probe
from passbar.audit.regex_samples import samples_of
from passbar.scripting.errors import ScriptError
from passbar.scripting.javascript import run as run_javascript

_NEVER_NEGATIVE = re.compile(r"(?:\.length|\b(?:len|abs|count)\(.*\))\s*(?:>=\s*0|>\s*-1)\s*;?\s*$")
_BRANCHING = re.compile(r"&&|\?|\b(?:and|if|not|assert|raise|throw)\b|\s-\s(?![^()]*\))|!\(")
_A_PASS = re.compile(r"""(?:\{\s*['"]?pass_?['"]?\s*:\s*)?[Tt]rue\s*(?:[,;}]|\n|$)""")


def always_passes_as_written(probe: Probe) -> bool:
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


def is_covered(probe: Probe) -> bool:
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


def is_one_question(probe: Probe) -> bool:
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
