import json
import random
import shlex
import shutil
from functools import cache

import pytest
import tokenizers
import torch
import transformers

import sumlens
from sumlens.models.generation.generator import Generator
from sumlens.models.loading import quiet
from sumlens.text import Presplit
from sumlens.training import loop, seq2seq
from sumlens.training.data import Split
from sumlens.training.recipe import Recipe
from sumlens.training.train import train

MARKS = ["<s>", "<pad>", "</s>", "<unk>"]
FILLER = [f"w{number}" for number in range(20)]
STORIES = {"rain": "the town is under water .", "ferry": "a boat is late again today ."}
WORDS = [
    *MARKS,
    *FILLER,
    "summarize",
    ":",
    *STORIES,
    *sorted({*" ".join(STORIES.values()).split()}),
]
BASE_TASK = {"prefix": "summarize: ", "min_length": 30, "max_length": 50, "length_penalty": 2.0}


@pytest.fixture(scope="session")
def base(tmp_path_factory):
    """The folder of a random model of a family, which reads 32 tokens."""

    @cache
    def save(family="t5"):
        ids = {"pad_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 1}
        if family == "t5":
            shape = {"d_model": 32, "d_kv": 16, "d_ff": 32, "num_layers": 1, "num_heads": 2}
            shape |= {"task_specific_params": {"summarization": BASE_TASK}}
        else:
            shape = {"d_model": 32, "max_position_embeddings": 32}
            for side in ("encoder", "decoder"):
                shape |= {f"{side}_layers": 1, f"{side}_attention_heads": 2, f"{side}_ffn_dim": 32}
                shape |= {f"max_{side}_position_embeddings": 32} if family == "led" else {}
            shape |= {"attention_window": 4} if family == "led" else {}
        config = transformers.AutoConfig.for_model(family, vocab_size=len(WORDS), **ids, **shape)
        torch.manual_seed(0)
        model = transformers.AutoModelForSeq2SeqLM.from_config(config)
        forced = {"forced_bos_token_id": 0} if family == "bart" else {}
        model.generation_config = transformers.GenerationConfig(**ids, **forced)
        folder = tmp_path_factory.mktemp(family)
        with quiet():
            model.save_pretrained(folder)
        vocabulary = {word: at for at, word in enumerate(WORDS)}
        backend = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, "<unk>"))
        backend.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
        backend.post_processor = tokenizers.processors.TemplateProcessing(
            single="$A </s>", special_tokens=[("</s>", 2)]
        )
        marks = dict(zip(("bos_token", "pad_token", "eos_token", "unk_token"), MARKS, strict=True))
        transformers.PreTrainedTokenizerFast(
            tokenizer_object=backend, model_max_length=32, **marks
        ).save_pretrained(folder)
        return folder

    return save


