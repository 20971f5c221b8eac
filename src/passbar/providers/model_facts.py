"""Per-model facts: which settings it takes, and what it costs."""

import re
import tomllib
from datetime import date
from functools import cache
from pathlib import Path

import msgspec

from passbar.core.errors import PassbarError
from passbar.core.files import home, read_text
from passbar.core.results import Usage

# Some vendors charge more above a context size. None starts below this.
FLAT_PRICE_TOKENS = 30_000
_PROBE_TOKENS = 10_000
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


def price(vendor: str | None, model: str, usage: Usage) -> float | None:
    """Dollars, or None for a model with no published price."""
    if usage.input > FLAT_PRICE_TOKENS:
        return _look_up(vendor, model, usage)
    if (rates := token_rates(vendor, model)) is None:
        return None
    counts = (usage.input - usage.cache_read - usage.cache_write, usage.output, usage.cache_read, usage.cache_write)
    return round(sum(rate * count for rate, count in zip(rates, counts, strict=True)), 12)


@cache
def token_rates(vendor: str | None, model: str) -> list[float] | None:
    """Dollars for one fresh input, output, cache-read and cache-write token. A look-up costs more than a call does."""
    size = _PROBE_TOKENS
    probes = (Usage(input=size), Usage(output=size), Usage(size, cache_read=size), Usage(size, cache_write=size))
    prices = [_look_up(vendor, model, probe) for probe in probes]
    return None if None in prices else [(dollars or 0) / size for dollars in prices]


def _look_up(vendor: str | None, model: str, usage: Usage) -> float | None:
    import genai_prices

    counts = genai_prices.Usage(
        input_tokens=usage.input,
        output_tokens=usage.output,
        cache_read_tokens=usage.cache_read,
        cache_write_tokens=usage.cache_write,
    )
    try:
        return float(genai_prices.calc_price(counts, model, provider_id=vendor).total_price)
    except (LookupError, ValueError):
        return None
