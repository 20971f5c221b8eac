"""Running Hugging Face models. PyTorch takes seconds to import, so only functions import it."""

import threading
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from passbar.core.errors import PassbarError
from passbar.core.results import Reply, Usage
from passbar.core.text import parse_json
from passbar.providers.answers import model_reply
from passbar.providers.local_settings import Decoding, Job, Weights
from passbar.providers.local_shape import holding_to
from passbar.providers.messages import as_turns, text_of

EMBEDDING_WINDOWS_AT_ONCE = 32
# Models are shared by every run in the process, and neither they nor their tokenizers can serve two threads.
_one_at_a_time = threading.Lock()


def load(weights: Weights, embeds: bool, token: str | None) -> "Generator | Embedder":
    with _one_at_a_time:
        return _load(weights, embeds, token)


@cache
def _load(weights: Weights, embeds: bool, token: str | None) -> "Generator | Embedder":
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    kind = Embedder if embeds else Generator
    source = {"revision": weights.revision, "token": token}
    try:
        # A model that is already here needs no word with the hub.
        return kind(weights, source | {"local_files_only": True})
    except (OSError, ValueError):
        return kind(weights, source)


def _place(loader: Any, weights: Weights, source: dict[str, Any]) -> Any:
    import torch

    found = torch.accelerator.current_accelerator(check_available=True) or "cpu"
    device = torch.device(found if weights.device == "auto" else weights.device)
    # Half precision is slow on most CPUs, and makes answers depend on the batch.
    dtype = "float32" if weights.dtype == "auto" and device.type == "cpu" else weights.dtype.replace("fp", "float")
    return loader.from_pretrained(weights.name, dtype=dtype, **source).to(device).eval()


class Generator:
    def __init__(self, weights: Weights, source: dict[str, Any]) -> None:
        from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

        self._name = weights.name
        config = AutoConfig.from_pretrained(weights.name, trust_remote_code=False, **source)
        self._continues = not config.is_encoder_decoder
        self._context = getattr(config.get_text_config(), "max_position_embeddings", None) or 10**9
        self._model = _place(AutoModelForCausalLM if self._continues else AutoModelForSeq2SeqLM, weights, source)
        side = "left" if self._continues else "right"
        self._tokenizer = AutoTokenizer.from_pretrained(weights.name, padding_side=side, **source)
        self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.eos_token
        ends = self._model.generation_config.eos_token_id
        self._ends = {*(ends if isinstance(ends, list) else [ends]), self._tokenizer.eos_token_id} - {None}
        self._anchor = self._tokenizer.encode("a", add_special_tokens=False)
        self._spell = cache(self._spelling)

    def run(self, jobs: list[Job]) -> list[Reply | str]:
        with _one_at_a_time:
            prompts = {job: self._encode(job.prompt) for job in jobs}
            results: dict[Job, Reply | str] = {job: got for job, got in prompts.items() if isinstance(got, str)}
            # A batch has one output limit, so prompts that leave less room than it asks for run apart.
            batches: dict[int, dict[Job, list[int]]] = {}
            for job, tokens in prompts.items():
                if not isinstance(tokens, str):
                    room = self._context - len(tokens) if self._continues else self._context
                    batches.setdefault(min(job.options.max_tokens, room), {})[job] = tokens
            for limit, batch in batches.items():
                results |= self._generate(batch, limit)
            return [results[job] for job in jobs]

    def _encode(self, prompt: str) -> list[int] | str:
        """The prompt's tokens, or why the model cannot take it."""
        from jinja2 import TemplateError

        try:
            turns = as_turns(prompt)
            if not all(isinstance(part, str) for turn in turns for part in turn.parts):
                return "a transformers: model takes only text. Serve it with Ollama or vLLM for images and tools."
            if self._tokenizer.chat_template:
                messages = [{"role": role, "content": text_of(parts)} for role, parts in turns]
                tokens = self._tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_dict=True)
            else:
                tokens = self._tokenizer("\n\n".join(text_of(parts) for _, parts in turns))
        except (PassbarError, TemplateError) as error:
            return str(error)
        ids: list[int] = tokens["input_ids"]
        if len(ids) >= self._context:
            return f"the prompt has {len(ids):,} tokens, and {self._name} takes {self._context:,}"
        return ids or "the prompt is empty"

    def _generate(self, batch: dict[Job, list[int]], limit: int) -> dict[Job, Reply | str]:
        import torch

        jobs = list(batch)
        options: Decoding = jobs[0].options
        if options.seed is not None:
            torch.manual_seed(options.seed + jobs[0].repeat)
        sampling: dict[str, Any] = {
            "do_sample": options.temperature > 0 if options.do_sample is None else options.do_sample
        }
        if sampling["do_sample"]:
            sampling |= {"temperature": options.temperature or 1.0, "top_p": options.top_p, "top_k": options.top_k}
        inputs = self._tokenizer.pad({"input_ids": list(batch.values())}, return_tensors="pt").to(self._model.device)
        steps = _Steps(jobs, self._ends, self._spell)
        if options.shape:
            held = holding_to(options.shape, steps.ids, self._spell, self._ends, sampling["do_sample"])
            sampling["logits_processor"] = [held]
        # Read from the model itself, before temperature or a penalty changes them.
        watching = self._model.register_forward_hook(steps.see_logits)
        try:
            self._model.generate(
                **inputs,
                **sampling,
                num_beams=1,
                max_new_tokens=limit,
                repetition_penalty=float(options.repetition_penalty),
                pad_token_id=self._tokenizer.pad_token_id,
                stopping_criteria=[steps.see_choice],
            )
        finally:
            watching.remove()
        return {job: self._reply(job, len(batch[job]), steps, row) for row, job in enumerate(jobs)}

    def _reply(self, job: Job, input_tokens: int, steps: "_Steps", row: int) -> Reply | str:
        if job.abandoned:
            return "stopped"
        text = self._tokenizer.decode(steps.ids[row], skip_special_tokens=True)
        for stop in steps.stops:
            text = text.partition(stop)[0]
        return model_reply(
            text,
            job.shaping,
            Usage(input_tokens, len(steps.ids[row])),
            model=self._name,
            finish_reason="stop" if steps.ended[row] else "length",
            logprobs=steps.tokens[row],
        )

    def _spelling(self, token: int) -> str:
        """Decoded after another token, since some tokenizers drop the space that starts a text."""
        decode = partial(self._tokenizer.decode, clean_up_tokenization_spaces=False)
        return str(decode([*self._anchor, token])[len(decode(self._anchor)) :])


