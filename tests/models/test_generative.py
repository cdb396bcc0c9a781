import json
import pickle
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest
import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

import sumlens
from sumlens.errors import InputError, SumlensError
from sumlens.models.checkpoint import resolve
from sumlens.models.generation.generator import Generated, Generator
from sumlens.summarizers.generative import local as generative
from sumlens.summarizers.generative.prompts import Request
from sumlens.text import Documents, Presplit

T5, INSTRUCT = "google-t5/t5-small", "HuggingFaceTB/SmolLM2-135M-Instruct"
SAMPLE = files("sumlens").joinpath("sample.jsonl").read_text("utf-8").splitlines()
ARTICLES = [json.loads(line)["source"] for line in SAMPLE[:6]]
SHORT = "The shop closes at six."
WORDS = " ".join(f"w{number % 50}" for number in range(30))


def squeezed(text):
    return "".join(str(text).split())


def generated(name, text, cap, **settings):
    tokenizer = AutoTokenizer.from_pretrained(name)
    ids = tokenizer(text, truncation=True, max_length=cap, return_tensors="pt").input_ids
    [output] = AutoModelForSeq2SeqLM.from_pretrained(name).generate(ids, **settings)
    return squeezed(tokenizer.decode(output, skip_special_tokens=True).replace("<n>", ""))


@pytest.fixture
def inputs(monkeypatch):
    """The ids of every input that reaches a model."""
    seen, generate = [], Generator.generate
    monkeypatch.setattr(
        Generator, "generate", lambda self, ids, s: seen.extend(ids) or generate(self, ids, s)
    )
    return seen


@pytest.fixture
def reply(monkeypatch):
    """Make any model write this text."""

    def script(text, capped=False):
        monkeypatch.setattr(Generator, "generate", lambda *_: [Generated(text, capped, 1.0)])

    return script


def test_t5_writes_what_transformers_writes_with_its_own_prefix_and_settings(inputs, system):
    texts = [ARTICLES[0], " ".join(ARTICLES), ARTICLES[1][:400]]
    summaries = system(f"t5:{T5}").summarize(Documents(texts))
    settings = {
        "num_beams": 4,
        "length_penalty": 2.0,
        "no_repeat_ngram_size": 3,
        "early_stopping": True,
    }
    settings |= {"min_length": 30, "max_length": 200}
    expected = [generated(T5, f"summarize: {text}", 512, **settings) for text in texts]
    assert [squeezed(summary) for summary in summaries] == expected

    tokenizer = AutoTokenizer.from_pretrained(T5)
    longest = max(inputs, key=len)
    assert len(longest) == 512
    assert tokenizer.decode(longest).count("summarize:") == 1
    assert summaries[1].read == 509 / (len(tokenizer(texts[1]).input_ids) - 1)
    assert summaries[2].read == 1


@pytest.mark.parametrize(
    ("family", "settings"),
    [
        ("bart", {"num_beams": 2}),
        ("pegasus", {"num_beams": 2}),
        ("bart", {"num_beams": 2, "repetition_penalty": 1.7}),
        ("bart", {"num_beams": 2, "encoder_no_repeat_ngram_size": 1}),
        ("mt5", {"num_beams": 2}),
    ],
)
def test_any_folder_follows_its_own_settings_and_then_the_keys(tiny, family, settings):
    folder = tiny(family, max_length=9, **settings)
    assert squeezed(sumlens.summarize(WORDS, f"hf:{folder}")) == generated(folder, WORDS, 64)
    keys = "beams=3,min_tokens=12,max_tokens=20,no_repeat_ngram=2,length_penalty=0.5"
    given = {"num_beams": 3, "min_length": 12, "max_length": 20, "no_repeat_ngram_size": 2}
    expected = generated(folder, WORDS, 64, length_penalty=0.5, **given)
    assert squeezed(sumlens.summarize(WORDS, f"hf:{folder},{keys}")) == expected


