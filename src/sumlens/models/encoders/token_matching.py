"""BERTScore's arithmetic: each token is matched with the most similar token of the other text."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from transformers import AutoModel

from sumlens.models.checkpoint import Checkpoint
from sumlens.models.device import Hardware
from sumlens.models.encoders.batching import Batching
from sumlens.models.linear import pack
from sumlens.models.loading import input_cap, load_tokenizer, loaded_once, lock, quiet, read_model


class _Embedded(NamedTuple):
    vectors: Tensor
    counted: Tensor
    """False for the opening and closing marks, which can be matched but seek no match."""
    cut: bool


@torch.inference_mode()
def match(
    checkpoint: Checkpoint, hardware: Hardware, layer: int, items: list[tuple[str, ...]]
) -> list[tuple[float, float, float, bool]]:
    """For each summary followed by its references: the best F1, precision and recall of any
    reference, and whether a text was longer than the model's input."""
    texts = list(dict.fromkeys(text for item in items for text in item))
    embedded = dict(zip(texts, _embed(checkpoint, hardware, layer, texts), strict=True))
    results = []
    for item in items:
        summary, *references = [embedded[text] for text in item]
        each = (_greedy(summary, reference) for reference in references)
        f1, precision, recall = map(max, zip(*each, strict=True))
        results.append((f1, precision, recall, any(text.cut for text in (summary, *references))))
    return results


def _greedy(summary: _Embedded, reference: _Embedded) -> tuple[float, float, float]:
    if not (summary.counted.any() and reference.counted.any()):
        return 0.0, 0.0, 0.0
    similarity = summary.vectors @ reference.vectors.T
    precision = similarity.amax(1)[summary.counted].mean().item()
    recall = similarity.amax(0)[reference.counted].mean().item()
    return 2 * precision * recall / (precision + recall), precision, recall


def _embed(
    checkpoint: Checkpoint, hardware: Hardware, layer: int, texts: list[str]
) -> list[_Embedded]:
    model, tokenizer = _load(checkpoint, hardware, layer), load_tokenizer(checkpoint)
    cap = input_cap(tokenizer, model.config)
    texts = [text.strip() for text in texts]
    # The bert-score package puts a space before the first word for RoBERTa, but not for BART.
    if model.config.model_type == "roberta" and "Ġ" in tokenizer.tokenize("a b")[-1]:
        texts = [f" {text}" for text in texts]
    marks = {tokenizer.cls_token_id, tokenizer.sep_token_id}
    with lock:
        whole = tokenizer(texts, verbose=False)["input_ids"]
        ids = tokenizer(texts, truncation=True, max_length=cap)["input_ids"]
    encoder = Batching(lambda **inputs: model(**inputs)[0], model.config, cap, hardware.device)
    with quiet():
        states = encoder.run({"input_ids": ids})
    return [
        _Embedded(
            nn.functional.normalize(vectors[: len(read)], dim=-1),
            counted=torch.tensor([token not in marks for token in read]),
            cut=len(given) > cap,
        )
        for vectors, read, given in zip(states, ids, whole, strict=True)
    ]


@loaded_once(most=1)
def _load(checkpoint: Checkpoint, hardware: Hardware, layer: int) -> Any:
    """The encoder without the layers above `layer`."""
    model = read_model(checkpoint, AutoModel, "cpu")
    model = model.get_encoder() if hasattr(model, "decoder") else model
    depth = model.config.num_hidden_layers
    lists = (module for module in model.modules() if isinstance(module, nn.ModuleList))
    if stack := next((layers for layers in lists if len(layers) == depth), None):
        del stack[layer:]
    model.config.num_hidden_layers = layer  # ALBERT repeats one layer this often.
    pack(model, hardware)
    return model
