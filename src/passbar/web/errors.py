"""Faults as a page for people and as JSON for programs."""

import asyncio
import logging
from http import HTTPStatus

from starlette import requests
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from passbar.core.errors import PassbarError
from passbar.store.database import StoreError
from passbar.web.pages import page
from passbar.web.routing import Json, Request

_log = logging.getLogger("passbar.web")


def _explain(error: Exception) -> tuple[int, str]:
    if isinstance(error, ClientDisconnect):
        return 400, "The connection closed before the whole request was sent."
    if isinstance(error, HTTPException) and error.status_code != 500:
        return error.status_code, "Nothing is at this address." if error.detail == "Not Found" else error.detail
    if isinstance(error, PassbarError):
        return 503 if isinstance(error, StoreError) else 400, str(error)
    _log.error("A request failed", exc_info=error)
    return 500, "Passbar failed to answer. The terminal that runs the server has the details."


async def error_response(failed: requests.Request, error: Exception) -> Response:
    request = Request(failed.scope)
    status, message = _explain(error)
    response: Response
    if "text/html" in request.headers.get("accept", "") and not request.scope["path"].startswith("/api/"):
        response = await asyncio.to_thread(
            page, request, "error.html", status, status=HTTPStatus(status), message=message
        )
    else:
        response = Json({"error": message}, status_code=status)
    response.headers.update(getattr(error, "headers", None) or {})
    return response


class Faults:
    """Starlette's handler for any exception is outside the boundary, and has the server log even a user's mistake."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = False

        async def noting_start(message: Message) -> None:
            nonlocal started
            started = True
            await send(message)

        try:
            await self._app(scope, receive, noting_start)
        except Exception as error:
            if started or scope["type"] != "http":
                raise
            response = await error_response(Request(scope), error)
            await response(scope, receive, send)
