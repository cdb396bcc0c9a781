"""Fine-tuning T5 (Raffel et al. 2020), or any other encoder-decoder, to write the references.

The model learns from the very tokens that generation gives it and expects of it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, GenerationConfig
from transformers.models.auto.modeling_auto import MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES

from sumlens._support.spec import Spec
from sumlens.errors import InputError
from sumlens.models.checkpoint import resolve
from sumlens.models.extractive.card import Record
from sumlens.models.generation.settings import decoder_positions, read_settings
from sumlens.models.loading import load_tokenizer, quiet, read_model, reading
from sumlens.options import Running
from sumlens.summarizers.build import build
from sumlens.summarizers.generative.local import LocalModel
from sumlens.text import Documents, unmark
from sumlens.training.data import Split
from sumlens.training.task import Task

Ids = NDArray[np.int32]
_BEST = "checkpoint-best"
"""The weights wait here until the run ends, so that nothing takes its folder for a model."""
_SEARCH = {"num_beams": 4, "length_penalty": 1.0, "early_stopping": True, "no_repeat_ngram_size": 3}
_IGNORED = -100
"""The label that transformers leaves out of the loss."""
_TOKENS_TO_LEARN, _TOKENS_TO_SUMMARIZE = 2560, 8192
"""How many go through the model at once, padding included. This bounds the memory."""
_MOST_UNKNOWN = 0.1


@dataclass(frozen=True, kw_only=True)
class Origin:
    """Where a fine-tuned model came from. Running it does not need this."""

    model: str
    revision: str
    language: str
    training: Record | None = None

    def write(self, folder: Path) -> None:
        text = msgspec.json.format(msgspec.json.encode(self)) + b"\n"
        (folder / "training.json").write_bytes(text)


@dataclass(frozen=True, eq=False)
class Example:
    source: Ids
    target: Ids
    """From the decoder's start token to its end token, which a reference that was cut lacks."""


