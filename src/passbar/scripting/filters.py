"""`nunjucksFilters`: template filters that a suite writes in JavaScript."""

import atexit
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from passbar.core.errors import PassbarError
from passbar.core.files import FILE_PREFIX
from passbar.core.plan import Script
from passbar.scripting.host import BlockingHost, Hook, load_script
from passbar.scripting.templates import set_added_filters

FILTER = Hook("apply_filter", ("value",), workers=1)


class _Filters:
    """Templates are rendered without awaiting, so filters have a blocking host, started when first needed."""

    def __init__(self) -> None:
        self.in_use: tuple[dict[str, Script], Path, Mapping[str, str]] | None = None
        self._host: BlockingHost | None = None

    def call(self, script: Script, *arguments: Any) -> Any:
        assert self.in_use
        self._host = self._host or BlockingHost(*self.in_use[1:])
        return self._host.call(script, FILTER, *arguments)

    def close(self) -> None:
        if self._host:
            self._host.close()
        self._host = None


_filters = _Filters()
atexit.register(_filters.close)


def load_filters(written: Mapping[str, Any] | None, folder: Path, env: Mapping[str, str]) -> dict[str, Script]:
    """The suite's filters as scripts. Templates can use them from now on."""
    scripts = {}
    for name, path in (written or {}).items():
        if not isinstance(path, str):
            raise PassbarError(f'the filter "{name}" must be the path of a script, as in {name}: ./{name}.js')
        scripts[name] = load_script(FILE_PREFIX + path.removeprefix(FILE_PREFIX), folder, FILTER, env=env)
    use_filters(scripts, folder, env)
    return scripts


def use_filters(scripts: Mapping[str, Script], folder: Path, env: Mapping[str, str]) -> None:
    """Make these the process's only added filters."""
    wanted = (dict(scripts), folder, dict(env)) if scripts else None
    if wanted != _filters.in_use:
        _filters.close()
        _filters.in_use = wanted
        set_added_filters({name: partial(_filters.call, script) for name, script in scripts.items()})
