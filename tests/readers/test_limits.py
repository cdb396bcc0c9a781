import gzip
import io
import json
import sys
import zipfile
from types import SimpleNamespace

import polars as pl
import pytest

import sumlens
from sumlens.errors import InputError
from sumlens.options import Reading
from sumlens.readers import check_size, files, limits, load
from sumlens.readers.limits import MAX_CHARACTERS, MAX_FILE_BYTES

BOOK = " ".join(["repeated"] * 1_000_000)


@pytest.mark.parametrize(
    ("name", "form"),
    [
        ("a.txt", str),
        ("a.csv", "text\n{}".format),
        ("a.jsonl", lambda text: json.dumps({"text": text})),
    ],
)
def test_a_million_words_pass_even_gzipped(write, name, form):
    assert load(write(name + ".gz", gzip.compress(form(BOOK).encode()))).sources == [BOOK]


def test_a_longer_text_is_refused():
    text = "a" * (MAX_CHARACTERS + 1)
    with pytest.raises(InputError, match="row 2: 'text' is over the limit of 20,000,000"):
        load([{"text": "a"}, {"text": text}])
    with pytest.raises(InputError, match="The text: over the limit"):
        check_size(text, "The text")


def test_endless_standard_input_is_refused(monkeypatch):
    endless = SimpleNamespace(read=lambda size: b"y\n" * size)
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=endless))
    with pytest.raises(InputError, match="standard input: over the limit"):
        load("-")


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "a.jsonl").open("wb") as sparse:
        sparse.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="over the limit of 2,000,000,000 bytes"):
        load(tmp_path / "a.jsonl")


def test_gzip_that_inflates_without_end_is_refused(write):
    with pytest.raises(InputError, match="unpacks to over the limit"):
        load(write("a.jsonl.gz", gzip.compress(b"a" * 10_000_000) * 300))


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx"])
def test_an_office_file_that_inflates_is_refused(write, monkeypatch, name):
    monkeypatch.setattr(limits, "FREE_BYTES", 1000)
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("part.xml", " " * 1_000_000)
    with pytest.raises(InputError, match="unpacks to over the limit"):
        load(write(name, data.getvalue()))


ROW = {"text": "It rained all day. " * 10, "topic": "weather"}
LINE = json.dumps(ROW) + "\n"


@pytest.mark.parametrize(
    ("limit", "name", "content", "unit"),
    [
        ("MAX_CELLS", "a.csv", "text,topic\n" + "Rain.,weather\n" * 60, "cells"),
        ("MAX_CELLS", "a.jsonl", LINE * 60, "cells"),
        ("MAX_CELLS", "a.jsonl", json.dumps(ROW | {"tokens": [{"id": 1}] * 120}), "cells"),
        ("MAX_DOCUMENTS", "a.csv", "text\n" + "Rain.\n" * 101, "rows"),
        ("MAX_DOCUMENTS", "a.jsonl", LINE * 101, "rows"),
        ("MAX_LINES", "a.jsonl", LINE + "\n" * 100, "lines"),
        ("MAX_WHOLE_CHARACTERS", "a.json", json.dumps([ROW]), "characters in a line"),
        ("MAX_WHOLE_CHARACTERS", "a.json", json.dumps([ROW], indent=1), "characters in one JSON"),
        ("MAX_WHOLE_CHARACTERS", "a.tsv", "text\ttopic\n" + "Rain.\tx\n" * 20, "characters of TSV"),
        ("MAX_PAGE_BYTES", "a.html", f"<html><body><p>{ROW['text']}</p></body></html>", "bytes"),
    ],
    ids=range(10),
)
def test_a_file_is_read_within_a_limit_and_refused_past_it(
    write, monkeypatch, limit, name, content, unit
):
    assert load(write(name, content)).sources
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(InputError, match=f"{name}: over the limit of 100 {unit}"):
        load(name)


def test_empty_cells_count_too(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 100)
    with pytest.raises(InputError, match="over the limit of 100 cells"):
        load([{"text": "a", f"key {number}": 1} for number in range(10)])


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_CELLS"])
def test_parquet_is_measured_unpacked(tmp_path, monkeypatch, limit):
    pl.DataFrame([ROW] * 3000).write_parquet(path := tmp_path / "a.parquet")
    assert path.stat().st_size < 5000
    monkeypatch.setattr(limits, limit, 5000)
    with pytest.raises(InputError, match="over the limit of 5,000"):
        load(path)


def test_a_word_file_is_measured_unpacked(write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DOCUMENT_BYTES", 5000)
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("part.xml", " " * 6000)
    with pytest.raises(InputError, match="over the limit of 5,000 bytes"):
        load(write("a.docx", data.getvalue()))


def test_the_files_of_a_folder_count_together(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 500)
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text(ROW["text"])
    with pytest.raises(InputError, match="over the limit of 500 characters"):
        load(tmp_path)


def test_too_many_columns_are_refused():
    with pytest.raises(InputError, match="1,000 columns"):
        load([{"text": "a", f"key {number}": 1} for number in range(2000)])


@pytest.mark.parametrize("size", [1, 2, 3, 7])
def test_lines_do_not_depend_on_where_blocks_end(write, monkeypatch, size):
    monkeypatch.setattr(files, "BLOCK", size)
    name = write("a.source", "\ufeff雨が\r\n\r\né\u2028e\r\nend")
    assert load(name).sources == ["雨が", "", "é\u2028e", "end"]


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ("absent.csv", {}, "Cannot read absent.csv: No such file"),
        ("A whole article. " * 500, {}, "Cannot read A whole article"),
        ("It rained.\nRoads shut.", {}, "Cannot read It rained. Roads shut."),
        ("a.csv", {"encoding": "klingon"}, "Unknown encoding 'klingon'"),
        (None, {}, "No data"),
        (42, {}, "Give a path, a list of dicts"),
    ],
    ids=range(6),
)
def test_a_wrong_call_says_what_to_give(write, data, options, message):
    write("a.csv", "text\nA\n")
    with pytest.raises(InputError, match=message):
        load(data, Reading(**options))


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("MAX_RUN_DOCUMENTS", "12 documents, over the limit of 10"),
        ("MAX_RUN_SUMMARIES", "24 summaries, over the limit of 10"),
        ("MAX_TESTS", "12 tests, over the limit of 10"),
    ],
)
def test_a_run_that_is_too_large_is_refused_before_any_system_runs(
    sample, monkeypatch, limit, message
):
    monkeypatch.setattr(limits, limit, 10)
    calls = []
    systems = {"lead": "lead", "mine": lambda text: calls.append(text) or text}
    with pytest.raises(InputError, match=message):
        sumlens.compare(sample, systems, metrics="words", by="length")
    assert calls == []
    assert sumlens.compare(sample, systems, metrics="words", sample=5).results.documents == 5
