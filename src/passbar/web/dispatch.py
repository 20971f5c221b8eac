"""Finding the handler for a path and a method."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.routing import Match, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from passbar.web.routing import Handler

Wrapper = Callable[[ASGIApp], ASGIApp]


async def _handle(scope: Scope, receive: Receive, send: Send) -> None:
    await scope["handler"](scope, receive, send)


class Resource(Route):
    """One path with all its methods. HEAD is not implied: it would build a whole export, and record it."""

    def __init__(self, path: str, handlers: dict[str, Handler], middleware: Sequence[Wrapper]) -> None:
        super().__init__(path, _handle)
        # `handle` answers every method itself.
        self.methods = None
        self.handlers = handlers
        self._allow = {"allow": ", ".join(sorted([*handlers, "OPTIONS"]))}
        self._wrapped: ASGIApp = _handle
        for wrap in reversed(middleware):
            self._wrapped = wrap(self._wrapped)

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        try:
            return super().matches(scope)
        except ValueError:
            # A number with more digits than Python will read.
            return Match.NONE, {}

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] == "OPTIONS":
            return await Response(status_code=204, headers=self._allow)(scope, receive, send)
        if scope["method"] not in self.handlers:
            raise HTTPException(405, headers=self._allow)
        scope["handler"] = self.handlers[scope["method"]]
        return await self._wrapped(scope, receive, send)


def resources(handlers: Iterable[Handler], middleware: Sequence[Wrapper]) -> list[Resource]:
    by_path: dict[str, dict[str, Handler]] = defaultdict(dict)
    for handler in handlers:
        for path in handler.paths:
            if by_path[path].setdefault(handler.method, handler) is not handler:
                raise TypeError(f"The route {handler.method} {path} is declared twice.")
    # The first match wins, so /queues/new must come before /queues/{name}.
    paths = sorted(by_path, key=lambda path: [step.startswith("{") for step in path.split("/")])
    return [Resource(path, by_path[path], middleware) for path in paths]


def handlers_of(app: Starlette) -> Iterator[tuple[str, Handler]]:
    for route in app.routes:
        if isinstance(route, Resource):
            yield from ((route.path, handler) for handler in route.handlers.values())


def handler_at(app: Starlette, path: str, method: str) -> Handler | None:
    found = (route for route in app.routes if isinstance(route, Resource) and route.path_regex.match(path))
    return next((route.handlers.get(method) for route in found), None)
