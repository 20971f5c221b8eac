"""The JSON Schema that editors use to complete and check suite files."""

import inspect
from typing import Any

import msgspec

from passbar.checks.base import check_types, suite_types
from passbar.engine.score import CHECK_SET
from passbar.providers.base import providers
from passbar.suite.format import Entry, SuiteEntry


def suite_schema() -> dict[str, Any]:
    """Unknown keys are allowed, as the loader allows them. `passbar validate` finds the misspelt ones."""
    # Other modules add entries and providers of their own once they are imported, and those are not part of a suite.
    kinds = [kind for kind in Entry.__subclasses__() if kind.__module__ == Entry.__module__]
    _, entries = msgspec.json.schema_components(kinds, ref_template="#/definitions/{name}")
    for entry in entries.values():
        del entry["required"]
        for key in entry["properties"].values():
            key.pop("default", None)
            if forms := key.pop("forms", None):
                key["anyOf"] = [*map(_form, forms), {"type": "object", "required": ["$ref"]}]
    usable = set(suite_types())
    described = {
        name: (inspect.getdoc(kind.run) or "").replace("\n", " ")
        for name, kind in check_types.items()
        if name in usable
    }
    described[CHECK_SET] = "The checks in `assert` pass, or their weighted score reaches `threshold`."
    entries["AssertionEntry"]["properties"]["type"]["anyOf"] = [
        {"enum": [name, f"not-{name}"], "description": text} for name, text in sorted(described.items())
    ]
    entries["ProviderEntry"]["properties"]["id"]["examples"] = [
        name for name, made in providers.items() if name[0] != "." and made.__module__.startswith("passbar.providers")
    ]
    root = entries.pop(SuiteEntry.__name__)
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        **root,
        "title": "Passbar suite",
        "definitions": entries,
    }


def _form(form: str) -> dict[str, Any]:
    if form.endswith("[]"):
        item = _form(form.removesuffix("[]"))
        is_text_too = "$ref" in item and not form.startswith(("Assertion", "Derived"))
        return {"type": "array", "items": {"anyOf": [item, {"type": "string"}]} if is_text_too else item}
    return {"$ref": f"#/definitions/{form}"} if form[0].isupper() else {"type": form}
