"""Finding personal data and secrets in one piece of text, however its characters are escaped."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from html import unescape
from urllib.parse import unquote

from passbar.traces.numbers import Finding, find_numbers

Detector = Callable[[str], Iterable[Finding]]

# Scripts without spaces would pull a whole sentence into the address, so they count only in one written wholly so.
_LETTER = r"[^\W\u0e00-\u0eff\u2e80-\ud7ff]"
_EMAIL_DOMAIN = re.compile(
    rf"(?:(?:{_LETTER}|-){{1,63}}+\.){{1,8}}(?:(?![\d_]){_LETTER}){{2,24}}|[\w-]{{1,63}}\.\w{{2,24}}"
)
_EMAIL_NAME_BACKWARDS = re.compile(rf"(?:{_LETTER}|[.%+-]|'(?=\w))+|\w+")
_NOT_EMAIL = re.compile(r"\dx\.(?:png|jpe?g|gif|webp|svg)|[\d.]+(?:x|\w*)(?<![a-z]{2})", re.IGNORECASE)


def find_emails(text: str) -> Iterator[Finding]:
    at = -1
    while (at := text.find("@", at + 1)) >= 0:
        domain = _EMAIL_DOMAIN.match(text, at + 1)
        name = domain and _EMAIL_NAME_BACKWARDS.match(text[max(at - 128, 0) : at][::-1])
        if domain and name and not _NOT_EMAIL.fullmatch(domain[0]):
            start = at - len(name[0].rstrip(".-+%") or name[0])
            yield Finding(start, domain.end(), "EMAIL", text[start : domain.end()].lower())


_VENDOR_KEY = re.compile(
    r"(?<![A-Za-z0-9])(?:"
    r"(?:sk|pk|rk)[-_](?=[\w-]{0,200}[\dA-Z])[\w-]{12,}|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|ya29\.[\w.-]{20,}"
    r"|(?:gh[pousr]|github_pat|hf|gsk|npm|r8|whsec|lsv2|shpat|pbt|dop_v1)_(?=\w{0,200}[\dA-Z])\w{16,}"
    r"|(?:xox[abeprs]|xapp|glpat|xai|pplx|pypi|nvapi|tvly)-(?=[\w-]{0,200}[\dA-Z])[\w-]{16,}"
    r"|SG\.[\w-]{16,}\.[\w-]{16,}|(?<![_-])eyJ[\w-]{8,}+\.[\w-]{2,}+\.[\w-]*"
    r"|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]{0,20}PRIVATE KEY-----|\Z)"
    r")",
    re.ASCII,
)
# Cheap tests that spare most text the two slow patterns.
_VENDOR_HINT = re.compile(r"[-_.][\w-]{12}|AKIA|ASIA|AIza|eyJ|-----BEGIN", re.ASCII).search
_SECRET_HINTS = ("key", "secret", "pass", "pwd", "token", "bearer", "basic", "auth", "cookie", "cv", "security")
_SECRET_NAME = (
    r"(?:api|access|secret|private|subscription|account)[ _-]?key|secret|pass(?:word|wd|phrase)|pwd"
    r"|\bcv[vc]2?|(?:access|auth|api|refresh|session|id|bot|security)[ _-]?token|authorization|cookie"
)
_LABELLED_SECRET = re.compile(
    rf"(?:(?:{_SECRET_NAME}|token|key)[\"']?(?: ?[:=] ?| is:? )[\"']?(?:(?:bearer|basic|token) )?|\b(?:bearer|basic) )"
    r"([^\s\"'&,;<>\[\]{}]{6,})",
    re.IGNORECASE | re.ASCII,
)
_CARD_CODE = re.compile(r"\b(?:cv[vc]2?|security code)(?: is)?[\s:=\"']{1,4}(\d{3,4})\b", re.IGNORECASE | re.ASCII)
_URL_PASSWORD = re.compile(r"://[^/\s:@]{0,100}:([^/\s@\[]{1,200})@")
# A field of this name holds a secret, whatever its value looks like.
is_secret_field = re.compile(rf"(?:{_SECRET_NAME})$", re.IGNORECASE).search


def _looks_random(value: str, label: str, ends_phrase: bool) -> bool:
    """Tells "the password is hunter22" from "the password is incorrect", and a key from "sort key: created_at"."""
    if "pass" in label or "pwd" in label:
        return not value.replace("-", "").isalpha() or "=" in label or (":" in label and ends_phrase)
    has_digit = any(map(str.isdigit, value))
    if label.endswith(("token=", "key=")) and has_digit and not value.isdigit() and len(value) >= 12:
        return True
    if is_secret_field(label.partition(" is")[0].rstrip("\"':= ")):
        return has_digit or len(value) >= 20
    return (has_digit and len(value) >= 20) or (label.endswith(("bearer ", "basic ")) and _is_token(value))


def _is_token(value: str) -> bool:
    return len(value) >= 8 and (any(map(str.isdigit, value)) or value[1:] != value[1:].lower())


def find_secrets(text: str) -> Iterator[Finding]:
    if _VENDOR_HINT(text):
        for match in _VENDOR_KEY.finditer(text):
            yield Finding(*match.span(), "SECRET", match[0])
    if "://" in text:
        for match in _URL_PASSWORD.finditer(text):
            yield Finding(*match.span(1), "SECRET", match[1])
    if any(map(text.lower().__contains__, _SECRET_HINTS)):
        for match in _CARD_CODE.finditer(text):
            yield Finding(*match.span(1), "SECRET", match[1])
        for match in _LABELLED_SECRET.finditer(text):
            value = match[1].rstrip(".)!?")
            ends_phrase = not text.startswith(" ", match.start(1) + len(value))
            if _looks_random(value, text[match.start() : match.start(1)].lower(), ends_phrase):
                yield Finding(match.start(1), match.start(1) + len(value), "SECRET", value)


BUILT_IN: tuple[Detector, ...] = (find_secrets, find_emails, find_numbers)

_ESCAPE = re.compile(
    r"\\{1,16}(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|[nrt\"'/])|%(?:25)?[0-7][0-9a-fA-F]|(?:%[89a-fA-F][0-9a-fA-F])+"
    r"|&(?:#\d{2,5}|#x[0-9a-fA-F]{2,4}|commat|nbsp|period|plus|quot|lt|gt|amp);|[\u00ad\u200b-\u200f\u202a-\u202e\u2060]"
)
_LOOKALIKE = re.compile(r"[\u00a0\u2000-\u200a\u2010-\u2015\u202f\u2212\u3000\uff01-\uff5e]|(?![0-9])\d")


def _unescaped(escape: str) -> str:
    if escape[0] == "%":
        return unquote(unquote(escape))
    if escape[0] == "&":
        return unescape(escape)
    if escape[0] != "\\":
        return ""
    code = escape.lstrip("\\")
    if len(code) > 1:
        return chr(int(code[1:], 16)).encode(errors="replace").decode()
    return {"n": "\n", "r": "\r", "t": "\t"}.get(code, code)


def _plain_character(match: re.Match[str]) -> str:
    if match[0].isdecimal():
        return str(int(match[0]))
    return "-" if "\u2010" <= match[0] <= "\u2015" or match[0] == "\u2212" else unicodedata.normalize("NFKC", match[0])


def _in_plain_text(text: str, detectors: Iterable[Detector]) -> list[Finding]:
    plain = text if text.isascii() else _LOOKALIKE.sub(_plain_character, text)
    return [finding for detect in detectors for finding in detect(plain)]


def find(text: str, detectors: Iterable[Detector]) -> list[Finding]:
    """Findings at their places in `text`. Cut-off JSON, Python reprs and URLs hide an @ or a space in an escape."""
    might_escape = "\\" in text or "%" in text or "&" in text or not text.isascii()
    if not might_escape or not _ESCAPE.search(text):
        return _in_plain_text(text, detectors)
    # After each escape: the place in the unescaped text, and how far the original is ahead from there on.
    places, leads = [0], [0]

    def replace(match: re.Match[str]) -> str:
        plain = _unescaped(match[0])
        leads.append(leads[-1] + len(match[0]) - len(plain))
        places.append(match.end() - leads[-1])
        return plain

    def original(place: int) -> int:
        return place + leads[bisect_right(places, place) - 1]

    found = _in_plain_text(_ESCAPE.sub(replace, text), detectors)
    moved = [one._replace(start=original(one.start), end=original(one.end)) for one in found]
    # "20%4111..." was never an escape, so a number is also looked for as it stands.
    return moved + (_in_plain_text(text, [find_numbers]) if "%" in text else [])
