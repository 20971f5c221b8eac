"""Rendering templates into responses."""

from functools import cache, partial
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, PrefixLoader
from jinja2.loaders import FileSystemLoader
from markupsafe import Markup
from starlette.responses import HTMLResponse

from passbar.reports.html.environment import make_environment
from passbar.web.access import account_of, may
from passbar.web.feature import NavEntry, discover, folders
from passbar.web.routing import Request

Page = HTMLResponse


@cache
def templates() -> Environment:
    of_features = PrefixLoader({name: FileSystemLoader(folder) for name, folder in folders("templates").items()})
    return make_environment(PackageLoader("passbar.web"), of_features)


def fragment(template: str, /, **context: Any) -> Markup:
    return Markup(templates().get_template(template).render(context))


def page(request: Request, template: str, /, status_code: int = 200, **context: Any) -> Page:
    """Templates also get `request`, `account`, `may(path)`, and `url_with(name=value)`: this address, changed."""

    def url_with(**changes: Any) -> str:
        kept = [(name, value) for name, value in request.query_params.multi_items() if name not in changes]
        query = urlencode(kept + [(name, value) for name, value in changes.items() if value not in (None, "")])
        return f"?{query}"

    shell = {"request": request, "url_with": url_with, "nav": _nav(request), "top_bar": lambda: _top_bar(request)}
    shell |= {"account": account_of(request), "may": partial(may, request)}
    html = templates().get_template(template).render(shell | context)
    return Page(html, status_code)


def open_sections(request: Request) -> list[NavEntry]:
    """The entries of the navigation that are open to whoever is asking."""
    entries = sorted((entry for feature in discover().values() for entry in feature.nav), key=lambda entry: entry.order)
    return [entry for entry in entries if may(request, entry.path) and (account_of(request) or not entry.needs_account)]


def _nav(request: Request) -> list[tuple[NavEntry, bool]]:
    """Each entry, and whether the page is under it."""
    section = "/" + request.scope["path"].split("/")[1]
    return [(entry, section in (entry.path, *entry.covers)) for entry in open_sections(request)]


def _top_bar(request: Request) -> Markup:
    return Markup().join(feature.top_bar(request) for feature in discover().values() if feature.top_bar)
