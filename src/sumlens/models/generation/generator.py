"""Token ids in, token ids out: by our engine where it knows the model and the settings, and
otherwise by plain `generate()`, one document at a time."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import isclose
from typing import Any

import torch
import transformers
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, GenerationConfig

from sumlens._support.terminal import warn
from sumlens.errors import SumlensError
from sumlens.models.checkpoint import Checkpoint, first_line
from sumlens.models.device import Hardware
from sumlens.models.generation.beams import Rules
from sumlens.models.generation.engine import Engine, Written, can_run
from sumlens.models.loading import load_tokenizer, quiet, read_model
from sumlens.models.workers import DoesNotFitError, fitting

Settings = Mapping[str, Any]
_PROBE = "The river rose overnight, and by morning the town had closed both of its bridges."
_PROBE_SEARCH = {"num_beams": 2, "min_length": 5, "max_length": 5, "length_penalty": 0.0}
_TRIALS = {"float32": (1, 0.001), "bfloat16": (3, 0.1)}
"""Of how many texts one must be written alike, and how near its scores must be. In reduced
precision, beams that nearly tie often change places."""
_held: dict[tuple[object, ...], Any] = {}
"""The one generating model that this process keeps."""


@dataclass(frozen=True)
class Generated:
    text: str
    capped: bool
    seconds: float
    """Its share of the batch's time, without the loading."""


@dataclass(frozen=True)
class Generator:
    checkpoint: Checkpoint
    chat: bool
    hardware: Hardware

    def generate(
        self, inputs: Sequence[list[int]], settings: Sequence[Settings]
    ) -> list[Generated]:
        """The settings may differ from input to input only in the minimum length."""
        model = self._load(settings[0])
        start = time.perf_counter()
        written = self._write(model, inputs, settings)
        seconds = (time.perf_counter() - start) / len(inputs)
        tokenizer = load_tokenizer(self.checkpoint)
        return [
            Generated(tokenizer.decode(ids, skip_special_tokens=True), _capped(ids, each), seconds)
            for (_, ids), each in zip(written, settings, strict=True)
        ]

    def _write(
        self, model: Any, inputs: Sequence[list[int]], settings: Sequence[Settings]
    ) -> list[Written]:
        """Neither the lengths in `settings` nor the ids that are returned count a prompt."""
        prompts = [len(ids) if self.chat else 0 for ids in inputs]
        settings = [
            {**each, **{key: each.get(key, 0) + prompt for key in ("min_length", "max_length")}}
            for each, prompt in zip(settings, prompts, strict=True)
        ]
        if isinstance(model, Engine):
            written = model.generate(inputs, list(filter(None, map(Rules.of, settings))))
        else:
            written = [self._plain(model, *job) for job in zip(inputs, settings, strict=True)]
        return [
            Written(score, ids[prompt:])
            for (score, ids), prompt in zip(written, prompts, strict=True)
        ]

    def _load(self, settings: Settings) -> Any:
        fast = can_run(self.checkpoint.settings("config.json"), self.chat, Rules.of(settings))
        if (self, fast) not in _held:
            _held.clear()  # Before the next model takes its memory.
            engine = self._checked_engine(settings) if fast else None
            _held[self, fast] = engine or self._read(self.hardware.precision)
        return _held[self, fast]

    def _read(self, precision: str) -> Any:
        kind = AutoModelForCausalLM if self.chat else AutoModelForSeq2SeqLM
        model = read_model(self.checkpoint, kind, self.hardware.device, precision)
        model.generation_config = GenerationConfig()  # Only `settings` decide.
        return model

    def _checked_engine(self, settings: Settings) -> Engine | None:
        """The engine, if it writes a few tokens as `generate()` does.

        It leans on the insides of torch and transformers, which any release may change. The check
        also compiles its attention, so that no document is charged that time.
        """
        device, precision = self.hardware
        # On a CPU only the matrices are reduced. A language model in float32 might not fit.
        model = self._read("float32" if device == "cpu" and not self.chat else precision)
        ids = load_tokenizer(self.checkpoint)(_PROBE)["input_ids"]
        probe = {**settings, **_PROBE_SEARCH}
        texts, (trials, tolerance) = [ids, ids[4:], ids[8:]], _TRIALS[precision]
        expected = self._write(model, texts[:trials], [probe | {"output_scores": True}] * trials)
        try:
            engine = Engine(model, precision)
            found = self._write(engine, texts, [probe] * len(texts))
        except DoesNotFitError:
            raise
        except Exception as error:
            reason = first_line(error)
        else:
            near = partial(isclose, rel_tol=tolerance, abs_tol=tolerance)
            pairs = zip(found, expected, strict=False)
            if any(a.ids == b.ids and near(a.score, b.score) for a, b in pairs):
                return engine
            reason = "it wrote a trial text differently"
        warn(
            f"The fast search does not fit {self.checkpoint.name} under torch {torch.__version__} "
            f"and transformers {transformers.__version__} ({reason}), so generate() takes over, "
            "which is slower."
        )
        return None

    def _plain(self, model: Any, ids: list[int], settings: Settings) -> Written:
        inputs = torch.tensor([ids], device=model.device)
        masks = {"attention_mask": torch.ones_like(inputs)}
        if model.config.model_type == "led":  # Beltagy et al. (2020) summarize with this mask.
            masks["global_attention_mask"] = torch.zeros_like(inputs)
            masks["global_attention_mask"][0, 0] = 1
        try:
            with quiet(), fitting(self.hardware.device):
                output = model.generate(inputs, **masks, **settings, return_dict_in_generate=True)
        except (ValueError, TypeError) as error:
            name = self.checkpoint.name
            raise SumlensError(f"{name} cannot generate: {first_line(error)}.") from error
        return Written(float(output.get("sequences_scores", 0)), output.sequences[0].tolist())


def _capped(ids: list[int], settings: Settings) -> bool:
    ends = settings.get("eos_token_id")
    ended = ids[-1] in (ends if isinstance(ends, list) else [ends])
    return len(ids) >= settings["max_length"] and ("forced_eos_token_id" in settings or not ended)
