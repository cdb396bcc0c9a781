import json

import pytest

import sumlens
from sumlens.cli.demo import SAMPLE

SMALL = ["--encoder", "sentence-transformers/all-MiniLM-L6-v2", "--limit", 4]


def test_the_study_runs_on_both_data_sets_with_their_own_lengths(cli, tmp_path):
    systems = ["-s", "kl", "--extractive", "lead", "--extractive", "lsa"]
    done = cli(
        "reproduce", f"cnndm={SAMPLE}", f"xsum={SAMPLE}", *systems, *SMALL, "--out", tmp_path
    )
    assert done.code == 0
    assert all(title in done.out for title in ("BLEU-1", "Overlap with other", "AbsExtScore"))
    for name, sentences in (("cnndm", 3), ("xsum", 1)):
        results = sumlens.load(tmp_path / name).results
        assert (results.preset, results.about["kl"].signature) == (
            "paper",
            f"kl,sentences={sentences}",
        )
        assert {row.extractive for row in results.absext} == {"lead", "lsa"}
        assert (tmp_path / name / "report.html").exists()


def test_each_data_set_takes_its_own_model_or_outputs(cli, tmp_path, sample):
    lines = {"cnndm": "Rain fell all day.", "xsum": "The ferry sank."}
    for name, line in lines.items():
        (tmp_path / f"{name}.txt").write_text(f"{line}\n" * len(sample))
    own = f"file:{tmp_path}/{{data}}.txt"
    systems = "-s", f"t5={own}", "--extractive", f"matchsum={own}", "--allow-misaligned"
    done = cli(
        "reproduce", f"cnndm={SAMPLE}", f"xsum={SAMPLE}", *systems, *SMALL, "--out", tmp_path / "p"
    )
    assert done.code == 0, done.err
    for name, line in lines.items():
        outputs = sumlens.load(tmp_path / "p" / name).run.corpus.systems
        assert {outputs["t5"][0], outputs["matchsum"][0]} == {line}


def test_the_second_data_set_is_checked_before_the_first_runs(cli, tmp_path):
    (bad := tmp_path / "bad.jsonl").write_text(json.dumps({"source": 5}))
    arguments = "-s", "kl", "--extractive", "lead", *SMALL, "--out", tmp_path / "paper"
    assert cli("reproduce", f"cnndm={SAMPLE}", f"xsum={bad}", *arguments).code == 2
    assert not (tmp_path / "paper").exists()


@pytest.mark.parametrize("data", [[SAMPLE], ["xsum=a", "xsum=b"]])
def test_data_sets_must_be_named_once(cli, tmp_path, data):
    done = cli("reproduce", *data, "--out", tmp_path)
    assert done.code == 2
    assert "cnndm=FILE" in done.err
