"""Reading a route's arguments from a request. msgspec converts each to its annotation, and a bad one is a 400."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import Parameter, signature
from typing import Any, get_args

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request


@dataclass(frozen=True)
class Named:
    """In `Annotated`, the name that an argument has in the query."""

    key: str


@dataclass(frozen=True)
class Argument:
    """`request` is the request, `body` its bytes and `data` its JSON. Others come from the path, or else the query."""

    name: str
    key: str
    kind: Any
    default: Any

    async def read(self, request: Request) -> Any:
        if self.name == "request":
            return request
        if self.name == "body":
            return await request.body()
        if self.name == "data":
            return self._converted(_decoded(await request.body()))
        if self.key in request.path_params:
            return self._converted(request.path_params[self.key])
        if values := request.query_params.getlist(self.key):
            return self._converted(values[-1])
        if self.default is Parameter.empty:
            raise HTTPException(400, f"Missing required query parameter {self.key!r} for path {request.url.path}")
        return self.default

    def _converted(self, value: Any) -> Any:
        try:
            # Not strict, because a query and a form's fields give numbers as text.
            return msgspec.convert(value, self.kind, strict=False, str_keys=True)
        except msgspec.ValidationError as error:
            problem, _, place = str(error).partition(" - at `$")
            raise HTTPException(400, f"{place.strip('.`') or self.key}: {problem}") from None


def _decoded(body: bytes) -> Any:
    try:
        return msgspec.json.decode(body or b"null")
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise HTTPException(400, f"The body cannot be read as JSON: {error}") from None


def arguments_of(function: Callable[..., Any]) -> list[Argument]:
    def argument(parameter: Parameter) -> Argument:
        keys = (note.key for note in get_args(parameter.annotation) if isinstance(note, Named))
        return Argument(parameter.name, next(keys, parameter.name), parameter.annotation, parameter.default)

    return [argument(parameter) for parameter in signature(function).parameters.values()]
