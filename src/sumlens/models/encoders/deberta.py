"""DeBERTa-v3 (He et al. 2021) with its classifier, from a checkpoint's weights.

transformers projects all 512 relative positions anew in every call, which is a third of the work
on a short text, and looks up a row for each pair of tokens. Here they are projected once, and laid
out by distance so that a view does the looking up.
"""

import math
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

Weights = Mapping[str, Tensor]
_LAYOUT = {
    "model_type": "deberta-v2",
    "hidden_act": "gelu",
    "pooler_hidden_act": "gelu",
    "norm_rel_ebd": "layer_norm",
    "max_position_embeddings": 512,
    "max_relative_positions": -1,
    "position_buckets": 256,
    "position_biased_input": False,
    "relative_attention": True,
    "share_att_key": True,
    "type_vocab_size": 0,
}


def is_deberta_v3(config: Mapping[str, Any]) -> bool:
    return (
        all(config.get(name) == value for name, value in _LAYOUT.items())
        and sorted(config.get("pos_att_type") or ()) == ["c2p", "p2c"]
        and not config.get("conv_kernel_size")
        and config.get("embedding_size", config["hidden_size"]) == config["hidden_size"]
    )


class Deberta(nn.Module):
    """Attention is computed in `dtype`. The linear layers are float32 until they are packed."""

    def __init__(self, config: Mapping[str, Any], weights: Weights, dtype: torch.dtype) -> None:
        super().__init__()
        self.dtype = dtype
        # The table stays in the file's precision, and so on disk but for the rows that are read.
        table = weights["deberta.embeddings.word_embeddings.weight"]
        self.words = nn.Parameter(table, requires_grad=False)
        self.norm = _norm(weights, "deberta.embeddings.LayerNorm", config)
        positions = weights["deberta.encoder.rel_embeddings.weight"].float()
        positions = _norm(weights, "deberta.encoder.LayerNorm", config)(positions)
        positions = positions[_buckets(config)]
        self.layers = nn.ModuleList(
            Layer(config, weights, f"deberta.encoder.layer.{number}", positions, dtype)
            for number in range(config["num_hidden_layers"])
        )
        self.pooler = _linear(weights, "pooler.dense")
        self.classifier = _linear(weights, "classifier")

    def adapt(self, adapter: Weights) -> None:
        """Add a low-rank change (Hu et al. 2021) to the linear layers that it names."""
        for name in {key.rpartition(".")[0] for key in adapter}:
            up, down = (adapter[f"{name}.{part}"].float() for part in ("up", "down"))
            self.get_parameter(f"{name}.weight").addmm_(up, down)

    def forward(self, input_ids: Tensor, attention_mask: Tensor, **unused: Tensor) -> Tensor:
        """Each text's logits, for which the last layer needs only the first token's vector."""
        bias = attention_mask[:, None, None].log().to(self.dtype)
        states = self._embed(input_ids)
        for layer in self.layers:
            states = layer(states, bias, kept=1 if layer is self.layers[-1] else None)
        return self.classify(states)

    def encode(self, input_ids: Tensor) -> Tensor:
        """Each token's vector, for texts without padding."""
        states = self._embed(input_ids)
        for layer in self.layers:
            states = layer(states)
        return states

    def _embed(self, input_ids: Tensor) -> Tensor:
        states: Tensor = self.norm(self.words[input_ids].float())
        return states

    def classify(self, states: Tensor) -> Tensor:
        logits: Tensor = self.classifier(functional.gelu(self.pooler(states[:, 0])))
        return logits


