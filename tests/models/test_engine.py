from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM

from sumlens.models.generation import decoder, memory
from sumlens.models.generation import engine as engine_module
from sumlens.models.generation.attend import attend
from sumlens.models.generation.beams import Rules
from sumlens.models.generation.engine import Engine
from sumlens.models.linear import can_pack

RANDOM = np.random.default_rng(0)
INPUTS = [[*RANDOM.integers(4, 60, size).tolist(), 2] for size in (1, 40, 7, 63, 18, 18)]
BEAMS = {"num_beams": 4, "max_length": 24, "no_repeat_ngram_size": 3}
SETTINGS = {
    "bart's": BEAMS
    | {"min_length": 6, "length_penalty": 2.0, "early_stopping": True}
    | {"forced_bos_token_id": 0, "forced_eos_token_id": 2},
    "pegasus's": {
        "num_beams": 8,
        "max_length": 24,
        "length_penalty": 0.8,
        "forced_eos_token_id": 2,
    },
    "greedy": {"max_length": 24, "no_repeat_ngram_size": 1},
    "never early": BEAMS | {"num_beams": 3, "early_stopping": "never"},
    "short preferred": BEAMS | {"num_beams": 5, "length_penalty": -1.0, "no_repeat_ngram_size": 2},
    "penalty": BEAMS | {"repetition_penalty": 1.7},
    "minimum over the cap": BEAMS | {"min_length": 30, "max_length": 5},
}
ENDS = [2, *range(7, 60, 8)]
DECODER_SETTINGS = {
    "greedy": {},
    "qwen's": {"repetition_penalty": 1.3, "min_new_tokens": 3},
    "beams": {"num_beams": 3, "no_repeat_ngram_size": 2, "length_penalty": 0.7},
    "penalized beams": {"num_beams": 2, "repetition_penalty": 1.5, "early_stopping": "never"},
}


def load(folder):
    has_encoder = AutoConfig.from_pretrained(folder).is_encoder_decoder
    return (AutoModelForSeq2SeqLM if has_encoder else AutoModelForCausalLM).from_pretrained(folder)


def run(engine, inputs, settings):
    rules = Rules(decoder_start_token_id=1, eos_token_id=[2], **settings)
    return engine.generate(inputs, [rules] * len(inputs))


def tokens(folder, settings):
    return [ids for _, ids in run(Engine(load(folder), "float32"), INPUTS, settings)]


def plain(model, settings):
    return [model.generate(torch.tensor([ids]), **settings)[0].tolist() for ids in INPUTS]


def continued(engine, inputs, min_new_tokens=0, **settings):
    lengths = (
        {"min_length": len(ids) + min_new_tokens, "max_length": len(ids) + 14} for ids in inputs
    )
    return engine.generate(
        inputs, [Rules(eos_token_id=ENDS, **each, **settings) for each in lengths]
    )


def assert_decoder_equals_generate(folder, settings):
    expected = plain(load(folder), {"eos_token_id": ENDS, "max_new_tokens": 14, **settings})
    written = continued(Engine(load(folder), "float32"), INPUTS, **settings)
    assert [ids for _, ids in written] == expected
    return [len(whole) - len(prompt) for whole, prompt in zip(expected, INPUTS, strict=True)]


@pytest.fixture
def as_on_a_gpu(monkeypatch):
    """No packed weights, and no compiled attention."""
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: False)
    monkeypatch.setattr(memory, "is_compiled", lambda *_: False)


@pytest.mark.filterwarnings("ignore:Unfeasible length")
@pytest.mark.parametrize("settings", SETTINGS.values(), ids=SETTINGS)
@pytest.mark.parametrize("family", ["bart", "pegasus", "t5"])
def test_a_batch_gets_the_tokens_that_generate_gives_each_document(tiny, family, settings):
    assert tokens(tiny(family), settings) == plain(load(tiny(family)), settings)


@pytest.mark.parametrize("family", sorted(decoder.FAMILIES))
def test_each_family_of_decoders_writes_in_a_batch_what_it_writes_alone(tiny_decoder, family):
    lengths = assert_decoder_equals_generate(tiny_decoder(family), {})
    assert len(set(lengths)) > 1, "documents must end at different steps"


@pytest.mark.parametrize("settings", DECODER_SETTINGS.values(), ids=DECODER_SETTINGS)
@pytest.mark.parametrize("head", [16, 128])
def test_a_decoder_follows_its_settings(tiny_decoder, head, settings):
    assert_decoder_equals_generate(tiny_decoder("qwen2", head), settings)


def test_a_decoder_whose_positions_depend_on_the_batch_is_left_to_generate():
    config = {"model_type": "phi3", "rope_scaling": {"type": "longrope"}}
    assert not decoder.is_known(config)
    assert decoder.is_known(config | {"rope_scaling": {"rope_type": "llama3"}})


@pytest.mark.parametrize("family", ["bart", "pegasus", "t5"])
def test_the_path_of_other_devices_gives_those_tokens_too(tiny, family, as_on_a_gpu):
    expected = plain(load(tiny(family, head=16)), BEAMS)
    assert tokens(tiny(family, head=16), BEAMS) == expected
    assert len({len(ids) for ids in expected}) > 1, "documents must end at different steps"


