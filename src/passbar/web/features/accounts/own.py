"""A person's own pages: signing in and out, and their password."""

import asyncio
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, TypeVar

from markupsafe import Markup
from msgspec import Meta, Struct
from starlette.exceptions import HTTPException
from starlette.responses import RedirectResponse, Response

from passbar.accounts import sessions
from passbar.accounts.hashing import LONGEST_PASSWORD, SHORTEST_PASSWORD
from passbar.accounts.users import set_password
from passbar.web.access import account_of, actor_of, describe
from passbar.web.features.accounts.guard import COOKIE, needs_account
from passbar.web.pages import Page, fragment, page
from passbar.web.routing import Json, Request, get, post, store_of

T = TypeVar("T")
Typed = Annotated[str, Meta(max_length=LONGEST_PASSWORD)]
FORM_BYTES = 32 * 1024
# A browser reads a second slash, or a backslash, as the start of another site's name.
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")
# A check takes 64 MB. In their own few threads, a flood of them starves neither memory nor the other routes.
_hashing = ThreadPoolExecutor(2, "passwords")


class Credentials(Struct):
    name: Typed
    password: Typed
    next: str = "/"


class NewPassword(Struct):
    current: Typed
    password: Typed


async def _checking_password(work: Callable[[], T], status_if_wrong: int) -> T:
    try:
        return await asyncio.get_running_loop().run_in_executor(_hashing, work)
    except sessions.Throttled as error:
        raise HTTPException(429, str(error), headers={"retry-after": str(error.seconds)}) from None
    except sessions.WrongPassword as error:
        message = str(error) if status_if_wrong == 401 else "The current password is wrong."
        raise HTTPException(status_if_wrong, message) from None


def _with_session(request: Request, secret: str, **answer: str) -> Response:
    """An empty secret removes the cookie."""
    secure = request.app.state.behind_tls or request.scope["scheme"] == "https"
    seconds = sessions.SESSION_SECONDS if secret else 0
    response = Json(answer)
    # Lax, so that a link from a chat or a CI log opens signed in.
    response.set_cookie(COOKIE, secret, max_age=seconds, secure=secure, httponly=True, samesite="lax")
    return response


def top_bar(request: Request) -> Markup:
    account = account_of(request)
    if account is None or account.is_token:
        return Markup()
    return fragment("accounts/top_bar.html", user=account, csrf=sessions.csrf_token(request.cookies[COOKIE]))


@get("/login", "public")
def login_page(request: Request, next: str = "/") -> Response:
    return (
        page(request, "accounts/login.html", next=next)
        if needs_account(request)
        else RedirectResponse("/", status_code=302)
    )


@post("/api/login", "public", body_bytes=FORM_BYTES)
async def login(request: Request, data: Credentials) -> Response:
    # There is no session yet to tie a CSRF token to, but no other site's form can send this type.
    if request.media_type != "application/json":
        raise HTTPException(415, "Send application/json.")
    store, address = store_of(request), actor_of(request).address
    secret = await _checking_password(lambda: sessions.sign_in(store, data.name, data.password, address), 401)
    location = data.next if _OWN_PATH.fullmatch(data.next) else "/"
    return _with_session(request, secret, location=location, csrf_token=sessions.csrf_token(secret))


@post("/api/logout", "account")
def logout(request: Request) -> Response:
    sessions.sign_out(store_of(request), request.cookies[COOKIE])
    describe(request, "changed")
    return _with_session(request, "", location="/login")


@get("/account", "account")
def account_page(request: Request) -> Page:
    return page(request, "accounts/account.html", user=account_of(request), shortest=SHORTEST_PASSWORD)


@post("/api/account/password", "account", body_bytes=FORM_BYTES)
async def change_password(request: Request, data: NewPassword) -> Response:
    store, actor = store_of(request), actor_of(request)

    def change() -> str:
        sessions.check_password(store, actor, data.current)
        set_password(store, actor, actor.who, data.password)
        return sessions.start_session(store, actor.who)

    secret = await _checking_password(change, 400)
    describe(request, "changed")
    return _with_session(request, secret, message="Your password is changed, and other browsers are signed out.")


ROUTES = [login_page, login, logout, account_page, change_password]
