"""What a feature brings to the server, and how features are found."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import NamedTuple

from markupsafe import Markup
from starlette.applications import Starlette

from passbar.core.results import Cell, Run
from passbar.web import features
from passbar.web.dispatch import Wrapper
from passbar.web.routing import Handler, Request


class NavEntry(NamedTuple):
    label: str
    path: str
    # Pressed after `g`, it goes there.
    key: str
    order: int
    # Other first steps of a path that belong under this entry, such as "/compare".
    covers: Sequence[str] = ()
    # Whether it is left out on a server with no users.
    needs_account: bool = False


@dataclass(frozen=True)
class Feature:
    """A package's `templates/x.html` is named `<package>/x.html`, and its `static/x.js` is `/static/<package>/x.js`."""

    routes: Sequence[Handler] = ()
    nav: Sequence[NavEntry] = ()
    # Entered when the server starts and left when it stops. The store is `app.state.store`.
    lifespan: Callable[[Starlette], AbstractAsyncContextManager[None]] | None = None
    # ASGI middleware around the routes of every feature, the first outermost. The route is `request.handler`.
    middleware: Sequence[Wrapper] = ()

    # Slots. Each is called in a worker thread and gives HTML, which `pages.fragment` renders.
    top_bar: Callable[[Request], Markup] | None = None
    run_header: Callable[[Request, Run], Markup] | None = None
    # Given one page of cells: a mark to show beside a case's title, by row.
    matrix_row: Callable[[Request, Run, Sequence[Cell]], Mapping[int, Markup]] | None = None
    # Given one page of cells: a mark to show in a cell, by sample id.
    matrix_cell: Callable[[Request, Run, Sequence[Cell]], Mapping[str, Markup]] | None = None
    cell_detail: Callable[[Request, Run, Cell], Markup] | None = None
    # Stylesheets and modules that the slots need on a run's pages, such as "labels/cell.js".
    run_assets: Sequence[str] = ()


@cache
def discover() -> dict[str, Feature]:
    return {
        module.name: import_module(f"{features.__name__}.{module.name}").FEATURE
        for module in iter_modules(features.__path__)
    }


def folders(kind: str) -> dict[str, Path]:
    """Each feature's `templates` or `static` folder, by the feature's name."""
    found = {name: Path(features.__path__[0], name, kind) for name in discover()}
    return {name: folder for name, folder in found.items() if folder.is_dir()}
