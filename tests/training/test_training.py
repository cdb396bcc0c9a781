import json
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from safetensors.numpy import load_file

import sumlens
from sumlens.models.extractive.bertsumext import Extractor
from sumlens.models.extractive.card import find
from sumlens.text import Documents
from sumlens.training import loop
from sumlens.training.extractive import Extracting
from sumlens.training.recipe import Recipe

FORMAT_1 = Path(__file__).parent / "format1"
QUICK = ("--sentences", 2, "--batch-size", 6, "--learning-rate", 0.005)


def card(folder):
    return json.loads((folder / "card.json").read_text())


def mean_rouge(rows, system):
    return sumlens.compare(rows, [f"own={system}"], metrics="rouge").results.systems["own"]


@pytest.mark.parametrize("kind", [(), ("--fine-tune",)], ids=["frozen", "fine-tuned"])
def test_both_models_learn_and_reload_to_the_summaries_that_were_validated(
    kind, cli, data, encoder, stories, tmp_path
):
    held, rows = tmp_path / "held.jsonl", stories(12, seed=1)
    held.write_text("".join(json.dumps(row) + "\n" for row in rows))
    base = shutil.copytree(encoder(), tmp_path / "base")
    common = (data, "--validation", held, *QUICK, *kind)
    first, second = tmp_path / "first", tmp_path / "second"
    ran = cli("train", "bertsumext", *common, "--encoder", base, "--out", first)
    assert (ran.code, ran.out.count("\n"), ran.err.count("\n")) == (0, 1, 4), ran.err
    start = ("--encoder", base) if kind else ()
    assert (
        cli("train", "matchsum", *common, *start, "--extractor", first, "--out", second).code == 0
    )
    before, after = (load_file(model / "model.safetensors") for model in (base, first / "encoder"))
    assert any((before[name] != after[name]).any() for name in before) == bool(kind)
    shutil.rmtree(base)

    for folder, name in ((first, "bertsumext"), (second, "matchsum")):
        record = card(folder)["training"]
        assert (record["data"], record["documents"], record["steps"]) == ("stories.jsonl", 100, 68)
        assert record["checks"][-1]["loss"] < record["checks"][0]["loss"]
        assert record["best"]["rouge1"] == max(check["rouge1"] for check in record["checks"])
        scores = mean_rouge(rows, f"{name}:{folder}")
        for key in ("rouge1", "rouge2", "rougeLsum"):
            assert scores[key].mean == pytest.approx(record["best"][key], abs=1e-6)
        assert scores["rouge1"].mean > mean_rouge(rows, "lead,sentences=2")["rouge1"].mean + 0.2
        assert not list(folder.glob("checkpoint-*"))


@pytest.mark.parametrize("family", ["roberta", "distilbert"])
@pytest.mark.parametrize("kind", [(), ("--fine-tune",)], ids=["frozen", "fine-tuned"])
def test_other_families_of_encoder(family, kind, cli, data, encoder, stories, tmp_path):
    short = ("--limit", 4, "--epochs", 1, "--encoder", encoder(family), "--out", tmp_path)
    assert cli("train", "bertsumext", data, *short, *kind).code == 0
    source = [sentence for row in stories(4) for sentence in row["source"]]
    assert len(sumlens.summarize(source, f"bertsumext:{tmp_path}").sentences) == 3


def test_a_killed_run_resumes_to_the_same_weights(cli, data, encoder, tmp_path, monkeypatch):
    def run(out, *more):
        short = ("--limit", 20, "--epochs", 2, "--encoder", encoder(), *QUICK)
        return cli("train", "bertsumext", data, *short, "--out", tmp_path / out, *more)

    def killed(self, batch, learn=loop.Loop._learn):
        if self.step == 4:
            raise KeyboardInterrupt
        learn(self, batch)

    with monkeypatch.context() as patch:
        patch.setattr(loop, "_SAVE_SECONDS", -1)
        patch.setattr(loop.Loop, "_learn", killed)
        assert run("resumed").code == 130
    assert "unfinished run with other data or settings" in run("resumed", "--seed", 1).err
    assert "Resuming after step 4" in run("resumed").err
    run("whole"), run("reseeded", "--seed", 1)
    whole, resumed, reseeded = (
        (tmp_path / out / "head.safetensors").read_bytes()
        for out in ("whole", "resumed", "reseeded")
    )
    assert resumed == whole != reseeded
    assert card(tmp_path / "resumed") == card(tmp_path / "whole")


