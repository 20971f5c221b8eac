"""The results document as YAML.

JSON is YAML already, so this only lays it out in blocks, and drops quotes where that is safe. Unlike libyaml's emitter,
it can then reuse the text of the parts that results have in common, which is most of them.
"""

import re
from functools import lru_cache
from typing import Any, BinaryIO

import msgspec
from msgspec import Raw

from passbar.core.results import Run
from passbar.engine.tally import summary_of
from passbar.reports.results_json import result_rows, results_document
from passbar.store.database import Store

# The start of text that every version of YAML reads as text when it has no quotes.
_SURELY_TEXT = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)\Z)[^\W\d_]")
# YAML takes these only as escapes. JSON has already escaped those below a space.
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
# YAML looks no further than 1,024 characters for the colon after a key.
_LONGEST_KEY = 1000
_REUSED_BYTES = 1000
_encode = msgspec.json.Encoder().encode
_decode_text = msgspec.json.Decoder(str).decode
_decode_mapping = msgspec.json.Decoder(dict[str, Raw]).decode
_decode_list = msgspec.json.Decoder(list[Raw]).decode


def _one_line(text: str) -> bytes:
    has_syntax = ": " in text or " #" in text or text.endswith((" ", ":"))
    if not has_syntax and _SURELY_TEXT.match(text) and text.isprintable():
        return text.encode()
    return _NEEDS_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04x}", _encode(text).decode()).encode()


def _text(text: str, newline: bytes) -> bytes:
    # A block takes its indentation from its first line, and keeps at most one line break at its end.
    if "\n" not in text or text[0].isspace() or text.endswith("\n\n") or _NEEDS_ESCAPE.search(text):
        return _one_line(text)
    header = b"|\n" if text.endswith("\n") else b"|-\n"
    return (header + text.removesuffix("\n").encode()).replace(b"\n", newline)


@lru_cache(maxsize=1024)
def _key(key: str, newline: bytes) -> bytes:
    written = _one_line(key)
    return newline + (written if len(written) <= _LONGEST_KEY else b"? " + written + newline) + b":"


def _lay_out(value: bytes, newline: bytes) -> bytes:
    """Compact JSON as what follows a key's colon. `newline` starts a line that is indented for it."""
    kind, inner = value[:1], newline + b"  "
    if kind == b'"':
        return b" " + _text(_decode_text(value), newline)
    if kind == b"{" and value != b"{}":
        return b"".join([_key(key, newline) + _value(item, inner) for key, item in _decode_mapping(value).items()])
    if kind == b"[" and value != b"[]":
        return b"".join([_item(item, newline) for item in _decode_list(value)])
    # YAML 1.1 reads an exponent as a number only after a point and with a sign.
    return b" %.17e" % float(value) if b"e" in value and not value.isalpha() else b" " + value


_laid_out_before = lru_cache(maxsize=4096)(_lay_out)


def _value(value: Raw | bytes, newline: bytes) -> bytes:
    return (_lay_out if len(value) > _REUSED_BYTES else _laid_out_before)(bytes(value), newline)


def _item(value: Raw | bytes, newline: bytes) -> bytes:
    return newline + b"- " + _value(value, newline + b"  ").lstrip()


def as_yaml(document: dict[str, Any]) -> bytes:
    """With no line break at its end."""
    return _lay_out(_encode(document), b"\n").lstrip()


def write_yaml(store: Store, run: Run, file: BinaryIO) -> None:
    # The document ends with the empty list of its rows.
    file.write(as_yaml(results_document(store, run, summary_of(store, run))).removesuffix(b" []"))
    written = sum(file.write(_item(_encode(row), b"\n    ")) for row in result_rows(store, run))
    file.write(b"\n" if written else b" []\n")
