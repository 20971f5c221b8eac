"""What holds for every request, routed or not: the Host and Origin checks, and the security headers."""

import re
from collections.abc import Collection
from typing import Any

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from passbar.web.routing import Json

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HOST = re.compile(r"[\w!$&'()*+,;=.~:@%\[\]-]*", re.ASCII)
_HEADERS = [
    (b"content-security-policy", POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cross-origin-opener-policy", b"same-origin"),
]


class Boundary:
    def __init__(self, app: ASGIApp, hosts: Collection[str] | None) -> None:
        self._app, self._hosts = app, None if hosts is None else {host.lower() for host in hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Any) -> None:
            if message["type"] == "http.response.start":
                own = list(message["headers"])
                uncached = [] if any(name == b"cache-control" for name, _ in own) else [(b"cache-control", b"no-store")]
                message["headers"] = own + _HEADERS + uncached
            await send(message)

        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers, answer = Headers(scope=scope), self._app
        if refusal := self._refusal(headers):
            answer = Json({"error": refusal}, 403)
        elif not _HOST.fullmatch(headers.get("host", "")):
            answer = Json({"error": "Invalid host header"}, 400)
        # An exporter whose endpoint ends in a slash posts to //v1/traces, and follows no redirect.
        scope["path"] = "/" + "/".join(filter(None, scope["path"].split("/")))
        return await answer(scope, receive, send_with_headers)

    def _refusal(self, headers: Headers) -> str | None:
        host = headers.get("host", "").lower()
        name, _, port = host.rpartition(":")
        # Any port will do, so that a tunnel works. A foreign name is how DNS rebinding shows.
        if self._hosts is not None and (name if port.isdigit() else host) not in self._hosts:
            return "This server does not answer to that host name. Behind a proxy, start it with --public-url."
        foreign_origin = headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}")
        # Images and scripts of other sites send no Origin. A link that a person follows is welcome.
        embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site") and (
            headers.get("sec-fetch-dest") != "document"
        )
        return "Requests from other sites are refused." if foreign_origin or embedded else None
