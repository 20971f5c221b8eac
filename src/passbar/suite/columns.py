"""A suite's columns: each provider with each prompt that it takes."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from passbar.core.errors import Location, did_you_mean
from passbar.core.files import FILE_PREFIX, is_file_reference, split_reference
from passbar.core.plan import Prompt, ProviderSpec, Target
from passbar.suite.config_files import Config, each, moved_path, relative_to
from passbar.suite.prompts import load_prompts
from passbar.suite.providers import ProviderLoader
from passbar.suite.reader import Reader, listed, matching_files
from passbar.suite.selection import Selection

_LONGEST_PATH = 250


def suite_prompts(configs: Sequence[Config], selection: Selection, reader: Reader) -> list[Prompt]:
    if selection.model_outputs:
        return [Prompt("{{output}}", "output", where=Location("--model-outputs"))]
    if selection.prompts:
        return load_prompts(
            [from_working_folder(item, reader) for item in selection.prompts], Location("--prompts"), reader
        )
    written = list(each(configs, "prompts"))
    if not written:
        return load_prompts(None, configs[0].top, reader)
    prompts: list[Prompt] = []
    for raw, where, config in written:
        earlier = {(prompt.template, prompt.script) for prompt in prompts}
        for prompt in load_prompts(_moved_prompts(raw, where, config.offset, reader), where, reader):
            if (prompt.template, prompt.script) not in earlier:
                is_unnamed = earlier and re.fullmatch(r"prompt \d+", prompt.name)
                prompts.append(replace(prompt, name=f"prompt {len(prompts) + 1}") if is_unnamed else prompt)
    return prompts


def _moved_prompts(raw: Any, where: Location, offset: str, reader: Reader) -> Any:
    """A prompt may name its file with no `file://`, so only here can it be told from text."""
    if not offset:
        return raw
    if isinstance(raw, dict) and not raw.keys() & {"id", "raw"}:
        return {
            moved_path(source, offset)
            if is_file_reference(source) or _names_file(source, reader.folder / offset)
            else source: label
            for source, label in raw.items()
        }
    items = [item for item, _ in listed(raw, where)]
    return [
        moved_path(item, offset) if not is_file_reference(item) and _names_file(item, reader.folder / offset) else item
        for item in items
    ]


def _names_file(source: Any, folder: Path) -> bool:
    if not isinstance(source, str) or "{{" in source or "\n" in source or len(source.encode()) > _LONGEST_PATH:
        return False
    path = folder / split_reference(source)[0]
    return bool(path.suffix and matching_files(path))


def from_working_folder(source: str, reader: Reader) -> str:
    """A path on the command line, as the suite would write it. Anything else is left as it is."""
    if not (is_file_reference(source) or _names_file(source, Path())):
        return source
    return FILE_PREFIX + relative_to(Path(source.removeprefix(FILE_PREFIX)), reader.folder)


def suite_targets(
    configs: Sequence[Config], selection: Selection, prompts: list[Prompt], loader: ProviderLoader, reader: Reader
) -> list[Target]:
    targets = []
    for spec in _providers(configs, selection, loader, reader):
        wanted = loader.prompt_filter(spec)
        for pattern in wanted or ():
            if prompts and not any(prompt.is_among([pattern]) for prompt in prompts):
                hint = did_you_mean(pattern, [prompt.name for prompt in prompts])
                where = next(place for other, place in loader.places if other is spec)
                reader.problem(where, f'this provider asks for the prompt "{pattern}", and none is called that.{hint}')
        targets += [Target(spec, prompt) for prompt in prompts if prompt.is_among(wanted)]
    return targets


def _providers(
    configs: Sequence[Config], selection: Selection, loader: ProviderLoader, reader: Reader
) -> list[ProviderSpec]:
    if selection.model_outputs:
        return loader.columns("echo", Location("--model-outputs"))
    written = [*each(configs, "providers"), *each([one for one in configs if not one.entry.providers], "targets")]
    for config in configs:
        if config.entry.providers and config.entry.targets and config.entry.providers != config.entry.targets:
            reader.problem(
                config.place("targets"), "`targets` is another name for `providers`. Put them all under one."
            )
    specs: list[ProviderSpec] = []
    for raw, where, _ in written:
        earlier = list(specs)
        specs += [spec for spec in loader.columns(raw, where) if spec not in earlier]
    if not selection.providers:
        return specs if written else loader.columns(None, configs[0].top)
    # A name that the suite defines brings its settings with it.
    return [
        spec
        for name in selection.providers
        for spec in [spec for spec in specs if name in (spec.label, spec.id)]
        or loader.columns(from_working_folder(name, reader), Location("--providers"))
    ]
