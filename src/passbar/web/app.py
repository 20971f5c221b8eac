"""The application: every feature's routes behind one boundary."""

from collections.abc import Collection, Iterator
from typing import get_args

from litestar import Litestar
from litestar.datastructures import State
from litestar.handlers import HTTPRouteHandler
from litestar.response import Redirect
from litestar.routes import HTTPRoute

from passbar.accounts.roles import Access
from passbar.core.version import __version__
from passbar.store.database import Store
from passbar.web.assets import asset
from passbar.web.boundary import LOOPBACK_NAMES, Boundary
from passbar.web.errors import error_response
from passbar.web.feature import discover
from passbar.web.pages import open_sections
from passbar.web.routing import Request, get


@get("/healthz", "public")
async def health() -> dict[str, str]:
    return {"status": "ok", "version": __version__}


@get("/", "anyone")
async def home(request: Request) -> Redirect:
    return Redirect(next((entry.path for entry in open_sections(request)), "/account"), status_code=302)


def handlers_of(app: Litestar) -> Iterator[tuple[str, HTTPRouteHandler]]:
    """Each path with its handlers, but for the OPTIONS answers that Litestar adds."""
    for route in app.routes:
        if isinstance(route, HTTPRoute):
            yield from ((route.path, one) for one in route.route_handlers if one.http_methods != {"OPTIONS"})


def create_app(
    store: Store, hosts: Collection[str] | None = (), shared: bool = False, behind_tls: bool = False
) -> Litestar:
    """`hosts` are the names that it answers to besides loopback's, or None for any.

    It needs an account once a user exists. A `shared` one always does.
    """
    features = discover().values()
    app = Litestar(
        [health, home, asset, *(route for feature in features for route in feature.routes)],
        state=State({"store": store, "needs_account": shared or hosts is None, "behind_tls": behind_tls}),
        lifespan=[feature.lifespan for feature in features if feature.lifespan],
        middleware=[one for feature in features for one in feature.middleware],
        guards=[guard for feature in features for guard in feature.guards],
        exception_handlers={Exception: error_response},
        # Litestar's API browsers load their scripts from a CDN.
        openapi_config=None,
        logging_config=None,
    )
    for path, handler in handlers_of(app):
        if handler.opt.get("access") not in get_args(Access):
            raise TypeError(f"The route {path} does not declare its access. Declare it with passbar.web.routing.")
    app.asgi_handler = Boundary(app.asgi_handler, None if hosts is None else [*LOOPBACK_NAMES, *hosts])
    return app
