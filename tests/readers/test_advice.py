"""Corpora as they are published, and that the advice in an error works when it is followed."""

import json
import shlex

import pytest

from sumlens.errors import InputError
from sumlens.options import Reading
from sumlens.readers import load, outputs_in


def test_a_folder_may_mix_unicode_with_the_named_encoding(write):
    for encoding in "utf-8", "utf-8-sig", "utf-16", "cp1252":
        write(f"docs/{encoding}.txt", "It cost £5m.".encode(encoding))
    with pytest.raises(InputError, match=r"cp1252\.txt, line 1: .*--encoding, such as cp1252"):
        load("docs")
    assert load("docs", Reading(encoding="cp1252")).sources == ["It cost £5m."] * 4


@pytest.mark.parametrize("count", [1, 30_000])
def test_the_named_encoding_holds_where_a_file_starts_in_ascii(write, count):
    text = "It rained. " * count + "Café"
    assert load(write("a.txt", text.encode("cp1252")), Reading(encoding="cp1252")).sources == [text]


@pytest.mark.parametrize("sources", ["Post/News Articles", "Post"])
def test_a_folder_of_summaries_is_not_counted_as_documents(cli, write, sources):
    for name in "sport/001.txt", "town/001.txt":
        write(f"{sources}/{name}", "The pier shut. Boats wait.")
        write(f"Post/Summaries/{name}", "The pier shut.")
    advice = cli("compare", "Post").err.partition(". Give ")[2]
    assert shlex.split(advice) == [sources, "--reference", "Post/Summaries"]
    corpus = load(sources, Reading(reference="Post/Summaries"))
    assert corpus.references == [("The pier shut.",)] * 2


def test_a_folder_of_outputs_is_named_as_such(cli, write):
    write("run/articles/1.txt", "The pier shut. Boats wait.")
    write("run/predictions/1.txt", "The pier shut.")
    advice = shlex.split(cli("compare", "run").err.partition(". Give ")[2])
    assert advice == ["run/articles", "-s", "file:run/predictions"]
    assert cli("compare", *advice).code == 0


def test_a_column_is_chosen_in_the_separate_file_that_asks_for_it(write):
    data, texts = write("a.csv", "id,output\na,x\n"), write("b.csv", "id,long,short\na,A b,A\n")
    reading = {"source": texts, "reference": texts}
    for option, column in ("source_column", "long"), ("reference_column", "short"):
        with pytest.raises(InputError, match=f"Choose with --{option.replace('_', '-')}"):
            load(data, Reading(**reading))
        reading[option] = column
    corpus = load(data, Reading(**reading))
    assert (corpus.sources, corpus.references) == (["A b"], [("A",)])


def test_ducs_names_give_clusters_references_and_systems(cli, write):
    for topic in "30001", "30002":
        for n in 1, 2:
            article = f"<DOC>\n<DOCNO> X </DOCNO>\n<TEXT>\nPier {n}\nshut.\n</TEXT>\n</DOC>"
            write(f"docs/d{topic}t/APW19981016.024{n}", article)
        for folder, writer in ("models", "A"), ("models", "B"), ("peers", "1"), ("peers", "26"):
            write(f"{folder}/D{topic}.M.100.T.{writer}", f"By {writer}.")
    assert "with --reference" in cli("compare", "models").err
    corpus = load("docs", Reading(reference="models"))
    assert corpus.parts == [("Pier 1 shut.", "Pier 2 shut.")] * 2
    assert corpus.references == [("By A.", "By B.")] * 2
    assert outputs_in("peers", corpus, Reading(), "26").texts == ["By 26."] * 2
    advice = cli("compare", "--reference", "models", "-s", "file:peers").err.partition(" with ")[2]
    run = cli("compare", "--reference", "models", *shlex.split(advice), "--format", "json")
    assert json.loads(run.out)["documents"] == 2


@pytest.mark.parametrize("mark", ["|||||", "story_separator_special_tag"])
def test_multi_news_has_several_sources_without_its_marks(write, mark):
    text = f"Pier NEWLINE_CHAR NEWLINE_CHAR It shut. {mark} Boats wait. {mark}"
    for data in [{"document": text}], write("test.src", text):
        corpus = load(data)
        assert corpus.parts == [("Pier\n\nIt shut.", "Boats wait.")]
        assert corpus.sources == ["Pier\n\nIt shut.\n\nBoats wait."]


def test_repeated_or_foreign_ids_are_passed_over_as_advised(cli, write):
    data = write("a.csv", "id,text\n1,The pier shut.\n1,Boats wait.\n")
    assert "Pass --no-id" in cli("summarize", data).err
    assert [
        json.loads(row)["id"] for row in cli("summarize", data, "--no-id").out.splitlines()
    ] == ["1", "2"]
    call = "compare", write("b.csv", "text\nIt shut.\nIt rained.\n"), "-s", "file:out.csv"
    write("out.csv", "id,output\np,It shut.\nq,Rain.\n")
    assert "pass --no-id" in cli(*call).err
    assert cli(*call, "--no-id").code == 0


@pytest.mark.parametrize(
    "text",
    [
        "bart,\nx,\ny,\n",
        "bart,\nx\ny\n",
        "bart,\nx,0.5\ny,0.7\n",
        "Run 3\nbart,n\nx,5\ny,7\n",
        "Run 3\n\nbart\nx\ny\n",
        "sep=,\nbart\nx\ny\n",
    ],
)
def test_a_header_without_usual_names_is_not_passed_over(write, text):
    assert outputs_in(write("a.csv", text), load(["A", "B"]), Reading()).texts == ["x", "y"]


def test_an_unquoted_comma_is_named_and_does_not_move_the_header(write):
    with pytest.raises(InputError, match="line 2: the header has 1 cells, this row 2"):
        outputs_in(write("a.csv", "bart\nYes, it shut.\nNo, never.\n"), load(["A", "B"]), Reading())


@pytest.mark.parametrize("row", ["Total,,12", "Average:,,6.5", ",Grand Total,100%", ",,-"])
def test_a_row_of_totals_is_no_document(write, row):
    text = f"id,text,votes\ntotal,Total losses rose.,5\nb,It rained.,7\n{row}\n"
    assert load(write("a.csv", text)).ids == ["total", "b"]
