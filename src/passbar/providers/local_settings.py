"""What a local model can be told, and one piece of work for it."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from passbar.core.results import Reply

ALIASES = {
    "maxNewTokens": "max_tokens", "max_new_tokens": "max_tokens", "topP": "top_p", "topK": "top_k",
    "repetitionPenalty": "repetition_penalty", "doSample": "do_sample",
}  # fmt: skip


class Weights(Struct, frozen=True):
    name: str
    # For a folder, what changes when its files do.
    version: str = ""
    revision: str = "main"
    device: str = "auto"
    dtype: Literal["auto", "float32", "float16", "bfloat16", "fp32", "fp16"] = "auto"


class Decoding(Struct, frozen=True):
    max_tokens: Annotated[int, Meta(ge=1)] = 1024
    temperature: Annotated[float, Meta(ge=0)] = 0
    do_sample: bool | None = None
    top_p: Annotated[float, Meta(gt=0, le=1)] = 1
    top_k: Annotated[int, Meta(ge=0)] = 0
    repetition_penalty: Annotated[float, Meta(gt=0)] = 1
    seed: int | None = None
    stop: str | tuple[str, ...] = ()
    top_logprobs: Annotated[int, Meta(ge=0, le=100)] = 0
    # A pattern that the reply is held to, made from a request's schema.
    shape: str = ""


class Pooling(Struct, frozen=True):
    # By default, what the model was trained with.
    pooling: Literal["mean", "cls", "last_token"] | None = None
    normalize: bool = True
    prefix: str = ""


@dataclass(eq=False)
class Job:
    prompt: str
    options: Any
    shaping: dict[str, Any]
    repeat: int
    # A reply, or why there is none.
    result: Reply | str | None = None
    # Its caller has timed out or been stopped.
    abandoned: bool = False
