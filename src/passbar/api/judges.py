"""A metric's `model=` as a provider, so that a custom class gets the same pacing, timeout and retries as any judge."""

import inspect
import sys
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any
from weakref import WeakValueDictionary

import msgspec

from passbar.api.loops import call_either, call_user
from passbar.api.record import plain
from passbar.core.errors import PassbarError
from passbar.core.hashing import digest
from passbar.core.plan import ProviderSpec
from passbar.core.results import Reply
from passbar.core.text import as_text
from passbar.errors import EvaluationError
from passbar.models import DeepEvalBaseLLM
from passbar.models.vendors import VendorModel
from passbar.providers.base import Provider, Request, providers
from passbar.providers.defaults import default_judge
from passbar.providers.errors import Fault, ProviderError
from passbar.providers.messages import as_messages

# A provider id, a provider as a suite writes it (`{"id": ..., "config": ...}`), or a custom judge.
Model = str | Mapping[str, Any] | DeepEvalBaseLLM | None

PREFIX = "python-judge"
_VENDORS = {"claude": "anthropic:messages", "gemini": "google"}
_instances: WeakValueDictionary[str, Any] = WeakValueDictionary()


def judge_spec(model: Model, env: Mapping[str, str]) -> ProviderSpec:
    if model is None:
        if (model := default_judge(env)) is None:
            raise EvaluationError(
                'this metric needs a judge. Pass a provider id as model=, such as "ollama:chat:llama3.3", '
                "or set PASSBAR_JUDGE or a vendor's API key."
            )
        _announce(model)
    if isinstance(model, VendorModel) and model.is_plain:
        model = model.provider
    if isinstance(model, str | Mapping):
        return _named(msgspec.json.encode({"id": model} if isinstance(model, str) else dict(model)))
    kind: Any = type(model)
    instance = str(id(model))
    _instances[instance] = model
    name = as_text(model.get_model_name() if hasattr(model, "get_model_name") else kind.__name__)
    # The instance tells two judges of one class apart. It is in `env`, which is no part of a judge's identity.
    config = {"class": kind.__qualname__, "code": source_digest(kind), "cache": False}
    return _custom(name, msgspec.json.encode(config), instance)


@cache
def _announce(model: str) -> None:
    print(f'note: a metric names no judge, so {model} is used. Pin it with model="{model}".', file=sys.stderr)


@cache
def source_digest(kind: type) -> str:
    """Of the class's own methods, so that editing them changes the fingerprint of what they score."""
    sources = []
    for method in filter(inspect.isfunction, vars(kind).values()):
        try:
            sources.append(inspect.getsource(method))
        except OSError:
            sources.append(method.__code__.co_code.hex())
    return digest(sources)[:16]


# The client knows providers by their spec's object, so equal specs are made once.
@lru_cache(maxsize=1024)
def _custom(name: str, config: bytes, instance: str) -> ProviderSpec:
    return ProviderSpec(f"{PREFIX}:{name}", name, msgspec.json.decode(config), env={"instance": instance})


@lru_cache(maxsize=1024)
def _named(encoded: bytes) -> ProviderSpec:
    written = msgspec.json.decode(encoded)
    if unknown := written.keys() - {"id", "label", "config", "env"} or not written.get("id"):
        raise TypeError(f"a provider is a mapping with an id, and maybe a label and a config, not {unknown}.")
    name = written["id"]
    if name.startswith("ft:") or not (":" in name or name == "echo"):
        written["id"] = f"{_VENDORS.get(name.partition('-')[0], 'openai:chat')}:{name}"
    return msgspec.convert(written, ProviderSpec)


def _takes_schema(method: Any) -> bool:
    parameters = inspect.signature(method).parameters
    return "schema" in parameters or any(one.kind is one.VAR_KEYWORD for one in parameters.values())


def _fault_of(error: Exception) -> Fault:
    """Vendors' SDKs agree on little but these names."""
    status = getattr(error, "status_code", None) or getattr(error, "status", None)
    name = type(error).__name__
    if status in (429, 503, 529) or "RateLimit" in name or "Throttl" in name:
        return "overloaded"
    lost = isinstance(error, ConnectionError) or "Connection" in name
    return "transient" if lost or (isinstance(status, int) and status >= 500) else "permanent"


class CustomJudge(Provider):
    """Paced as a model, since it calls one. Never cached, since its code can change unseen."""

    kind = "model"

    @property
    def lane(self) -> str:
        return self.spec.id

    def prepare(self, request: Request) -> Any:
        return "\n\n".join(as_text(message["content"]) for message in as_messages(request.prompt))

    async def send(self, prepared: Any, request: Request) -> Reply:
        if (judge := _instances.get(self.spec.env["instance"])) is None:
            raise ProviderError("the judge's object no longer exists in this process")
        try:
            return await _weighable(judge, prepared, request) or await _generated(judge, prepared, request)
        except PassbarError:
            raise
        except Exception as error:
            raise ProviderError(f"{type(error).__name__}: {error}", _fault_of(error)) from error


async def _weighable(judge: Any, prompt: str, request: Request) -> Reply | None:
    """A reply with log-probabilities, from a judge that offers OpenAI's whole completion and its cost."""
    method = getattr(judge, "a_generate_raw_response", None) or getattr(judge, "generate_raw_response", None)
    if not (method and request.top_logprobs):
        return None
    try:
        completion, cost = await call_user(method, prompt, top_logprobs=request.top_logprobs)
    except (AttributeError, NotImplementedError):
        return None
    choice = completion.choices[0]
    tokens = [
        {"token": one.token, "top_logprobs": [{"token": t.token, "logprob": t.logprob} for t in one.top_logprobs]}
        for one in getattr(getattr(choice, "logprobs", None), "content", None) or []
    ]
    return Reply(
        choice.message.content, cost=cost, finish_reason=getattr(choice, "finish_reason", None), logprobs=tokens
    )


async def _generated(judge: Any, prompt: str, request: Request) -> Reply:
    async def generate(method: Any) -> Any:
        if method is None:
            raise NotImplementedError(f"{type(judge).__name__} has no generate method")
        if not (request.schema and _takes_schema(method)):
            return await call_user(method, prompt)
        from passbar.api.schemas import pydantic_class

        try:
            return await call_user(method, prompt, schema=pydantic_class(request.schema))
        except TypeError as error:
            # A method that takes any keyword may hand it on to one that does not.
            if "keyword argument 'schema'" not in str(error):
                raise
            return await call_user(method, prompt)

    answer = await call_either(getattr(judge, "a_generate", None), getattr(judge, "generate", None), generate)
    answer, cost = answer if isinstance(answer, tuple) and len(answer) == 2 else (answer, None)
    if answer is None:
        raise ProviderError("it returned None")
    return Reply(plain(answer), cost=cost if isinstance(cost, int | float) else None)


providers.add(PREFIX, CustomJudge)
