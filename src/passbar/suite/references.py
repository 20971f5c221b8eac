"""`$ref`: a part of a suite that is written once, in the same file or another."""

from pathlib import Path
from typing import Any
from urllib.parse import unquote

import msgspec

from passbar.core import limits
from passbar.core.errors import Location, PassbarError, did_you_mean
from passbar.core.files import FILE_PREFIX, display_path
from passbar.core.yamlfile import Mapping, location
from passbar.suite.reader import Reader, is_from_dataset

# Under these keys a `$ref` may belong to a JSON Schema or to the user's data, so one that leads nowhere is left alone.
_DATA_KEYS = {"value", "config", "vars", "metadata", "options", "providerOutput"}
_SCHEMA_STORES = ("$defs", "definitions")


class References:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._documents: dict[Path, Any] = {}
        # By identity: each container, what it became, and the size of that with every reference written out.
        self._done: dict[int, tuple[Any, Any, int]] = {}
        self._open: set[int] = set()
        self._added = 0

    def document(self, path: Path) -> Any:
        """It is not kept, since it may be large. A later reference into it reads it again."""
        document = self.resolve(self._reader.document(path), path)
        if path != next(iter(self._documents)):
            del self._documents[path]
        return document

    def resolve(self, document: Any, path: Path) -> Any:
        """Containers are changed in place, so that they keep their lines."""
        self._documents[path] = document
        if self._reader.is_set("PROMPTFOO_DISABLE_REF_PARSER") or b'"$ref"' not in msgspec.json.encode(document):
            return document
        return self._walk(document, path, Location(display_path(path), 1), False, frozenset())[0]

    def _walk(self, value: Any, file: Path, where: Location, is_data: bool, stores: frozenset[str]) -> tuple[Any, int]:
        """`stores` are the `$defs` of the schemas that the value is inside: references into them stay."""
        if not isinstance(value, dict | list) or is_from_dataset(value):
            return value, 1
        if id(value) in self._done:
            return self._done[id(value)][1:]
        if id(value) in self._open:
            raise PassbarError("this $ref leads back to itself.")
        if len(self._open) > 2 * limits.NESTING_DEPTH:
            raise PassbarError(f"references are nested deeper than the limit of {limits.NESTING_DEPTH} levels.")
        self._open.add(id(value))
        try:
            if isinstance(value, dict) and value is not self._documents[file]:
                stores = stores.union(name for name in _SCHEMA_STORES if name in value)
            result: Any = value
            size = 1
            for key in list(value) if isinstance(value, dict) else range(len(value)):
                place = location(value, key, where)
                value[key], inner = self._walk(value[key], file, place, is_data or key in _DATA_KEYS, stores)
                size += inner
            if isinstance(value, dict) and isinstance(reference := value.get("$ref"), str):
                with self._reader.at(place := location(value, "$ref", where)):
                    result, size = (value, size) if is_data else (None, 1)
                    result, size = self._follow(value, reference, file, place, is_data, stores) or (result, size)
        finally:
            self._open.discard(id(value))
        self._done[id(value)] = value, result, size
        return result, size

    def _follow(
        self,
        written: dict[str, Any],
        reference: str,
        file: Path,
        where: Location,
        is_data: bool,
        stores: frozenset[str],
    ) -> tuple[Any, int] | None:
        name, _, pointer = reference.removeprefix(FILE_PREFIX).partition("#")
        steps = [unquote(step).replace("~1", "/").replace("~0", "~") for step in pointer.split("/") if step]
        if is_data and not name and (not steps or steps[0] in stores):
            return None
        try:
            target, file = self._find(name, steps, file)
        except PassbarError as error:
            if (
                is_data
                and (not name or "://" in name or not (file.parent / name).is_file())
                and steps[:1] != ["assertionTemplates"]
            ):
                return None
            raise PassbarError(f'$ref "{reference}": {error}') from None
        target, size = self._walk(target, file, where, is_data, frozenset())
        self._added += size
        if self._added > limits.ALIAS_EXPANSION:
            raise PassbarError(f"references expand past the limit of {limits.ALIAS_EXPANSION:,} values.")
        if len(written) > 1 and isinstance(target, dict):
            target = Mapping({**target, **{key: value for key, value in written.items() if key != "$ref"}})
            target.where, target.offsets = location(written, None, where), getattr(written, "offsets", {})
        return target, size

    def _find(self, name: str, steps: list[str], file: Path) -> tuple[Any, Path]:
        if "://" in name:
            raise PassbarError("Passbar fetches nothing. Save the file beside the suite.")
        if name:
            file = self._reader.path(str(file.parent / name)).resolve()
            if file not in self._documents:
                self._documents[file] = self._reader.document(file)
        elif steps and not (isinstance(root := self._documents[file], dict) and steps[0] in root):
            # A file of tests may point into the suite that includes it.
            file = next(iter(self._documents))
        target = self._documents[file]
        if steps and hasattr(target, "holders"):
            target.holders.add(steps[0])
        for step in steps:
            if isinstance(target, list) and step.isdecimal() and int(step) < len(target):
                target = target[int(step)]
            elif isinstance(target, dict) and step in target:
                target = target[step]
            else:
                hint = did_you_mean(step, target) if isinstance(target, dict) else ""
                raise PassbarError(f'{display_path(file)} has no "{step}" there.{hint}')
        return target, file
