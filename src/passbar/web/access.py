"""Who is asking, which routes are open to them, and what the record should say they did."""

from typing import Any

from passbar.accounts.activity import Action, Actor
from passbar.accounts.roles import Account
from passbar.web.dispatch import handler_at
from passbar.web.routing import Handler, Request

# The routes that keep to an account's projects. Every other one is closed to an account that is limited to some:
# runs, datasets, notes and judges' results can all quote a trace, and do not know its project.
PROJECT_AWARE = {
    "GET /traces",
    "GET /traces/charts",
    "GET /traces/conversation",
    "GET /traces/{reference:str}",
    "GET /traces/{reference:str}/label",
    "GET /api/traces",
    "GET /api/traces/{reference:str}",
    "DELETE /api/traces/{reference:str}",
    "GET /queues",
    "GET /queues/new",
    "POST /api/queues",
    "GET /queues/{name:str}",
    "GET /queues/{name:str}/sheet",
    "GET /queues/{name:str}/label",
    "POST /api/queues/{name:str}/next",
    "POST /api/labels",
}
# These give nothing stored back, and the receiver itself checks the project of what it is sent.
_SHOW_NO_TRACES = ("public", "anyone", "account", "ingest")


def _state(request: Request) -> dict[str, Any]:
    state: dict[str, Any] = request.scope.setdefault("state", {})
    return state


def account_of(request: Request) -> Account | None:
    """None on a server with no users, and on a public route."""
    return _state(request).get("account")


def actor_of(request: Request) -> Actor:
    account = account_of(request)
    return Actor(account.who if account else "", request.client.host[:100] if request.client else "")


def refusal(account: Account, handler: Handler, method: str) -> str | None:
    access = handler.access
    if not account.has(access):
        return f"This is not open to {'tokens' if account.is_token else 'users'} with the {account.role} role."
    is_aware = access in _SHOW_NO_TRACES or all(f"{method} {path}" in PROJECT_AWARE for path in handler.paths)
    if account.projects is not None and not is_aware:
        return f"This can show text from any project, and you are limited to {account.reach}."
    return None


def may(request: Request, path: str, method: str = "GET") -> bool:
    """Whether to offer a link or a button. The route itself is guarded either way."""
    if (account := account_of(request)) is None:
        return not request.app.state.needs_account
    handler = handler_at(request.app, path, method)
    return handler is not None and refusal(account, handler, method) is None


def describe(request: Request, action: Action, *things: str) -> None:
    """What to record if this request succeeds, in place of its method and path. With no things, nothing is."""
    _state(request)["activity"] = (action, things)
