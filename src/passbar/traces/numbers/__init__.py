"""Finding personal numbers in text: cards, accounts, national ids, phone numbers and IP addresses.

Order numbers, dates and prices are digits too. So a number counts only by its check digit, its own layout, or the
word before it.
"""

import re
from collections.abc import Iterator

from passbar.traces.numbers.addresses import find_ipv4, find_ipv6
from passbar.traces.numbers.banking import find_accounts, find_cards, find_ibans, mentions_account
from passbar.traces.numbers.context import Finding, ascii_pattern
from passbar.traces.numbers.national_ids import find_national_ids
from passbar.traces.numbers.phones import find_phones

__all__ = ["Finding", "find_numbers"]

# A run of digits and the marks that people put between them. Most rules look only inside one.
_RUN = ascii_pattern(r"\d(?:[ ().\-/+\n]{0,3}\d){3,}+")
# Ids that are mostly letters, and so make no run.
_LETTERED_ID_HINT = re.compile(r"\d{3}[A-Za-z]\b").finditer


def find_numbers(text: str) -> Iterator[Finding]:
    """Findings may overlap. Of two that start together and are as long, the earlier is the surer."""
    if ":" in text:
        yield from find_ipv6(text)
    for match in _LETTERED_ID_HINT(text):
        yield from find_national_ids(text, max(match.start() - 6, 0), match.end())
    has_accounts = None
    for run in _RUN.finditer(text):
        start, end = run.span()
        if end - start >= 12:
            yield from find_cards(text, start, end)
        yield from find_ibans(text, start, end)
        if end - start >= 5:
            if has_accounts is None:
                has_accounts = mentions_account(text)
            if has_accounts:
                yield from find_accounts(text, start, end)
            yield from find_national_ids(text, start, end)
        if end - start >= 7:
            yield from find_ipv4(text, start, end)
            yield from find_phones(text, start, end)