@pytest.mark.parametrize("family", ["bart", "t5", "gemma3_text"])
def test_on_another_device_nothing_stays_behind_or_in_float32(
    tiny, tiny_decoder, family, monkeypatch
):
    """torch's meta device holds no numbers, but refuses to mix with a CPU's tensors."""
    model = load(tiny_decoder(family) if family == "gemma3_text" else tiny(family))
    engine = Engine(model.to("meta", torch.bfloat16), "bfloat16")
    monkeypatch.setattr(Tensor, "cpu", lambda top: torch.full(top.shape, 5, dtype=top.dtype))
    lengths = [len(ids) * (family == "gemma3_text") + at + 2 for at, ids in enumerate(INPUTS)]
    search = {"decoder_start_token_id": 1, "num_beams": 2, "repetition_penalty": 1.2}
    rules = [Rules(eos_token_id=[2], max_length=length, **search) for length in lengths]
    assert [len(ids) for _, ids in engine.generate(INPUTS, rules)] == lengths
    assert engine.like.dtype == torch.bfloat16


def test_there_a_step_takes_as_many_operators_in_any_batch(tiny, as_on_a_gpu, monkeypatch):
    class Count(TorchDispatchMode):
        operators = 0

        def __torch_dispatch__(self, operator, types, arguments=(), keywords=None):
            self.operators += 1
            return operator(*arguments, **keywords or {})

    def count(documents, length):
        with Count() as counted:
            run(engine, INPUTS[:documents], BEAMS | {"min_length": length, "max_length": length})
        return counted.operators

    monkeypatch.setattr(engine_module, "_MOST_WORKERS", 1)
    engine = Engine(load(tiny("bart")), "float32")
    assert count(2, 5) - count(2, 4) == count(6, 5) - count(6, 4) > 0


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
@pytest.mark.parametrize("family", ["bart", "t5", "llama"])
def test_scores_have_the_same_bits_in_any_batch_on_any_threads(
    tiny, tiny_decoder, family, precision
):
    if not can_pack(torch.float32):
        pytest.skip("Only on x86 are sums taken in one order for any batch.")
    engine = Engine(load(tiny_decoder() if family == "llama" else tiny(family)), precision)

    def write(inputs):
        return continued(engine, inputs) if family == "llama" else run(engine, inputs, BEAMS)

    threads = torch.get_num_threads()
    try:
        torch.set_num_threads(1)
        alone = [write([ids])[0] for ids in INPUTS]
        assert write(INPUTS) == alone
        torch.set_num_threads(2)
        assert write(INPUTS) == alone
        assert torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(threads)


def test_batches_shrink_to_the_memory_that_is_free(tiny, monkeypatch):
    engine = Engine(load(tiny("bart")), "float32")
    expected, rows = run(engine, INPUTS, BEAMS), set()
    engine.model.lm_head.register_forward_hook(lambda _, __, logits: rows.add(len(logits)))
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=1))
    assert run(engine, INPUTS, BEAMS) == expected
    assert rows == {BEAMS["num_beams"]}


def test_a_batch_that_runs_out_of_memory_on_the_way_is_halved(tiny):
    def run_out(_, __, logits):
        if len(logits) > BEAMS["num_beams"]:
            raise torch.OutOfMemoryError

    engine = Engine(load(tiny("bart")), "float32")
    expected = run(engine, INPUTS, BEAMS)
    engine.model.lm_head.register_forward_hook(run_out)
    assert run(engine, INPUTS, BEAMS) == expected


@pytest.mark.parametrize("head", [64, 16])
def test_a_past_that_outgrows_its_slots_is_kept(tiny, head, monkeypatch):
    monkeypatch.setattr(engine_module._Job, "past", 1)
    folder = tiny("t5", head=head)
    assert tokens(folder, BEAMS) == plain(load(folder), BEAMS)


def test_other_copies_of_the_model_are_left_as_they_were(tiny, tiny_decoder):
    for folder in (tiny("t5"), tiny_decoder()):
        other = load(folder)
        before = plain(other, {"max_new_tokens": 3})
        run(Engine(load(folder), "bfloat16"), INPUTS[:1], BEAMS)
        assert plain(other, {"max_new_tokens": 3}) == before


@pytest.mark.parametrize("length", [1, 2, 5, 64, 333])
@pytest.mark.parametrize(("spread", "size"), [(0.1, 64), (30.0, 64), (1.0, 192)])
def test_compiled_attention_equals_its_definition(length, spread, size):
    torch.manual_seed(0)
    queries, pairs = torch.randn(1, 2, 3, size), torch.randn(2, 1, 2, length + 5, size)
    pairs[:, :, :, length:] = torch.nan  # Slots that were never written.
    mask = torch.randn(1, 2, 3, length) * spread
    mask[:, :, 0, 1::2] = -torch.inf
    mixed = attend(queries.numpy(), pairs.numpy(), mask.numpy(), np.array([length]), 0.125)
    keys, values = pairs[:, :, :, :length].double()
    expected = (queries.double() @ keys.mT / 8 + mask).softmax(-1) @ values
    np.testing.assert_allclose(mixed, expected, atol=2e-5)