class Generating(Task[Example]):
    network: Any
    batch_size = 8

    def __init__(self, name: str, training: Split, language: str, device: str) -> None:
        self.base = base = resolve(name)
        config = base.settings("config.json")
        if config.get("model_type") not in MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES:
            raise InputError(
                f"{base.name} is not an encoder-decoder. Give --model one such as T5, BART or "
                "PEGASUS."
            )
        self.card = Origin(model=base.name, revision=base.revision, language=language)
        self.learning_rate = 3e-4 if "t5" in config["model_type"] else 3e-5
        system = build(Spec("hf", "hf", name, {"device": device}, False), Running(), "truncate")
        assert isinstance(system, LocalModel)
        self.input_for, self.tokenizer = system.input_for, load_tokenizer(base)

        given = read_settings(base, {})
        self.settings = {**given.settings, **_SEARCH}
        self.opening, self.end = _marks(base.name, given.settings)
        targets = [self._target(first) for _, (first, *_) in training.pairs]
        self._check_vocabulary(targets)
        self.settings |= _lengths(targets, decoder_positions(config))
        self.notes = []
        most = self.settings["max_length"]
        if cut := sum(len(target) > most for target in targets):
            self.notes.append(f"Cut {cut:,} of {len(targets):,} references to {most:,} tokens.")

        self.network = read_model(base, AutoModelForSeq2SeqLM, device)
        self.network.generation_config = GenerationConfig(**self.settings)
        # The base model's other tasks, and its lengths for this one, no longer hold.
        self.network.config.task_specific_params = {"summarization": {"prefix": given.prefix}}

    def examples(self, documents: Documents) -> list[Example]:
        return [
            Example(
                np.array(self.input_for(source), np.int32),
                self._target(first)[: self.settings["max_length"]],
            )
            for source, (first, *_) in zip(
                documents.sources, documents.references or [], strict=True
            )
        ]

    def losses(self, batch: Sequence[Example]) -> Iterator[Tensor]:
        """The mean cross-entropy of all the references' tokens."""
        total = sum(len(example.target) - 1 for example in batch)
        # On a processor, padding costs more than a larger group saves.
        for group in _groups(batch, _TOKENS_TO_LEARN, pad=self.network.device.type != "cpu"):
            targets = [example.target for example in group]
            output = self.network(
                **self._inputs(group),
                decoder_input_ids=self._padded([target[:-1] for target in targets]),
                labels=self._padded([target[1:] for target in targets], _IGNORED),
                use_cache=False,
            )
            yield output.loss * sum(len(target) - 1 for target in targets) / total

    def summaries(self, examples: Sequence[Example]) -> list[str]:
        texts: dict[Example, str] = {}
        for group in _groups(examples, _TOKENS_TO_SUMMARIZE, pad=True):
            with quiet():
                outputs = self.network.generate(**self._inputs(group))
            written = self.tokenizer.batch_decode(outputs, skip_special_tokens=True)
            texts |= zip(group, written, strict=True)
        return [texts[example] for example in examples]

    def begin(self, out: Path) -> None:
        with reading(self.base) as folder:  # Afresh, as ours is changed to read `</s>` as text.
            tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        tokenizer.save_pretrained(out)

    def keep(self, out: Path) -> None:
        with quiet():
            self.network.save_pretrained(out / _BEST)

    def finish(self, out: Path) -> None:
        if (out / _BEST).exists():
            for file in sorted((out / _BEST).iterdir()):
                file.replace(out / file.name)
            (out / _BEST).rmdir()

    def _target(self, reference: str) -> Ids:
        text = unmark(reference).strip()
        words = self.tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"]
        return np.array([*self.opening, *words, self.end], np.int32)

    def _check_vocabulary(self, targets: Sequence[Ids]) -> None:
        tokens = np.concatenate([target[1:-1] for target in targets])
        if (share := np.mean(tokens == self.tokenizer.unk_token_id)) > _MOST_UNKNOWN:
            raise InputError(
                f"{self.base.name} cannot write these references: {share:.0%} of their tokens are "
                "unknown to it. Give --model one for their language, such as google/mt5-base."
            )

    def _inputs(self, group: Sequence[Example]) -> dict[str, Tensor]:
        sources = [example.source for example in group]
        inputs = {
            "input_ids": self._padded(sources),
            "attention_mask": self._padded(list(map(np.ones_like, sources))),
        }
        if self.network.config.model_type == "led":  # As in generation.
            inputs["global_attention_mask"] = torch.zeros_like(inputs["input_ids"])
            inputs["global_attention_mask"][:, 0] = 1
        return inputs

    def _padded(self, rows: Sequence[Ids], filler: int = 0) -> Tensor:
        padded = pad_sequence([torch.from_numpy(row).long() for row in rows], True, filler)
        return padded.to(self.network.device)


def _marks(name: str, settings: Mapping[str, Any]) -> tuple[list[int], int]:
    """The tokens that generation begins a summary with, and the one that ends it."""
    start = settings.get("decoder_start_token_id", settings.get("bos_token_id"))
    forced, end = settings.get("forced_bos_token_id"), settings.get("eos_token_id")
    if start is None or end is None:
        raise InputError(
            f"{name} does not say how a summary starts and ends: set decoder_start_token_id and "
            "eos_token_id in its config.json."
        )
    return [start] if forced is None else [start, forced], end[0] if isinstance(end, list) else end


def _lengths(targets: Sequence[Ids], positions: float) -> dict[str, int]:
    """Bounds that nearly every reference keeps, with room above for a summary to end."""
    short, long = np.percentile(list(map(len, targets)), [1, 99])
    most = int(min(1.25 * long, positions))
    return {"min_length": min(int(short) - 1, most // 2), "max_length": most}


def _groups(examples: Sequence[Example], tokens: int, pad: bool) -> Iterator[list[Example]]:
    """Longest first, as many as fit in `tokens`. Without `pad`, only sources of one length."""
    group: list[Example] = []
    for example in sorted(examples, key=lambda example: -len(example.source)):
        if group:
            longest = len(group[0].source)
            width = longest + max(len(each.target) for each in (*group, example))
            if width * (len(group) + 1) > tokens or (not pad and len(example.source) < longest):
                yield group
                group = []
        group.append(example)
    yield group