class Layer(nn.Module):
    positions: Tensor

    def __init__(
        self,
        config: Mapping[str, Any],
        weights: Weights,
        name: str,
        positions: Tensor,
        dtype: torch.dtype,
    ) -> None:
        super().__init__()
        self.heads = config["num_attention_heads"]
        parts = (f"{name}.attention.self.{part}_proj" for part in ("query", "key", "value"))
        self.project = _linear(weights, *parts)
        self.mix = _linear(weights, f"{name}.attention.output.dense")
        self.mix_norm = _norm(weights, f"{name}.attention.output.LayerNorm", config)
        self.widen = _linear(weights, f"{name}.intermediate.dense")
        self.narrow = _linear(weights, f"{name}.output.dense")
        self.norm = _norm(weights, f"{name}.output.LayerNorm", config)
        # An adapter changes `project` later, and so leaves the positions as they were trained.
        [queries], [keys], _ = self._project(positions[None])
        self.scale = 1 / math.sqrt(3 * keys.shape[-1])
        by_distance = torch.stack([queries[:, 1:], keys[:, :-1].flip(1)])
        self.register_buffer("positions", by_distance.to(dtype))

    def forward(self, states: Tensor, bias: Tensor | int = 0, kept: int | None = None) -> Tensor:
        """The vectors of the first `kept` tokens. A `bias` of minus infinity hides padding."""
        queries, keys, values = self._project(states).to(self.positions.dtype)
        length, middle = states.shape[1], self.positions.shape[2] // 2
        position_queries, position_keys = self.positions[:, :, middle - length : middle + length]
        scores = queries @ keys.mT
        scores += _by_offset(queries @ position_keys.mT)
        scores += _transposed(_by_offset(keys @ position_queries.mT))
        weights = torch.add(bias, scores, alpha=self.scale).softmax(-1)
        mixed = (weights @ values)[:, :, :kept].float()
        states = self.mix_norm(states[:, :kept] + self.mix(mixed.transpose(1, 2).flatten(2)))
        output: Tensor = self.norm(states + self.narrow(functional.gelu(self.widen(states))))
        return output

    def _project(self, states: Tensor) -> Tensor:
        """Queries, keys and values, each by text, head, token and dimension."""
        projected: Tensor = self.project(states)
        return torch.unflatten(projected, -1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)


def _by_offset(scores: Tensor) -> Tensor:
    """From n tokens by 2n offsets, which start at 1 - n: the n by n scores between tokens."""
    n = scores.shape[-2]
    return torch.unflatten(scores.flatten(-2)[..., n - 1 : -1], -1, (n, 2 * n - 1))[..., :n]


def _transposed(scores: Tensor) -> Tensor:
    """`scores.mT` with dense rows. torch transposes one matrix four times as fast as a stack."""
    columns = scores.flatten(0, -2).T.contiguous()
    return torch.unflatten(columns, 1, scores.shape[:-1]).movedim(0, -2)


def _buckets(config: Mapping[str, Any]) -> Tensor:
    """The row of each distance from -512 to 512: exact when near, logarithmic when far."""
    longest, span = config["max_position_embeddings"], config["position_buckets"]
    near = span // 2
    distances = torch.arange(-longest, longest + 1)
    ratio = torch.log(distances.abs() / near) / torch.log(torch.tensor((longest - 1) / near))
    far = (torch.ceil(ratio * (near - 1)) + near) * distances.sign()
    buckets = torch.where(distances.abs() <= near, distances, far).long()
    return torch.clamp(buckets + span, 0, 2 * span - 1)


def _linear(weights: Weights, *names: str) -> nn.Linear:
    """One layer that gives the outputs of all these."""
    matrix, bias = (
        nn.Parameter(torch.cat([weights[f"{name}.{part}"] for name in names]).float(), False)
        for part in ("weight", "bias")
    )
    layer = nn.Linear(matrix.shape[1], matrix.shape[0], device="meta")
    layer.weight, layer.bias = matrix, bias
    return layer


def _norm(weights: Weights, name: str, config: Mapping[str, Any]) -> nn.LayerNorm:
    norm = nn.LayerNorm(config["hidden_size"], config["layer_norm_eps"])
    norm.load_state_dict({part: weights[f"{name}.{part}"] for part in ("weight", "bias")})
    return norm.requires_grad_(False)
