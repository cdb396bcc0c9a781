"""BART, PEGASUS and T5 as the engine runs them: transformers' own models, with our attention."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from transformers import DynamicCache

from sumlens.models.generation.memory import Memory, Shape
from sumlens.models.linear import product

FAMILIES = frozenset({"bart", "pegasus", "t5"})


class EncoderDecoder:
    def __init__(self, model: Any) -> None:
        self.model = model
        if getattr(model.lm_head, "packed", False):
            _replace_attention(model.get_encoder(), _EncoderAttention)
        layers = _replace_attention(model.get_decoder(), _DecoderAttention)
        for at, layer in enumerate(layers):
            layer.number = at // 2  # One for the past, then one for the source.
        self.to_source, self.relative_bias = layers[1::2], layers[0].relative_bias
        self.shape = Shape(len(self.to_source), layers[0].heads, layers[0].size)

    def read(self, memory: Memory, row: int, source: list[int], prompt: list[int]) -> None:
        [encoded] = self.model.get_encoder()(torch.tensor([source], device=memory.device))[0]
        for layer in self.to_source:
            for at, project in enumerate((layer.key, layer.value)):
                by_head = project(encoded).view(len(source), layer.heads, -1).transpose(0, 1)
                memory.source[layer.number, at, row, :, : len(source)] = by_head

    def step(self, memory: Memory, parents: list[list[int]], newest: Tensor) -> Tensor:
        position, bias = int(memory.positions[0]) + 1, None
        if self.relative_bias:
            bias = self.relative_bias(1, position + 1, past_seen_tokens=position)[0, :, 0]
        memory.branch(parents, bias)
        # Our attention reads neither masks nor the encoder's output. Given ready-made masks,
        # the model builds none.
        blank = memory.past.new_zeros(1, 1, 1, 1)
        logits: Tensor = self.model(
            decoder_input_ids=newest,
            encoder_outputs=(blank[0],),
            attention_mask=blank,
            decoder_attention_mask=blank,
            cache=_Cache(memory),
        ).logits
        return logits


class _Cache(DynamicCache):
    """Stands in for transformers' cache, which the model hands down to each attention layer."""

    def __init__(self, memory: Memory) -> None:
        super().__init__()
        self.memory = memory

    def get_seq_length(self, layer_idx: int = 0) -> int:
        return int(self.memory.positions[0])


class _Attention(nn.Module):
    """Stands in for one attention layer of BART, PEGASUS or T5, with its weights."""

    def __init__(self, layer: Any) -> None:
        super().__init__()
        self.t5 = hasattr(layer, "q")
        names = "qkvo" if self.t5 else ("q_proj", "k_proj", "v_proj", "out_proj")
        self.query, self.key, self.value, self.output = (getattr(layer, name) for name in names)
        self.heads = layer.n_heads if self.t5 else layer.num_heads
        self.size = self.key.out_features // self.heads
        self.scale = layer.scaling
        relative = getattr(layer, "has_relative_attention_bias", False)
        self.relative_bias = layer.compute_bias if relative else None

    def _returned(self, mixed: Tensor, bias: Tensor | None = None) -> tuple[Tensor | None, ...]:
        return (self.output(mixed), bias, None) if self.t5 else (self.output(mixed), None)


class _EncoderAttention(_Attention):
    """For one document on a CPU. A head at a time, oneDNN outruns the MKL in torch's kernel."""

    def forward(
        self, hidden_states: Tensor, position_bias: Tensor | None = None, **_: Any
    ) -> tuple[Tensor | None, ...]:
        length = hidden_states.shape[1]
        if self.relative_bias:
            position_bias = self.relative_bias(length, length).contiguous()
        queries, keys, values = (
            layer(hidden_states).view(length, self.heads, self.size).unbind(1)
            for layer in (self.query, self.key, self.value)
        )
        mixed = []
        for head in range(self.heads):
            scores = product(queries[head] * self.scale, keys[head].contiguous())
            if position_bias is not None:
                scores += position_bias[0, head]
            mixed.append(product(scores.softmax(-1), values[head].T.contiguous()))
        return self._returned(torch.cat(mixed, 1)[None], position_bias)


class _DecoderAttention(_Attention):
    number: int

    def forward(
        self,
        hidden_states: Tensor,
        *,
        cache: _Cache,
        key_value_states: Tensor | None = None,
        **_: Any,
    ) -> tuple[Tensor | None, ...]:
        queries = self.query(hidden_states)
        if key_value_states is not None:
            return self._returned(cache.memory.attend_to_source(self.number, queries, self.scale))
        keys, values = self.key(hidden_states), self.value(hidden_states)
        mixed = cache.memory.attend_to_past(self.number, queries, keys, values, self.scale)
        return self._returned(mixed)


def _replace_attention(stack: Any, replacement: Callable[[Any], Any]) -> list[Any]:
    replaced = []
    for parent in list(stack.modules()):
        for name, layer in parent.named_children():
            if type(layer).__name__ in ("BartAttention", "PegasusAttention", "T5Attention"):
                replaced.append(replacement(layer))
                setattr(parent, name, replaced[-1])
    return replaced