class _Steps:
    """Keeps each step's chosen and likeliest tokens. Keeping whole distributions would take gigabytes."""

    def __init__(self, jobs: list[Job], ends: set[int], spell: Callable[[int], str]) -> None:
        self._jobs, self._ends, self._spell = jobs, ends, spell
        stop = jobs[0].options.stop
        self.stops = [text for text in ([stop] if isinstance(stop, str) else stop) if text]
        self.ids: list[list[int]] = [[] for _ in jobs]
        self.tokens: list[list[dict[str, Any]]] = [[] for _ in jobs]
        self.ended = [False] * len(jobs)
        self._logprobs: Any = None

    def see_logits(self, model: Any, inputs: Any, output: Any) -> None:
        self._logprobs = output.logits[:, -1].float().log_softmax(-1).clamp(min=-9999)

    def see_choice(self, sequences: Any, *_: Any, **__: Any) -> Any:
        """Returns which rows are done."""
        chosen = sequences[:, -1:]
        logprobs = self._logprobs.gather(1, chosen)[:, 0].tolist()
        top_logprobs, top_ids = (part.tolist() for part in self._logprobs.topk(self._jobs[0].options.top_logprobs))
        for row, token in enumerate(chosen[:, 0].tolist()):
            self.ended[row] |= token in self._ends or self._jobs[row].abandoned
            if self.ended[row]:
                continue
            entry = self._entry(token, logprobs[row])
            if top_ids[row]:
                entry["top_logprobs"] = list(map(self._entry, top_ids[row], top_logprobs[row]))
            self.ids[row].append(token)
            self.tokens[row].append(entry)
            for stop in self.stops:
                self.ended[row] |= stop in "".join(last["token"] for last in self.tokens[row][-len(stop) :])
        return sequences.new_tensor(self.ended).bool()

    def _entry(self, token: int, logprob: float) -> dict[str, Any]:
        return {"token": self._spell(token), "logprob": round(logprob, 6)}


class Embedder:
    def __init__(self, weights: Weights, source: dict[str, Any]) -> None:
        from transformers import AutoModel, AutoTokenizer

        self._name = weights.name
        self._model = _place(AutoModel, weights, source | {"trust_remote_code": False})
        self._tokenizer = AutoTokenizer.from_pretrained(weights.name, padding_side="right", **source)
        self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.eos_token
        trained = _sidecar(weights.name, "1_Pooling/config.json", source)
        modes = {"pooling_mode_cls_token": "cls", "pooling_mode_lasttoken": "last_token"}
        self._pooling = next((mode for flag, mode in modes.items() if trained.get(flag)), "mean")
        longest = min(self._tokenizer.model_max_length, getattr(self._model.config, "max_position_embeddings", 512))
        self._window = _sidecar(weights.name, "sentence_bert_config.json", source).get("max_seq_length") or longest

    def run(self, jobs: list[Job]) -> list[Reply | str]:
        """A long text is the mean of its windows: cutting it would make two texts that end differently equal."""
        import torch

        options = jobs[0].options
        with _one_at_a_time, torch.inference_mode():
            windows = self._tokenizer(
                [options.prefix + job.prompt for job in jobs],
                padding=True,
                truncation=True,
                max_length=self._window,
                return_overflowing_tokens=True,
                return_tensors="pt",
            )
            owners = windows.pop("overflow_to_sample_mapping")
            starts = range(0, len(owners), EMBEDDING_WINDOWS_AT_ONCE)
            pooled = torch.cat([self._pool(windows, start, options.pooling or self._pooling) for start in starts])
        lengths = windows["attention_mask"].sum(1)
        replies: list[Reply | str] = []
        for index in range(len(jobs)):
            own = lengths[owners == index]
            vector = (pooled[owners == index] * own[:, None]).sum(0) / own.sum()
            vector = torch.nn.functional.normalize(vector, dim=0) if options.normalize else vector
            replies.append(Reply(vector.tolist(), Usage(int(own.sum())), model=self._name))
        return replies

    def _pool(self, windows: Any, start: int, pooling: str) -> Any:
        rows = slice(start, start + EMBEDDING_WINDOWS_AT_ONCE)
        inputs = {name: values[rows].to(self._model.device) for name, values in windows.items()}
        states, mask = self._model(**inputs).last_hidden_state.float().cpu(), windows["attention_mask"][rows]
        if pooling == "mean":
            return (states * mask[:, :, None]).sum(1) / mask.sum(1, keepdim=True)
        return states[:, 0] if pooling == "cls" else states[range(len(states)), mask.sum(1) - 1]


def _sidecar(model: str, name: str, source: dict[str, Any]) -> dict[str, Any]:
    """A sentence-transformers settings file, which other models lack."""
    from transformers.utils import cached_file

    try:
        path = cached_file(model, name, **source)
    except OSError:
        return {}
    found = parse_json(Path(path).read_bytes()) if path else None
    return found if isinstance(found, dict) else {}