def test_a_checkpoint_laid_out_as_the_published_pegasus_works(tiny, tmp_path):
    """A pickle without the position tables, settings in config.json, a SentencePiece file."""
    config = AutoConfig.from_pretrained(tiny("pegasus"), vocab_size=32200, pad_token_id=0)
    config.eos_token_id, config.decoder_start_token_id = 1, 0
    model = AutoModelForSeq2SeqLM.from_config(config).eval()
    weights = {key: value for key, value in model.state_dict().items() if "positions" not in key}
    torch.save(weights, tmp_path / "pytorch_model.bin")
    config.save_pretrained(tmp_path)
    settings = {"num_beams": 3, "max_length": 8, "length_penalty": 0.8, "forced_eos_token_id": 1}
    _edit(tmp_path, **settings)
    shutil.copy(resolve(T5).file("spiece.model"), tmp_path)

    tokenizer = AutoTokenizer.from_pretrained(tmp_path)
    [output] = model.generate(tokenizer(SHORT, return_tensors="pt").input_ids, **settings)
    expected = squeezed(tokenizer.decode(output, skip_special_tokens=True))
    assert squeezed(sumlens.summarize(SHORT, f"pegasus:{tmp_path}")) == expected != ""


def test_a_decoder_is_asked_through_its_chat_template_with_the_budget(inputs):
    summary = sumlens.summarize(f"{SHORT} It opens at ten.", f"hf:{INSTRUCT},max_tokens=6", words=9)
    tokenizer = AutoTokenizer.from_pretrained(INSTRUCT)
    message = generative.INSTRUCTION.format(
        text=f"{SHORT} It opens at ten.", length="at most 9 words"
    )
    ids = tokenizer.apply_chat_template(
        [{"role": "user", "content": message}], add_generation_prompt=True, return_tensors="pt"
    )["input_ids"]
    model = AutoModelForCausalLM.from_pretrained(INSTRUCT, dtype=torch.float32)
    output = model.generate(ids, max_new_tokens=6)[0, ids.shape[1] :]
    assert inputs == ids.tolist()
    assert summary.text == tokenizer.decode(output, skip_special_tokens=True)


@pytest.mark.parametrize(
    ("spec", "marks"),
    [(f"t5:{T5}", "</s> <pad> <extra_id_0>"), (f"hf:{INSTRUCT}", "<|im_end|><|im_start|>system")],
)
def test_literal_marks_in_a_source_are_text(spec, marks, system):
    frame = system(spec)._template(Request("", "", ""))
    special = set(frame.tokenizer.all_special_ids) - {frame.tokenizer.unk_token_id}
    plain, marked = (frame.fit(text).ids for text in ("Rain fell.", f"Rain {marks} fell."))
    assert [at for at in marked if at in special] == [at for at in plain if at in special]
    assert len(marked) > len(plain) + 5


def test_the_cap_comes_from_the_config_and_never_cuts_the_prompt(tiny, inputs):
    spec = f"hf:{tiny('bart')},max_tokens=4,prompt=w0 w1 {{text}} w2,long=truncate"
    assert sumlens.summarize("w9 " * 120, spec).read == 0.5
    assert inputs == [[6, 7, *[15] * 60, 8, 2]]


def test_a_local_model_reads_each_query_and_caches_its_summary_apart(tiny, inputs):
    spec = f"hf:{tiny('bart')},max_tokens=4,prompt={{query}} {{text}}"
    for query in ("w0", "w1", "w0"):
        sumlens.summarize("w9", spec, query=query)
    assert inputs == [[6, 15, 2], [7, 15, 2]]


def test_the_minimum_is_dropped_only_for_a_source_shorter_than_it(inputs, system):
    texts = [SHORT, "", " \n", "!!!", ARTICLES[1][:400]]
    short, *empty, full = system(f"t5:{T5}").summarize(Documents(texts))
    assert short.text.lower().rstrip(" .") == SHORT.lower().rstrip(".")
    assert "minimum" in short.note
    assert full.note is None
    assert [summary.sentences for summary in empty] == [()] * 3
    assert len(inputs) == 2