@pytest.mark.parametrize("name", ["bertsumext", "matchsum"])
@pytest.mark.parametrize("step", [1, 4], ids=["before any weights", "after an epoch"])
def test_a_stopped_run_is_refused_with_the_command_that_resumes_it(
    name, step, cli, data, encoder, tmp_path, monkeypatch
):
    def killed(self, batch, learn=loop.Loop._learn):
        if self.step == step:
            raise KeyboardInterrupt
        learn(self, batch)

    shutil.copy(data, tmp_path / "my $stories.jsonl")
    start = ("--encoder", encoder()) if name == "bertsumext" else ("--extractor", FORMAT_1)
    options = (*start, "--limit", 20, "--epochs", 2, "--no-cache", "--source-column", "source")
    with monkeypatch.context() as patch:
        patch.chdir(tmp_path)
        patch.setattr(loop.Loop, "_learn", killed)
        assert cli("train", name, "my $stories.jsonl", *options, *QUICK, "--out", "m").code == 130
    folder = (tmp_path / "m").rename(tmp_path / "moved here")

    for system in ("bertsumext", name):
        refused = cli("compare", data, "-s", f"{system}:{folder}")
        assert (refused.code, refused.err.count("\n")) == (2, 1)
    cd, directory, then, program, *arguments = shlex.split(refused.err.split("run: ")[1])
    assert (cd, then, program) == ("cd", "&&", "sumlens")
    monkeypatch.chdir(directory)
    resumed = cli(*arguments)
    assert (resumed.code, "Resuming after step 3" in resumed.err) == (0, step == 4)
    assert card(folder)["training"]["checks"][-1]["step"] == 6
    assert sumlens.summarize("Rain fell.", f"{name}:{folder}").text == "Rain fell."


def test_a_stopped_run_that_names_no_command_is_refused_too(tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "model")
    (folder / "checkpoint-run.txt").write_text("hash")
    with pytest.raises(sumlens.InputError, match="repeat the `sumlens train` command"):
        sumlens.summarize("Rain fell.", f"matchsum:{folder}")

    (folder / "checkpoint-run.txt").unlink()
    fields = card(folder)
    fields["training"]["steps"] += 1
    (folder / "card.json").write_text(json.dumps(fields))
    with pytest.raises(sumlens.InputError, match="a copy of a run that stopped"):
        sumlens.summarize("Rain fell.", f"matchsum:{folder}")


def test_the_language_of_the_data_is_told_from_its_text(cli, encoder, tmp_path):
    text = "Am 3. Mai brach der alte Damm im Tal. Die ganze Stadt stand {} Tage unter Wasser."
    rows = [{"source": text.format(days), "reference": "Der Damm brach."} for days in range(4)]
    (tmp_path / "rows.json").write_text(json.dumps(rows))
    options = ("--epochs", 1, "--encoder", encoder(), "--out", tmp_path / "m")
    assert cli("train", "bertsumext", tmp_path / "rows.json", *options).code == 0
    assert card(tmp_path / "m")["language"] == "de"


