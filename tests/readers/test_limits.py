import gzip
import io
import json
import sys
import zipfile
from types import SimpleNamespace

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
    with pytest.raises(InputError, match="over the limit of 4,000,000,000 bytes"):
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
