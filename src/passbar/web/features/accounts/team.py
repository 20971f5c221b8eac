"""An admin's pages: users, tokens and the record of activity."""

from typing import Annotated, Any, Literal, get_args
from urllib.parse import quote

from msgspec import Meta, Struct
from starlette.exceptions import HTTPException

from passbar.accounts import tokens, users
from passbar.accounts.activity import Action, Actor, read_events
from passbar.accounts.hashing import SHORTEST_PASSWORD
from passbar.accounts.roles import TOKEN_ROLES, USER_ROLES, plain_name
from passbar.core.errors import PassbarError
from passbar.store.trace_queries import project_names
from passbar.web.access import actor_of, describe
from passbar.web.pages import Page, page
from passbar.web.routing import Request, get, post, store_of

PAGE_EVENTS = 100


class AccountForm(Struct):
    name: str = ""
    role: str = ""
    password: str = ""
    reach: Literal["all", "some"] | None = None
    projects: list[str] = []
    # One that has sent no trace yet, and so has no box to tick.
    new_project: str = ""

    @property
    def limit(self) -> list[str] | None:
        is_limited = self.reach == "some" or (self.reach is None and (self.projects or self.new_project))
        return [*self.projects, self.new_project] if is_limited else None


def _admin(request: Request) -> Actor:
    """Changes to accounts write their own record, in the same transaction."""
    describe(request, "changed")
    return actor_of(request)


def _form_page(request: Request, template: str, **context: Any) -> Page:
    return page(request, template, known=project_names(store_of(request)), shortest=SHORTEST_PASSWORD, **context)


@get("/team", "admin")
def users_page(request: Request) -> Page:
    return _form_page(request, "accounts/users.html", users=users.list_users(store_of(request)), roles=USER_ROLES)


@get("/team/users/{name:str}", "admin")
def user_page(request: Request, name: str) -> Page:
    try:
        user = users.find_user(store_of(request), name)
    except PassbarError as error:
        raise HTTPException(404, str(error)) from None
    is_me = user.name == actor_of(request).who
    return _form_page(request, "accounts/user.html", user=user, roles=USER_ROLES, is_me=is_me)


@post("/api/users", "admin")
def add_user(request: Request, data: AccountForm) -> dict[str, str]:
    user = users.add_user(store_of(request), _admin(request), data.name, data.password, data.role, data.limit)
    return {"message": f"Added {user}."}


@post("/api/users/{name:str}", "admin")
def edit_user(request: Request, name: str, data: AccountForm) -> dict[str, str]:
    admin = _admin(request)
    if plain_name(name) == admin.who and data.role != "admin":
        raise PassbarError("Only another admin can change your role, so that the team is never left with none.")
    user = users.set_rights(store_of(request), admin, name, data.role, data.limit)
    return {"location": "/team", "message": f"Changed {user}."}


@post("/api/users/{name:str}/password", "admin")
def reset_password(request: Request, name: str, data: AccountForm) -> dict[str, str]:
    admin = _admin(request)
    if plain_name(name) == admin.who:
        raise PassbarError("Change your own password on your account's page, which asks for the current one.")
    users.set_password(store_of(request), admin, name, data.password)
    return {"location": f"/team/users/{quote(name)}", "message": f"Set the password, and signed {name} out."}


@post("/api/users/{name:str}/delete", "admin")
def remove_user(request: Request, name: str) -> dict[str, str]:
    admin = _admin(request)
    if plain_name(name) == admin.who:
        raise PassbarError("Only another admin can remove you, so that the team is never left with none.")
    users.remove_user(store_of(request), admin, name)
    return {"location": "/team", "message": f"Removed {name}."}


@get("/team/tokens", "admin")
def tokens_page(request: Request) -> Page:
    return _form_page(request, "accounts/tokens.html", tokens=tokens.list_tokens(store_of(request)), roles=TOKEN_ROLES)


@post("/api/tokens", "admin")
def create_token(request: Request, data: AccountForm) -> dict[str, str]:
    token, secret = tokens.create_token(store_of(request), _admin(request), data.name, data.role, data.limit)
    return {"name": token.name, "token": secret}


@post("/api/tokens/{name:str}/delete", "admin")
def revoke_token(request: Request, name: str) -> dict[str, str]:
    tokens.revoke_token(store_of(request), _admin(request), name)
    return {"message": f"Revoked {name}."}


@get("/team/activity", "admin")
def activity_page(
    request: Request,
    who: str = "",
    action: str = "",
    before: Annotated[int, Meta(ge=0, le=2**31 - 1)] | None = None,
) -> Page:
    events = read_events(store_of(request), who.strip(), action, before, PAGE_EVENTS + 1)
    return page(
        request, "accounts/activity.html", events=events[:PAGE_EVENTS], has_more=len(events) > PAGE_EVENTS,
        who=who, action=action, before=before, actions=get_args(Action),
    )  # fmt: skip


ROUTES = [
    users_page, user_page, add_user, edit_user, reset_password, remove_user,
    tokens_page, create_token, revoke_token, activity_page,
]  # fmt: skip
