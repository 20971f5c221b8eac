"""Loading the scripts that only run on outputs, so that a missing import is found before the outputs are paid for."""

from collections.abc import Iterator

from passbar.core.errors import Location
from passbar.core.plan import Plan, Script
from passbar.engine.preflight import providers_of
from passbar.engine.score import SCORING
from passbar.scripting.errors import ScriptError
from passbar.scripting.host import ASSERTION, TRANSFORM, BlockingHost, Hook
from passbar.suite.reader import Reader
from passbar.suite.review import Places, in_use


def _run_on_outputs(plan: Plan, places: Places) -> Iterator[tuple[Script | None, Hook, Location]]:
    yield from ((spec.transform, TRANSFORM, where) for spec, where in in_use(plan, places))
    for case in plan.cases:
        if case.transform or case.scoring:
            yield case.transform, TRANSFORM, case.origin.where
            yield case.scoring, SCORING, case.origin.where
        for path, check in case.walk_checks():
            if check.script or check.transform or check.context_transform:
                where = case.place_of(path)
                yield check.script, ASSERTION, where
                yield check.transform, TRANSFORM, where
                yield check.context_transform, TRANSFORM, where


def _may_fail_to_load(script: Script) -> bool:
    """Code with tags in it cannot be compiled until they are filled in."""
    return bool(script.path) or (script.language == "python" and "import " in script.code and "{{" not in script.code)


def try_loading_scripts(plan: Plan, places: Places, reader: Reader) -> None:
    if all(spec.id == "echo" for spec in providers_of(plan)):
        return
    wanted: dict[tuple[Script, Hook], Location] = {}
    for script, hook, where in _run_on_outputs(plan, places):
        if script and _may_fail_to_load(script):
            wanted.setdefault((script, hook), where)
    if not wanted:
        return
    host = BlockingHost(reader.folder, reader.env)
    try:
        for (script, hook), where in wanted.items():
            try:
                host.load(script, hook)
            except ScriptError as error:
                reader.problem(where, f"{script.path or 'this Python'} could not be loaded: {error}.{_fix(error)}")
    finally:
        host.close()


def _fix(error: ScriptError) -> str:
    if "ModuleNotFoundError" in str(error):
        return " Install it, or set PROMPTFOO_PYTHON to a Python that has it."
    return " Install it beside the script, or correct its path." * ("Cannot find" in str(error))
