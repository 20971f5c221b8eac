"""The results document as YAML. Feeding libyaml events streams it, and is several times faster than dump."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, BinaryIO

import msgspec
import yaml

from passbar.core.results import Run
from passbar.engine.tally import summary_of
from passbar.reports.results_json import result_rows, results_document
from passbar.store.database import Store

# Text that every version of YAML reads as text when it has no quotes. libyaml adds them for reasons of syntax.
_SURELY_TEXT = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)\Z)[^\W\d_]")
_MAPPING = yaml.MappingStartEvent(None, None, True), yaml.MappingEndEvent()
_SEQUENCE = yaml.SequenceStartEvent(None, None, True), yaml.SequenceEndEvent()
_SHORT = 40


def _scalar(value: Any) -> yaml.ScalarEvent:
    if isinstance(value, str):
        return yaml.ScalarEvent(None, None, (bool(_SURELY_TEXT.match(value)), True), value, style="|" * ("\n" in value))
    # YAML 1.1 reads an exponent as a number only after a point and with a sign.
    spelled = (
        f"{value:.17e}" if isinstance(value, float) and "e" in repr(value) else msgspec.json.encode(value).decode()
    )
    return yaml.ScalarEvent(None, None, (True, False), spelled)


_common_scalar = lru_cache(maxsize=1024, typed=True)(_scalar)


def _emit(value: Any, emit: Any) -> None:
    if isinstance(value, dict):
        emit(_MAPPING[0])
        for key, item in value.items():
            emit(_common_scalar(key))
            _emit(item, emit)
        emit(_MAPPING[1])
    elif isinstance(value, str):
        emit(_scalar(value) if len(value) > _SHORT else _common_scalar(value))
    elif isinstance(value, list | Iterator):
        emit(_SEQUENCE[0])
        for item in value:
            _emit(item, emit)
        emit(_SEQUENCE[1])
    else:
        emit(_common_scalar(value))


def _as_json(value: Any) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))


def write_yaml(store: Store, run: Run, file: BinaryIO) -> None:
    document = _as_json(results_document(store, run, summary_of(store, run)))
    document["results"]["results"] = map(_as_json, result_rows(store, run))
    emitter: Any = yaml.CSafeDumper(file, encoding="utf-8", allow_unicode=True, width=120)
    emitter.emit(yaml.StreamStartEvent(encoding="utf-8"))
    emitter.emit(yaml.DocumentStartEvent())
    _emit(document, emitter.emit)
    emitter.emit(yaml.DocumentEndEvent())
    emitter.emit(yaml.StreamEndEvent())
