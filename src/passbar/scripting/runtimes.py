"""Which program runs a script: QuickJS in this process, the user's Node, or the user's Python."""

import os
import re
import sys
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from passbar.core.files import home
from passbar.scripting.errors import ScriptError

_HERE = Path(__file__).parent
# Globals that Node has and the language itself does not.
_NODE_GLOBALS = (
    "process|require|Buffer|URL|URLSearchParams|fetch|Headers|Request|Response|FormData|Blob|AbortController|AbortSignal"
    "|TextEncoder|TextDecoder|setTimeout|setInterval|setImmediate|clearTimeout|structuredClone|crypto|Intl|atob|btoa"
)
_NODE_USE = re.compile(
    rf"(?<![\w$])(?<![^.]\.)({_NODE_GLOBALS})\b(?=\s*[.(\[])|\bglobalThis\.({_NODE_GLOBALS})\b|(?<![\w$.])(import)\s*\("
    r"|\.(localeCompare|toLocale(?:Date|Time)?String)\("
)
_MISSING_GLOBAL = re.compile(rf"ReferenceError: '?({_NODE_GLOBALS})'? is not defined")
_NOT_CODE = re.compile(
    r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`"""
    r"|(?:^|(?<=[(,=:!&|?;{\[])|(?<=return))\s*/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n\[*])+/",
    re.MULTILINE,
)


@lru_cache(maxsize=4096)
def node_feature(code: str) -> str | None:
    """The first thing in a snippet that only Node has. A word in a string, regex or comment does not count."""
    if not _NODE_USE.search(code):
        return None
    bare = _NOT_CODE.sub(lambda text: " ".join(re.findall(r"\$\{.*?\}", text[0])) if text[0][0] == "`" else " ", code)
    for use in _NODE_USE.finditer(bare):
        name = use[use.lastindex or 0]
        if not re.search(rf"\b(?:const|let|var|function)\s+{name}\b", bare):
            return name
    return None


def missed_node(error: ScriptError) -> bool:
    """Whether QuickJS failed for want of something that reading the snippet did not show."""
    return bool(_MISSING_GLOBAL.match(str(error)))


def find_node(env: Mapping[str, str], what: str) -> str:
    import shutil

    if node := shutil.which("node", path=env.get("PATH")):
        return node
    raise ScriptError(f"{what} needs Node, and there is no `node` on the PATH. Install Node 20.6 or later.")


def node_command(env: Mapping[str, str]) -> list[str]:
    from importlib.util import find_spec

    # dukpy is installed for the copy of TypeScript's compiler that it ships, which Node runs.
    dukpy = find_spec("dukpy")
    compiler = Path(dukpy.origin if dukpy and dukpy.origin else "dukpy").parent / "jsmodules/typescriptServices.js"
    arguments = (_HERE / "node/worker.cjs", compiler, home().absolute() / "typescript")
    return [find_node(env, "this script"), *map(str, arguments)]


def find_python(env: Mapping[str, str]) -> str:
    """The interpreter that has the user's packages, which under pipx or uv is not ours."""
    if chosen := env.get("PROMPTFOO_PYTHON"):
        import shutil

        if found := shutil.which(chosen, path=env.get("PATH")):
            return str(Path(found).absolute())
        # A relative path may start at the suite's folder, where workers run.
        if Path(chosen).is_absolute() or Path(chosen).name == chosen:
            raise ScriptError(f'cannot run the Python "{chosen}". Correct PROMPTFOO_PYTHON or pythonExecutable.')
        return chosen
    if active := env.get("VIRTUAL_ENV"):
        return str(Path(active, "Scripts" if os.name == "nt" else "bin", "python"))
    return sys.executable


def python_command(env: Mapping[str, str]) -> list[str]:
    return [find_python(env), str(_HERE / "python_worker.py")]