def test_validation_documents_and_unusable_ones_are_not_learned(cli, encoder, stories, tmp_path):
    rows = [
        {"source": " ".join(row["source"]), "reference": row["reference"]} for row in stories(5)
    ]
    broken = [{"source": "!!!", "reference": "x"}, {"source": "Rain fell.", "reference": ""}]
    for name, part in (("all", rows + broken), ("held", rows[:2])):
        (tmp_path / f"{name}.json").write_text(json.dumps(part))
    files = (tmp_path / "all.json", "--validation", tmp_path / "held.json", "--out", tmp_path / "m")
    ran = cli("train", "bertsumext", *files, "--epochs", 1, "--encoder", encoder())
    assert "Left out 2 documents of all.json" in ran.err
    assert "Left out 2 training documents" in ran.err
    assert card(tmp_path / "m")["training"]["documents"] == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("bertsumext", "--epochs", 0), "--epochs must be above 0"),
        (("bertsumext", "--like", "xsun"), "Did you mean 'xsum'"),
        (("bertsumext", "--no-reference"), "needs sources and references"),
        (("bertsumext", "--limit", 1), "No document is left"),
        (("bertsumext", "--extractor", "cnndm"), "--extractor is for matchsum"),
        (("matchsum", "--encoder", "any"), "Add --fine-tune"),
        (("matchsum", "--extractor", "./absent"), "has no card.json"),
        (("matchsum", "--extractor", FORMAT_1, "--language", "fr"), "for the language en"),
    ],
)
def test_a_wrong_call_is_one_line_and_writes_nothing(arguments, cause, cli, data, tmp_path):
    ran = cli("train", arguments[0], data, *arguments[1:], "--out", tmp_path / "model")
    assert (ran.code, ran.err.count("\n")) == (2, 1)
    assert cause in ran.err
    assert not (tmp_path / "model").exists()


def test_a_folder_in_use_is_never_written_to(cli, data, tmp_path):
    (tmp_path / "card.json").write_text("mine")
    assert cli("train", "bertsumext", data, "--out", tmp_path).code == 2
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("name", ["loop", "x" * 300])
def test_a_path_that_cannot_be_a_folder_is_refused_before_any_work(name, cli, tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    ran = cli("train", "bertsumext", "absent.jsonl", "--out", tmp_path / name)
    assert (ran.code, ran.err.count("\n"), "Cannot write to" in ran.err) == (2, 1, True)


def test_the_default_encoder_tells_a_windows_sentences_apart(sample):
    """Its [CLS] vectors do not, but a model of format 1 must go on reading those."""
    network = Extracting(Recipe(fine_tune=True, language="en"), None, "cpu").network.eval()
    [window] = network.windows(Documents([sample[0]["source"]]).sentences[0], 1)
    old = Extractor(replace(network.card, format=1), network.encoder.checkpoint, "cpu").eval()
    means, marks = (one.encoder.sentences([window.pieces])[0][1:] for one in (network, old))
    assert network.card.format == 2
    assert marks.std(0).mean() < 0.01 < 0.05 < means.std(0).mean()


def test_reduced_precision_is_cached_apart_and_a_batch_changes_no_vector():
    source = json.loads((FORMAT_1.parent / "format1.json").read_text())["source"]

    def vectors(precision, use_cache, others=()):
        extractor = Extractor.load(find(str(FORMAT_1)).extractor(), "cpu", precision)
        windows = [extractor.windows(sentences, 1)[0] for sentences in (source, *others)]
        return extractor.prepare(windows, use_cache)[0].vectors

    exact = vectors("float32", True)
    assert 0 < (vectors("bfloat16", True) - exact).abs().max() < 0.1
    assert vectors("float32", False, [source[::-1], source[1:]]).equal(exact)


def test_a_model_of_format_1_still_gives_the_same_scores():
    """This also pins what stored weights depend on: features, stems, their hashes, stop words."""
    expected = json.loads((FORMAT_1.parent / "format1.json").read_text())
    extractor = Extractor.load(find(str(FORMAT_1)).extractor(), "cpu")
    ranked = extractor.read(extractor.prepare(extractor.windows(expected["source"], 1), False))
    assert [sentence.position for sentence in ranked] == expected["order"]
    assert [sentence.logit for sentence in ranked] == pytest.approx(expected["logits"], abs=1e-3)
    assert (
        sumlens.summarize(expected["source"], f"matchsum:{FORMAT_1}").text == expected["matchsum"]
    )


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("card.json", '{"format": 3}', "Upgrade Sumlens"),
        ("card.json", '{"format": 1}', "is not a model card"),
        ("card.json", "{", "is not a model card"),
        ("head.safetensors", "cut short", "does not fit its card"),
    ],
)
def test_a_damaged_model_is_refused(file, content, cause, tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "model")
    (folder / file).write_text(content)
    with pytest.raises(sumlens.InputError, match=cause):
        sumlens.summarize("Rain fell.", f"matchsum:{folder}")