def news(count, seed=0):
    """A word that recurs in the source decides the reference, which shares no word with it."""
    chance, rows = random.Random(seed), []
    for topic in list(STORIES) * (count // 2):
        words = [*chance.sample(FILLER, 5), *[topic] * 5]
        chance.shuffle(words)
        rows.append({"source": " ".join(words), "reference": STORIES[topic]})
    return rows


@pytest.fixture
def file(tmp_path):
    def write(rows):
        (path := tmp_path / "news.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return path

    return write


def task_for(folder, pairs):
    split = Split("rows", [(source, (reference,)) for source, reference in pairs])
    task = seq2seq.Generating(str(folder), split, "en", "cpu")
    return task, task.examples(split.documents(0, len(pairs), "en"))


@pytest.mark.parametrize("family", ["t5", "bart"])
def test_it_learns_to_write_the_references_here_and_in_plain_transformers(family, base, tmp_path):
    start, out = shutil.copytree(base(family), tmp_path / "base"), tmp_path / "tuned"
    recipe = Recipe(model=str(start), epochs=8, learning_rate=0.01)
    record = train("t5", news(60), str(out), recipe, tell=lambda line: None).training
    shutil.rmtree(start)
    assert (record.documents, record.validation_documents, record.best.rouge1) == (54, 6, 1)
    assert json.loads((out / "training.json").read_text())["training"]["best"]["rouge2"] == 1
    assert not list(out.glob("checkpoint-*"))

    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(out)
    tokenizer = transformers.AutoTokenizer.from_pretrained(out)
    prefix = model.config.task_specific_params["summarization"]["prefix"]
    assert prefix == ("summarize: " if family == "t5" else "")
    for row, name in zip(news(2, seed=1), ("t5", "hf"), strict=True):
        assert sumlens.summarize(row["source"], f"{name}:{out}").text == row["reference"]
        [ids] = model.generate(**tokenizer(prefix + row["source"], return_tensors="pt"))
        assert tokenizer.decode(ids, skip_special_tokens=True) == row["reference"]


def test_it_learns_from_the_tokens_that_generation_gives_it(base, monkeypatch):
    listed = "w1 w2 w3.\nReferences\n1. Lee, A. (2019). Rain. Journal 3, pp. 1-9."
    sources = [" ".join(FILLER * 3), "w1 </s> w2", listed, Presplit.of(["w1 w2.", "w3 w4."])]
    _, examples = task_for(base(), [(source, "the town .") for source in sources])
    assert [WORDS[at] for at in examples[0].source] == [
        "summarize",
        ":",
        *(FILLER * 2)[:29],
        "</s>",
    ]
    assert [WORDS[at] for at in examples[0].target] == ["<pad>", "the", "town", ".", "</s>"]

    given = []

    def generate(self, inputs, *more, generate=Generator.generate):
        given.extend(inputs)
        return generate(self, inputs, *more)

    monkeypatch.setattr(Generator, "generate", generate)
    rows = [{"source": source, "reference": "the town ."} for source in sources[:3]]
    rows.append({"source": ["w1 w2.", "w3 w4."], "reference": "the town ."})
    sumlens.compare(rows, [f"t5:{base()},min_tokens=2,max_tokens=4"], metrics="words")
    assert sorted(given) == sorted(example.source.tolist() for example in examples)


def test_the_lengths_follow_the_references_and_an_outlier_is_cut_without_an_end(base):
    counts = [*[6] * 100, *[14] * 100, 90]
    task, examples = task_for(base(), [("w1", "town " * count) for count in counts])
    config = task.network.generation_config
    assert (config.min_length, config.max_length, config.length_penalty) == (7, 20, 1)
    assert [WORDS[at] for at in examples[-1].target] == ["<pad>", *["town"] * 19]
    assert task.notes == ["Cut 1 of 201 references to 20 tokens."]

    task, [example] = task_for(base("bart"), [("w1", "town " * 90)])
    assert len(example.target) == task.network.generation_config.max_length == 32


@pytest.mark.parametrize("family", ["t5", "bart", "pegasus", "led"])
def test_the_loss_is_the_same_in_any_groups_and_a_processor_pads_no_source(
    family, base, monkeypatch
):
    pairs = [("w1 w2 w3 w4 w5", "the town ."), ("w6", "a boat is late ."), ("w7", "water")]
    task, examples = task_for(base(family), pairs)
    parts = [part.item() for part in task.losses(examples)]
    assert len(parts) == 2
    monkeypatch.setattr(seq2seq, "_groups", lambda batch, *_, **__: [batch])
    [padded] = task.losses(examples)
    assert padded.item() == pytest.approx(sum(parts), rel=1e-5)


def test_groups_hold_a_bounded_number_of_tokens():
    examples = [seq2seq.Example([0] * length, [0] * 10) for length in (10, 200, 40, 30, 15, 5)]
    groups = seq2seq._groups(examples, 100, pad=True)
    assert [[len(one.source) for one in group] for group in groups] == [
        [200],
        [40, 30],
        [15, 10, 5],
    ]


@pytest.mark.parametrize("seconds", [-1, 120], ids=["the state", "the weights"])
def test_a_full_disk_is_one_line_and_the_run_resumes(
    seconds, cli, base, file, tmp_path, monkeypatch
):
    resource = pytest.importorskip("resource")
    out, limits = tmp_path / "out", resource.getrlimit(resource.RLIMIT_FSIZE)
    command = "train", "t5", file(news(16)), "--model", base(), "--epochs", 1, "--out", out

    def on_a_full_disk(self, *arguments, run=loop.Loop.run):
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1]))
        try:
            run(self, *arguments)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    with monkeypatch.context() as patch:
        patch.setattr(loop, "_SAVE_SECONDS", seconds)
        patch.setattr(loop.Loop, "run", on_a_full_disk)
        assert "Cannot write the model" in cli(*command).err
    assert not list(out.glob("*.part"))
    assert cli(*command).code == 0
    assert len({file.stat().st_mode for file in out.iterdir()}) == 1


