"""What a plan needs on another machine, as far as reading it can tell: which code, and which environment variables."""

import contextlib
import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from passbar.core.files import FILE_PREFIX, split_reference
from passbar.core.plan import Plan, Script
from passbar.engine.preflight import providers_of
from passbar.scripting.host import JAVASCRIPT_SUFFIXES

CODE_SUFFIXES = {".py", ".sh", ".bash", ".rb", ".go", *JAVASCRIPT_SUFFIXES}
_WORD = re.compile(r"\w+")
_IN_TEMPLATE = re.compile(r"""\benv(?:\.|\[\\?["'])(\w+)""")
_IMPORTED = re.compile(
    r"""^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+import[ \t]*(\([^)]*|.*)|import[ \t]+([\w., \t]+)(?:[#;].*)?$)"""
    r"""|\b(?:from|import|require)[ (]*["']([^"'\n]+)["']""",
    re.MULTILINE,
)
_FILE_NAME = re.compile(r"[\w./-]+\.\w+")
# These describe a machine or hold the way into the store. A worker has its own.
_STAY_HERE = re.compile(
    r"(PATH|HOME|USER|LOGNAME|SHELL|PWD|OLDPWD|TMPDIR|TEMP|TMP|HOSTNAME|LANG|TERM|VIRTUAL_ENV|PROMPTFOO_PYTHON|_)$"
    r"|(PYTHON(PATH|HOME)|NODE_PATH)$|(LD|DYLD|LC|XDG|SSH|CONDA|CUDA|RAY|PASSBAR)_"
)


class Needs:
    def __init__(self, plan: Plan, files: Iterable[Path]) -> None:
        """`files` are those that the plan's code may import."""
        self._plan, self._folder = plan, Path(plan.folder).absolute()
        # What the plan names, wherever it is, and the code that this imports or names in turn.
        self.files: set[Path] = set()
        self._words: set[str] = set()
        self._packages: set[str] = set()
        self._modules: dict[str, list[Path]] = defaultdict(list)
        self._offer(files)
        inline, named = set(), set()
        for script in _scripts(plan):
            inline.add(script.code)
            named.update(_arguments(script.code) if script.language == "command" else [script.path])
        for spec in providers_of(plan):
            if spec.id.startswith("exec:"):
                inline.add(spec.id)
                named.update(_arguments(spec.id.removeprefix("exec:")))
            elif spec.id.startswith((FILE_PREFIX, "python:")):
                named.add(split_reference(spec.id.removeprefix("python:"))[0])
        for name in filter(None, named):
            self._follow(self._folder / name)
        for code in inline:
            self._read(code, self._folder)

    def _offer(self, files: Iterable[Path]) -> None:
        for file in files:
            if file.suffix in CODE_SUFFIXES:
                self._modules[file.parent.name if file.stem in ("__init__", "index") else file.stem].append(file)

    def _follow(self, first: Path) -> None:
        file = Path(os.path.normpath(first))
        if file in self.files or not os.path.isfile(file):  # noqa: PTH113  Path.is_file raises for a long word.
            return
        self.files.add(file)
        if not file.is_relative_to(self._folder):
            self._offer([*file.parent.glob("*"), *file.parent.glob("[!.]*/*")])
        with contextlib.suppress(UnicodeDecodeError):
            if file.suffix in CODE_SUFFIXES or not file.suffix:
                self._read(file.read_text("utf-8"), file.parent)

    def _read(self, code: str, folder: Path) -> None:
        self._words.update(_WORD.findall(code))
        for module, members, modules, specifier in _IMPORTED.findall(code):
            self._packages.update(re.findall(r"[a-z]+", f"{module} {modules} {specifier}"))
            for name in re.findall(r"[\w-]+", f"{module} {members} {modules} {specifier}"):
                for file in self._modules.pop(name, ()):
                    self._follow(file)
        for name in set(_FILE_NAME.findall(code)):
            if Path(name).suffix in CODE_SUFFIXES and not Path(name).is_absolute():
                self._follow(folder / name)

    def variables(self) -> dict[str, str]:
        """Those that the suite sets or names, and those of a package that it imports: OPENAI_* for `openai`."""
        plan = self._plan
        named = self._words | set(plan.source.get("config", {}).get("env") or ())
        for templates in (plan.targets, *((case.checks, case.setup.prefix, case.setup.suffix) for case in plan.cases)):
            named.update(_IN_TEMPLATE.findall(msgspec.json.encode(templates).decode()))
        families = (self._packages - sys.stdlib_module_names) | {"promptfoo"}
        return {
            name: value
            for name, value in plan.environment().items()
            if (name in named or name.partition("_")[0].lower() in families) and not _STAY_HERE.match(name)
        }


def _arguments(command: str) -> list[str]:
    return [word.strip("\"'") for word in command.split()]


def _scripts(plan: Plan) -> Iterator[Script]:
    seen: set[int] = set()

    def within(value: Any) -> Iterator[Script]:
        if isinstance(value, Script):
            yield value
        elif isinstance(value, msgspec.Struct | tuple) and id(value) not in seen:
            seen.add(id(value))
            for part in value if isinstance(value, tuple) else msgspec.structs.astuple(value):
                yield from within(part)

    yield from plan.filters.values()
    for item in (*plan.targets, *plan.cases):
        yield from within(item)
    for case in plan.cases:
        yield from case.setup.var_scripts.values()
