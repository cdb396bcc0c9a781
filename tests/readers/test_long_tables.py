"""Tables with a row for each document and system or seed."""

import pytest

from sumlens.corpus import Repeat
from sumlens.errors import InputError
from sumlens.options import Reading
from sumlens.readers import load


@pytest.fixture
def read(write):
    """The corpus of a CSV file whose lines are the words of a text."""

    def read(text, columns=(), **options):
        return load(write("a.csv", "\n".join(text.split())), Reading(**options), columns)

    return read


def test_columns_describe_the_document_or_the_output(read):
    corpus = read("""source,system,output,topic,title,year,nli,remark
        A,x,1,rain,One,2020,0.5,good  A,y,2,rain,,2020,,bad  B,y,3,snow,Two,2021,1,fine""")
    assert corpus.metadata == {
        "topic": ["rain", "snow"],
        "title": ["One", "Two"],
        "year": [2020, 2021],
    }
    assert corpus.output_metadata == {
        "x": {"year": [2020, None], "nli": [0.5, None], "remark": ["good", None]},
        "y": {"year": [2020, 2021], "nli": [None, 1], "remark": ["bad", "fine"]},
    }


@pytest.mark.parametrize("column", ["query", "reference"])
def test_a_source_may_have_rows_for_each_query_or_reference(read, column):
    corpus = read(f"source,{column},system,output A,p,x,1 A,q,x,2 A,p,y,3 A,q,y,4")
    assert (corpus.sources, corpus.column(column)) == (["A", "A"], ["p", "q"])
    assert corpus.systems == {"x": ["1", "2"], "y": ["3", "4"]}


def test_each_seed_of_a_system_is_an_entry(read):
    corpus = read("source,system,seed,output A,x,1,a A,x,2,b A,y,,c B,x,1.0,d B,x,2.0,e B,y,,f")
    assert corpus.systems == {"x (seed 1)": ["a", "d"], "x (seed 2)": ["b", "e"], "y": ["c", "f"]}
    assert corpus.repeats == {"x (seed 1)": Repeat("x", "1"), "x (seed 2)": Repeat("x", "2")}


@pytest.mark.parametrize(("name", "asked"), [("output", []), ("summary", []), ("t5", ["t5"])])
def test_seeds_need_no_column_of_systems(read, name, asked):
    corpus = read(f"source,reference,seed,{name} A,r,1,a A,r,2,b B,s,1,c B,s,2,d", asked)
    assert corpus.systems == {f"{name} (seed 1)": ["a", "c"], f"{name} (seed 2)": ["b", "d"]}


def test_a_system_that_no_seed_changes_is_a_plain_one(read):
    corpus = read("source,seed,t5,lead A,1,a,l A,2,b,l", ["t5", "lead"])
    assert corpus.systems == {"t5 (seed 1)": ["a"], "t5 (seed 2)": ["b"], "lead": ["l"]}


@pytest.mark.parametrize(
    "text",
    [
        "source,seed,output A,7,a B,8,b",
        "source,system,seed,output A,x,7,a A,y,8,b B,x,9,c B,y,3,d",
    ],
)
def test_a_seed_for_each_request_makes_no_repeats(read, text):
    corpus = read(text)
    assert (len(corpus), corpus.repeats) == (2, {})
    assert all(all(texts) for texts in corpus.systems.values())


def test_a_system_has_seeds_on_all_its_rows_or_none(read):
    with pytest.raises(InputError, match="line 3: the seed is empty"):
        read("source,system,seed,output A,x,1,a A,x,,b")


@pytest.mark.parametrize(
    ("column", "options", "measure"),
    [
        ("human", {}, "human"),
        ("human_fluency", {}, "fluency"),
        ("Human.Fluency", {}, "Fluency"),
        ("Stars", {"human": "stars"}, "Stars"),
        ("stars", {"human": ["stars"]}, "stars"),
    ],
)
def test_human_scores_may_be_columns(read, column, options, measure):
    long = read(f"source,system,output,{column} A,x,a,4 A,y,b,2.5 B,x,c, B,y,d,1", **options)
    assert long.human == {"x": {measure: [4, None]}, "y": {measure: [2.5, 1]}}
    single = read(f"source,output,{column} A,a,4 B,c,", **options)
    assert single.human == {"output": {measure: [4, None]}}


