import io
import json
import subprocess
import sys

import pytest

import sumlens
from sumlens.cli.demo import SAMPLE

WITHOUT_EXTRAS = """
import sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "sentence_transformers", "openai"]))
from sumlens.cli import main
sys.exit(main(sys.argv[1:]))
"""


def bare(*arguments):
    command = [sys.executable, "-c", WITHOUT_EXTRAS, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_compare_prints_tables_within_80_columns_and_notes_apart(cli):
    done = cli("compare", SAMPLE)
    assert done.code == 0
    assert max(map(len, done.out.splitlines())) <= 80
    assert "ROUGE-Lsum" in done.out
    assert all(line.startswith("note: ") for line in done.err.splitlines())


def test_json_equals_the_python_result_and_the_saved_one(cli, tmp_path):
    done = cli("compare", SAMPLE, "-s", "lead", "-s", "kl", "--format", "json", "--out", tmp_path)
    assert json.loads(done.out) == sumlens.compare(SAMPLE, ["lead", "kl"]).to_dict()
    assert done.out == (tmp_path / "results.json").read_text()


def test_summarize_gives_a_sentence_a_line(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"It broke on\nMonday. Oh. No.")))
    assert cli("summarize", "-s", "lead", "--sentences", 2).out == "It broke on Monday.\nOh.\n"


def test_summarize_gives_json_lines_for_a_corpus(cli, sample):
    lines = [json.loads(line) for line in cli("summarize", SAMPLE, "--words", 30).out.splitlines()]
    expected = [sumlens.summarize(row["source"], words=30).text for row in sample]
    assert lines == [
        {"id": row["id"], "summary": text} for row, text in zip(sample, expected, strict=True)
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compare", SAMPLE, "-s", "lexrnak"], "lexrank"),
        (["compare", SAMPLE, "--columns", "rouge3"], "Unknown score key"),
        (["compare", SAMPLE, "--format", "xml"], "xml"),
        (["compare", SAMPLE, "--sentences", "many"], "many"),
        (["compare", SAMPLE, "--sentence", "2"], "--sentence"),
        (["compare", SAMPLE, "--out", SAMPLE.parent], "not a run"),
        (["compare", "absent.jsonl"], "absent.jsonl"),
        (["compare"], ""),
        (["compair"], "compare"),
    ],
)
def test_a_wrong_call_is_one_line_and_status_2(cli, arguments, message):
    done = cli(*arguments)
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err


def test_list_names_systems_metrics_presets_and_data_sets(cli):
    assert {"matchsum", "file", "absext", "pltrdy", "xsum"} < set(cli("list").out.split())


def test_the_demo_runs_a_model_and_absext(cli):
    result = json.loads(cli("demo", "--format", "json").out)
    assert any(row["system"] == "t5-small" and row["n"] == 12 for row in result["absext"])


def test_without_extras_the_demo_runs_and_says_how_to_get_the_rest():
    done = bare("demo")
    assert done.returncode == 0
    assert "textrank" in done.stdout
    assert "Harlow" in done.stdout
    assert ".[neural]" in done.stderr


@pytest.mark.parametrize("flags", [["-s", "bart"], ["-s", "matchsum"], ["--extractive", "lead"]])
def test_a_missing_extra_is_one_line(flags):
    done = bare("compare", SAMPLE, *flags)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert ".[neural]" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "heavy"),
    [
        (["compare", "--help"], "numpy"),
        (["summarize", "page.txt"], "polars"),
        (["compare", "page.txt"], "polars"),
    ],
)
def test_heavy_imports_wait_until_they_are_needed(arguments, heavy, tmp_path):
    (tmp_path / "page.txt").write_text("Rain fell. Sun came.")
    code = (
        f"import sys, sumlens.cli as c; sys.exit(c.main(sys.argv[1:]) or {heavy!r} in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, *arguments], cwd=tmp_path).returncode == 0
