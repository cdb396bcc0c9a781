"""A BERT-family encoder, read in the papers' way or, when frozen, a sentence at a time."""

import hashlib
import json
import re
import struct
import time
from collections.abc import Sequence
from itertools import batched, chain

import numpy as np
import torch
import transformers
from torch import Tensor, nn

from sumlens.errors import InputError
from sumlens.execution import cache
from sumlens.models.checkpoint import Checkpoint
from sumlens.models.device import Hardware
from sumlens.models.encoders.batching import Batching, Encoded
from sumlens.models.extractive.card import Card
from sumlens.models.extractive.windows import Pieces
from sumlens.models.linear import pack
from sumlens.models.loading import input_cap, load_tokenizer, quiet, read_model, reading

_WINDOWS_AT_ONCE = 128
"""Each of their tokens' vectors is in memory at once."""
_SECONDS = struct.Struct("<f")
_ATTENTION_DROPOUT = re.compile(r"attention\.(self\.)?dropout$")
_SPELLINGS = [(re.compile("[`‘’]"), "'"), (re.compile("''|[“”]"), '"'), (re.compile(" n't"), "n't")]


def measure(checkpoint: Checkpoint) -> tuple[int, int]:
    """An encoder's width, and how many tokens it reads: the papers' 512 at most."""
    with reading(checkpoint) as folder:
        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        return config.hidden_size, min(512, input_cap(load_tokenizer(checkpoint), config))


class Encoder(nn.Module):
    def __init__(
        self, checkpoint: Checkpoint, card: Card, device: str, precision: str | None = None
    ) -> None:
        """With a `precision`, or when frozen, it can only be run, and not trained or saved."""
        super().__init__()
        self.checkpoint, self.frozen, self.reads_marks = checkpoint, card.frozen, card.reads_marks
        self.hardware = Hardware(device, precision or "float32")
        self.saved = 0.0
        """The seconds that the cache has saved so far. They still count in a system's time."""
        self.tokenizer = load_tokenizer(checkpoint)
        if self.tokenizer.cls_token_id is None or self.tokenizer.sep_token_id is None:
            raise InputError(
                f"{checkpoint.name} is not a BERT-family encoder: it has no [CLS] or [SEP]."
            )
        self.model = read_model(checkpoint, transformers.AutoModel, "cpu")
        self.width, self.cap = measure(checkpoint)
        if self.frozen:
            # The middle layer tells best which sentences matter, so the rest need not run.
            layers = self.model.config.num_hidden_layers
            self.depth = (layers + 1) // 2
            for stack in list(self.model.modules()):
                if isinstance(stack, nn.ModuleList) and len(stack) == layers:
                    del stack[self.depth :]
        for name, part in self.model.named_modules():
            if _ATTENTION_DROPOUT.search(name):
                part.p = 0.0  # It would bar the fused attention, and double a CPU's training time.
        if self.frozen or precision:
            pack(self.model.requires_grad_(False), self.hardware)
        self.model.to(device)

    def pieces(self, texts: list[str]) -> Pieces:
        if self.frozen:  # A frozen encoder cannot learn that these spellings are the same.
            for pattern, plain in _SPELLINGS:
                texts = [pattern.sub(plain, text) for text in texts]
        with quiet():  # The tokenizer warns of long texts, which are cut later.
            return list(self.tokenizer(texts, add_special_tokens=False)["input_ids"])

    def marked(self, ids: list[int]) -> list[int]:
        return [self.tokenizer.cls_token_id, *ids[: self.cap - 2], self.tokenizer.sep_token_id]

    def sentences(self, windows: Sequence[Pieces]) -> list[Tensor]:
        """A vector a sentence, for each window."""
        marked = [list(map(self.marked, window)) for window in windows]
        return self._each_alone(marked) if self.frozen else self._in_context(marked)

    def texts(self, texts: Pieces) -> Tensor:
        """Each text's first-token vector."""
        states = self._states({"input_ids": list(map(self.marked, texts))})
        return torch.stack([text[0] for text in states]).to(self.hardware.device)

    def stored(self, windows: Sequence[Pieces], use_cache: bool) -> list[Tensor]:
        """`sentences` for an encoder that no longer learns: each window only once.

        The vectors are rounded to half precision, in which the cache holds them.
        """
        key = f"sentence vectors 1 {self.checkpoint} frozen={self.frozen} {self.model.device.type}"
        if self.hardware.precision != "float32":
            key += f" {self.hardware.precision}"
        digests = [hashlib.sha256(json.dumps(window).encode()).digest() for window in windows]
        stored = cache.fetch(key, digests) if use_cache else {}
        held = {
            digest: stored[digest]
            for digest, window in zip(digests, windows, strict=True)
            # A row of any other size is damaged, and is computed again.
            if len(stored.get(digest, b"")) == _SECONDS.size + 2 * self.width * len(window)
        }
        self.saved += sum(_SECONDS.unpack_from(value)[0] for value in held.values())
        missing = {at: one for at, one in zip(digests, windows, strict=True) if at not in held}
        for some in batched(missing, _WINDOWS_AT_ONCE, strict=False):
            fresh = dict(zip(some, self._records([missing[at] for at in some]), strict=True))
            if use_cache:
                cache.store(key, fresh)
            held |= fresh
        flat = (np.frombuffer(held[digest], "<f2", offset=_SECONDS.size) for digest in digests)
        return [torch.tensor(values.reshape(-1, self.width)) for values in flat]

    @torch.no_grad()
    def _records(self, windows: Sequence[Pieces]) -> list[bytes]:
        """Each window's share of the seconds, then its vectors."""
        start = time.perf_counter()
        vectors = [rows.cpu().numpy().astype("<f2") for rows in self.sentences(windows)]
        seconds = time.perf_counter() - start
        return [_SECONDS.pack(seconds / len(windows)) + rows.tobytes() for rows in vectors]

    def _in_context(self, windows: Sequence[Pieces]) -> list[Tensor]:
        encoded = {"input_ids": [list(chain.from_iterable(window)) for window in windows]}
        if getattr(self.model.config, "type_vocab_size", 0) > 1:  # RoBERTa has no second segment.
            encoded["token_type_ids"] = [
                [at % 2 for at, ids in enumerate(window) for _ in ids] for window in windows
            ]
        vectors = []
        for states, window in zip(self._states(encoded), windows, strict=True):
            lengths = list(map(len, window))
            sentences = states[: sum(lengths)].split(lengths)
            rows = [tokens[0] if self.reads_marks else tokens.mean(0) for tokens in sentences]
            vectors.append(torch.stack(rows).to(self.hardware.device))
        return vectors

    def _each_alone(self, windows: Sequence[Pieces]) -> list[Tensor]:
        states = iter(self._states({"input_ids": list(chain.from_iterable(windows))}))
        means = ([next(states)[: len(ids)].mean(0) for ids in window] for window in windows)
        return [torch.stack(rows).to(self.hardware.device) for rows in means]

    def _states(self, encoded: Encoded) -> list[Tensor]:
        """For each text, a vector for each token and then for any padding."""
        batching = Batching(self, self.model.config, self.cap, self.hardware.device)
        if self.frozen or not self.training:
            return batching.run(encoded)
        return list(self(**batching.padded(encoded, max(map(len, encoded["input_ids"])))))

    def forward(self, **inputs: Tensor) -> Tensor:
        output = self.model(**inputs, output_hidden_states=self.frozen)
        states: Tensor = output.hidden_states[self.depth] if self.frozen else output[0]
        return states
