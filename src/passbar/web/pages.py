"""Rendering templates into responses."""

from functools import cache
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, PrefixLoader
from jinja2.loaders import FileSystemLoader
from litestar import MediaType, Response
from markupsafe import Markup

from passbar.reports.html.environment import make_environment
from passbar.web.feature import NavEntry, discover, folders
from passbar.web.routing import Request

Page = Response[str]


@cache
def templates() -> Environment:
    of_features = PrefixLoader({name: FileSystemLoader(folder) for name, folder in folders("templates").items()})
    return make_environment(PackageLoader("passbar.web"), of_features)


def fragment(template: str, /, **context: Any) -> Markup:
    return Markup(templates().get_template(template).render(context))


def page(request: Request, template: str, /, status_code: int = 200, **context: Any) -> Page:
    """Templates also get `request`, and `url_with(name=value)`: this page's address with its query changed."""

    def url_with(**changes: Any) -> str:
        kept = [(name, value) for name, value in request.query_params.multi_items() if name not in changes]
        query = urlencode(kept + [(name, value) for name, value in changes.items() if value not in (None, "")])
        return f"?{query}"

    shell = {"request": request, "url_with": url_with, "nav": _nav(request), "top_bar": lambda: _top_bar(request)}
    html = templates().get_template(template).render(shell | context)
    return Response(html, media_type=MediaType.HTML, status_code=status_code)


def _nav(request: Request) -> list[tuple[NavEntry, bool]]:
    """Each entry, and whether the page is under it. Middleware narrows them by setting `request.state.access`."""
    granted = request.scope.get("state", {}).get("access")
    entries = sorted((entry for feature in discover().values() for entry in feature.nav), key=lambda entry: entry.order)
    section = "/" + request.scope["path"].split("/")[1]
    shown = [entry for entry in entries if granted is None or entry.access in granted]
    return [(entry, section in (entry.path, *entry.covers)) for entry in shown]


def _top_bar(request: Request) -> Markup:
    return Markup().join(feature.top_bar(request) for feature in discover().values() if feature.top_bar)
