"""Checks on JSON in the output."""

import os
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from passbar.checks.base import CheckError, Trial, Verdict, check
from passbar.checks.embedded_json import json_in
from passbar.core.errors import did_you_mean
from passbar.core.text import NOT_JSON, excerpt, json_text, parse_json, require_shallow
from passbar.core.yamlfile import parse_yaml

_HOLD_SCHEMAS = (
    "additionalItems additionalProperties allOf anyOf contains contentSchema else if items not oneOf prefixItems "
    "propertyNames then unevaluatedItems unevaluatedProperties"
)
_NAME_SCHEMAS = "$defs definitions dependencies dependentSchemas patternProperties properties"
_HOLD_VALUES = (
    "const contentEncoding contentMediaType default dependentRequired deprecated description discriminator enum "
    "example examples exclusiveMaximum exclusiveMinimum format id maxContains maxItems maxLength maxProperties maximum "
    "minContains minItems minLength minProperties minimum multipleOf nullable pattern readOnly required title type "
    "uniqueItems writeOnly"
)
_KEYWORDS = frozenset(f"{_HOLD_SCHEMAS} {_NAME_SCHEMAS} {_HOLD_VALUES}".split())


def validator_for(schema: Any) -> Any:
    """A validator for a JSON Schema given as an object, or as JSON or YAML text."""
    return _compile(_schema_text(schema))


def vet_schema(schema: Any) -> None:
    """A validator skips a keyword that it does not know, so a misspelt one would check nothing."""
    validator_for(schema)
    if not os.environ.get("PROMPTFOO_DISABLE_AJV_STRICT_MODE"):
        for key in (key for part in _parts(_parsed(_schema_text(schema))) for key in part):
            if key not in _KEYWORDS and not key.startswith(("$", "x-")):
                hint = did_you_mean(key, _KEYWORDS) or " A field of your JSON belongs under `properties`."
                raise CheckError(f'JSON Schema has no keyword "{key}".{hint}')


def _schema_text(schema: Any) -> str:
    return schema if isinstance(schema, str) else json_text(schema)


def _parts(schema: Any) -> Iterator[dict[str, Any]]:
    """The schema and every schema inside it."""
    if isinstance(schema, list):
        for item in schema:
            yield from _parts(item)
    elif isinstance(schema, dict):
        yield schema
        yield from _parts([schema.get(key) for key in _HOLD_SCHEMAS.split()])
        named = (schema.get(key) for key in _NAME_SCHEMAS.split())
        yield from _parts([list(schemas.values()) for schemas in named if isinstance(schemas, dict)])


@lru_cache(maxsize=256)
def _parsed(text: str) -> dict[str, Any]:
    if (schema := parse_json(text)) is NOT_JSON:
        schema = parse_json(json_text(parse_yaml(text, "the schema")))
    if not isinstance(schema, dict):
        raise CheckError("the value must be a JSON Schema: an object, YAML text or a file:// reference.")
    # OpenAPI's spellings, which Ajv and Gemini's tools use.
    for part in _parts(schema):
        if isinstance(kind := part.get("type"), str):
            part["type"] = [kind.lower(), "null"] if part.get("nullable") is True else kind.lower()
    return schema


def _refuse_to_fetch(uri: str) -> Any:
    raise ValueError(f"{uri} is outside the schema, and Passbar fetches nothing")


@lru_cache(maxsize=256)
def _compile(text: str) -> Any:
    import jsonschema_rs

    schema = _parsed(text)
    build: Any = jsonschema_rs.validator_for if "$schema" in schema else jsonschema_rs.Draft7Validator
    try:
        return build(schema, validate_formats=True, retriever=_refuse_to_fetch)
    except (ValueError, jsonschema_rs.ReferencingError) as error:
        raise CheckError(f"the JSON Schema is not valid: {str(error).splitlines()[0]}") from None


def schema_violation(schema: Any, document: Any) -> str | None:
    try:
        for error in validator_for(schema).iter_errors(document):
            place = ".".join(map(str, error.instance_path))
            return excerpt(f"{place}: {error.message}" if place else error.message)
    except ValueError as error:
        require_shallow(document, "the output")
        raise CheckError(f"the output cannot be checked against the schema: {error}") from None
    return None


@check("is-json", needs_value=False, vet=vet_schema)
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


def _candidates(value: Any, lists_count: bool) -> Iterator[Any]:
    """The value, and the outermost objects in it if it is a list."""
    if lists_count or isinstance(value, dict):
        yield value
    if isinstance(value, list):
        for item in value:
            yield from _candidates(item, False)


@check("contains-json", needs_value=False, vet=vet_schema)
def contains_json(trial: Trial) -> Verdict:
    """Some outermost object or list in the output is JSON, and fits the JSON Schema in the value if there is one."""
    violations = []
    # A list fits a schema that only speaks of properties, without meaning anything.
    schema = {} if trial.value is None else _parsed(_schema_text(trial.value))
    lists_count = "type" in schema or not schema.keys() & {"properties", "required"}
    for found in json_in(trial.text):
        if trial.value is None:
            return Verdict(True, "output contains JSON")
        for candidate in _candidates(found, lists_count):
            if not (violation := schema_violation(trial.value, candidate)):
                return Verdict(True, "output contains JSON that fits the schema")
            violations.append(violation)
    if violations:
        return Verdict(False, f"the JSON in the output breaks the schema: {violations[-1]}")
    return Verdict(False, "output contains no JSON" + " object" * (not lists_count))
