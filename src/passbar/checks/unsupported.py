"""promptfoo's assertion types that Passbar lacks, each with the nearest thing that it has."""

from fnmatch import fnmatchcase

_A_TRACE_CHECK = "tool-call-f1, or a python check on what your provider returns in `metadata`"
UNSUPPORTED = {
    "ruby": "python or javascript",
    "webhook": "a javascript check that calls the address with fetch",
    "meteor": "rouge-l, gleu or similar",
    "guardrails": "is-refusal, or a javascript check on context.providerResponse",
    "moderation": "llm-rubric with your content policy as its value",
    "classifier": "a python check that runs the classifier, or llm-rubric",
    "pi": "llm-rubric or g-eval",
    "search-rubric": "llm-rubric with a judge that has a search tool",
    "agent-rubric": "llm-rubric with your agent as its provider",
    "human": "a review queue: see `passbar queue --help`",
    "skill-used": _A_TRACE_CHECK,
    "trace-*": _A_TRACE_CHECK,
    "trajectory:*": _A_TRACE_CHECK,
    "promptfoo:redteam:*": "`passbar redteam run`, or llm-rubric",
}


def why_unsupported(name: str) -> str | None:
    """The refusal for a type, given without `not-`, or None if it is not one of these."""
    for pattern, alternative in UNSUPPORTED.items():
        if fnmatchcase(name, pattern):
            return f'Passbar has no "{name}" check. Use {alternative}.'
    return None
