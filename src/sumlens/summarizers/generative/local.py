"""BART (Lewis et al. 2020), PEGASUS (Zhang et al. 2020), T5 (Raffel et al. 2020), and any other
model that transformers can generate with, each under its checkpoint's own prefix and settings.

Nothing is sampled, and the minimum length is dropped where the source or the cap is shorter.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from sumlens._support.spec import Parsers, text_or_file, whole
from sumlens.errors import InputError
from sumlens.models.checkpoint import resolve
from sumlens.models.device import HARDWARE_KEYS, hardware_for
from sumlens.models.generation.settings import read_settings
from sumlens.summarizers.base import Setup, Summary
from sumlens.summarizers.budget import Budget
from sumlens.summarizers.generative.prompts import INSTRUCTION, Prompt, Request
from sumlens.summarizers.generative.writer import Writer
from sumlens.summarizers.selection import Candidates
from sumlens.text import Documents, Presplit, has_words
from sumlens.text.prose.references import without_references

if TYPE_CHECKING:
    from sumlens.models.generation.inputs import InputTemplate

_VERSION = 1
"""Raise it when a change to our code alters a summary: cached ones are then left behind."""
_CHECKPOINTS = {
    "bart": "facebook/bart-large-cnn",
    "bart-xsum": "facebook/bart-large-xsum",
    "pegasus": "google/pegasus-cnn_dailymail",
    "pegasus-xsum": "google/pegasus-xsum",
    "t5": "google-t5/t5-base",
}
_SETTINGS = {
    "beams": "num_beams",
    "min_tokens": "min_length",
    "max_tokens": "max_length",
    "no_repeat_ngram": "no_repeat_ngram_size",
    "length_penalty": "length_penalty",
}
"""A spec's keys, and transformers' names for them."""
_NO_MINIMUM = "the source is shorter than the model's minimum length, so that was dropped"


def _penalty(value: str) -> float:
    if not -10 <= float(value) <= 10:
        raise ValueError("write a number from -10 to 10")
    return float(value)


class LocalModel(Writer):
    keys: ClassVar[Parsers] = {
        "prompt": text_or_file,
        "beams": whole(1, 64),
        "min_tokens": whole(0, 16384),
        "max_tokens": whole(2, 16384),
        "no_repeat_ngram": whole(0, 64),
        "length_penalty": _penalty,
        **dict.fromkeys(["revision", "long", "field"], str),
        **HARDWARE_KEYS,
    }

    def __init__(self, setup: Setup) -> None:
        keys = setup.keys
        self.checkpoint = resolve(_model_name(setup), keys.get("revision"))
        overrides = {name: keys[key] for key, name in _SETTINGS.items() if key in keys}
        defaults = read_settings(self.checkpoint, overrides)
        self.chat, self.settings = defaults.chat, dict(defaults.settings)
        self.maximum, self.how_run = self.settings["max_length"], defaults.signature
        if keys.get("min_tokens", 0) > self.maximum:
            raise InputError(f"min_tokens is above the cap of {self.maximum}: raise max_tokens.")
        if "min_tokens" not in keys and self.settings.get("min_length", 0) >= self.maximum:
            del self.settings["min_length"]  # Or else the cap would cut every summary.
        self.minimum = self.settings.get("min_length", 0)
        if "field" in keys and not self.chat:
            raise InputError(f"{self.checkpoint.name} does not reply in JSON: leave out field.")
        self.hardware = hardware_for(setup.options, keys)
        default, gap = (INSTRUCTION, "\n\n") if self.chat else (defaults.prefix, " ")
        super().__init__(setup, Prompt.of(setup, default, gap), instructed=self.chat)
        self.batch_size = self.hardware.batch_size(32)
        # An encoder-decoder cannot be told a length, so we shorten what it writes.
        self.trim_to = None if self.chat else setup.budget

    @property
    def signature(self) -> str:
        trim = [f"trim_{self.trim_to}"] if self.trim_to else []
        return ",".join([self._settings(), *trim, self.reading, f"v={_VERSION}"])

    @property
    def writing(self) -> str:
        return f"{self._settings()},v={_VERSION}"

    def old_settings(self) -> str:
        return self._settings()

    def load(self, request: Request) -> float:
        template = self._template(request)
        return template.fit(request.text).tokens / template.room

    def input_for(self, source: str) -> list[int]:
        """The tokens that the model is given for a source, under long=truncate."""
        request = self._request(without_references(source), {})
        return self._template(request).fit(request.text).ids

    def summarize(self, documents: Documents) -> list[Summary]:
        summaries = super().summarize(documents)
        if self.trim_to is None:
            return summaries
        return [
            _trimmed(summary, self.trim_to, source, documents.language)
            for summary, source in zip(summaries, documents.sentences, strict=True)
        ]

    def write(self, requests: list[Request]) -> list[Summary]:
        from sumlens.models.generation.generator import Generator

        inputs = [self._template(request).fit(request.text) for request in requests]
        short = [fitted.tokens < self.minimum for fitted in inputs]
        outputs = Generator(self.checkpoint, self.chat, self.hardware).generate(
            [fitted.ids for fitted in inputs],
            [{**self.settings, "min_length": 0 if drop else self.minimum} for drop in short],
        )
        return [
            Summary(
                written=self._opened_reasoning(fitted.ids) + output.text,
                read=fitted.read,
                capped=output.capped,
                seconds=output.seconds,
                note=_NO_MINIMUM if drop else None,
            )
            for fitted, drop, output in zip(inputs, short, outputs, strict=True)
        ]

    def _settings(self) -> str:
        """The checkpoint's revision stands for those of its settings that no key can change."""
        parts = [str(self.checkpoint), *self.how_run]
        for key, name in _SETTINGS.items():
            if name in self.settings:
                parts.append(f"{key}={self.settings[name]}")
        device, precision = self.hardware
        if precision != "float32" and (self.chat or device != "cpu"):
            parts.append("rounding=2")  # Sets apart what was cached with other rounding.
        parts += [str(self.prompt), f"long={self.long}", f"precision={precision}"]
        return ",".join([*parts, f"device={device.partition(':')[0]}"])

    def _template(self, request: Request) -> InputTemplate:
        from sumlens.models.generation.inputs import InputTemplate

        reserved = self.maximum if self.chat else 0
        return InputTemplate(self.checkpoint, request.before, request.after, self.chat, reserved)

    def _opened_reasoning(self, ids: list[int]) -> str:
        """The tag with which a chat template begins the model's reasoning for it, if any."""
        from sumlens.models.loading import load_tokenizer

        if not self.chat:
            return ""
        ending = load_tokenizer(self.checkpoint).decode(ids[-8:], skip_special_tokens=True)
        return "<think>\n" if ending.rstrip().endswith("<think>") else ""


def _trimmed(summary: Summary, budget: Budget, source: list[str], language: str) -> Summary:
    """The first sentences that fit the budget, by the rule of the extractive methods."""
    if not has_words(summary.text):
        return summary
    if budget.ratio:
        budget = Budget(sentences=budget.count(sum(map(has_words, source))))
    candidates = Candidates(Documents([Presplit.of(summary.sentences)], language), budget)
    [first] = candidates.select(-candidates.position.astype(np.float64))
    is_whole = first.sentences[-1:] == summary.sentences[-1:]
    uncut = None if first.sentences == summary.sentences else summary.text
    return replace(
        summary, sentences=first.sentences, capped=summary.capped and is_whole, uncut=uncut
    )


def _model_name(setup: Setup) -> str:
    if setup.target:
        return setup.target
    if setup.name not in _CHECKPOINTS:
        raise InputError(f"Write {setup.name}:MODEL, with a hub name or a folder.")
    return _CHECKPOINTS.get(f"{setup.name}-{setup.options.like}", _CHECKPOINTS[setup.name])
