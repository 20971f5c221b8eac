"""Declaring routes. Each names the access that it needs, and a plain `def` runs in a worker thread."""

from collections.abc import Callable
from functools import partial
from inspect import iscoroutinefunction
from typing import Any, TypeAlias

import litestar
from litestar.handlers import HTTPRouteHandler

from passbar.accounts.roles import Access
from passbar.store.database import Store

Request: TypeAlias = litestar.Request[Any, Any, Any]


def route(
    method: Any, path: str | list[str], access: Access, status_code: int = 200, **options: Any
) -> Callable[[Callable[..., Any]], HTTPRouteHandler]:
    """`options` are Litestar's. The access is kept in the handler's `opt["access"]`."""

    def declare(handler: Callable[..., Any]) -> HTTPRouteHandler:
        threaded = None if iscoroutinefunction(handler) else True
        settings = {"http_method": method, "status_code": status_code, "sync_to_thread": threaded, **options}
        return HTTPRouteHandler(path, access=access, **settings)(handler)

    return declare


get = partial(route, "GET")
post = partial(route, "POST")
put = partial(route, "PUT")
delete = partial(route, "DELETE")


def store_of(request: Request) -> Store:
    """Each thread has its own connection. Its calls block, so an `async def` wraps them in `asyncio.to_thread`."""
    store: Store = request.app.state.store
    return store
