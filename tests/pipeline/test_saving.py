import json
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import sumlens


@pytest.fixture
def result(sample):
    return sumlens.compare(sample, ["lead", "kl"])


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_saved_run_opens_whole(result, tmp_path):
    result.save(tmp_path / "a [1]" / "run")
    again = sumlens.load(tmp_path / "a [1]" / "run")
    assert again.results == result.results
    assert_frame_equal(again.scores, result.scores)
    assert_frame_equal(again.summaries, result.summaries)
    assert again.run.corpus == result.run.corpus
    assert json.loads((tmp_path / "a [1]/run/results.json").read_text()) == result.to_dict()


def test_saving_again_replaces_the_run_and_keeps_the_users_files(result, sample, tmp_path):
    result.save(tmp_path / "run")
    (tmp_path / "run" / "notes.txt").write_text("mine")
    sumlens.compare(sample, "lsa").save(tmp_path / "run")
    assert list(sumlens.load(tmp_path / "run").results.about) == ["lsa"]
    assert (tmp_path / "run" / "notes.txt").read_text() == "mine"
    assert [path.name for path in tmp_path.iterdir()] == ["run"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("thesis.tex", "mine"),
        ("results.json", '{"format": 1, "signature": "other", "documents": 1}'),
        ("results.json", '{"format": 99, "signature": "sumlens:9", "documents": 1}'),
    ],
)
def test_a_folder_that_is_no_run_of_ours_is_left_alone(result, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    with pytest.raises(sumlens.InputError, match="not a run"):
        result.save(tmp_path)
    with pytest.raises(sumlens.InputError, match=r"not a saved run|newer Sumlens"):
        sumlens.load(tmp_path)
    assert contents(tmp_path) == {tmp_path / name: text.encode()}


def test_a_full_disk_leaves_the_earlier_run_whole(result, tmp_path, monkeypatch):
    result.save(tmp_path / "run")
    before = contents(tmp_path)

    def full(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(pl.LazyFrame, "sink_parquet", full)
    with pytest.raises(sumlens.SumlensError, match="No space left"):
        result.save(tmp_path / "run")
    assert contents(tmp_path) == before


def holds(whole, part):
    """Whether `whole` is `part`, but for further fields."""
    if isinstance(part, dict):
        return all(holds(whole[name], value) for name, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part, strict=True))
    return whole == part


@pytest.mark.parametrize("format", ["table", "csv", "markdown", "latex", "html"])
def test_a_run_of_format_1_opens_whole(format):
    """The fixture is of the model-written sample, with made-up judgements. Never renew it."""
    folder = Path(__file__).with_name("format1")
    stored = sumlens.load(folder)
    written = json.loads((folder / "results.json").read_text("utf-8"))
    assert holds(json.loads(stored.render("json")), written)
    assert stored.run.corpus.ids == ["ferry", "bees", "library", "flood"]
    assert stored.summaries["support_sentences"].len() == len(stored.scores) == 20
    mean = stored.scores.filter(system="lead")["rouge1"].mean()
    assert mean == pytest.approx(written["systems"]["lead"]["rouge1"]["mean"])
    assert "opening" in stored.render(format)


def test_a_run_of_format_1_is_saved_again_whole(tmp_path):
    old = sumlens.load(Path(__file__).with_name("format1"))
    old.save(tmp_path / "copy")
    new = sumlens.load(tmp_path / "copy")
    assert new.to_dict() == old.to_dict() | {"format": 2}
    for name in ("scores", "summaries", "documents", "pairs"):
        before = pl.read_parquet(Path(__file__).with_name("format1") / f"{name}.parquet")
        after = pl.read_parquet(tmp_path / "copy" / f"{name}.parquet").select(before.columns)
        assert_frame_equal(after, before, check_dtypes=False)


def test_a_run_of_format_2_opens_whole_and_goes_on():
    """The fixture is of the model-written sample, with made-up judgements. Never renew it."""
    folder = Path(__file__).with_name("format2")
    stored, written = sumlens.load(folder), json.loads((folder / "results.json").read_text("utf-8"))
    assert holds(stored.to_dict(), written)
    assert stored.summaries["size_explanation"][0] == "In characters."
    assert stored.summaries["size_marks"].count() == len(stored.summaries)
    assert "Spread between seeds" in stored.render("html")
    metrics = {"size": lambda summary: len(summary)}
    continued = sumlens.compare(folder, "unused", metrics=metrics).to_dict()
    assert continued["groups"].keys() == {"desk"}
    assert {row["measure"] for row in continued["agreement"]} == {"made_up"}
    assert (
        continued["systems"]["mine"]["size"]["mean"] == written["systems"]["mine"]["size"]["mean"]
    )
