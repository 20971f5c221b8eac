"""The application: every feature's routes behind one boundary."""

from collections.abc import AsyncIterator, Collection
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, get_args

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.responses import RedirectResponse

from passbar.accounts.roles import Access
from passbar.core.version import __version__
from passbar.store.database import Store
from passbar.web.assets import asset
from passbar.web.boundary import LOOPBACK_NAMES, Boundary
from passbar.web.dispatch import resources
from passbar.web.errors import Faults, error_response
from passbar.web.feature import discover
from passbar.web.pages import open_sections
from passbar.web.routing import Handler, Request, get


@get("/healthz", "public")
async def health() -> dict[str, str]:
    return {"status": "ok", "version": __version__}


@get("/", "anyone")
async def home(request: Request) -> RedirectResponse:
    return RedirectResponse(next((entry.path for entry in open_sections(request)), "/account"), status_code=302)


def create_app(
    store: Store, hosts: Collection[str] | None = (), shared: bool = False, behind_tls: bool = False
) -> Starlette:
    """`hosts` are the names that it answers to besides loopback's, or None for any.

    It needs an account once a user exists. A `shared` one always does.
    """
    features = discover().values()
    handlers: list[Any] = [health, home, asset, *(route for feature in features for route in feature.routes)]
    for handler in handlers:
        if getattr(handler, "access", None) not in get_args(Access):
            path = handler.paths[0] if isinstance(handler, Handler) else handler.path
            raise TypeError(f"The route {path} does not declare its access. Declare it with passbar.web.routing.")

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            for feature in features:
                if feature.lifespan:
                    await stack.enter_async_context(feature.lifespan(app))
            yield

    app = Starlette(
        routes=resources(handlers, [one for feature in features for one in feature.middleware]),
        middleware=[Middleware(Boundary, None if hosts is None else [*LOOPBACK_NAMES, *hosts]), Middleware(Faults)],
        exception_handlers={HTTPException: error_response},
        lifespan=lifespan,
    )
    # The boundary drops spare slashes, with no redirect.
    app.router.redirect_slashes = False
    app.state.store, app.state.behind_tls = store, behind_tls
    app.state.needs_account = shared or hosts is None
    return app
