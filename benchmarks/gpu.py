"""The engine's GPU path beside batched `generate()`, on random weights of real models' shapes.

python benchmarks/gpu.py [operators] [speed]

`operators` needs no GPU: it counts those of one step on a CPU, in narrow models of the full depth.
Views count for neither side, as they start no work. `speed` gives both the same ids and settings.
"""

import sys
import time
from copy import deepcopy
from functools import partial
from unittest.mock import patch

import numpy as np
import torch
import transformers
from common import table
from torch.utils._python_dispatch import TorchDispatchMode

from sumlens.models.generation import engine, memory
from sumlens.models.generation.beams import Rules

SEARCH = {"num_beams": 4, "length_penalty": 2.0, "early_stopping": True, "no_repeat_ngram_size": 3}
IDS = {"pad_token_id": 1, "eos_token_id": 2}


def bart_large(width=64):
    sizes = {"d_model": 16 * width, "encoder_ffn_dim": 64 * width, "decoder_ffn_dim": 64 * width}
    config = transformers.BartConfig(forced_eos_token_id=None, **sizes, **IDS)
    return config, SEARCH | {"decoder_start_token_id": 2}, (400, 1024)


def t5_base(width=64):
    sizes = {"d_model": 12 * width, "d_kv": width, "d_ff": 48 * width}
    config = transformers.T5Config(num_layers=12, num_heads=12, **sizes, **IDS)
    return config, SEARCH | {"decoder_start_token_id": 1}, (400, 512)


def llama_1b(width=64):
    sizes = {
        "hidden_size": 32 * width,
        "intermediate_size": 128 * width,
        "vocab_size": 2004 * width,
    }
    config = transformers.LlamaConfig(num_hidden_layers=16, num_key_value_heads=8, **sizes, **IDS)
    return config, {}, (400, 1024)


def build(config, device, precision):
    has_encoder = config.is_encoder_decoder
    kind = transformers.AutoModelForSeq2SeqLM if has_encoder else transformers.AutoModelForCausalLM
    torch.manual_seed(0)
    with torch.device(device):
        return kind.from_config(config, dtype=getattr(torch, precision)).eval()


def documents(count, lengths):
    random = np.random.default_rng(0)
    return [random.integers(4, 2000, size).tolist() for size in random.integers(*lengths, count)]


def with_generate(model, settings, inputs, tokens, size):
    """In batches of like length."""
    side = "right" if model.config.is_encoder_decoder else "left"
    order, written = sorted(range(len(inputs)), key=lambda at: -len(inputs[at])), {}
    for start in range(0, len(order), size):
        batch = order[start : start + size]
        texts = [torch.tensor(inputs[at]) for at in batch]
        ids = torch.nn.utils.rnn.pad_sequence(texts, True, 1, side).to(model.device)
        lengths = {"min_new_tokens": tokens, "max_new_tokens": tokens}
        outputs = model.generate(ids, attention_mask=ids != 1, **settings, **lengths)
        written |= zip(batch, outputs[:, -tokens:].tolist(), strict=True)
    return [written[at] for at in range(len(inputs))]


def with_ours(ours, settings, inputs, tokens):
    lengths = [tokens + (1 if ours.has_encoder else len(ids)) for ids in inputs]
    rules = [Rules(eos_token_id=[2], min_length=n, max_length=n, **settings) for n in lengths]
    return [ids[-tokens:] for _, ids in ours.generate(inputs, rules)]


class Count(TorchDispatchMode):
    operators = 0

    def __torch_dispatch__(self, operator, types, arguments=(), keywords=None):
        self.operators += not operator.is_view
        return operator(*arguments, **keywords or {})


def of_one_step(write):
    def count(tokens):
        with torch.inference_mode(), Count() as counted:
            write(tokens)
        return counted.operators

    return str(count(6) - count(5))


@patch.object(engine, "_MOST_WORKERS", 1)
@patch.object(engine, "pack", lambda *_: None)
@patch.object(memory, "is_compiled", lambda *_: False)
def operators():
    row = table("Operators a step", "Documents", "`generate()`", "Sumlens")
    for shape in (bart_large, t5_base, llama_1b):
        config, settings, _ = shape(width=2)
        model = build(config, "cpu", "float32")
        ours = engine.Engine(deepcopy(model), "float32")
        for count in (2, 16, 64):
            inputs = documents(count, (8, 16))
            theirs = of_one_step(partial(with_generate, model, settings, inputs, size=count))
            row(
                shape.__name__,
                str(count),
                theirs,
                of_one_step(partial(with_ours, ours, settings, inputs)),
            )


def timed(write):
    start = time.perf_counter()
    written = write()
    return written, len(written) / (time.perf_counter() - start)


def speed(count=256, tokens=80):
    sizes = 16, 64, 128
    header = [f"`generate()`, {size} at once" for size in sizes]
    row = table("Documents a second", *header, "Sumlens", "Times the best", "Equal texts")
    for shape in (bart_large, t5_base, llama_1b):
        for precision in ("float32", "bfloat16"):
            config, settings, lengths = shape()
            model, inputs = build(config, "cuda", precision), documents(count, lengths)
            with_generate(model, settings, inputs[:2], 4, 2)
            # Four batches stand for all, where there are more.
            theirs = [
                timed(partial(with_generate, model, settings, inputs[: 4 * size], tokens, size))
                for size in sizes
            ]
            ours = engine.Engine(model, precision)
            with_ours(ours, settings, inputs[:2], 4)
            written, rate = timed(partial(with_ours, ours, settings, inputs, tokens))
            rates, equal = (
                [one for _, one in theirs],
                sum(map(list.__eq__, written, theirs[-1][0], strict=True)),
            )
            row(
                f"{shape.__name__}, {precision}",
                *rates,
                rate,
                rate / max(rates),
                f"{equal} of {count}",
            )


if __name__ == "__main__":
    parts = {"operators": operators, "speed": speed}
    for name in sys.argv[1:] or (parts if torch.cuda.is_available() else ["operators"]):
        parts[name]()
