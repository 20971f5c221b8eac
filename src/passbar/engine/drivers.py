"""Cases whose sample takes more than one call. A driver wraps the target, and is chosen by a key of `options`."""

from collections.abc import Awaitable, Callable
from pkgutil import resolve_name

from passbar.core.plan import Case, Setup, Target
from passbar.core.results import Sample
from passbar.providers.runtime import Runtime

# It is given the repeat index last, and raises PassbarError only when it has nothing to show.
Driver = Callable[[Case, Target, Runtime, int], Awaitable[Sample]]

# Named, not imported: a driver builds on the engine, and most runs need none.
_DRIVERS = {"attack": "passbar.redteam.driver:drive"}


def driver_of(setup: Setup) -> Driver | None:
    return next((resolve_name(name) for option, name in _DRIVERS.items() if option in setup.config), None)
