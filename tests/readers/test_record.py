"""Queries, several sources, key facts and metadata."""

import datetime
import decimal
import json

import numpy as np
import pandas as pd
import polars as pl
import pytest

from sumlens.errors import InputError
from sumlens.options import Reading
from sumlens.readers import load, load_for_summarizing, outputs_from

METADATA = {
    "language": ["en", "fr"],
    "zip": ["007", "12"],
    "score": [0.5, None],
    "count": [3, -4],
    "checked": [True, False],
    "note": [None, "NA"],
    "tags": [["a", "b"], []],
    "meta": [{"team": "x", "sizes": [1, 2.5]}, None],
}
COLUMNS = {
    "sources": [["The dam broke.", "Homes flooded."], ["Snow fell."]],
    "query": ["What broke?", None],
    "key_facts": [["A dam broke.", "It's wet."], []],
    "reference": ["A flood.", "Snow."],
    **METADATA,
}
FRAME = pd.DataFrame(COLUMNS)
ROUTES = {
    "dict": lambda write: COLUMNS,
    "pandas": lambda write: FRAME,
    "polars": lambda write: pl.DataFrame(COLUMNS, strict=False),
    "series": lambda write: dict(FRAME.items()),
    "jsonl": lambda write: write("a.jsonl", FRAME.to_json(orient="records", lines=True)),
    "json": lambda write: write("a.json", FRAME.set_axis([5, 3]).to_json()),
    "csv": lambda write: write("a.csv", FRAME.to_csv()),
    "tsv": lambda write: write("a.tsv", FRAME.to_csv(sep="\t", index=False)),
}


@pytest.mark.parametrize("route", ROUTES)
def test_each_route_gives_the_whole_record(write, route):
    corpus = load(ROUTES[route](write))
    assert corpus.sources == ["The dam broke.\n\nHomes flooded.", "Snow fell."]
    assert corpus.parts == [("The dam broke.", "Homes flooded."), ("Snow fell.",)]
    assert corpus.queries == ["What broke?", None]
    assert corpus.key_facts == [("A dam broke.", "It's wet."), ()]
    assert corpus.metadata == METADATA
    assert [type(cell) for cell in corpus.metadata["checked"]] == [bool, bool]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        (np.float32(0.5), 0.5),
        (np.float32("nan"), None),
        (np.float64(0.1), 0.1),
        (float("inf"), None),
        (np.int64(3), 3),
        (np.True_, True),
        (np.str_("é"), "é"),
        (np.array([[1.0, np.nan]]), [[1.0, None]]),
        (np.datetime64("2024-05-01"), "2024-05-01"),
        (datetime.date(2024, 5, 1), "2024-05-01"),
        (pd.Timestamp("2024-05-01 10:00"), "2024-05-01T10:00:00"),
        (pd.NaT, None),
        (pd.NA, None),
        (decimal.Decimal("1.5"), 1.5),
        (decimal.Decimal("NaN"), None),
        (b"caf\xc3\xa9\xff", "Y2Fmw6n/"),
        ({1: (2, 3), "x": np.nan}, {"1": [2, 3], "x": None}),
        ({None: "x"}, "{None: 'x'}"),
        ("half \ud83d", "half ?"),
        (1j, "1j"),
    ],
    ids=range(20),
)
def test_metadata_comes_back_equal_from_json(cell, value):
    (found,) = load([{"source": "A", "other": cell}]).metadata["other"]
    assert (found, type(found)) == (value, type(value))
    assert json.loads(json.dumps(found, allow_nan=False, ensure_ascii=False).encode()) == value


def test_trouble_in_metadata_stops_nothing(write):
    loop = []
    loop.append(loop)
    assert load([{"source": "A" * 200, "loop": loop}]).metadata == {"loop": ["[[...]]"]}
    corpus = load(write("a.csv", "source,a,b,c,d\nA,#NAME?,{broken},1e999,{1}\n"))
    assert corpus.metadata == {"a": [None], "b": ["{broken}"], "c": [None], "d": ["{1}"]}


def test_key_facts_may_be_the_lines_of_a_cell(tmp_path):
    (path := tmp_path / "data.csv").write_text(
        'source,key_facts\nA,"- One.\n2) Two."\nB,Three.\nC,'
    )
    assert load(path).key_facts == [("One.", "Two."), ("Three.",), ()]


