"""What happens where a library, a device or a checkpoint is not what the fast paths expect."""

from functools import cache

import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

import sumlens
from sumlens.errors import InputError
from sumlens.models import device, linear
from sumlens.models.generation import generator
from sumlens.models.generation.engine import Engine
from sumlens.models.generation.memory import Memory

TEXT = "w1 w2 w3 w4 w5 w6 w7 w8."


@pytest.fixture
def write(monkeypatch):
    """A model's text after a fresh load, and whether the engine wrote it."""

    def run(folder, keys=""):
        monkeypatch.setattr(generator, "_held", {})
        spec = f"hf:{folder},max_tokens=9,prompt={{text}}{keys}"
        text = sumlens.summarize(TEXT, spec, no_cache=True).text
        [model] = generator._held.values()
        return text, isinstance(model, Engine)

    return run


@pytest.fixture(params=["bart", "t5", "llama"])
def folder(request, tiny, tiny_decoder):
    return tiny_decoder() if request.param == "llama" else tiny(request.param)


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_the_engine_passes_its_check_in_silence(folder, precision, write, capsys):
    _, by_engine = write(folder, f",precision={precision}")
    assert by_engine
    assert "warning" not in capsys.readouterr().err


def _renamed(*_, **__):
    raise TypeError("forward() got an unexpected keyword argument 'cache'")


def _forgetful(memory, layer, queries, *_):
    return torch.zeros_like(queries).reshape(len(queries), 1, -1)


@pytest.mark.parametrize(
    ("attend", "said"), [(_renamed, "unexpected keyword"), (_forgetful, "trial text differently")]
)
@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_an_engine_that_no_longer_fits_gives_way(
    folder, attend, said, precision, write, monkeypatch, capsys
):
    with monkeypatch.context() as patch:
        patch.setattr(generator, "can_run", lambda *_: False)
        expected, _ = write(folder, f",precision={precision}")
    monkeypatch.setattr(Memory, "attend_to_past", attend)
    assert write(folder, f",precision={precision}") == (expected, False)
    warning = capsys.readouterr().err
    assert said in warning
    assert "generate() takes over" in warning


@pytest.mark.skipif(not linear.can_pack(torch.float32), reason="They are used only on x86.")
@pytest.mark.parametrize("product", [_renamed, lambda rows, *_: rows])
def test_private_operators_that_changed_are_left_out(tiny, product, write, monkeypatch, capsys):
    expected = write(tiny("bart"))
    monkeypatch.setattr(linear, "product", product)
    monkeypatch.setattr(linear, "_operators_work", cache(linear._operators_work.__wrapped__))
    assert write(tiny("bart")) == expected
    assert capsys.readouterr().err.count("fast matrix products do not fit") == 1


def test_a_gpu_that_torch_has_no_code_for_is_passed_over_or_refused(monkeypatch, capsys):
    def ones(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.setattr(device, "_may_have_gpu", lambda: True)
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: torch.device("cuda"))
    monkeypatch.setattr(torch.accelerator, "device_count", lambda: 1)
    monkeypatch.setattr(torch, "ones", ones)
    assert device.choose.__wrapped__() == "cpu"
    assert "no kernel image" in capsys.readouterr().err
    with pytest.raises(InputError, match=r"no kernel image.*write device=cpu"):
        device.choose.__wrapped__("cuda:0")


def test_the_advice_for_an_adapter_gives_its_model(tiny_decoder, write, tmp_path, monkeypatch):
    import peft

    base = AutoModelForCausalLM.from_pretrained(tiny_decoder())
    config = peft.LoraConfig(task_type="CAUSAL_LM", lora_alpha=64, init_lora_weights=False)
    torch.manual_seed(0)
    adapted = peft.get_peft_model(base, config)
    adapted.save_pretrained(tmp_path / "adapter")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="is a PEFT adapter") as refused:
        write("adapter")
    exec(str(refused.value).partition("the folder merged: ")[2])

    ids = [7, 8, 9, 10, 11, 12, 13, 14, 4, 4]
    [output] = adapted.generate(torch.tensor([ids]), max_new_tokens=9)
    expected = AutoTokenizer.from_pretrained("merged").decode(output[10:], skip_special_tokens=True)
    assert write("merged")[0] == expected != write(tiny_decoder())[0]
