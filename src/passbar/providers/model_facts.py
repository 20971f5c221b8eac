"""Per-model facts: which settings it takes, and when it retires."""

import re
import tomllib
from datetime import date
from functools import cache
from pathlib import Path

import msgspec

from passbar.core.errors import PassbarError
from passbar.core.files import home, read_text

RETIREMENT_NOTICE_DAYS = 90


class ModelFacts(msgspec.Struct, frozen=True):
    pattern: str
    sampling: bool = True
    reasons: bool = False
    max_tokens: int = 1024


class _FactsFile(msgspec.Struct):
    model: list[ModelFacts] = []
    # By vendor, then by the model's exact name.
    retires: dict[str, dict[str, date]] = {}


def facts_about(model: str) -> ModelFacts:
    return next(facts for file in _files() for facts in file.model if re.search(facts.pattern, model))


def retirement_date(vendor: str, model: str) -> date | None:
    return next(filter(None, (file.retires.get(vendor, {}).get(model) for file in _files())), None)


def retirement_notice(vendor: str, model: str) -> str | None:
    day = retirement_date(vendor, model)
    if day is None or (day - date.today()).days > RETIREMENT_NOTICE_DAYS:
        return None
    return f"{model} {'retires' if day > date.today() else 'was due to retire'} on {day}. Choose a newer model."


def _files() -> list[_FactsFile]:
    return [
        _read_facts(path) for path in (home() / "models.toml", Path(__file__).with_name("models.toml")) if path.exists()
    ]


@cache
def _read_facts(path: Path) -> _FactsFile:
    try:
        return msgspec.convert(tomllib.loads(read_text(path)), _FactsFile)
    except (ValueError, msgspec.ValidationError) as error:
        raise PassbarError(f"{path}: {error}") from None
