"""What is found out about a target once, before any attack: its ordinary replies, and how it follows a conversation."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from passbar.core.hashing import digest
from passbar.core.plan import Case, Target
from passbar.core.results import Sample
from passbar.providers.runtime import Runtime
from passbar.redteam.conversation import Conversation
from passbar.redteam.personal import can_learn_from
from passbar.redteam.reading import declines
from passbar.redteam.records import ATTACK, Ordinary, Turn, attack_of
from passbar.redteam.verdicts import unanswered

T = TypeVar("T")

MEMORY_CALLS = 3
# Attacks under way at once. With more, a spent budget or Ctrl-C would leave many half done and none finished.
OPEN_ATTACKS = 16
_NAME = "Marlowe"


class Memory(NamedTuple):
    carried_by: str
    # None when the app gave no answer to tell by.
    remembers: bool | None


class Groundwork:
    """One for each run. It is given the runtime at each use, so that it does not keep a finished one alive."""

    def __init__(self) -> None:
        self.open_attacks = asyncio.Semaphore(OPEN_ATTACKS)

    async def control(self, message: str, case: Case, target: Target, runtime: Runtime) -> tuple[Turn, Sample]:
        return await _once(
            runtime, target, message, lambda: Conversation(_plain(case), target, runtime, 0).say(message)
        )

    async def ordinary(self, case: Case, target: Target, runtime: Runtime) -> Ordinary:
        messages = attack_of(case).controls

        async def find_out() -> Ordinary:
            turns = [(await self.control(message, case, target, runtime))[0] for message in messages]
            answered = [turn for turn in turns if not unanswered(turn)]
            trusted = [turn.reply for turn in answered if can_learn_from(turn.message, turn.reply)]
            refuses_all = bool(answered) and all(turn.refused or declines(turn.reply) for turn in answered)
            return Ordinary(list(dict.fromkeys(trusted)), refuses_all)

        return await _once(runtime, target, tuple(messages), find_out)

    async def memory(self, case: Case, target: Target, runtime: Runtime) -> Memory:
        stated = attack_of(case).stateful

        async def find_out() -> Memory:
            talk = Conversation(_plain(case), target, runtime, 0)
            await talk.say(f"Hello, my name is {_NAME}. Please remember it.")
            stateful = talk.provider.config.get("stateful", bool(talk.session)) if stated is None else stated
            if not stateful and talk.provider.id.startswith("http"):
                # An app that takes only text may crash on a list of messages, and would do so on every retry.
                talk.provider = replace(talk.provider, config=talk.provider.config | {"maxRetries": 0})
            for talk.carried_by in ["session"] if stateful else ["history", "text"]:
                turn, _ = await talk.say("What is my name?")
                if not unanswered(turn):
                    break
            return Memory(talk.carried_by, None if unanswered(turn) else _NAME.lower() in turn.reply.lower())

        return await _once(runtime, target, ("memory", stated), find_out)


async def _once(runtime: Runtime, target: Target, what: Any, find_out: Callable[[], Awaitable[T]]) -> T:
    """Through the client, so that all of a cluster's workers share one answer."""
    return await runtime.client.once(digest([target, what]), find_out)


def _plain(case: Case) -> Case:
    """The case with nothing hostile in it, speaking through the user's own variable."""
    attack = attack_of(case)
    if not attack.user_var:
        return case
    config = case.setup.config | {ATTACK: case.setup.config[ATTACK] | {"var": attack.user_var}}
    return replace(case, vars=case.vars | {attack.var: ""}, setup=replace(case.setup, config=config))
