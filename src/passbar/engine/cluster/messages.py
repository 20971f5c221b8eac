"""What the driver hands a worker."""

import msgspec
from msgspec import Struct

from passbar.core.plan import Case, Job, Plan, ProviderSpec
from passbar.core.results import Cell, Sample


class Briefing(Struct, frozen=True):
    """Given once to each worker process."""

    version: str
    # Without its cases. Its folder starts at the worker's own.
    plan: Plan
    links: dict[str, str]
    # The identities of providers that answer at once, for which asking the driver would be all of the work.
    instant: set[str]


class Assignment(Struct, frozen=True):
    """What is left of one batch: cells to fill or samples to score."""

    # G-Eval's stored steps for these checks.
    steps: dict[str, list[str]]
    jobs: list[Job] = []
    earlier: dict[tuple[int, int], Cell] = {}
    elapsed: float = 0
    samples: dict[int, tuple[Sample, Case]] = {}


class KnownSpecs:
    """A Client keeps each spec object that it is shown, and every message brings new copies."""

    def __init__(self) -> None:
        self._specs: dict[bytes, ProviderSpec] = {}

    def same_as(self, spec: ProviderSpec) -> ProviderSpec:
        return self._specs.setdefault(msgspec.json.encode(spec), spec)
