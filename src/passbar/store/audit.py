"""The findings of each suite's latest audit."""

from collections.abc import Sequence

import msgspec
from peewee import CompositeKey, IntegerField, Model, TextField, chunked

from passbar.core.findings import Finding
from passbar.core.hashing import digest
from passbar.core.plan import Case, Plan
from passbar.store.database import KEYS_PER_QUERY, Store, pack


class Findings(Model):
    suite = TextField()
    # The case's key and its checks, so that a finding shows only beside the test that it was about.
    subject = TextField()
    position = IntegerField()
    body = TextField()

    class Meta:
        primary_key = CompositeKey("suite", "subject", "position")


def _subject(case: Case) -> str:
    return digest([case.key, case.expectations()])


def save_findings(store: Store, plan: Plan, findings: Sequence[Finding]) -> None:
    cases = {case.key: case for case in plan.cases}
    rows = [
        (plan.suite, _subject(cases[key]), position, pack(msgspec.structs.replace(finding, case_keys=[])))
        for position, finding in enumerate(findings)
        for key in set(finding.case_keys)
    ]
    with store.transaction():
        store.execute(Findings.delete().where(Findings.suite == plan.suite))
        store.insert(Findings, rows)


def findings_about(store: Store, suite: str, cases: Sequence[Case]) -> dict[str, list[Finding]]:
    """By case key, errors first."""
    keys = {_subject(case): case.key for case in cases}
    found: dict[str, list[Finding]] = {}
    for some in chunked(keys, KEYS_PER_QUERY):
        query = Findings.select(Findings.subject, Findings.body).where(
            Findings.suite == suite, Findings.subject.in_(some)
        )
        for subject, body in store.rows(query.order_by(Findings.position)):
            found.setdefault(keys[subject], []).append(msgspec.json.decode(body, type=Finding))
    return found
