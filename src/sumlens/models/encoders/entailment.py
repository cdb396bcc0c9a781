"""The probability that one text entails another, by a model for natural language inference."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from transformers import AutoConfig, AutoModelForSequenceClassification

from sumlens.models.checkpoint import Checkpoint
from sumlens.models.device import Hardware
from sumlens.models.encoders.batching import Batching
from sumlens.models.encoders.deberta import Deberta, is_deberta_v3
from sumlens.models.linear import pack
from sumlens.models.loading import (
    input_cap,
    load_tokenizer,
    loaded_once,
    lock,
    read_model,
    reading,
)


def entail(
    checkpoint: Checkpoint,
    adapter: Path | None,
    hardware: Hardware,
    label: int,
    pairs: list[tuple[str, str]],
) -> list[tuple[float, bool]]:
    """For each premise and hypothesis: the probability of `label`, and whether they were cut."""
    classifier = _load(checkpoint, adapter, hardware)
    tokenizer, cap = load_tokenizer(checkpoint), classifier.cap
    premises, hypotheses = map(list, zip(*pairs, strict=True))
    with lock:
        whole = tokenizer(premises, hypotheses, verbose=False)["input_ids"]
        encoded = tokenizer(premises, hypotheses, truncation="longest_first", max_length=cap)
    probabilities = torch.stack(classifier.run(encoded)).softmax(-1)
    cut = [len(ids) > cap for ids in whole]
    return list(zip(probabilities[:, label].tolist(), cut, strict=True))


def read_deberta(checkpoint: Checkpoint, dtype: torch.dtype) -> Deberta:
    with reading(checkpoint) as folder:
        weights = load_file(f"{folder}/model.safetensors")
    return Deberta(checkpoint.settings("config.json"), weights, dtype)


@loaded_once(most=2)  # The English model and the multilingual one.
def _load(checkpoint: Checkpoint, adapter: Path | None, hardware: Hardware) -> Batching:
    """What gives the logits."""
    with reading(checkpoint) as folder:
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    cap = input_cap(load_tokenizer(checkpoint), config)
    has_weights = Path(folder, "model.safetensors").exists()
    if has_weights and is_deberta_v3(checkpoint.settings("config.json")):
        deberta = read_deberta(checkpoint, getattr(torch, hardware.precision))
        if adapter:
            deberta.adapt(load_file(adapter))
        pack(deberta, hardware)
        return Batching(deberta, config, cap, hardware.device)
    model = read_model(checkpoint, AutoModelForSequenceClassification, "cpu")
    model.config.use_cache = False
    pack(model, hardware)
    return Batching(lambda **inputs: model(**inputs).logits, config, cap, hardware.device)
