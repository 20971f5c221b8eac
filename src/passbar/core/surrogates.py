"""JavaScript cuts long text in the middle of an emoji, and writes the half as an escape that decoders refuse."""

import re

_ANY_HALF = re.compile(rb"\\u[dD]")
_ESCAPE = re.compile(rb"\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(\\u[dD][89a-fA-F]\w\w)")


def without_half_pairs(json: bytes) -> bytes:
    """Each one becomes U+FFFD."""
    return _ESCAPE.sub(lambda match: rb"\ufffd" if match[1] else match[0], json) if _ANY_HALF.search(json) else json