def test_human_scores_may_be_spelled_otherwise(read):
    scores = {"output": {"human": [3.5, None]}}
    assert read("source;output;human A;a;3,5 B;b;n/a").human == scores
    assert load({"source": ["A", "B"], "output": ["a", "b"], "human": ["3.5", ""]}).human == scores
    answers = read("source,output,human_faithful A,a,Yes B,b,no C,c,").human
    assert answers == {"output": {"faithful": [1, 0, None]}}


def test_texts_and_ids_of_people_are_not_scores(read):
    corpus = read("source,output,human,human_id,human_remark A,a,Text,7,Good")
    assert (corpus.human, list(corpus.metadata)) == ({}, ["human", "human_id", "human_remark"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("source,output A,a", "no column 'stars'. Give --human"),
        ("source,output,stars A,a,good", "line 2: 'stars' is the text 'good'"),
        ("source,output,prediction,stars A,a,b,4", "whose outputs the column 'stars' scores"),
    ],
)
def test_a_named_column_must_hold_one_systems_scores(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, human="stars")


def test_a_column_of_the_document_may_be_asked_for_as_a_system(read):
    text = "source,system,output,lead,draft A,x,a,l,p A,y,b,l,q"
    assert read(text, ["lead"]).systems == {"lead": ["l"], "x": ["a"], "y": ["b"]}
    with pytest.raises(InputError, match="'draft' holds the outputs of 'x', 'y'"):
        read(text, ["draft"])


def test_a_long_table_has_one_column_of_outputs(read):
    with pytest.raises(InputError, match="could be what each 'model' wrote"):
        read("source,model,output,prediction A,x,a,b A,y,c,d")


@pytest.mark.parametrize("other", ["BART", "bart.", "ｂａｒｔ"])
def test_a_system_that_is_spelled_in_two_ways_is_refused(read, other):
    with pytest.raises(InputError, match=f"'bart' is also spelled '{other}'"):
        read(f"source,system,output A,bart,a A,t5,b B,{other},c B,t5,d")
    with pytest.raises(InputError, match="also spelled"):
        read(f"source,system,seed,output A,bart,1,a A,{other},2,b")
    assert len(read(f"source,system,output A,bart,a A,{other},b").systems) == 2


GRID = "A,a,{0} A,b,{1} B,c,{0} B,d,{1}"


@pytest.mark.parametrize("heading", ["LLM", "Method", "summarizer", "llm_name"])
def test_other_names_for_the_system_count_where_sources_repeat(read, heading):
    corpus = read(f"source,summary,{heading} " + GRID.format("x", "y"))
    assert (corpus.references, corpus.systems) == (None, {"x": ["a", "c"], "y": ["b", "d"]})
    assert read(f"source,summary,{heading} A,a,x B,b,y").references == [("a",), ("b",)]


def test_names_that_each_source_has_once_may_be_systems(read):
    rows = GRID.format("x", "y")
    with pytest.raises(InputError, match=r"each 'arm'.*'system'.*--reference-column summary"):
        read(f"source,summary,arm {rows}")
    assert len(read(f"source,summary,arm {rows}", reference_column="summary").references) == 4
    with pytest.raises(InputError, match=r"each 'arm'.*'system'.*-s column:output"):
        read(f"source,output,arm {rows}")
    assert len(read(f"source,output,arm {rows}", ["output"]).systems["output"]) == 4


@pytest.mark.parametrize(
    "text",
    [
        "dialogue,summary,n " + GRID.format(1, 2),
        "dialogue,summary,variable " + GRID.format("summary1", "summary2"),
        "dialogue,summary,annotator " + GRID.format("Ann", "Bob"),
        "dialogue,summary,query " + GRID.format("Why?", "How?"),
        "dialogue,summary,topic A,a,rain A,b,flood B,c,snow B,d,school",
    ],
)
def test_a_row_for_each_reference_stays_a_document(read, text):
    assert read(text).references == [("a",), ("b",), ("c",), ("d",)]
