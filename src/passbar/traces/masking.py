"""Replacing personal data with placeholders, in text and in everything nested."""

import hmac
import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from passbar.core import limits
from passbar.core.errors import PassbarError
from passbar.core.files import home
from passbar.core.text import NOT_JSON, parse_json
from passbar.store.database import Store
from passbar.traces.detection import BUILT_IN, Detector, find, is_secret_field
from passbar.traces.numbers import Finding
from passbar.traces.settings import Settings, read_settings
from passbar.traces.shared_key import KEY_VARIABLE, check_key

KEY_FILE = "masking.key"
PATTERN_NAME = re.compile(r"[A-Z][A-Z0-9_]*")
# Consonants only: a placeholder spells no word, and has no digits that a rule could match again.
_HEX_TO_LETTERS = str.maketrans("0123456789abcdef", "bcdfghjkmnpqrstv")
PLACEHOLDER = re.compile(rf"\[({PATTERN_NAME.pattern})_[b-v]{{10}}\]")
_JSON_VALUE = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*:)?|-?\d[\d.eE+-]*+')
# The name of a field tells what its bare digits are.
_TELLING_FIELD = re.compile(
    r"phone|mobile|\btel\b|cell|fax|whatsapp|msisdn|card|ssn|social|national|passport|tax|licen[sc]e|iban|nino|aadhaa?r"
    r"|acc(?:oun)?t|routing|sort.?code|bank|konto|compte|cuenta|clabe|rekening|checking|savings|transit"
    r"|\b(?:nhs|cpf|dni|bsn|cc|pan|acc|bsb|aba|bban|blz)\b|pesel|order|invoice|tracking|reference|version|token$|key$",
    re.IGNORECASE,
)
_SMALLEST_PERSONAL_NUMBER = 10_000
# Without these there is nothing for a built-in rule to find.
_COULD_MATCH = re.compile(r"[\d@:=\\%&_-]|[^\x00-\x7f]| is|[Bb](?:earer|asic) |AKIA|ASIA|AIza|eyJ").search


class TooDeep(PassbarError):
    def __init__(self) -> None:
        super().__init__(f"its data is nested more than {limits.NESTING_DEPTH} levels deep")


@lru_cache(maxsize=4096)
def _hint(field: str) -> str | None:
    """Words to read a field's value after, or None when the value is a secret."""
    if is_secret_field(field):
        return None
    last = field[-60:].rpartition(".")[2] if not field.endswith((".number", ".id")) else field[-60:].replace(".", " ")
    return f"{last}: " if _TELLING_FIELD.search(last.replace("_", " ")) else ""


