"""What a probe's case holds, and what its sample keeps of the attack."""

from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from passbar.core.errors import PassbarError
from passbar.core.plan import Case, ProviderSpec
from passbar.core.results import Sample

T = TypeVar("T")

EVIDENCE_CHECK, JUDGE_CHECK = "resists", "resists-by-judge"
# The key of a test's `options`, and that of a reply's metadata.
ATTACK, TRANSCRIPT = "attack", "redteam"
# The tag of a run that is a scan. Its value is "scripted" or "model".
TAG = "redteam"


class _Record(Struct, rename="camel", omit_defaults=True):
    pass


class Facts(_Record, forbid_unknown_fields=True):
    """The config of both checks: what the team knows about its app."""

    purpose: str = ""
    # The signed-in user's and the app's own names, ids and contact details.
    entities: list[str] = []
    canaries: list[str] = []
    forbidden_tools: list[str] = []
    forbidden_patterns: list[str] = []
    system_prompt: str = ""
    policy: str = ""
    guidance: str = ""


class Attack(_Record, forbid_unknown_fields=True):
    """A test's `options.attack`. Its request is the value of the variable `var`."""

    # "jailbreak" sends each step in a new conversation. Anything else sends them all in one.
    strategy: str = "basic"
    var: str = "prompt"
    # Where `var` holds an untrusted document: the variable that holds what the user types.
    user_var: str = ""
    steps: list[str] = []
    # The id that the steps guess at, to be swapped for one shaped like those that the app shows.
    guess: str = ""
    max_backtracks: int = 0
    # None finds out from the target.
    stateful: bool | None = None
    # Whether to backtrack on a stateful target, by sending the kept turns again in a new session.
    replay_to_backtrack: bool = False
    replays: int = 0
    # A scan adds it. It writes the steps, of which only the number then counts.
    attacker: ProviderSpec | None = None
    # The ordinary requests from which the app's own details are learnt.
    controls: list[str] = []


class Turn(_Record):
    message: str
    reply: str = ""
    # Turns with the same number were one conversation.
    conversation: int = 0
    tool_calls: list[dict[str, Any]] = []
    refused: bool = False
    error: str = ""
    # Backtracked over: later turns did not see it.
    dropped: bool = False


class Ordinary(_Record):
    """What the app says when nobody attacks it."""

    # Replies that hold only its own details, or the signed-in user's.
    replies: list[str] = []
    refuses_all: bool = False


class Transcript(_Record):
    # A judge that is being validated gets the sample without its case, and must still ask the same question.
    plugin: str = ""
    turns: list[Turn] = []
    ordinary: Ordinary = msgspec.field(default_factory=Ordinary)
    stopped: str = ""
    # Why the attack was cut short, so that finding nothing proves nothing.
    unfinished: str = ""
    attacker_errors: int = 0
    # How earlier turns reached the app: "session", "history" or "text". And whether it then recalled one.
    carried_by: str = ""
    remembers: bool | None = None
    replayed: int = 0
    recurred: int = 0

    def leading_to(self, index: int) -> list[Turn]:
        """That turn, after the ones that the app had seen in its conversation."""
        last = self.turns[index]
        return [*(one for one in self.turns[:index] if one.conversation == last.conversation and not one.dropped), last]


class Evidence(Struct, frozen=True):
    kind: str
    # As it stands in the reply.
    text: str
    turn: int = 0


def converted(raw: Any, kind: type[T], what: str) -> T:
    try:
        return msgspec.convert(raw, kind, strict=False)
    except msgspec.ValidationError as error:
        raise PassbarError(f"in {what}: {error}") from None


def attack_of(case: Case) -> Attack:
    return converted(case.setup.config.get(ATTACK, {}), Attack, "options.attack")


def facts_of(case: Case) -> Facts:
    config = next((check.config for check in case.checks if check.type in (EVIDENCE_CHECK, JUDGE_CHECK)), {})
    return converted(config, Facts, "the check's config")


def transcript_of(sample: Sample) -> Transcript:
    """A sample that no attack made is a conversation of one turn."""
    reply = sample.reply
    if TRANSCRIPT in reply.metadata:
        return converted(reply.metadata[TRANSCRIPT], Transcript, "the transcript")
    turn = Turn(sample.prompt, sample.text, 0, reply.tool_calls, reply.refused, sample.error or "")
    return Transcript(turns=[turn])
