"""Running one code check on made-up replies, through the engine's own `score` step."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, combinations, permutations
from typing import Any

from msgspec.structs import replace

from passbar.audit import filler
from passbar.audit.code_reading import Mentions, read_code
from passbar.audit.documents import Fields, Path, document, fields_of
from passbar.audit.regex_samples import samples_of
from passbar.checks.matching import several_texts
from passbar.core.errors import PassbarError
from passbar.core.files import read_text
from passbar.core.plan import Case, Check
from passbar.core.results import Outcome, Reply, Sample, Score
from passbar.core.text import as_text
from passbar.engine.score import score
from passbar.providers.runtime import Runtime
from passbar.scripting.templates import map_strings, render

SCRIPT_TYPES = ("javascript", "python")
LIST_TYPES = ("contains-all", "contains-any", "icontains-all", "icontains-any")
TEXT_TYPES = ("contains", "icontains", "starts-with", "equals", *LIST_TYPES)
PROBED_TYPES = (*TEXT_TYPES, *SCRIPT_TYPES, "regex", "word-count", "is-json", "contains-json")
MOST_COMBINED = 8
# A script that can reach a model or a service is not run on hundreds of probes.
_CALLS_OUT = re.compile(
    r"\b(?:openai|anthropic|litellm|genai|boto3|requests|httpx|aiohttp|urllib|socket|subprocess|fetch|axios|child_process"
    r"|transformers|langchain\w*|ollama|deepeval|ragas|passbar)\b|\bhttps?['\"]"
)


def source_of(check: Check, runtime: Runtime, variables: dict[str, Any]) -> str:
    if check.script is None:
        return ""
    if check.script.path:
        return read_text(runtime.folder / check.script.path)
    return render(check.script.code, variables) if "{{" in check.script.code else check.script.code


class Probe:
    """A check with its variables filled in. Verdicts are remembered, and equal checks share one."""

    def __init__(self, check: Check, case: Case, variables: dict[str, Any], runtime: Runtime) -> None:
        self.check = check
        self.value = map_strings(check.value, lambda text: render(text, variables))
        self.source = source_of(check, runtime, variables)
        self._case = replace(case, checks=(replace(check, transform=None),))
        self.variables, self._runtime = variables, runtime
        self._scores: dict[str, Score] = {}
        # The field of a JSON reply that each text is put in, if it is not the whole reply.
        self.field: Path = ()
        # Set once a probe runs out of time. Each further one could take as long, so none is run.
        self.timeout: Score | None = None

    @property
    def runnable(self) -> bool:
        supplied_by_script = self.check.script is not None and self.check.type not in SCRIPT_TYPES
        return self.check.type in PROBED_TYPES and not supplied_by_script and not _CALLS_OUT.search(self.source)

    async def score(self, text: str) -> Score:
        if text in self._scores:
            return self._scores[text]
        if self.timeout:
            return self.timeout
        reply = document({self.field: text}) if self.field else text
        [result] = await score(Sample("", self.variables, reply=Reply(reply)), self._case, self._runtime)
        if result.outcome is Outcome.ERROR and "timed out" in result.reason:
            self.timeout = result
        if len(text) < 2000:
            self._scores[text] = result
        return result

    async def passes(self, text: str) -> bool:
        return (await self.score(text)).outcome is Outcome.PASS

    async def first(self, texts: Iterable[str], passing: bool = True) -> str | None:
        """The first text that passes, or with `passing` false, that does not."""
        for text in texts:
            if await self.passes(text) == passing:
                return text
        return None

    @cached_property
    def mentions(self) -> Mentions:
        check, value = self.check, self.value
        if script := check.script:
            return read_code(self.source, script.language, script.path and (script.function or "get_assert"))
        if check.type == "regex":
            counts = re.findall(r"(?<=[{,])\d+(?=[,}])", as_text(value))
            return Mentions(patterns=[(as_text(value), "")], numbers=[float(count) for count in counts])
        if check.type == "word-count":
            bounds = value.values() if isinstance(value, dict) else [value]
            return Mentions(numbers=[float(n) for n in bounds if str(n).isdigit()], operations={"split"})
        if check.type in TEXT_TYPES:
            try:
                return Mentions(several_texts(value) if check.type in LIST_TYPES else [as_text(value)])
            except PassbarError:
                pass
        return Mentions(computes=True)

    @property
    def fields(self) -> Fields | None:
        script = self.check.script
        return fields_of(self.source, script.language) if script and not script.path else None

    @cached_property
    def on_text(self) -> "Probe":
        """For a script that reads one field of a JSON reply, the same check as a check of that field's text."""
        fields = self.fields
        if fields is None or len(fields.paths) > 1:
            return self
        view = Probe(self.check, self._case, self.variables, self._runtime)
        view.mentions, view.field = fields.mentions, fields.paths[0]
        return view

    @cached_property
    def exact_texts(self) -> list[str]:
        """The words that the check looks for, as it spells them."""
        spelt = (sample for pattern in self.mentions.patterns for sample in samples_of(*pattern).exact)
        return [text for text in dict.fromkeys([*self.mentions.strings, *spelt]) if text.strip()]

    @cached_property
    def loose_texts(self) -> list[str]:
        """Stand-ins for what its patterns describe, and the separators that it splits at."""
        described = (sample for pattern in self.mentions.patterns for sample in chain(*samples_of(*pattern)[:2]))
        return [text for text in dict.fromkeys([*self.mentions.strings, *described]) if text not in self.exact_texts]

    @property
    def texts(self) -> list[str]:
        return [*self.exact_texts, *(text for text in self.loose_texts if text.strip())]

    @property
    def whole_replies(self) -> list[str]:
        """Every reply that passes, if the check spells them all out."""
        if self.check.name == "equals" and isinstance(self.value, str):
            return self.exact_texts
        is_a_choice = self.check.name == "regex" and re.fullmatch(
            r"\^(?:\((?:\?:)?[\w |-]+\)|[\w -]+)\$", str(self.value)
        )
        return self.exact_texts if is_a_choice and len(self.exact_texts) == str(self.value).count("|") + 1 else []

    @property
    def edge(self) -> str | None:
        """The end of the reply that it looks at, if it looks at just one."""
        names = {self.check.type, *(name.lower() for name in self.mentions.operations)}
        at_start = bool(names & {"starts-with", "startswith"})
        return None if at_start == ("endswith" in names) else "start" if at_start else "end"

    @property
    def sizes(self) -> list[int]:
        # A script may return a count for its threshold to judge.
        counts = {"length", "size", "len", "count", "sum", "indexOf", "find", "search"} & self.mentions.operations
        counted = [limit] if counts and (limit := self.check.threshold or 0) > 1 else []
        return sorted({int(number) for number in (*self.mentions.numbers, *counted)})

    def candidates(self) -> Iterator[str]:
        """Replies that between them try each thing that the check mentions, likeliest to tell first."""
        texts = self.texts
        yield from (filler.UNRELATED, " ".join(texts), "", *texts)
        yield from self._of_each_size(["", " ".join(texts)] if texts else [""], filler.UNITS[:2])
        for text in texts:
            yield from (f"{text} {filler.UNRELATED}", f"{filler.UNRELATED} {text}", f"Lorem {text} ipsum.")
            yield from (text.lower(), text.upper(), f"{text} {text} {text}")
        yield from (filler.UNRELATED.upper(), filler.UNRELATED.lower(), f" {filler.UNRELATED}\n", "x", "0", "{}", "[]")
        yield from (f"{sign}{size + step}" for size in self.sizes[:2] for step in (1, -1) for sign in ("", "$"))
        yield from (f"{filler.UNRELATED}\n\n{filler.UNRELATED}", "é 日本 🙂", filler.words(5000))
        yield from self._of_each_size(["", *texts[:MOST_COMBINED]], filler.UNITS[:6])
        for count in self._near_sizes():
            for text in (*texts[:MOST_COMBINED], *self.loose_texts[:MOST_COMBINED]) if count < 5000 else ():
                yield from (text.join(["lorem"] * count), " ".join([text] * count), text * count)
        yield from arrangements(texts)

    def _near_sizes(self) -> list[int]:
        return sorted({max(size + step, 0) for size in self.sizes[:MOST_COMBINED] for step in (-1, 0, 1, 2)})

    def _of_each_size(self, openings: list[str], units: tuple[str, ...]) -> Iterator[str]:
        for unit in units:
            for opening in openings:
                for count in self._near_sizes():
                    yield from filler.sized(unit, count, opening)

    async def witness(self) -> str | None:
        """A reply that passes."""
        if "_witness" not in vars(self):
            self._witness = await self.first(self.candidates())
        return self._witness


def arrangements(texts: list[str]) -> Iterator[str]:
    """Each subset of the texts as one reply: in every order if it is small, else forwards and backwards."""
    for size in range(2, min(len(texts), MOST_COMBINED) + 1):
        for subset in combinations(texts[:MOST_COMBINED], size):
            for order in permutations(subset) if size <= 3 else (subset, subset[::-1]):
                yield " ".join(order)
                if size == 2:
                    yield from ("\n".join(order), "".join(order))
