"""Other people's words, made safe to write into a template."""

import re

_TAG_OPENER = re.compile(r"\{(?=[{%#])")


def without_tags(text: str) -> str:
    """With a space inside each `{{`, `{%` and `{#`, so that nothing in it is filled in or run."""
    return _TAG_OPENER.sub("{ ", text)
