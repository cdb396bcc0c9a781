"""The summarizers, with the weights that ship."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

import sumlens
from sumlens.models.extractive.encoder import Encoder
from sumlens.text import sentences, tokenize

both = pytest.mark.parametrize("name", ["bertsumext", "matchsum"])
TINY = Path(__file__).parent / "format1"


def summaries(system, sources, **options):
    rows = [{"source": source} for source in sources]
    frame = sumlens.compare(rows, [f"own={system}"], metrics="words", **options).summaries
    return frame.filter(system="own")["text"].to_list()


@pytest.fixture
def long(sample):
    return [sentence for row in sample for sentence in sentences(row["source"])]


@both
def test_only_prose_is_taken(name, long):
    other = ["# Why the town council voted for it", "Figure 1: The council votes for the plan."]
    source = "\n\n".join([*other, *long[:4], "References", "Ames, B. (2001). Votes of the town."])
    assert list(sumlens.summarize(source, name, sentences=9).sentences) == long[:4]


@both
@pytest.mark.parametrize(
    ("options", "counts"),
    [
        ({"sentences": 1}, {1}),
        ({"sentences": 5}, {5}),
        ({"ratio": 0.5}, {5}),
        ({"sentences": 50}, {10}),
    ],
)
def test_budgets_hold_and_sentences_keep_their_order(name, options, counts, long):
    taken = list(sumlens.summarize(long[:10], name, **options).sentences)
    assert len(taken) in counts
    assert taken == [sentence for sentence in long[:10] if sentence in taken]


@both
def test_a_word_budget_ends_within_half_a_sentence(name, long):
    text = sumlens.summarize(long[:20], name, words=90).text
    assert abs(tokenize([text]).lengths[0] - 90) <= tokenize(long[:20]).lengths.max() / 2


@pytest.mark.parametrize(
    ("system", "options", "counts"),
    [
        ("bertsumext", {}, {3}),
        ("matchsum", {}, {2, 3}),
        ("bertsumext", {"like": "xsum"}, {1}),
        ("bertsumext:xsum", {}, {1}),
        ("matchsum", {"like": "xsum"}, {1, 2}),
    ],
)
def test_without_a_budget_the_data_set_gives_the_length(system, options, counts, sample):
    texts = summaries(system, [row["source"] for row in sample[:4]], **options)
    assert {len(text.split("\n")) for text in texts} <= counts


@both
def test_a_summary_depends_on_its_own_document_alone(name, long):
    odd = ["Rain fell.", "", "!!!", "The literal [SEP] and [CLS] are only text here."]
    sources = [" ".join(long[:count]) for count in (30, 4, 2, 1)] + odd
    together = summaries(name, sources, no_cache=True)
    assert together[2:] == ["\n".join(long[:2]), long[0], odd[0], "", "", odd[3]]
    for source, text in zip(sources[:2], together, strict=False):
        assert sumlens.summarize(source, name).text == text


@both
def test_chunks_reach_past_the_window(name, long):
    whole, cut = (sumlens.summarize(long, name + key) for key in ("", ",long=truncate"))
    read = [
        sentence
        for at, sentence in enumerate(long)
        if len("".join(long[:at])) / len("".join(long)) < cut.read
    ]
    assert (whole.read, whole.note) == (1, None)
    assert set(cut.sentences) < set(read)
    assert set(whole.sentences) - set(read)


def test_truncation_records_the_share_that_was_read():
    source = [f"Please turn to page {number} for more of this." for number in range(100, 200)]
    # 85 sentences of 10 tokens and 2 marks fill the window.
    assert sumlens.summarize(source, "bertsumext,long=truncate").read == pytest.approx(0.85)


@both
def test_a_budget_past_the_window_is_filled_with_a_note(name, long):
    summary = sumlens.summarize(long, f"{name},long=truncate", sentences=100)
    assert len(summary.sentences) == 100
    assert "unread sentences" in summary.note


@both
def test_by_default_a_budget_past_the_window_reads_on(name, long):
    sources = [" ".join(long)]
    for count, same_as in ((3, "truncate"), (100, "chunk")):
        default, truncate, chunk = (
            summaries(name + key, sources, sentences=count)
            for key in ("", ",long=truncate", ",long=chunk")
        )
        assert truncate != chunk
        assert default == {"truncate": truncate, "chunk": chunk}[same_as]


def test_matchsum_encodes_nothing_that_bertsumext_has(sample, monkeypatch):
    sumlens.summarize(sample[0]["source"], "bertsumext")
    monkeypatch.delattr(Encoder, "sentences")
    assert sumlens.summarize(sample[0]["source"], "matchsum").sentences


@both
def test_tables_say_that_the_weights_are_small(name, sample):
    found = sumlens.compare(sample[:2], [name], metrics="words").to_dict()
    assert f"{name}:small-cnndm@" in json.dumps(found)
    assert any("not the published model" in note for note in found["notes"])


def test_another_language_gets_a_note():
    text = "Der Damm brach am Montag nach starkem Regen. Viele Häuser wurden überflutet. " * 3
    assert "trained on" in sumlens.summarize(text, "bertsumext", language="de").note


@pytest.mark.parametrize(
    ("system", "cause"),
    [
        ("bertsumext:./absent", "has no card.json"),
        (f"matchsum:{TINY / 'bertsumext'}", "holds a BertSumExt"),
        ("bertsumext,long=all", "truncate or chunk"),
    ],
)
def test_a_wrong_spec_says_what_to_do(system, cause):
    with pytest.raises(sumlens.InputError, match=cause):
        sumlens.summarize("Rain fell.", system)


def test_building_one_does_not_import_torch():
    code = """
import sys
import time
from sumlens.options import Running
from sumlens.summarizers.build import build
from sumlens._support.spec import parse
assert build(parse("matchsum,device=cpu"), Running(), "chunk").signature
assert "torch" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_both_beat_lead_on_validation_news(rows):
    data = rows("cnndm_validation.jsonl.gz")[::6]
    found = sumlens.compare(data, ["lead", "bertsumext", "matchsum"], metrics="rouge").results
    lead, *ours = (
        found.systems[name]["rouge1"].mean for name in ("lead", "bertsumext", "matchsum")
    )
    assert min(ours) > lead + 0.015


@both
def test_another_language_is_not_served_from_the_cache(name):
    text = "Am 3. Mai brach der alte Damm im Tal. Die ganze Stadt stand unter Wasser."
    sumlens.summarize(text, name)
    german = sumlens.summarize(text, name, language="de")
    assert german == sumlens.summarize(text, name, language="de", no_cache=True)


def test_vectors_from_the_cache_still_count_in_a_systems_time(sample, monkeypatch):
    clock, encode = [0.0], Encoder.sentences

    def slow(encoder, windows):
        clock[0] += 100 * len(windows)
        return encode(encoder, windows)

    monkeypatch.setattr(time, "perf_counter", lambda: clock[0])
    monkeypatch.setattr(Encoder, "sentences", slow)
    about = sumlens.compare(sample[:2], ["bertsumext", "matchsum"], metrics="words").results.about
    assert [one.seconds for one in about.values()] == pytest.approx([100, 100])
