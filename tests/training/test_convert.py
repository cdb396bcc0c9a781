"""The authors' files cannot be redistributed, so these are built in their layout."""

import argparse
import pickle
import sys
import tarfile
import types
import zipfile
from pathlib import Path

import pytest
import torch
import transformers
from torch import nn
from torch.nn import functional

import sumlens
from sumlens.models.extractive.bertsumext import Extractor
from sumlens.models.extractive.card import find
from sumlens.models.extractive.heads import sinusoids
from sumlens.models.extractive.matchsum import Contest, Matcher

EXTRACTOR = Path(__file__).parent / "format1"
pytestmark = pytest.mark.filterwarnings("ignore:Couldn't retrieve source code")


@pytest.fixture
def their_class(monkeypatch):
    """A class that pickles under a name from the authors' environment."""

    def make(path, base=object):
        module, _, name = path.rpartition(".")
        for part in (module.partition(".")[0], module):
            if part not in sys.modules:
                monkeypatch.setitem(sys.modules, part, types.ModuleType(part))
        return vars(sys.modules[module]).setdefault(
            name, type(name, (base,), {"__module__": module})
        )

    return make


@pytest.fixture
def tuned(encoder):
    """The tiny encoder with other weights than its folder's, and its tokenizer."""
    model = transformers.AutoModel.from_pretrained(encoder()).eval().requires_grad_(False)
    torch.manual_seed(1)
    for weight in model.parameters():
        weight += 0.1 * torch.randn_like(weight)
    return model, transformers.AutoTokenizer.from_pretrained(encoder())


def their_head():
    sizes = {"layer_norm": (16,), "wo": (1, 16)}
    for layer in ("transformer_inter.0", "transformer_inter.1"):
        for name in ("linear_keys", "linear_values", "linear_query", "final_linear"):
            sizes[f"{layer}.self_attn.{name}"] = (16, 16)
        sizes |= {f"{layer}.feed_forward.w_1": (24, 16), f"{layer}.feed_forward.w_2": (16, 24)}
        sizes |= {f"{layer}.feed_forward.layer_norm": (16,), f"{layer}.layer_norm": (16,)}
    head = {f"{name}.weight": 0.4 * torch.randn(size) for name, size in sizes.items()}
    head |= {f"{name}.bias": 0.4 * torch.randn(size[0]) for name, size in sizes.items()}
    return head | {"pos_emb.pe": sinusoids(50, 16)[None]}


def their_logits(head, x):
    """The paper's inter-sentence layers, written out, with 4 heads."""

    def linear(name, x):
        return x @ head[f"{name}.weight"].T + head[f"{name}.bias"]

    def norm(name, x):
        return functional.layer_norm(x, (16,), head[f"{name}.weight"], head[f"{name}.bias"], 1e-6)

    x = x + head["pos_emb.pe"][0, : len(x)]
    for number in range(2):
        at = f"transformer_inter.{number}"
        y = norm(f"{at}.layer_norm", x) if number else x
        q, k, v = (
            linear(f"{at}.self_attn.linear_{name}", y).view(-1, 4, 4).transpose(0, 1)
            for name in ("query", "keys", "values")
        )
        mixed = ((q @ k.mT / 2).softmax(-1) @ v).transpose(0, 1).flatten(1)
        x = x + linear(f"{at}.self_attn.final_linear", mixed)
        y = linear(f"{at}.feed_forward.w_1", norm(f"{at}.feed_forward.layer_norm", x))
        x = x + linear(f"{at}.feed_forward.w_2", functional.gelu(y, approximate="tanh"))
    return linear("wo", norm("layer_norm", x))[:, 0]


@pytest.fixture
def bertsumext(tuned, their_class):
    head, optimizer = their_head(), their_class("models.optimizers.Optimizer")()
    weight = nn.Parameter(torch.ones(2))
    weight.grad, optimizer.optimizer = torch.ones(2), torch.optim.Adam([weight])
    optimizer.optimizer.step()
    weights = {f"bert.model.{name}": value for name, value in tuned[0].state_dict().items()}
    weights |= {f"ext_layer.{name}": value for name, value in head.items()}
    return head, {"model": weights, "opt": argparse.Namespace(ext_heads=4), "optim": optimizer}


