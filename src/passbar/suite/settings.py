"""The parts of a suite that say how it is run and reported, merged over its files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from passbar.core.errors import Location, PassbarError
from passbar.core.files import FILE_PREFIX, is_file_reference
from passbar.core.plan import DerivedMetric, Script, Settings
from passbar.engine.derived import Formula
from passbar.engine.extensions import EXTENSION
from passbar.providers.client import env_number
from passbar.scripting.filters import load_filters
from passbar.scripting.host import load_script
from passbar.scripting.templates import show
from passbar.suite.columns import from_working_folder
from passbar.suite.config_files import Config, each, moved_path
from passbar.suite.format import CommandLineEntry, DerivedMetricEntry, EvaluateOptionsEntry
from passbar.suite.reader import AnyEntry, Reader, listed


def merged_options(configs: Sequence[Config], field: str, kind: type[AnyEntry], what: str, reader: Reader) -> AnyEntry:
    merged, names = kind(), dict(zip(kind.__struct_encode_fields__, kind.__struct_fields__, strict=True))
    for raw, where, _ in each(configs, field):
        entry = reader.entry(raw, kind, where, what)
        given = [name for key, name in names.items() if isinstance(raw, dict) and key in raw]
        merged = replace(merged, **{name: getattr(entry, name) for name in given})
    return merged


def call_settings(options: EvaluateOptionsEntry, flags: CommandLineEntry, env: dict[str, str]) -> Settings:
    timeout_ms = options.timeout_ms or env_number(env, "PROMPTFOO_EVAL_TIMEOUT_MS", 0)
    run_ms = options.max_eval_time_ms or env_number(env, "PROMPTFOO_MAX_EVAL_TIME_MS", 0)
    return Settings(
        cache=options.cache and flags.cache and env.get("PROMPTFOO_CACHE_ENABLED", "").lower() not in ("false", "0"),
        max_concurrency=flags.max_concurrency or options.max_concurrency,
        timeout_s=timeout_ms / 1000 or None,
        delay_ms=flags.delay or options.delay or env_number(env, "PROMPTFOO_DELAY_MS", 0),
        max_run_s=run_ms / 1000 or None,
    )


def output_paths(configs: Sequence[Config], flags: CommandLineEntry) -> list[Path]:
    written = [flags.output] if flags.output else [config.entry.output_path for config in configs]
    names = (name for paths in written for name, _ in listed(paths or None, Location()))
    return [Path(name.removeprefix(FILE_PREFIX)) for name in dict.fromkeys(names)]


def tags(configs: Sequence[Config]) -> dict[str, str]:
    found: dict[str, str] = {}
    for raw, where, _ in each(configs, "tags"):
        found |= (
            {key: show(value) for key, value in raw.items()}
            if isinstance(raw, dict)
            else {show(tag): "" for tag, _ in listed(raw, where)}
        )
    return found


def template_filters(configs: Sequence[Config], reader: Reader) -> dict[str, Script]:
    files: dict[str, str] = {}
    place = configs[0].top
    for raw, where, config in each(configs, "nunjucks_filters"):
        files |= {
            name: path if is_file_reference(path) else moved_path(path, config.offset) for name, path in raw.items()
        }
        place = where if raw else place
    with reader.at(place):
        return load_filters(files, reader.folder, reader.env)
    return {}


def derived_metrics(written: Sequence[tuple[Any, Location]], reader: Reader) -> list[DerivedMetric]:
    metrics = []
    for item, where in written:
        entry = reader.entry(item, DerivedMetricEntry, where, "a derived metric")
        with reader.at(where):
            if not entry.name or entry.value == "":
                raise PassbarError(
                    "a derived metric needs a `name` and a `value`, as in {name: mean, value: tone / __count}."
                )
            if is_file_reference(entry.value):
                raise PassbarError("a derived metric cannot be a function. Write a formula, or use an afterAll hook.")
            Formula(formula := show(entry.value))
            metrics.append(DerivedMetric(entry.name, formula))
    return metrics


def extensions(configs: Sequence[Config], added: Sequence[str], reader: Reader) -> list[Script]:
    written = [one for raw, where, _ in each(configs, "extensions") for one in listed(raw, where)]
    written += [(from_working_folder(source, reader), Location("--extension")) for source in added]
    scripts = []
    for source, where in written:
        with reader.at(where):
            if not is_file_reference(source):
                raise PassbarError("an extension is written file://hooks.py:function, or file://hooks.js:function.")
            scripts.append(load_script(source, reader.folder, EXTENSION, env=reader.env))
    return list(dict.fromkeys(scripts))


def note_unused_blocks(configs: Sequence[Config], flags: CommandLineEntry, reader: Reader) -> None:
    for config in configs:
        entry = config.entry
        if entry.sharing or (flags.share and entry.command_line_options):
            where = config.place("sharing" if entry.sharing else "commandLineOptions")
            reader.warn(where, "Passbar uploads nothing. To share results, write them with -o report.html.")
        if isinstance(entry.tracing, dict) and entry.tracing.get("enabled"):
            reader.warn(config.place("tracing"), "`eval` does not collect traces. `passbar serve` receives them.")
