"""`transformers:` providers: a Hugging Face model in this process, with no key and no server."""

import asyncio
import time
from importlib.util import find_spec
from typing import Any

import msgspec
from msgspec.structs import replace

from passbar.core.errors import PassbarError, did_you_mean, install_hint
from passbar.core.plan import ProviderSpec
from passbar.core.results import Reply
from passbar.providers.addressing import split_id
from passbar.providers.base import Provider, Request, Surroundings, providers
from passbar.providers.errors import ProviderError
from passbar.providers.local_settings import ALIASES, Decoding, Job, Pooling, Weights
from passbar.providers.local_shape import shape_of

# One pass over the weights serves a whole batch, and that pass is most of a CPU's work.
BATCH_SIZE = 16
_EMBEDDING_TASKS = ("feature-extraction", "embedding", "sentence-similarity")
_OTHER_SETTINGS = {"timeoutMs", "maxRetries", "cache", "showThinking", "model", "batchSize"}


class LocalModel(Provider):
    kind = "model"

    def __init__(self, spec: ProviderSpec, surroundings: Surroundings) -> None:
        super().__init__(spec, surroundings)
        task, name = split_id(spec, ("text-generation", "chat", *_EMBEDDING_TASKS), "text-generation")
        if name.startswith(("Xenova/", "onnx-community/")):
            raise PassbarError(
                f"{name} is an ONNX copy. Name the model that it was made from, "
                "such as sentence-transformers/all-MiniLM-L6-v2."
            )
        _refuse_unusable(self.config)
        if not (find_spec("transformers") and find_spec("torch")):
            raise PassbarError(f"{spec.id} needs PyTorch and Transformers. {install_hint('local')}")
        self._embeds = task in _EMBEDDING_TASKS
        self._options: type[Pooling | Decoding] = Pooling if self._embeds else Decoding
        self._weights = self._read(Weights, self.config | {"name": name, "version": ""})
        if (folder := surroundings.folder / name).is_dir():
            # Weights that are trained again keep their name.
            version = str(sorted((file.name, file.stat().st_mtime_ns) for file in folder.iterdir()))
            self._weights = replace(self._weights, name=str(folder), version=version)
        self._read(self._options, self.config)
        known = {*Weights.__struct_fields__, *self._options.__struct_fields__, *ALIASES, *_OTHER_SETTINGS}
        for setting in self.config.keys() - known:
            self.warnings.append(f'{spec.id} ignores the setting "{setting}".{did_you_mean(setting, known)}')
        self.most_in_flight = max(int(self.config.get("batchSize", BATCH_SIZE)), 1)
        self._model: Any = None
        self._load_failure: str | None = None
        self._turn = asyncio.Lock()
        self._waiting: list[Job] = []

    def _read(self, kind: Any, settings: dict[str, Any]) -> Any:
        given = {ALIASES.get(name, name): value for name, value in settings.items() if value is not None}
        try:
            return msgspec.convert(given, kind, strict=False)
        except msgspec.ValidationError as error:
            raise PassbarError(f"in the settings of {self.spec.id}: {error}") from None

    def prepare(self, request: Request) -> Any:
        if request.embedding and not self._embeds:
            raise ProviderError(f"{self.spec.id} makes no embeddings. Use transformers:feature-extraction:MODEL.")
        _refuse_unusable(request.config)
        settings = self.config | request.config
        if request.top_logprobs:
            settings["top_logprobs"] = request.top_logprobs
        settings["shape"] = shape_of(request.schema)
        shaping = {"showThinking": False if request.schema else settings.get("showThinking")}
        return self._weights, self._read(self._options, settings), request.prompt, shaping

    async def get_ready(self) -> None:
        if self._model is None:
            async with self._turn:
                if self._model is None and not self._load_failure:
                    await asyncio.to_thread(self._load)
            if self._load_failure:
                raise ProviderError(self._load_failure, "fatal")

    def _load(self) -> None:
        from passbar.providers.local_models import load

        try:
            self._model = load(self._weights, self._embeds, self.env.get("HF_TOKEN"))
        except (OSError, ValueError, RuntimeError, ImportError, AssertionError) as error:
            self._load_failure = f"could not load {self._weights.name}: {error}"

    async def send(self, prepared: Any, request: Request) -> Reply:
        """Whichever call gets the model next runs all that wait with the same settings."""
        _, options, prompt, shaping = prepared
        job = Job(prompt, options, shaping, request.repeat)
        self._waiting.append(job)
        try:
            # Calls that start together get to join the first batch.
            await asyncio.sleep(0)
            async with self._turn:
                if job.result is None:
                    alone = getattr(options, "seed", None) is not None
                    await self._run([job] if alone else [j for j in self._waiting if j.options == options])
        finally:
            job.abandoned = True
            self._waiting.remove(job)
        if isinstance(job.result, Reply):
            return job.result
        raise ProviderError(str(job.result))

    async def _run(self, jobs: list[Job]) -> None:
        jobs = [job for job in jobs if job.result is None]
        started = time.perf_counter()
        try:
            results = await asyncio.to_thread(self._model.run, jobs)
        except (RuntimeError, ValueError, IndexError) as error:
            results = [f"the model failed: {error}"] * len(jobs)
        milliseconds = round((time.perf_counter() - started) * 1000, 2)
        for job, result in zip(jobs, results, strict=True):
            job.result = replace(result, cost=0, latency_ms=milliseconds) if isinstance(result, Reply) else result

    def estimate_cost(self, input_tokens: int, output_tokens: int) -> float:
        return 0


def _refuse_unusable(settings: dict[str, Any]) -> None:
    if unusable := settings.keys() & {"tools", "response_format"}:
        raise PassbarError(f"a transformers: model takes no {min(unusable)}. Serve it with Ollama or vLLM for that.")


providers.add("transformers", LocalModel)
providers.add("transformers.js", LocalModel)
