"""Declaring routes. Each names the access that it needs, and a plain `def` runs in a worker thread."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from inspect import iscoroutinefunction
from pathlib import PurePath
from typing import Any

import msgspec
from starlette import requests
from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from passbar.accounts.roles import Access
from passbar.store.database import Store
from passbar.web.arguments import Argument, arguments_of

BODY_BYTES = 10_000_000


class _Query(QueryParams):
    def __getitem__(self, name: str) -> str:
        """The first value of a name that is repeated."""
        return self.getlist(name)[0] if name in self else super().__getitem__(name)


class Request(requests.Request):
    @property
    def handler(self) -> "Handler":
        handler: Handler = self.scope["handler"]
        return handler

    @cached_property
    def query_params(self) -> QueryParams:
        return _Query(self.scope["query_string"])

    @property
    def media_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()

    @property
    def content_length(self) -> int:
        """As announced: 0 for a body that comes in chunks."""
        return int(self.headers.get("content-length", 0))

    async def stream(self) -> AsyncGenerator[bytes, None]:
        # Starlette's own limit answers in plain text, and in place of a guard's refusal.
        most, size = self.handler.body_bytes, 0
        too_large = HTTPException(413, "Request Entity Too Large")
        if most is not None and self.content_length > most:
            raise too_large
        async for chunk in super().stream():
            size += len(chunk)
            if most is not None and size > most:
                raise too_large
            yield chunk


def _plain(value: Any) -> Any:
    """msgspec leaves paths, and subclasses such as Markup, to its caller."""
    for kind in (str, int, float):
        if isinstance(value, kind):
            return kind(value)
    if isinstance(value, PurePath):
        return str(value)
    raise TypeError(f"{type(value).__name__} cannot be sent as JSON")


class Json(Response):
    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return msgspec.json.encode(content, enc_hook=_plain)


@dataclass(frozen=True)
class Handler:
    method: str
    paths: list[str]
    access: Access
    status_code: int
    body_bytes: int | None
    function: Callable[..., Any]
    arguments: list[Argument]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        call = partial(self.function, **{one.name: await one.read(request) for one in self.arguments})
        answer = await (call() if iscoroutinefunction(self.function) else asyncio.to_thread(call))
        response = answer if isinstance(answer, Response) else Json(answer, self.status_code)
        await response(scope, receive, send)


def route(
    method: str, path: str | list[str], access: Access, status_code: int = 200, body_bytes: int | None = BODY_BYTES
) -> Callable[[Callable[..., Any]], Handler]:
    """The function takes what `Argument` describes. What it returns is sent as JSON, unless it is a Response."""
    paths = [path] if isinstance(path, str) else path
    return lambda function: Handler(method, paths, access, status_code, body_bytes, function, arguments_of(function))


get = partial(route, "GET")
post = partial(route, "POST")
put = partial(route, "PUT")
delete = partial(route, "DELETE")


def store_of(request: Request) -> Store:
    """Each thread has its own connection. Its calls block, so an `async def` wraps them in `asyncio.to_thread`."""
    store: Store = request.app.state.store
    return store


async def in_threads(chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
    """For a streamed response. Starlette would start threads of its own, each with one more connection to the store."""
    while (chunk := await asyncio.to_thread(next, chunks, None)) is not None:
        yield chunk
