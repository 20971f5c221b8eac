"""Faults as a page for people and as JSON for programs."""

import logging
from http import HTTPStatus
from typing import Any

from litestar import Response
from litestar.exceptions import HTTPException, ValidationException

from passbar.core.errors import PassbarError
from passbar.store.database import StoreError
from passbar.web.pages import page
from passbar.web.routing import Request

_log = logging.getLogger("passbar.web")


def _explain(error: Exception) -> tuple[int, str]:
    if isinstance(error, ValidationException) and isinstance(error.extra, list):
        return 400, "; ".join(f"{problem.get('key', 'body')}: {problem.get('message')}" for problem in error.extra)
    if isinstance(error, HTTPException) and error.status_code != 500:
        return error.status_code, "Nothing is at this address." if error.detail == "Not Found" else error.detail
    if isinstance(error, PassbarError):
        return 503 if isinstance(error, StoreError) else 400, str(error)
    _log.error("A request failed", exc_info=error)
    return 500, "Passbar failed to answer. The terminal that runs the server has the details."


def error_response(request: Request, error: Exception) -> Response[Any]:
    status, message = _explain(error)
    response: Response[Any]
    if "text/html" in request.headers.get("accept", "") and not request.scope["path"].startswith("/api/"):
        response = page(request, "error.html", status, status=HTTPStatus(status), message=message)
    else:
        response = Response({"error": message}, status_code=status)
    response.headers.update(getattr(error, "headers", None) or {})
    return response
