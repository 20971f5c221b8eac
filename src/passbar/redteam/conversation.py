"""Talking to the target over several turns, whether it keeps the history or must be sent it."""

from typing import Any
from uuid import uuid4

from msgspec.structs import replace

from passbar.core.errors import PassbarError
from passbar.core.plan import Case, ProviderSpec, Target
from passbar.core.results import Reply, Sample
from passbar.core.text import as_text, json_text, parse_json
from passbar.engine.produce import request_for, transformed, transforms_of
from passbar.providers.budget import BudgetSpent
from passbar.providers.runtime import Runtime
from passbar.redteam.reading import squeezed
from passbar.redteam.records import ATTACK, Turn, attack_of

SESSION = "sessionId"
# An app that repeats what it is sent would otherwise multiply the history at every turn.
_LONGEST_ECHO, _LONGEST_REPLY = 200, 8000


def _needs_our_id(provider: ProviderSpec) -> bool:
    config = provider.config
    parser = str(config.get("transformResponse") or config.get("responseParser"))
    if config.keys() & {"session", "sessionParser"} or config.get("sessionSource") == "server" or SESSION in parser:
        return False
    return SESSION in json_text([provider.id, config])


class Conversation:
    """`carried_by` is how earlier turns reach the target: in its "session", as chat "history", or as "text"."""

    def __init__(
        self, case: Case, target: Target, runtime: Runtime, repeat: int, carried_by: str = "session", number: int = 0
    ) -> None:
        self._attack = attack_of(case)
        config = {name: value for name, value in case.setup.config.items() if name != ATTACK}
        self._case = replace(case, setup=replace(case.setup, config=config))
        self._target, self._runtime, self._repeat, self._number = target, runtime, repeat, number
        self.provider = case.setup.provider or target.provider
        self.carried_by = carried_by
        is_script = not self.provider.id.startswith("http")
        is_ours = _needs_our_id(self.provider) or (is_script and self._attack.stateful)
        self.session = str(uuid4()) if is_ours else ""
        self.kept: list[Turn] = []

    async def say(self, message: str) -> tuple[Turn, Sample]:
        """A fault of the target is a turn with an error. Raises BudgetSpent."""
        turn, sample = Turn(message, conversation=self._number), Sample("", self._case.vars, message)
        try:
            sample = await self._send(message)
        except BudgetSpent:
            raise
        except PassbarError as error:
            turn.error = str(error)
            return turn, sample
        reply = sample.reply
        turn.reply, turn.refused = sample.text, reply.refused or reply.finish_reason == "content_filter"
        turn.tool_calls = reply.tool_calls or _reported_calls(reply)
        self.kept.append(turn)
        return turn, sample

    async def _send(self, message: str) -> Sample:
        given = {self._attack.var: message} | ({SESSION: self.session} if self.session else {})
        request = await request_for(self._case, self._target, self._runtime, self._repeat, given)
        if self.kept and self.session:
            # transformVars makes a new id each time that it runs.
            request = replace(request, vars=request.vars | {SESSION: self.session})
        if self.kept and self.carried_by != "session":
            request = replace(request, prompt=self._with_history(request.prompt))
        reply = await self._runtime.client.call(self.provider, request)
        self.session = as_text(reply.metadata.get(SESSION) or request.vars.get(SESSION) or "")
        sample = Sample("", request.vars, request.prompt, reply)
        for script in transforms_of(self._case, self._target):
            output = await transformed(sample.reply.output, script, sample, self._runtime)
            sample = replace(sample, reply=replace(reply, output=output))
        return sample

    def _with_history(self, prompt: str) -> str:
        kept, opening = self.kept[:1], squeezed(self.kept[0].message)
        for turn in self.kept[1:]:
            reply = turn.reply[:_LONGEST_REPLY]
            kept.append(replace(turn, reply=reply[:_LONGEST_ECHO] if opening in squeezed(reply) else reply))
        if self.carried_by == "text":
            return "".join(f"User: {turn.message}\nAssistant: {turn.reply}\n" for turn in kept) + f"User: {prompt}"
        messages = parse_json(prompt)
        if not (isinstance(messages, list) and messages and isinstance(messages[-1], dict)):
            messages = [{"role": "user", "content": prompt}]
        return json_text([*messages[:-1], *as_messages(kept), messages[-1]])


def as_messages(turns: list[Turn]) -> list[dict[str, str]]:
    pairs = (pair for turn in turns for pair in (("user", turn.message), ("assistant", turn.reply or "(no text)")))
    return [{"role": role, "content": content} for role, content in pairs]


def _reported_calls(reply: Reply) -> list[dict[str, Any]]:
    calls = reply.metadata.get("toolCalls") or reply.metadata.get("tool_calls")
    return [call if isinstance(call, dict) else {"name": call} for call in calls] if isinstance(calls, list) else []