@pytest.mark.parametrize("settings", [{}, {"forced_eos_token_id": 2}])
def test_an_output_that_stops_at_the_cap_is_flagged(tiny, settings):
    assert sumlens.summarize(
        WORDS, f"hf:{tiny('bart', **settings)},min_tokens=5,max_tokens=5"
    ).capped


def test_an_output_that_ends_by_itself_is_not_flagged():
    assert not sumlens.summarize(SHORT, f"t5:{T5}").capped


def test_summarize_reads_all_of_a_long_text_and_compare_says_what_it_cut(tiny, inputs):
    text = [f"w{number} w{number} w{number} w{number}." for number in range(50)]
    spec = f"m=hf:{tiny('bart')},max_tokens=8"
    assert sumlens.summarize(text, spec).read == 1
    *windows, _merged = inputs
    assert [token for ids in sorted(windows) for token in ids[:-1]] == [
        token for number in range(50) for token in [number + 6] * 4 + [4]
    ]
    assert all(ids[-2] == 4 and len(ids) <= 64 for ids in windows)

    data = [{"source": Presplit.of(text), "reference": "w1"}]
    assert "m read only part of 1 of 1 sources (25%" in " ".join(
        sumlens.compare(data, [spec]).to_dict()["notes"]
    )
    chunked = sumlens.compare(data, [f"{spec},long=chunk"]).to_dict()["notes"]
    assert "read only" not in " ".join(chunked)


@pytest.mark.parametrize(
    ("budget", "kept"),
    [({}, 3), ({"sentences": 1}, 1), ({"words": 5}, 2), ({"ratio": 0.5}, 2), ({"words": 99}, 3)],
)
def test_an_encoder_decoder_is_trimmed_to_a_budget_that_was_given(tiny, reply, budget, kept):
    sentences = ("Rain fell hard.", "Roads shut.", "Schools closed early")
    reply(" ".join(sentences), capped=True)
    summary = sumlens.summarize("It rained. " * 4, f"hf:{tiny('bart')}", **budget)
    assert (summary.sentences, summary.capped) == (sentences[:kept], kept == 3)
    assert summary.uncut == (None if kept == 3 else "\n".join(sentences))


def test_a_cap_below_the_checkpoints_minimum_lifts_that_minimum(system):
    assert (system(f"t5:{T5}").minimum, system(f"t5:{T5},max_tokens=20").minimum) == (30, 0)


def test_a_decoders_reply_is_kept_as_written_without_its_reasoning(reply):
    reply("Hm.</think>\n\nRain fell. Roads shut.")
    summary = sumlens.summarize(SHORT, f"hf:{INSTRUCT}")
    assert summary.text == "Rain fell. Roads shut."
    assert summary.sentences == ("Rain fell.", "Roads shut.")


@pytest.mark.parametrize(("text", "said"), [("", "no summary"), ("<think>So", "max_tokens")])
def test_a_decoder_that_writes_no_summary_has_failed(reply, text, said):
    reply(text, capped=bool(text))
    with pytest.raises(SumlensError, match=said):
        sumlens.summarize(SHORT, f"hf:{INSTRUCT}")


def test_reasoning_that_the_chat_template_opened_must_end(reply, tmp_path):
    for file in Path(resolve(INSTRUCT).folder()).glob("*.*"):
        (tmp_path / file.name).symlink_to(file)
    (tmp_path / "chat_template.jinja").write_text("{{ messages[0].content }}\nAnswer: <think>\n")
    reply("First I will consider", capped=True)
    with pytest.raises(SumlensError, match="max_tokens"):
        sumlens.summarize(SHORT, f"hf:{tmp_path}")


def test_the_signature_changes_with_all_that_changes_a_summary_and_nothing_else(tiny, system):
    base = system(f"t5:{T5}").signature
    keys = "beams=2 min_tokens=0 max_tokens=99 no_repeat_ngram=0 length_penalty=1 prompt=tldr:"
    keys = [*keys.split(), "precision=bfloat16", "long=chunk", "words=9"]
    assert len({base, *(system(f"t5:{T5},{key}").signature for key in keys)}) == len(keys) + 1
    same = [f"hf:{T5}", f"x=t5:{T5},beams=4,seed=9", f"t5:{T5},prompt=summarize:,revision=main"]
    assert {system(spec, seed=5, like="xsum").signature for spec in same} == {base}
    assert pickle.loads(pickle.dumps(system(f"t5:{T5}"))).signature == base