@pytest.mark.parametrize("zipped", [False, True])
def test_bertsumext_scores_as_the_paper_says(
    zipped, bertsumext, tuned, cli, encoder, stories, tmp_path
):
    (head, content), (model, tokenizer), out = bertsumext, tuned, tmp_path / "model"
    torch.save(content, tmp_path / "ext.pt", _use_new_zipfile_serialization=zipped)
    ran = cli("convert", tmp_path / "ext.pt", "--out", out, "--encoder", encoder())
    assert (ran.code, ran.err) == (0, "")

    source = stories(1)[0]["source"]
    ids = torch.tensor(tokenizer(source)["input_ids"])
    segments = (torch.arange(7)[:, None] % 2).expand_as(ids)
    states = model(ids.view(1, -1), token_type_ids=segments.reshape(1, -1)).last_hidden_state
    expected = their_logits(head, states[0, :: ids.shape[1]])
    extractor = Extractor.load(find(str(out)), "cpu")
    ranked = extractor.read(extractor.prepare(extractor.windows(source, 1), False))
    found = [sentence.logit for sentence in sorted(ranked, key=lambda one: one.position)]
    assert found == pytest.approx(expected.tolist(), abs=2e-3)
    best = tuple(source[at] for at in sorted(expected.topk(3).indices))
    assert sumlens.summarize(source, f"bertsumext:{out}").sentences == best


def test_matchsum_is_read_from_a_whole_pickled_module(
    tuned, their_class, cli, encoder, stories, tmp_path
):
    def old(module):
        if type(module).__module__.startswith("torch.") and not list(module.children()):
            return module
        copy = their_class(f"transformers.modeling_bert.{type(module).__name__}", nn.Module)()
        copy.config = their_class("transformers.configuration_bert.BertConfig")()
        for name, child in module.named_children():
            copy.add_module(name, old(child))
        return copy

    (model, tokenizer), out = tuned, tmp_path / "model"
    whole = their_class("model.MatchSum", nn.Module)()
    whole.encoder, whole.candidate_num = old(model), 20
    torch.save(whole, tmp_path / "m.ckpt", _use_new_zipfile_serialization=False)
    given = ("--encoder", encoder(), "--extractor", EXTRACTOR, "--like", "xsum")
    ran = cli("convert", tmp_path / "m.ckpt", "--out", out, *given)
    assert (ran.code, ran.err) == (0, "")

    source = stories(1)[0]["source"]
    texts = [" ".join(source), source[0], " ".join(source[1:3])]
    document, *vectors = (
        model(**tokenizer(text, return_tensors="pt")).last_hidden_state[:, 0] for text in texts
    )
    expected = functional.cosine_similarity(document, torch.cat(vectors))
    (scores,), _ = Matcher.load(find(str(out)), "cpu")([Contest([(0,), (1, 2)], texts)])
    assert scores.tolist() == pytest.approx(expected.tolist(), abs=1e-5)
    assert len(sumlens.summarize(source, f"matchsum:{out}").sentences) in (1, 2)


@pytest.mark.parametrize("zipped", [False, True])
def test_pickled_code_is_refused_and_not_run(zipped, cli, tmp_path):
    class Writes:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    torch.save({"model": Writes()}, tmp_path / "bad.pt", _use_new_zipfile_serialization=zipped)
    ran = cli("convert", tmp_path / "bad.pt", "--out", tmp_path / "model")
    assert ran.code == 2
    assert "Refused" in ran.err
    assert "open'" in ran.err
    assert [file.name for file in tmp_path.iterdir()] == ["bad.pt"]


def lacking(name):
    def write(content, path):
        del content["model"][name]
        torch.save(content, path)

    return write


def archived(content, path):
    with tarfile.open(path, "w") as archive:
        archive.add(__file__, "pickle")


def scripted(content, path):
    """A TorchScript archive is a checkpoint's, with one more record."""
    torch.save(content, path)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr(f"{path.stem}/constants.pkl", pickle.dumps(()))


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda content, path: None, "Cannot read"),
        (lambda content, path: path.write_text("<html>Quota exceeded"), "not a torch checkpoint"),
        (lambda content, path: torch.save([1], path), "neither a BertSumExt nor a MatchSum"),
        (scripted, "tar or TorchScript"),
        (archived, "tar or TorchScript"),
        (lacking("ext_layer.wo.bias"), "lacks 'wo.bias'"),
        (lacking("bert.model.encoder.layer.1.output.dense.bias"), "incomplete"),
    ],
)
def test_another_file_gets_one_line(write, cause, bertsumext, cli, encoder, tmp_path):
    write(bertsumext[1], tmp_path / "x.pt")
    ran = cli("convert", tmp_path / "x.pt", "--out", tmp_path / "model", "--encoder", encoder())
    assert (ran.code, ran.err.count("\n")) == (2, 1)
    assert cause in ran.err
    assert not (tmp_path / "model").exists()
