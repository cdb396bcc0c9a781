"""A sentence-transformers model (Reimers and Gurevych 2019), run in our batches."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from sumlens.models.checkpoint import Checkpoint
from sumlens.models.device import Hardware
from sumlens.models.encoders.batching import Batching
from sumlens.models.linear import pack
from sumlens.models.loading import loaded_once, lock, read_marks_as_text, reading

_BY_TOKEN = ("input_ids", "token_type_ids")


def embed(
    checkpoint: Checkpoint, hardware: Hardware, texts: list[str]
) -> list[tuple[NDArray[np.float32], bool]]:
    """Each text's vector, and whether the text was longer than the model's input."""
    model = _load(checkpoint, hardware)
    prompt = model.prompts.get(model.default_prompt_name, "")
    with lock:
        whole = model.tokenizer([prompt + text for text in texts], verbose=False)["input_ids"]
        features = dict(model.preprocess(texts, prompt=prompt or None))
    masks = features.pop("attention_mask").bool()
    encoded = {
        name: [row[mask].tolist() for row, mask in zip(features.pop(name), masks, strict=True)]
        for name in _BY_TOKEN
        if name in features
    }

    def forward(**inputs: Tensor) -> Tensor:
        vectors: Tensor = model(features | inputs)["sentence_embedding"]
        return vectors[:, : model.truncate_dim]

    config = model.transformers_model.config
    vectors = Batching(forward, config, model.max_seq_length, hardware.device).run(encoded)
    cut = [len(ids) > model.max_seq_length for ids in whole]
    return list(zip(torch.stack(vectors).numpy(), cut, strict=True))


@loaded_once(most=1)
def _load(checkpoint: Checkpoint, hardware: Hardware) -> Any:
    with reading(checkpoint) as folder:
        from sentence_transformers import SentenceTransformer

        model = SentenceTransformer(
            folder, device="cpu", trust_remote_code=False, model_kwargs={"dtype": "float32"}
        )
        read_marks_as_text(model.tokenizer)
    pack(model.eval(), hardware)
    return model
