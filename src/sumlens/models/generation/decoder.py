"""Language models with only a decoder, as the engine runs them: transformers' own models, with our
attention given to its `AttentionInterface`."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from transformers import AttentionInterface

from sumlens.models.generation.memory import Memory, Shape

FAMILIES = frozenset(
    {"gemma", "gemma3_text", "granite", "llama", "mistral", "olmo2", "phi3"}
    | {"qwen2", "qwen3", "smollm3"}
)
_STEADY_ROTATIONS = (None, "default", "linear", "llama3")
"""Other kinds can turn a token by an angle that depends on the longest text of its batch."""


def is_known(config: Mapping[str, Any]) -> bool:
    rope = config.get("rope_parameters") or config.get("rope_scaling") or {}
    kinds = [part for part in rope.values() if isinstance(part, dict)] or [rope]
    steady = all(kind.get("rope_type", kind.get("type")) in _STEADY_ROTATIONS for kind in kinds)
    return config["model_type"] in FAMILIES and steady


class Decoder:
    def __init__(self, model: Any) -> None:
        self.model, config = model, model.config
        AttentionInterface.register("sumlens", _attention)
        model.set_attn_implementation("sumlens")
        queries, heads = config.num_attention_heads, config.num_key_value_heads
        size = getattr(config, "head_dim", None) or config.hidden_size // queries
        self.shape = Shape(config.num_hidden_layers, heads, size, queries // heads)

    def read(self, memory: Memory, row: int, source: list[int], prompt: list[int]) -> None:
        """Each prompt alone, so without padding. Its last token is left to the first step."""
        if ids := prompt[:-1]:
            self.model.base_model(
                torch.tensor([ids], device=memory.device),
                use_cache=False,
                attend=partial(_attend_in_prompt, memory, row),
            )

    def step(self, memory: Memory, parents: list[list[int]], newest: Tensor) -> Tensor:
        memory.branch(parents)
        positions = torch.tensor(memory.positions.repeat(memory.beams), device=memory.device)
        logits: Tensor = self.model(
            newest, position_ids=positions[:, None], use_cache=False, attend=memory.attend_to_past
        ).logits
        return logits


def _attention(
    module: Any,
    queries: Tensor,
    keys: Tensor,
    values: Tensor,
    mask: None,
    *,
    attend: Callable[..., Tensor],
    scaling: float,
    sliding_window: int | None = None,
    **_: Any,
) -> tuple[Tensor, None]:
    """The model hands down the `attend` that it was called with."""
    return attend(module.layer_idx, queries, keys, values, scaling, sliding_window), None


def _attend_in_prompt(
    memory: Memory,
    row: int,
    layer: int,
    queries: Tensor,
    keys: Tensor,
    values: Tensor,
    scale: float,
    window: int | None,
) -> Tensor:
    """Remember the keys and values, which are (1, heads, tokens, size), and attend to them."""
    length, band = keys.shape[2], None
    memory.past[layer, :, row, :, :length] = torch.cat([keys, values])
    if window and window < length:
        band = keys.new_ones(length, length, dtype=torch.bool).tril().triu(1 - window)
    keys, values = (part.repeat_interleave(memory.shape.group, 1) for part in (keys, values))
    mixed = functional.scaled_dot_product_attention(
        queries, keys, values, band, is_causal=band is None, scale=scale
    )
    return mixed.transpose(1, 2)
