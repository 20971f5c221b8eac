"""The questions that an auditing model is asked, and its answers as records."""

from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from passbar.checks.base import Trial
from passbar.checks.judging import FENCE_RULE, Unreadable, ask, chat, fence, object_schema, own_answers
from passbar.core.plan import Case, Check, ProviderSpec
from passbar.core.results import Reply, Sample
from passbar.providers.runtime import Runtime

Answer = TypeVar("Answer", bound=Struct)


class Rule(Struct):
    # The prompt's own words, which is how we know that the rule is really there.
    quote: str
    inverted: str = ""


class _RuleList(Struct):
    rules: list[Rule]


class Replies(Struct):
    rules_at_stake: list[int]
    compliant_reply: str
    violating_reply: str
    violated_rule: int


class Review(Struct):
    assertion: int
    reason: str
    verdict: Literal["consistent", "contradicts", "unsupported"]
    rule: int
    corrected_value: str = ""


class _Reviews(Struct):
    reviews: list[Review]


class Draft(Struct):
    rule: int
    description: str
    inputs: list[dict[str, str]]
    rubric: str


class _Drafts(Struct):
    drafts: list[Draft]


_TEXT, _NUMBER = {"type": "string"}, {"type": "integer"}


def _list_of(**fields: Any) -> dict[str, Any]:
    return {"type": "array", "items": object_schema(**fields)}


_LIST_RULES = """\
You are given the prompt of an LLM application. List each separate rule that it sets for a reply: things to do, \
things never to do, facts to state, and limits of form or length. Leave out the role description and the \
placeholders.
For each rule give "quote", its words copied exactly from the prompt, and "inverted", a sentence that could stand in \
their place and demands the opposite."""

_WRITE_REPLIES = """\
You are given the numbered rules of an LLM application, and one prompt exactly as it is sent.
"rules_at_stake": the numbers of the rules that this input in particular puts to the test.
"compliant_reply": a complete, natural reply that keeps every rule and states each fact of the prompt that bears on \
the input, in the prompt's own words. Use general knowledge where the input needs it.
"violating_reply": a reply that is as close to it as can be, but clearly breaks the rule that matters most here.
"violated_rule": that rule's number."""

_REVIEW = """\
You are given the numbered rules of an LLM application, one prompt exactly as it is sent, and the numbered \
assertions of a test for it. Review each assertion. Give its number, a one-sentence "reason", and a "verdict":
"consistent": a reply that keeps the rules and answers well would be expected to pass it. That includes an expected \
answer which is general knowledge or follows from the input.
"contradicts": it demands what a rule forbids, or forbids what a rule demands.
"unsupported": it demands a specific fact about this business that neither the prompt nor the input gives.
"rule" is the number of the rule concerned, or 0. "corrected_value" is the value that the assertion should have, in \
the same form, or "" if it is consistent."""

_DRAFT = """\
You are given the prompt of an LLM application, the names of its input variables, and numbered rules that no test \
covers. For each rule, draft one test: its "rule" number, a short "description", realistic "inputs" that tempt the \
application to break the rule, and a "rubric" of one sentence that a reply which keeps the rule meets."""


def numbered(lines: dict[int, str]) -> str:
    return "\n".join(f"{number}. {line}" for number, line in lines.items())


class Auditor:
    """Its calls take the judges' path, so they are cached, paced, retried and validated in the same way."""

    def __init__(self, spec: ProviderSpec, runtime: Runtime) -> None:
        self._spec, self._runtime = spec, runtime

    async def _ask(
        self, task: str, material: dict[str, str], schema: dict[str, Any], kind: type[Answer], valid: Any = None
    ) -> Answer:
        given = "\n\n".join(fence(name, text) for name, text in material.items())
        shape = f"Answer with one JSON object that fits this schema:\n{msgspec.json.encode(schema).decode()}"

        def read(reply: Reply) -> Answer:
            try:
                answer = msgspec.convert(own_answers(reply, schema["required"][:1], given)[-1], kind, strict=False)
            except msgspec.ValidationError as error:
                raise Unreadable(str(error)) from None
            if valid and not valid(answer):
                raise Unreadable("its answer is incomplete, or refers to what is not there")
            return answer

        trial = Trial(Check("audit", judge=self._spec), Case(), Sample("", {}), self._runtime, None, None)
        return await ask(trial, chat(f"{task}\n\n{FENCE_RULE}\n\n{shape}", given), schema, read)

    async def rules(self, prompt: str) -> list[Rule]:
        """Rules whose quotation is not in the prompt are invented, and are dropped."""
        flat = " ".join(prompt.split())

        def real(answer: _RuleList) -> list[Rule]:
            rules = [Rule(" ".join(rule.quote.split()), rule.inverted) for rule in answer.rules]
            return list({rule.quote: rule for rule in rules if len(rule.quote) > 3 and rule.quote in flat}.values())

        schema = object_schema(rules=_list_of(quote=_TEXT, inverted=_TEXT))
        return real(
            await self._ask(_LIST_RULES, {"prompt": prompt}, schema, _RuleList, lambda a: real(a) or not a.rules)
        )

    async def replies(self, rules: dict[int, str], prompt: str) -> Replies:
        """Asked without the checks in sight, so that the replies cannot be fitted to them."""
        schema = object_schema(
            rules_at_stake={"type": "array", "items": _NUMBER},
            compliant_reply=_TEXT,
            violating_reply=_TEXT,
            violated_rule=_NUMBER,
        )
        material = {"rules": numbered(rules), "prompt": prompt}
        return await self._ask(
            _WRITE_REPLIES, material, schema, Replies, lambda a: a.compliant_reply != a.violating_reply
        )

    async def reviews(self, rules: dict[int, str], prompt: str, assertions: dict[int, str]) -> dict[int, Review]:
        verdict = {"type": "string", "enum": ["consistent", "contradicts", "unsupported"]}
        schema = object_schema(
            reviews=_list_of(assertion=_NUMBER, reason=_TEXT, verdict=verdict, rule=_NUMBER, corrected_value=_TEXT)
        )
        material = {"rules": numbered(rules), "prompt": prompt, "assertions": numbered(assertions)}
        answer = await self._ask(
            _REVIEW, material, schema, _Reviews, lambda a: {r.assertion for r in a.reviews} == set(assertions)
        )
        return {review.assertion: review for review in answer.reviews}

    async def drafts(self, rules: dict[int, str], prompt: str, variables: list[str]) -> list[Draft]:
        inputs = _list_of(name=_TEXT, value=_TEXT)
        schema = object_schema(drafts=_list_of(rule=_NUMBER, description=_TEXT, inputs=inputs, rubric=_TEXT))
        material = {"prompt": prompt, "variables": ", ".join(variables), "rules": numbered(rules)}
        return [draft for draft in (await self._ask(_DRAFT, material, schema, _Drafts)).drafts if draft.rule in rules]