@pytest.mark.parametrize(
    "column",
    [{"query": {"a": 1}}, {"queries": [{"query": "Why?"}]}, {"key_facts": "One."}, {"query": 3}],
)
def test_a_column_of_another_shape_is_metadata(column):
    corpus = load([{"source": "A", **column}])
    assert (corpus.queries, corpus.key_facts) == (None, None)
    assert corpus.metadata == {name: [cell] for name, cell in column.items()}


def test_plural_names_may_hold_plain_texts():
    corpus = load({"sources": ["A", "B"], "queries": ["Why?", "How?"]})
    assert (corpus.sources, corpus.parts, corpus.queries) == (["A", "B"], None, ["Why?", "How?"])


def test_two_queries_are_ambiguous():
    with pytest.raises(InputError, match="'query', 'Query' could be the query"):
        load([{"source": "A", "query": "Why?", "Query": "How?"}])


def test_a_separate_table_of_sources_brings_its_columns(write):
    rows = [{"id": n, "sources": ["A", n], "query": f"{n}?", "team": n} for n in "cba"]
    reading = Reading(source=write("s.json", json.dumps(rows)))
    corpus = load({"id": ["a", "b"], "output": ["x", "y"]}, reading)
    assert (corpus.sources, corpus.parts) == (["A\n\na", "A\n\nb"], [("A", "a"), ("A", "b")])
    assert (corpus.queries, corpus.metadata) == (["a?", "b?"], {"team": ["a", "b"]})


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("0,5 3,125 2", [0.5, 3.125, 2]),
        ("1,200 3", ["1,200", "3"]),
        ("1e-3 n/a #DIV/0!", [0.001, None, None]),
        ("TRUE false", [True, False]),
        ("−2.5 3", [-2.5, 3]),
        ("+44 1", ["+44", "1"]),
    ],
)
def test_a_column_of_text_is_numbers_where_all_plainly_are(write, cells, values):
    text = "source;value\n" + "".join(f"A;{cell}\n" for cell in cells.split())
    assert load(write("a.csv", text)).metadata == {"value": values}


def test_points_are_ambiguous_beside_decimal_commas(write):
    assert load(write("a.csv", "source;a;b\nA;0,5;1.200")).metadata == {"a": [0.5], "b": ["1.200"]}
    assert load(write("a.csv", "source;a;b\nA;0.5;1.200")).metadata == {"a": [0.5], "b": [1.2]}


def test_summarizing_keeps_the_record_of_each_input(write):
    row = {"sources": ["A", "B"], "query": "Why?", "team": "x", "summary": "s", "abstract": "t"}
    corpus, _ = load_for_summarizing([write("a.jsonl", json.dumps(row)), write("b.txt", "C")])
    assert (corpus.parts, corpus.queries) == ([("A", "B"), ("C",)], ["Why?", None])
    assert corpus.metadata["team"] == ["x", None]


def test_asking_for_a_column_changes_neither_notes_nor_metadata(write):
    name = write("a.csv", "text,summary,prediction,bart,score\nA,r,p,x,1\nB,s,q,,2\nC,t,o,[],3\n")
    plain, asked = load(name), load(name, Reading(), ["bart", "prediction"])
    assert (plain.notes, plain.metadata) == (asked.notes, asked.metadata)
    assert plain.output_metadata == asked.output_metadata == {"prediction": {"score": [1, 2, 3]}}
    later = outputs_from(plain.metadata["bart"], "bart", plain, Reading())
    assert later.texts == asked.systems["bart"] == ["x", None, ""]


def test_mappings_by_system_describe_the_outputs():
    row = {"source": "A", "systems": {"x": "1", "y": "2"}, "size": 5, "nli": {"x": 0.3}}
    row |= {"deep": {"x": {"a": 1}}, "turned": {"a": {"x": 1, "y": 2}}}
    assert load([row]).output_metadata == {
        "x": {"nli": [0.3], "deep": [{"a": 1}], "turned": [{"a": 1}]},
        "y": {"turned": [{"a": 2}]},
    }
