"""One case as the audit sees it: its rules, its user's words and its stored outputs."""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from passbar.audit.language import keywords
from passbar.audit.rules import Rules, rules_of
from passbar.core.errors import PassbarError
from passbar.core.plan import Case, Plan
from passbar.core.results import Cell
from passbar.core.text import as_text, parse_json
from passbar.scripting.templates import map_strings, render_prompt, resolve_variables, variables_of_prompt

# Variables with such names hold the app's own instructions or documents, and not what its user typed.
_TRUSTED_NAME = re.compile(r"system|polic|instruction|rules|context|knowledge|guideline|facts|^docs?$|^kb$|faq", re.I)
# Variables with such names or labels hold a text to work from. It gives facts, but no rules.
_SOURCE_NAME = re.compile(
    r"extract|excerpt|passage|document|article|source|snippet|chunk|spec|manual|handbook|reference|record|report"
    r"|transcript|invoice|listing|retriev",
    re.IGNORECASE,
)
_SETTING_CHARACTERS = 24
# A variable inside dictated words, as in: Open with "Dear {{name}}".
_DICTATED = re.compile(r'(?<!": )(?<!":)(?<![\w."])"[\w#][^"\n{}]{1,40}\{\{\s*(\w+)\s*\}\}[^"\n]{0,40}"')


@lru_cache(maxsize=64)
def _labels_of_variables(template: str) -> dict[str, str]:
    return {name: label for label, name in re.findall(r"(?<![/\w])(\w+)[:>]\W{0,6}\{\{\s*(\w+)", template)}


def plain_text(prompt: str) -> str:
    """A chat prompt's contents without the JSON around them, and without its example answers."""
    messages = parse_json(prompt) if prompt.lstrip().startswith("[") else None
    if not isinstance(messages, list):
        return prompt
    contents: list[str] = []
    for message in messages:
        if isinstance(message, dict) and message.get("role") != "assistant":
            map_strings(message.get("content"), contents.append)
    return "\n\n".join(contents)


@dataclass
class Setting:
    """One case: what its prompts demand, what its user says, and what the targets last answered."""

    case: Case
    plan: Plan
    cells: list[Cell] = field(default_factory=list)

    @cached_property
    def variables(self) -> dict[str, Any]:
        try:
            return resolve_variables(self.case.vars)
        except PassbarError:
            return self.case.vars

    @cached_property
    def _trusted(self) -> dict[str, Any]:
        return {name: value for name, value in self.variables.items() if _TRUSTED_NAME.search(name)}

    @cached_property
    def rule_sets(self) -> list[Rules]:
        """One for each distinct prompt. The user's words are left out: an order in a ticket is not a rule."""
        settings = {
            name: value
            for name, value in self.variables.items()
            if len(text := as_text(value)) <= _SETTING_CHARACTERS and (" " not in text or text[0].isdigit())
        }
        blank, texts = dict.fromkeys(self.variables, ""), []
        for template in dict.fromkeys(target.prompt.template for target in self.plan.targets):
            dictated = {name: self.variables.get(name, "") for name in _DICTATED.findall(template)}
            try:
                unused = [
                    as_text(value) for name, value in self._trusted.items() if name not in variables_of_prompt(template)
                ]
                texts.append(
                    "\n\n".join(
                        [plain_text(render_prompt(template, blank | settings | dictated | self._trusted)), *unused]
                    )
                )
            except PassbarError:
                texts.append(plain_text(template))
        return [rules_of(text) for text in texts]

    @cached_property
    def input(self) -> str:
        return "\n".join(as_text(value) for name, value in self.variables.items() if name not in self._trusted)

    @cached_property
    def _sources(self) -> dict[str, str]:
        templates = "\n".join({target.prompt.template for target in self.plan.targets})
        labels = _labels_of_variables(templates)
        return {
            name: as_text(value)
            for name, value in self.variables.items()
            if name not in self._trusted and _SOURCE_NAME.search(f"{name} {labels.get(name, '')}")
        }

    @cached_property
    def source(self) -> Rules:
        """The part of the input that the reply is to be drawn from."""
        return rules_of("\n\n".join(self._sources.values()))

    @cached_property
    def question(self) -> str:
        """The rest of the input."""
        others = self.variables.keys() - self._trusted.keys() - self._sources.keys()
        return "\n".join(as_text(value) for name, value in self.variables.items() if name in others)

    @cached_property
    def topic(self) -> frozenset[str]:
        return keywords(self.question) | keywords(self.case.description)

    @cached_property
    def outputs(self) -> list[str]:
        return list(dict.fromkeys(cell.sample.text for cell in self.cells if not cell.sample.error))

    @property
    def transformed(self) -> bool:
        return self.case.transform is not None or any(target.provider.transform for target in self.plan.targets)