@pytest.mark.parametrize("stop", [KeyboardInterrupt, RuntimeError("MPS backend out of memory")])
def test_a_stopped_run_is_no_model_and_resumes_to_the_same_one(
    stop, cli, base, file, tmp_path, monkeypatch
):
    def killed(self, batch, learn=loop.Loop._learn):
        if self.step == 3:
            raise stop
        learn(self, batch)

    command = "train", "t5", file(news(16)), "--model", base(), "--epochs", 3
    command += "--learning-rate", 0.02, "--out"
    whole, resumed = tmp_path / "whole", tmp_path / "resumed"
    with monkeypatch.context() as patch:
        patch.setattr(loop, "_SAVE_SECONDS", -1)
        patch.setattr(loop.Loop, "_learn", killed)
        stopped = cli(*command, resumed)
    assert stopped.code == 130 if stop is KeyboardInterrupt else "does not fit on" in stopped.err
    assert not list(resumed.glob("*.safetensors"))

    refused = cli("compare", command[2], "-s", f"t5:{resumed}")
    assert (refused.code, refused.err.count("\n")) == (2, 1)
    _, *arguments = shlex.split(refused.err.split("run: ")[1])
    assert "Resuming after step 3" in cli(*arguments).err
    assert cli(*command, whole).out.startswith(f"Saved t5:{whole} with loss")
    assert json.loads((whole / "training.json").read_text())["training"]["best"]["step"] > 3
    files = [{path.name: path.read_bytes() for path in out.iterdir()} for out in (whole, resumed)]
    assert files[0] == files[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("t5", "--no-reference"), "needs sources and references"),
        (("t5", "--encoder", "any"), "--encoder is for bertsumext and matchsum. Give --model"),
        (("t5", "--fine-tune"), "--fine-tune is for"),
        (("t5", "--sentences", 1), "--sentences is for"),
        (("t5", "--like", "xsum"), "--like is for"),
        (("t5", "--extractor", "xsum"), "--extractor is for matchsum"),
        (("bertsumext", "--model", "any"), "--model is for t5. Give --encoder"),
        (("t5", "--model", "./absent"), "is not a folder with a model's weights"),
    ],
)
def test_a_wrong_call_is_one_line_and_writes_nothing(arguments, cause, cli, file, tmp_path):
    ran = cli("train", arguments[0], file(news(4)), *arguments[1:], "--out", tmp_path / "model")
    assert (ran.code, ran.err.count("\n"), cause in ran.err) == (2, 1, True), ran.err
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize("kind", ["gpt2", "bert"])
def test_a_decoder_or_an_encoder_alone_is_refused(kind, base, tmp_path):
    folder = shutil.copytree(base(), tmp_path / kind)
    transformers.AutoConfig.for_model(kind).save_pretrained(folder)
    with pytest.raises(sumlens.InputError, match=f"{kind} is not an encoder-decoder. Give --model"):
        train("t5", news(4), tmp_path / "model", Recipe(model=str(folder)))


def test_references_that_the_model_cannot_write_are_refused(base, tmp_path):
    rows = [row | {"reference": "城镇 被 淹 ."} for row in news(4)]
    with pytest.raises(sumlens.InputError, match="75% of their tokens are unknown"):
        train("t5", rows, tmp_path / "model", Recipe(model=str(base())))
    assert not (tmp_path / "model").exists()