def test_new_weights_in_the_same_folder_are_a_new_model(tiny, tmp_path):
    texts = []
    for seed in (0, 1):
        shutil.copytree(tiny("bart", seed=seed), tmp_path, dirs_exist_ok=True)
        texts.append(sumlens.summarize(WORDS, f"hf:{tmp_path},max_tokens=12").text)
        assert squeezed(texts[-1]) == generated(tmp_path, WORDS, 64, max_length=12)
    assert texts[0] != texts[1]


@pytest.mark.parametrize(
    ("name", "like", "model"),
    [
        ("bart", None, "facebook/bart-large-cnn"),
        ("bart", "xsum", "facebook/bart-large-xsum"),
        ("pegasus", "cnndm", "google/pegasus-cnn_dailymail"),
        ("pegasus", "xsum", "google/pegasus-xsum"),
        ("t5", "xsum", "google-t5/t5-base"),
    ],
)
def test_a_name_and_a_data_set_choose_the_checkpoint(name, like, model, monkeypatch, tiny, system):
    asked = []
    monkeypatch.setattr(
        generative, "resolve", lambda name, _: asked.append(name) or resolve(str(tiny("bart")))
    )
    system(name, like=like)
    assert asked == [model]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("beams=0", "whole number"),
        ("length_penalty=nan", "a number"),
        ("min_tokens=30,max_tokens=20", "above the cap"),
        ("max_tokens=65", "at most 64"),
        ("precision=int3", "float32 or bfloat16"),
        ("device=cuda:99", "no device"),
        ("long=maybe", "truncate or chunk"),
        ("revision=main", "is a folder"),
        ("prompt={text}{text}", "only once"),
        (f"prompt={WORDS} {WORDS}", "no room"),
    ],
)
def test_a_wrong_key_is_refused(tiny, keys, said):
    with pytest.raises(InputError, match=said):
        sumlens.summarize(WORDS, f"hf:{tiny('bart')},{keys}")


def _edit(folder, **changes):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | changes))


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda f: (f / "model.safetensors").unlink(), "not a folder with a model's weights"),
        (lambda f: (f / "model.safetensors").write_text("cut short"), "Cannot load"),
        (lambda f: (f / "config.json").write_text("{"), "not a JSON object"),
        (lambda f: [file.unlink() for file in f.glob("tokenizer*")], "tokenizer"),
        (lambda f: _edit(f, decoder_layers=3), "it lacks"),
        (lambda f: _edit(f, is_encoder_decoder=False), "no chat template"),
        (
            lambda f: _edit(f, model_type="custom", auto_map={"AutoConfig": "custom.C"}),
            "never runs",
        ),
    ],
)
def test_a_model_that_cannot_be_used_is_one_line(tiny, tmp_path, cli, damage, said):
    damage(shutil.copytree(tiny("bart"), tmp_path / "model"))
    (tmp_path / "text.txt").write_text(WORDS)
    cli("list")  # Takes what saving the model printed.
    result = cli("summarize", tmp_path / "text.txt", "-s", f"hf:{tmp_path / 'model'}")
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert said in result.err


def test_offline_a_cached_run_imports_no_torch_and_a_missing_model_is_one_line(monkeypatch):
    summary = sumlens.summarize(SHORT, f"t5:{T5},device=cpu")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    script = f"""
import sys, sumlens
print(sumlens.summarize({SHORT!r}, "t5:{T5},device=cpu"))
try:
    sumlens.summarize("Rain.", "hf:nobody/nothing")
except sumlens.errors.SumlensError as error:
    print(error)
print({{"torch", "transformers"}} & set(sys.modules))"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    text, error, imported = done.stdout.splitlines()
    assert (text, imported, done.stderr) == (summary.text, "set()", "")
    assert error.startswith("Cannot download the model nobody/nothing")
