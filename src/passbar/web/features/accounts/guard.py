"""Before a route reads a byte of the body: who is asking, and may they? After it succeeds: the record."""

import asyncio
import base64
import hmac
from typing import Any, cast
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from passbar.accounts.activity import Action, record
from passbar.accounts.roles import Account
from passbar.accounts.sessions import csrf_token, user_with
from passbar.accounts.tokens import token_with
from passbar.store.accounts import has_users
from passbar.web.access import actor_of, refusal
from passbar.web.routing import Request, store_of

COOKIE = "passbar_session"
CSRF_HEADER = "x-csrf-token"
_READING = ("GET", "HEAD")


def needs_account(request: Request) -> bool:
    """Once true it stays so, because removing the last user must not open a running server to everyone."""
    state = request.app.state
    if not state.needs_account and has_users(store_of(request)):
        state.needs_account = True
    return bool(state.needs_account)


def _token_in(request: Request) -> str:
    if key := request.headers.get("x-api-key"):
        # As LangSmith's SDK sends it.
        return key.strip()
    scheme, _, value = request.headers.get("authorization", "").strip().partition(" ")
    if scheme.lower() != "basic":
        return value.strip() if scheme.lower() == "bearer" else ""
    try:
        # Langfuse's SDK sends its public key as the name and its secret key as the password.
        return base64.b64decode(value).decode().rpartition(":")[2]
    except ValueError:
        return ""


def _identify(request: Request) -> Account | None:
    if not needs_account(request):
        return None
    store = store_of(request)
    if (secret := request.cookies.get(COOKIE)) and (user := user_with(store, secret)):
        return user
    return token_with(store, secret) if (secret := _token_in(request)) else None


def _has_csrf_token(request: Request) -> bool:
    sent = request.headers.get(CSRF_HEADER, "").encode(errors="replace")
    return hmac.compare_digest(sent, csrf_token(request.cookies[COOKIE]).encode())


def _activity(request: Request, headers: Any) -> tuple[Action, tuple[str, ...]]:
    """A route that describes nothing is still recorded, so that a new one cannot forget."""
    path, method = request.scope["path"], request.method
    if described := request.scope["state"].get("activity"):
        return cast(tuple[Action, tuple[str, ...]], described)
    if any(name.lower() == b"content-disposition" for name, _ in headers):
        return "exported", (path,)
    if method in _READING or request.handler.access == "ingest":
        return "changed", ()
    return ("deleted", (path,)) if method == "DELETE" else ("changed", (f"{method} {path}",))


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        handler = request.handler
        if handler.access == "public":
            return await self._app(scope, receive, send)
        if (account := await asyncio.to_thread(_identify, request)) is None:
            return await self._without_account(request, receive, send)
        scope.setdefault("state", {}).update(account=account, projects=account.projects)
        if reason := refusal(account, handler, request.method):
            raise HTTPException(403, reason)
        if not (account.is_token or request.method in _READING or _has_csrf_token(request)):
            raise HTTPException(403, "This page is from another sign-in. Reload it.")

        async def record_and_send(message: Any) -> None:
            if message["type"] == "http.response.start" and message["status"] < 300:
                action, things = _activity(request, message["headers"])
                if things:
                    await asyncio.to_thread(record, store_of(request), actor_of(request), action, *things)
            await send(message)

        return await self._app(scope, receive, record_and_send)

    async def _without_account(self, request: Request, receive: Receive, send: Send) -> None:
        scope = request.scope
        if not request.app.state.needs_account:
            # Or whoever reaches an open server could make themselves its first admin.
            if request.handler.access in ("account", "admin"):
                raise HTTPException(404, "This server has no accounts. `passbar users add NAME` adds the first.")
            return await self._app(scope, receive, send)
        if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
            query = scope["query_string"].decode("latin-1")
            wanted = quote(scope["path"]) + (f"?{query}" if query else "")
            redirect = RedirectResponse(f"/login?next={quote(wanted, safe='/')}", status_code=303)
            return await redirect(scope, receive, send)
        if _token_in(request):
            message = "The token is wrong, or was revoked."
        else:
            message = "You are signed out. Sign in again." if COOKIE in request.cookies else "Sign in, or send a token."
        # Never Basic, which a browser would remember and then send on any site's behalf.
        raise HTTPException(401, message, headers={"www-authenticate": "Bearer"})
