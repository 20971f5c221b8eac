"""The text that a provider is sent, from a template or from a function."""

from collections.abc import Mapping
from typing import Any

from passbar.core.plan import Prompt, ProviderSpec
from passbar.core.text import json_text, quoted
from passbar.scripting.errors import ScriptError
from passbar.scripting.host import Hook, ScriptHost
from passbar.scripting.templates import Vars, fill_data, json_document, map_strings, render, render_prompt

# A Python file that is named without a function is run as a program.
PROMPT = Hook("", ("context",))


def is_set(env: Mapping[str, str], name: str) -> bool:
    return env.get(name, "").lower() in ("1", "true", "yes")


async def build_prompt(
    prompt: Prompt,
    variables: Vars,
    provider: ProviderSpec,
    scripts: ScriptHost,
    env: Mapping[str, str],
    prefix: str = "",
    suffix: str = "",
) -> tuple[str, dict[str, Any]]:
    """The prompt's text, and the settings that go with it."""
    scope, literal = {"env": env, **variables}, is_set(env, "PROMPTFOO_DISABLE_TEMPLATING")
    if prompt.script is None:
        template = prefix + prompt.template + suffix
        fill = render if is_set(env, "PROMPTFOO_DISABLE_JSON_AUTOESCAPE") else render_prompt
        return template if literal else fill(template, scope), prompt.config
    built, config = await _call(prompt, variables, provider, scripts)
    # A function has usually put variables into its result, which makes that data and no longer a template.
    document = json_document(built) if isinstance(built, str) else built
    filled = map_strings(
        built if document is None else document, lambda text: text if literal else fill_data(text, variables)
    )
    text = filled if document is None else json_text(filled, indent=2)
    return render(prefix, scope) + text + render(suffix, scope), prompt.config | config


async def _call(
    prompt: Prompt, variables: Vars, provider: ProviderSpec, scripts: ScriptHost
) -> tuple[Any, dict[str, Any]]:
    script = prompt.script
    assert script
    context = {"vars": variables, "provider": {"id": provider.id, "label": provider.label}, "config": prompt.config}
    try:
        if script.language != "javascript" and not script.function:
            built = await scripts.run_program(script, json_text(context))
        else:
            built = await scripts.call(script, PROMPT, context)
    except ScriptError as error:
        raise ScriptError(f"the prompt function {script} failed: {error}") from None
    config = None
    if isinstance(built, dict) and "prompt" in built and built.keys() <= {"prompt", "config"}:
        built, config = built["prompt"], built.get("config")
    if not built or not isinstance(built, str | list | dict) or not isinstance(config, dict | None):
        got = "nothing" if built is None else quoted(built)
        raise ScriptError(f"the prompt function {script} returned {got}. Return text, messages or {{prompt, config}}.")
    return built, config or {}