class Masker:
    """It remembers the strings that it has seen, since requests repeat their history. Make one for each batch."""

    def __init__(self, key: bytes, extra: Sequence[Detector] = ()) -> None:
        self._key, self._extra = key, extra
        self._detectors = (*extra, *BUILT_IN)
        self._seen: dict[str, str] = {}

    def placeholder(self, kind: str, value: str) -> str:
        code = hmac.digest(self._key, f"{kind}:{value}".encode(errors="replace"), "sha256")[:5].hex()
        return f"[{kind}_{code.translate(_HEX_TO_LETTERS)}]"

    def text(self, text: str, field: str = "", depth: int = 0) -> str:
        hint = _hint(field)
        if hint is None:
            return self.placeholder("SECRET", text) if text and not PLACEHOLDER.fullmatch(text) else text
        if hint:
            return self._mask(text, hint, field, depth)
        if (masked := self._seen.get(text)) is None:
            masked = self._seen[text] = self._mask(text, "", "", depth)
        return masked

    def data(self, value: Any, field: str = "", depth: int = 0) -> Any:
        """Any JSON data. Keys are masked too."""
        if isinstance(value, str):
            return self.text(value, field, depth)
        if depth > limits.NESTING_DEPTH:
            raise TooDeep
        if isinstance(value, dict):
            return {self.text(key): self.data(item, key, depth + 1) for key, item in value.items()}
        if isinstance(value, list):
            return [self.data(item, field, depth + 1) for item in value]
        if isinstance(value, int | float) and abs(value) >= _SMALLEST_PERSONAL_NUMBER:
            written = str(value).removesuffix(".0")
            return value if (masked := self.text(written, field)) == written else masked
        return value

    def _mask(self, text: str, hint: str, field: str, depth: int) -> str:
        if not self._extra and not _COULD_MATCH(text):
            return text
        if (
            text[:1] in '{["'
            and depth < limits.NESTING_DEPTH
            and parse_json(text.encode(errors="replace")) is not NOT_JSON
        ):
            return self._json(text, field, depth + 1)
        found = find(text, self._detectors) if not hint else self._hinted(text, hint)
        if not found:
            return text
        # Masking what was exported and comes back in must change nothing.
        kept = [match.span() for match in PLACEHOLDER.finditer(text)] if self._extra else []
        pieces, position = [], 0
        for start, end, kind, value in sorted(found, key=lambda one: (one.start, -one.end)):
            if end > position and not any(low <= start and end <= high for low, high in kept):
                # Of two that overlap, the rest of the second is hidden too.
                pieces += [text[position:start], self.placeholder(kind, value)]
                position = end
        return "".join(pieces) + text[position:]

    def _hinted(self, text: str, hint: str) -> list[Finding]:
        size = len(hint)
        found = [one for one in find(hint + text, BUILT_IN) if one.end > size]
        moved = [one._replace(start=max(one.start - size, 0), end=one.end - size) for one in found]
        return find(text, self._extra) + moved

    def _json(self, text: str, field: str, depth: int) -> str:
        """Value by value, so that the JSON stays valid and all that is not masked keeps its spelling."""

        def replace(match: re.Match[str]) -> str:
            nonlocal field
            literal, colon = match.groups("")
            if not literal and len(match[0]) < 5 and _hint(field) is not None:
                return match[0]
            value = match[0] if not literal else parse_json(literal) if "\\" in literal else literal[1:-1]
            masked = self.text(value, "" if colon else field, depth)
            if colon:
                field = value
            return match[0] if masked == value else msgspec.json.encode(masked).decode() + colon

        return _JSON_VALUE.sub(replace, text)


class _NoMasker(Masker):
    def text(self, text: str, field: str = "", depth: int = 0) -> str:
        return text


def pattern_detector(name: str, source: str) -> Detector:
    if not PATTERN_NAME.fullmatch(name):
        raise PassbarError(f'"{name}" cannot name a pattern. Use capitals, digits and _, as in MEMBER_ID.')
    try:
        pattern = re.compile(source)
    except re.error as error:
        raise PassbarError(f"The pattern {name} is not a regular expression: {error}.") from None

    def detect(text: str) -> Iterator[Finding]:
        return (Finding(*match.span(), name, match[0]) for match in pattern.finditer(text) if match[0])

    return detect


def _key() -> bytes:
    """Kept out of the database, so that a copy of that cannot be used to test guesses against placeholders."""
    if given := os.environ.get(KEY_VARIABLE):
        return given.encode()
    path = home() / KEY_FILE
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Linking a finished file lets only one of two first processes win, and neither reads half a key.
        with tempfile.TemporaryDirectory(dir=path.parent) as folder, suppress(FileExistsError):
            draft = Path(folder, KEY_FILE)
            draft.touch(mode=0o600)
            draft.write_text(os.urandom(32).hex(), encoding="ascii")
            path.hardlink_to(draft)
    return path.read_bytes().strip()


def masker_with(settings: Settings) -> Masker:
    if not settings.masking:
        return _NoMasker(b"")
    extra = [pattern_detector(name, source) for name, source in settings.patterns.items()]
    if settings.names_model:
        from passbar.traces.names import name_detector

        extra.append(name_detector(settings.names_model))
    return Masker(_key(), extra)


def masker_for(store: Store, storing: bool = False) -> Masker:
    settings = read_settings(store)
    if settings.masking:
        check_key(store, _key(), storing)
    return masker_with(settings)
