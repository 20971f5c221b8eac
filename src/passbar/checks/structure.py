"""Checks on JSON in the output."""

from functools import lru_cache
from typing import Any

from passbar.checks.base import CheckError, Trial, Verdict, check
from passbar.core.text import NOT_JSON, excerpt, json_text, parse_json
from passbar.core.yamlfile import parse_yaml


def validator_for(schema: Any) -> Any:
    """A validator for a JSON Schema given as an object, or as JSON or YAML text."""
    return _compile(schema if isinstance(schema, str) else json_text(schema))


def _refuse_to_fetch(uri: str) -> Any:
    raise ValueError(f"{uri} is outside the schema, and Passbar fetches nothing")


@lru_cache(maxsize=256)
def _compile(text: str) -> Any:
    import jsonschema_rs

    if (schema := parse_json(text)) is NOT_JSON:
        schema = parse_json(json_text(parse_yaml(text, "the schema")))
    if not isinstance(schema, dict):
        raise CheckError("the value must be a JSON Schema: an object, YAML text or a file:// reference.")
    build: Any = jsonschema_rs.validator_for if "$schema" in schema else jsonschema_rs.Draft7Validator
    try:
        return build(schema, validate_formats=True, retriever=_refuse_to_fetch)
    except (ValueError, jsonschema_rs.ReferencingError) as error:
        raise CheckError(f"the JSON Schema is not valid: {str(error).splitlines()[0]}") from None


def schema_violation(schema: Any, document: Any) -> str | None:
    for error in validator_for(schema).iter_errors(document):
        place = ".".join(map(str, error.instance_path))
        return excerpt(f"{place}: {error.message}" if place else error.message)
    return None


@check("is-json", needs_value=False, vet=validator_for)
def is_json(trial: Trial) -> Verdict:
    """The whole output is strict JSON, and fits the JSON Schema in the value if there is one."""
    document = parse_json(trial.text)
    if document is NOT_JSON:
        fenced = " (it is inside a code fence)" if trial.text.lstrip().startswith("```") else ""
        return Verdict(False, f"output is not JSON{fenced}")
    if trial.value is None:
        return Verdict(True, "output is JSON")
    violation = schema_violation(trial.value, document)
    return Verdict(not violation, f"JSON breaks the schema: {violation}" if violation else "JSON fits the schema")
