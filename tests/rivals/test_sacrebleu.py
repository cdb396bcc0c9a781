"""Parity with the sacrebleu package."""

from itertools import permutations

import pytest
from sacrebleu.metrics import BLEU, CHRF

import sumlens


def check(data, summaries, references, **packages):
    result = sumlens.compare(data, {"mine": summaries}, metrics=list(packages))
    for key, package in packages.items():
        expected = package.corpus_score(summaries, references).score / 100
        assert result.results.systems["mine"][key].mean == pytest.approx(expected, abs=1e-12)
        assert any(str(package.get_signature()) in note for note in result.results.notes)
    return result


@pytest.mark.parametrize("uneven", [False, True])
def test_the_corpus_score_and_signature_are_the_packages(sample, uneven):
    summaries = ["", *(row["source"][:200] for row in sample[1:])]
    references = [[row["references"][at] for row in sample] for at in range(2)]
    if uneven:
        sample[3]["references"].pop()
        references[1][3] = None
    result = check(sample, summaries, references, chrf=CHRF(), sacrebleu=BLEU())
    one = BLEU(effective_order=True).sentence_score(summaries[1], sample[1]["references"])
    assert result.scores.filter(system="mine")["sacrebleu"][1] == pytest.approx(one.score / 100)


def test_each_summarys_chrf_is_the_packages_on_short_and_odd_texts():
    texts = [
        "a",
        "ab",
        "a b a b a b a",
        "Ab\u00a0c",
        "été 🙂🙂",
        "下雨了",
        "abcde",
        "aaaaaaaaaa",
        "b\nab",
    ]
    data = [
        {"references": list(pair), "systems": {f"s{at}": text for at, text in enumerate(texts)}}
        for pair in permutations(texts, 2)
    ]
    found = sumlens.score(data, "chrf,written=true", allow_misaligned=True, language="en")
    expected = [CHRF().sentence_score(text, row["references"]) for row in data for text in texts]
    assert found["chrf"].to_list() == [one.score / 100 for one in expected]


def test_on_published_outputs(rows):
    data = rows("rose_cnndm.jsonl")
    summaries, references = [r["systems"]["bart"] for r in data], [[r["reference"] for r in data]]
    check(data, summaries, references, chrf=CHRF(), sacrebleu=BLEU())


def test_chinese_takes_the_packages_tokenizer():
    reference = "今天下雨，道路被淹，学校停课。"
    check(
        [{"reference": reference}],
        ["今天下雨，学校停课。"],
        [[reference]],
        sacrebleu=BLEU(tokenize="zh"),
    )


def test_the_text_as_written_stays_within_reach():
    summary, reference = "**Summary:** The old dam broke today.", "The old dam broke today."
    data = [{"reference": reference, "systems": {"a": summary}}]
    scores = sumlens.score(data, ["chrf", "given=chrf,written=true"]).row(0, named=True)
    assert scores["chrf"] == 1
    assert scores["given"] == pytest.approx(CHRF().sentence_score(summary, [reference]).score / 100)


def test_whoever_asks_for_bleu_learns_that_it_is_against_the_source(sample, cli):
    with pytest.warns(UserWarning, match="against the source.*ask for sacrebleu"):
        assert "Source BLEU-2" in sumlens.compare(sample, "lead", metrics="bleu").render()
    with pytest.raises(sumlens.InputError, match="ask for sacrebleu"):
        sumlens.compare([{"reference": "A.", "systems": {"a": "A."}}], metrics="bleu")
