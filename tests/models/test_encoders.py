import pytest

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from sumlens.errors import SumlensError  # noqa: E402
from sumlens.models.device import Hardware  # noqa: E402
from sumlens.models.encoders.batching import _BLIND_TO_PADDING, Batching  # noqa: E402
from sumlens.models.encoders.deberta import Deberta, is_deberta_v3  # noqa: E402
from sumlens.models.linear import can_pack, pack  # noqa: E402

BERT = transformers.BertConfig()


@pytest.fixture
def original():
    torch.manual_seed(0)
    config = transformers.DebertaV2Config(
        vocab_size=50,
        hidden_size=64,
        pooler_hidden_size=64,
        intermediate_size=96,
        num_hidden_layers=2,
        num_attention_heads=4,
        initializer_range=0.2,
        norm_rel_ebd="layer_norm",
        position_buckets=256,
        position_biased_input=False,
        relative_attention=True,
        share_att_key=True,
        pos_att_type=["p2c", "c2p"],
    )
    return transformers.DebertaV2ForSequenceClassification(config).eval().requires_grad_(False)


def ours(original, dtype=torch.float32):
    return Deberta(original.config.to_dict(), original.state_dict(), dtype)


def logits(model, texts):
    return torch.stack(Batching(model, BERT, 512, "cpu").run({"input_ids": texts}))


@pytest.mark.parametrize("length", [1, 2, 37, 130, 512])
def test_our_deberta_equals_that_of_transformers(original, length):
    ids = torch.randint(1, 50, (2, length))
    assert is_deberta_v3(original.config.to_dict())
    torch.testing.assert_close(
        logits(ours(original), ids.tolist()), original(ids).logits, atol=1e-4, rtol=0
    )


def test_another_layout_is_left_to_transformers(original):
    assert not is_deberta_v3(original.config.to_dict() | {"conv_kernel_size": 3})


def test_an_adapter_adds_its_product_to_the_layer_that_it_names(original):
    ids, up, down = torch.randint(1, 50, (1, 9)), torch.randn(96, 2), torch.randn(2, 64)
    model = ours(original)
    model.adapt({"layers.1.widen.up": up, "layers.1.widen.down": down})
    original.deberta.encoder.layer[1].intermediate.dense.weight += up @ down
    torch.testing.assert_close(logits(model, ids.tolist()), original(ids).logits, atol=1e-4, rtol=0)


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_a_text_gets_the_same_bits_in_any_batch(original, precision):
    if not can_pack(torch.float32):
        pytest.skip("Only on x86 are sums taken in one order for any batch.")
    model = ours(original, getattr(torch, precision))
    pack(model, Hardware("cpu", precision))
    texts = [torch.randint(1, 50, (length,)).tolist() for length in (20, 90, 18, 17, 90, 7)]
    alone = [logits(model, [text]) for text in texts]
    assert torch.equal(logits(model, texts), torch.cat(alone))


@pytest.mark.parametrize("family", [*sorted(_BLIND_TO_PADDING), "convbert"])
def test_padding_changes_no_vector(family):
    sizes = {"hidden_size": 48, "intermediate_size": 16, "num_hidden_layers": 1, "vocab_size": 50}
    config = transformers.AutoConfig.for_model(family)
    config.update(sizes | {"num_attention_heads": 4, "pad_token_id": 1, "embedding_size": 48})
    config.update({"decoder_layers": 1, "layer_types": ["full_attention"]})
    model = transformers.AutoModel.from_config(config).eval()
    model, ids = model.encoder if family == "bart" else model, [0, 7, 8, 9, 2]
    [vectors] = Batching(lambda **inputs: model(**inputs)[0], config, 512, "cpu").run(
        {"input_ids": [ids]}
    )
    torch.testing.assert_close(vectors[:5], model(torch.tensor([ids]))[0][0], atol=1e-5, rtol=0)


def test_weights_reach_another_device_in_their_precision(original):
    model = ours(original, torch.bfloat16)
    pack(model, Hardware("meta", "bfloat16"))
    matrix = model.layers[0].widen.matrix
    assert (matrix.device.type, matrix.dtype) == ("meta", torch.bfloat16)
    inputs = Batching(model, BERT, 512, "meta").padded({"input_ids": [[5, 6, 7]]}, 32)
    assert model(**inputs).is_meta


def test_padding_follows_from_the_text_and_stops_at_the_cap():
    batching = Batching(lambda input_ids, attention_mask: attention_mask, BERT, 10, "cpu")
    masks = batching.run({"input_ids": [[7] * length for length in (1, 4, 5, 9)]})
    assert [len(mask) for mask in masks] == [4, 4, 8, 10]
    assert [int(mask.sum()) for mask in masks] == [1, 4, 5, 9]


@pytest.mark.parametrize(
    "error",
    [
        torch.OutOfMemoryError(),
        RuntimeError("MPS backend out of memory (MPS allocated: 8.9 GB, max allowed: 9.07 GB)"),
        RuntimeError("Invalid buffer size: 18.00 GB"),
        RuntimeError("DefaultCPUAllocator: can't allocate memory: you tried to allocate 9 bytes."),
    ],
)
def test_a_batch_that_runs_out_of_memory_is_halved(error):
    def model(input_ids, attention_mask):
        if input_ids.numel() > 8:
            raise error
        return input_ids.sum(1)

    threads, batching = torch.get_num_threads(), Batching(model, BERT, 512, "cpu")
    sums = batching.run({"input_ids": [[at, 1] for at in range(7)]})
    assert list(map(int, sums)) == [1, 2, 3, 4, 5, 6, 7]
    with pytest.raises(SumlensError, match="does not fit in the memory of cpu"):
        batching.run({"input_ids": [[1] * 9]})
    assert torch.get_num_threads() == threads
