"""The guards hold on each route by which data comes in."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest

import sumlens
from sumlens.errors import InputError
from sumlens.options import Reading
from sumlens.readers import load, outputs_from, outputs_in

SOURCES = ["The dam broke.", "Snow fell.", "Prices rose."]
OUTPUTS = ["A dam broke.", "Snow again.", "Prices up."]


class ArrowArray:
    """What is used of an Arrow array, whose items are not Python's."""

    def __init__(self, values):
        self.to_pylist = lambda: values


KINDS = {
    "list": list,
    "tuple": tuple,
    "generator": iter,
    "array": np.array,
    "objects": lambda values: np.array(values, object),
    "one-column array": lambda values: np.array(values)[:, None],
    "pandas": pd.Series,
    "filtered pandas": lambda values: pd.Series(values, [4, 9, 20]),
    "polars": pl.Series,
    "arrow": ArrowArray,
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_column_of_any_kind_has_a_row_for_each_document(kind):
    make = KINDS[kind]
    corpus = load({"predictions": make(OUTPUTS), "references": make(SOURCES)})
    assert corpus.systems == {"predictions": OUTPUTS}
    assert corpus.references == [(text,) for text in SOURCES]
    assert outputs_from(make(OUTPUTS), "x", corpus, Reading()).texts == OUTPUTS


@pytest.mark.parametrize("make", [list, np.array, pd.Series, pl.Series])
def test_references_may_be_rows_of_several(make):
    corpus = load({"predictions": np.array(["x", "y"]), "references": make([["a", "b"]] * 2)})
    assert corpus.references == [("a", "b")] * 2


def test_other_forms_of_columns(write):
    columns = {"predictions": OUTPUTS, "references": SOURCES}
    assert len(load(write("a.jsonl", json.dumps(columns)))) == 3
    with pytest.raises(InputError, match="a row is of type tuple"):
        load(pd.DataFrame(columns).to_records(index=False))
    assert load({"review": SOURCES}, Reading(source_column="review")).sources == SOURCES
    assert [type(text) for text in load(np.array(SOURCES)).sources] == [str] * 3


def test_a_dict_of_one_documents_fields_is_one_document():
    with pytest.raises(InputError, match="put a single document's row in a list"):
        load({"source": "A", "vector": np.ones(2)})
    assert load([{"source": "A", "vector": np.ones(2)}]).metadata == {"vector": [[1, 1]]}
    assert load({"source": SOURCES, "systems": {"x": "y"}}).systems == {"x": ["y"]}


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"output": np.array(OUTPUTS[:2])}, "differ in length"),
        ({"output": np.array(OUTPUTS), "language": "en"}, "differ in length"),
        ({"output": OUTPUTS, "language": "en"}, "differ in length"),
        ({"systems": {"x": OUTPUTS}}, "differ in length"),
        ({"output": np.array([OUTPUTS] * 3)}, r"shape \(3, 3\)"),
        ({"output": pd.Series(OUTPUTS), "gold": pd.Series(OUTPUTS)[::-1]}, "different orders"),
    ],
)
def test_columns_that_do_not_fit_are_refused(other, message):
    with pytest.raises(InputError, match=message):
        load({"source": SOURCES, **other})


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (OUTPUTS[:2], "'x' has 2 outputs for 3 documents"),
        (["a", 2, "c"], "'x', row 2: 'output' is the number 2"),
        (set(OUTPUTS), "of type set. Give a list"),
        (dict(enumerate(OUTPUTS)), "a mapping. Give a list"),
        (pd.DataFrame({"a": [1], "b": [2], "c": [3]}), "DataFrame. Give a list"),
        (np.array([OUTPUTS] * 3), r"array\[:, 0\]"),
        (pd.Series(OUTPUTS)[::-1], "index .'2', '1', '0'. that is not in the documents' order"),
        (pd.Series(OUTPUTS, list("abc"))[::-1], "not in the documents' order"),
    ],
)
def test_outputs_in_memory_that_do_not_fit_are_refused(values, message):
    with pytest.raises(InputError, match=message):
        outputs_from(values, "x", load({"id": list("abc"), "source": SOURCES}), Reading())


def test_a_series_may_be_shuffled_with_its_frame():
    frame = pd.DataFrame({"source": SOURCES, "mine": OUTPUTS})[::-1]
    assert outputs_from(frame["mine"], "x", load(frame), Reading()).texts == OUTPUTS[::-1]


@pytest.mark.parametrize("gap", [None, float("nan"), pd.NA, "nan", "None", "<NA>"], ids=repr)
def test_a_missing_output_is_missing_on_each_route(write, gap):
    texts = ["a", gap, "c"]
    frame = pd.DataFrame({"source": SOURCES, "output": texts})
    frame.to_excel("a.xlsx")
    for data in (
        frame,
        {"source": SOURCES, "output": texts},
        write("a.csv", frame.to_csv()),
        "a.xlsx",
    ):
        assert load(data).systems == {"output": ["a", None, "c"]}
    corpus = load(SOURCES)
    assert outputs_from(texts, "x", corpus, Reading()).texts == ["a", None, "c"]
    for name, text in ("b.csv", frame.output.to_csv(index=False)), ("b", f"a\n{gap}\nc\n"):
        assert outputs_in(write(name, text), corpus, Reading()).texts == ["a", None, "c"]


QUERIED = {"id": ["a", "b"], "source": ["A", "A"], "query": ["Why?", "How?"]}


@pytest.mark.parametrize(
    "text",
    [
        "query,bart\nWhy?,x\nHow?,y",
        "id,query,seed,score,summary\nb,How?,1,0.5,y\na,Why?,1,0.2,x",
    ],
)
def test_a_file_of_outputs_may_repeat_the_queries(write, text):
    assert outputs_in(write("o.csv", text), load(QUERIED), Reading()).texts == ["x", "y"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("query,output\nHow?,y\nWhy?,x", r"line 2: the query is 'How\?', but the document's"),
        ("id,seed,output\na,1,x\na,2,y", "each 'seed' .'1', '2'.*a.csv,seed=1"),
        ("seed,output\n1,w\n1,x\n2,y\n2,z", "each 'seed'"),
        ("doc_id,model,output\na,p,x\na,q,y", "each 'model'.*as the data"),
    ],
)
def test_a_file_of_other_queries_or_several_runs_is_refused(write, text, message):
    with pytest.raises(InputError, match=message):
        outputs_in(write("o.csv", text), load(QUERIED), Reading())


def test_half_of_a_character_is_replaced_in_an_output_and_refused_in_a_source():
    columns = {"source": ["Rain fell."], "prediction": ["Rain \ud83d"]}
    assert sumlens.compare(columns).summaries["text"][0] == "Rain \ufffd"
    with pytest.raises(InputError, match="half of a character"):
        sumlens.score(columns | {"source": ["Rain \ud83d"]})
