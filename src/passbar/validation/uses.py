"""The judges that a run used. Every run ends by asking, so this imports little."""

import os
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from peewee import chunked

from passbar.core.files import FILE_PREFIX, split_reference
from passbar.core.hashing import digest
from passbar.core.plan import Case, Check, ProviderSpec
from passbar.core.redaction import without_secrets
from passbar.core.results import Run
from passbar.store.database import KEYS_PER_QUERY, Store, pack
from passbar.store.validations import cases_behind, save_uses, saved_uses, verdict_counts


class Use(Struct, frozen=True):
    fingerprint: str
    check: Check
    # As the judge's provider reported them.
    models: list[str]
    verdicts: int
    code: str = ""

    @property
    def name(self) -> str:
        return name_of(self.check)


def name_of(check: Check) -> str:
    return check.metric or check.name


def code_of(check: Check, folder: Path) -> str:
    """A hash of the file behind a judge that is a script, whose id stays the same when that is edited."""
    if not (check.judge and check.judge.id.startswith((FILE_PREFIX, "python:"))):
        return ""
    path = folder / split_reference(check.judge.id.removeprefix("python:"))[0]
    return digest(path.read_bytes()) if path.is_file() else ""


def storable(check: Check) -> Check:
    """Without the keys in its providers' settings."""

    def blanked(spec: ProviderSpec | None) -> Any:
        return spec and msgspec.convert(without_secrets(msgspec.to_builtins(spec)), ProviderSpec)

    children = tuple(map(storable, check.children))
    return replace(check, judge=blanked(check.judge), embedder=blanked(check.embedder), children=children)


def read_uses(store: Store, run_id: str, fingerprint: str | None = None) -> list[Use]:
    """Every judge, or the one check of any kind that has this fingerprint."""
    rows: dict[str, list[tuple[str | None, int, int]]] = {}
    for found, *facts in sorted(verdict_counts(store, run_id, fingerprint), key=lambda row: row[3]):
        rows.setdefault(found, []).append(tuple(facts))
    checks = {
        score_id: dict(msgspec.json.decode(body, type=Case).walk_checks()).get(path)
        for some in chunked([facts[0][2] for facts in rows.values()], KEYS_PER_QUERY)
        for score_id, path, body in cases_behind(store, run_id, some)
    }
    return [
        Use(found, storable(check), sorted(model for model, _, _ in facts if model), sum(n for _, n, _ in facts))
        for found, facts in rows.items()
        if (check := checks.get(facts[0][2]))
    ]


def uses_of(store: Store, run: Run) -> list[Use]:
    """Empty until the run has finished."""
    if run.finished_at is None:
        return []
    if body := saved_uses(store, run.id, run.finished_at):
        return msgspec.json.decode(body, type=list[Use])
    folder = Path(run.suite.partition(os.pathsep)[0]).parent
    uses = [replace(use, code=code_of(use.check, folder)) for use in read_uses(store, run.id)]
    save_uses(store, run.id, run.finished_at, pack(uses))
    return uses
