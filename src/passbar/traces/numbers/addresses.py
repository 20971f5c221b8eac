"""IP addresses."""

import ipaddress
import re
from collections.abc import Iterator

from passbar.traces.numbers.context import (
    Finding,
    after_words,
    ascii_pattern,
)

_after_version_word = after_words(r"v|ver|version|build|release|firmware|section|chrome|safari", 4)
_IPV4 = ascii_pattern(r"(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)")
_IPV6_HINT = ascii_pattern(r":(?::|[0-9a-f]{1,4}:[0-9a-f]{1,4}:)").search
_IPV6 = ascii_pattern(r"(?<![0-9a-z])(?:[0-9a-f]{1,4}|:(?=:))(?::[0-9a-f]{0,4}){2,7}(?![0-9a-z])")


def _address(match: re.Match[str], written: str) -> Iterator[Finding]:
    try:
        address = ipaddress.ip_address(written)
    except ValueError:
        return
    # These name no one, and help when reading an error.
    if not address.is_loopback and not address.is_unspecified:
        yield Finding(match.start(), match.start() + len(written), "IP", str(address))


def find_ipv4(text: str, start: int, end: int) -> Iterator[Finding]:
    for match in _IPV4.finditer(text, start, end):
        if not _after_version_word(text, match.start()):
            yield from _address(match, match[0])


def find_ipv6(text: str) -> Iterator[Finding]:
    for match in _IPV6.finditer(text) if _IPV6_HINT(text) else ():
        written = match[0] if match[0].endswith("::") else match[0].rstrip(":")
        # A slice such as [1::2] is a valid address too.
        if len(written.partition(":")[0]) == 4 or written.count(":") > 3:
            yield from _address(match, written)
