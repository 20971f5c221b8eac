"""A version as a file of tests, which a suite can read and git can diff."""

from collections.abc import Iterator
from typing import Any

import msgspec
import yaml

from passbar.core.errors import PassbarError
from passbar.datasets.versions import Dataset
from passbar.store.database import Store


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: Any, text: str) -> Any:
    # PyYAML quotes what YAML 1.1 would take for a number. Suites are YAML 1.2, where 1e3 and 09 are numbers too.
    style = "|" if "\n" in text else "'" if text[:1] in "+-.0123456789" else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _represent_text)


def yaml_text(value: Any) -> str:
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1_000_000)


def exported(store: Store, dataset: Dataset, suffix: str) -> Iterator[bytes]:
    """The file's content, a case at a time."""
    tests = dataset.tests(store)
    if suffix.lower() == ".jsonl":
        return (msgspec.json.encode(test) + b"\n" for test in tests)
    if suffix.lower() in (".yaml", ".yml"):
        return (yaml_text([test]).encode() for test in tests)
    raise PassbarError("a dataset is exported to a .jsonl or .yaml file.")
