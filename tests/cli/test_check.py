"""`check`, in Python and as a command. The texts are model-written."""

import importlib.util
import json
import os
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

import sumlens

pytest.importorskip("transformers")
MODEL = "cross-encoder/nli-MiniLM2-L6-H768"
DAM, HOMES = "The old dam broke on Monday after heavy rain.", "Forty homes flooded in the valley."
SCHOOLS = "Schools in the valley will stay shut until the roads are cleared."
SOURCE = f"{DAM} {HOMES} {SCHOOLS}"
LIE = "Mayor Zelda Quorn rescued 90 goats."
REPLY = f"Here is a summary of the article:\n\n1. **The dam** broke.\n2. {HOMES}\n3. {LIE}"


def check(source=SOURCE, summary=REPLY, model=MODEL, **options):
    return sumlens.check(source=source, summary=summary, model=model, **options)


def test_each_sentence_has_its_support_its_evidence_and_what_the_source_lacks():
    found = check()
    true, copied, lie = found.sentences
    assert (true.text, copied.text, lie.text) == ("The dam broke.", HOMES, LIE)
    assert lie.support < 0.5 < true.support < copied.support == 1
    assert [passage.text for passage in true.evidence + copied.evidence] == [DAM, HOMES]
    assert (true.unsourced, lie.unsourced) == ((), ("Zelda Quorn", "90"))
    assert ("preamble", "Here is a summary of the article:") in [
        (part.kind, part.text) for part in found.set_aside
    ]
    assert found.untouched == (SCHOOLS,)
    assert found.verdict.startswith("Unsupported: 1 of 3 sentences")
    assert not found.passed
    assert check(summary=HOMES).passed


@pytest.mark.parametrize(
    "source",
    [SOURCE, f"\r\n 😀 The cafe\u0301 shut.\r\n\r\n{SOURCE}\n", [DAM, HOMES], f"\ufeff{SOURCE}\0"],
)
def test_its_numbers_are_those_of_compare(source):
    found = check(source)
    result = sumlens.compare(
        [{"source": source, "systems": {"a": REPLY}}], metrics=[f"support:{MODEL}", "unsourced"]
    )
    assert [one.support for one in found.sentences] == list(
        result.summaries["support_sentences"][0]
    )
    assert (found.support, len(found.unsourced)) == result.scores["support", "unsourced"].row(0)


def test_it_takes_a_device_and_a_precision(cli):
    ran = cli("check", DAM, DAM, "--model", MODEL, "--precision", "bfloat16", "--format", "json")
    assert "precision=bfloat16" in json.loads(ran.out)["signature"]
    with pytest.raises(ValueError, match="no device 'cuda:99'"):
        check(device="cuda:99")


def test_the_places_are_those_of_the_text_as_given():
    source = f"\r\n 😀 The cafe\u0301 shut.\r\n\r\n{SOURCE}\n"
    [passage] = check(source, HOMES).sentences[0].evidence
    assert source[passage.begin : passage.end] == HOMES


@pytest.mark.parametrize(
    ("source", "summary", "reason"),
    [
        (SOURCE, "", "the summary is empty"),
        (SOURCE, " ...\n", "the summary is empty"),
        (SOURCE, "<think>The dam broke.</think>", "the summary is empty"),
        (SOURCE, "I'm sorry, but I can't help with that.", "the summary is a refusal"),
        ("", HOMES, "the source has no words"),
        ("?!", "", "the source has no words"),
    ],
)
def test_nothing_to_check_is_never_a_pass(source, summary, reason):
    found = check(source, summary)
    assert (found.passed, found.support, found.verdict) == (False, None, f"Not checked: {reason}.")
    assert found.render().startswith(found.verdict)


def test_the_command_takes_files_or_texts_and_prints_text_or_json(cli, tmp_path):
    source, summary = tmp_path / "article.html", tmp_path / "reply.md"
    source.write_text(f"<html><body><article><p>{SOURCE}</p></article></body></html>")
    summary.write_text(REPLY)
    as_json = cli("check", source, summary, "--model", MODEL, "--format", "json")
    assert json.loads(as_json.out) == check().to_dict() == check(source, summary).to_dict()
    as_text = cli("check", SOURCE, f"- {LIE} \x1b[2J[bold]", "--model", MODEL)
    assert as_text.code == as_json.code == 0
    assert "UNSUPPORTED 0.0" in as_text.out
    assert "[bold]" in as_text.out
    assert "\x1b" not in as_text.out


@pytest.mark.parametrize("name", ["reply.txt", "my reply.txt", "out/reply", "réponse.md"])
def test_a_missing_file_is_not_judged_as_text(cli, name):
    done = cli("check", SOURCE, name, "--model", MODEL)
    assert (done.code, done.out) == (2, "")
    assert "Cannot read" in done.err


@pytest.mark.parametrize("text", ["Okay.", "...and then the dam broke."])
def test_a_short_or_broken_off_text_is_not_taken_for_a_path(cli, text):
    done = cli("check", SOURCE, text, "--model", MODEL, "--format", "json")
    assert [sentence["text"] for sentence in json.loads(done.out)["sentences"]] == [text]


def test_python_never_opens_a_string_and_refuses_a_corpus(tmp_path):
    with pytest.raises(sumlens.InputError, match=r"Pass Path\('article.pdf'\)"):
        check("article.pdf")
    with pytest.raises(sumlens.InputError, match="must be text or a Path, not NoneType"):
        check(summary=None)
    (corpus := tmp_path / "two.jsonl").write_text(f'{{"source": "{DAM}"}}\n{{"source": "{HOMES}"}}')
    with pytest.raises(sumlens.InputError, match="holds 2 documents"):
        check(corpus)


def test_without_the_neural_extra_it_says_how_to_install_it(cli, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(
        importlib.util,
        "find_spec",
        lambda name, *rest: None if name == "torch" else find(name, *rest),
    )
    done = cli("check", SOURCE, HOMES, "--model", "not/built-before")
    assert done.code == 1
    assert 'pip install ".[neural]"' in done.err


def test_threads_load_each_model_once_and_leave_nothing_behind(monkeypatch, tmp_path):
    """Two copies of one small model stand in for the English and the multilingual one."""
    from sumlens.metrics import checker
    from sumlens.models.checkpoint import resolve
    from sumlens.models.encoders import entailment

    for name in ("english", "multilingual"):
        (folder := tmp_path / name).mkdir()
        for file in resolve(MODEL).folder().iterdir():
            (folder / file.name).symlink_to(file)
    english = replace(checker.shipped(), model=str(tmp_path / "english"), revision=None)
    monkeypatch.setattr(checker, "shipped", lambda: english)
    monkeypatch.setattr(checker, "MULTILINGUAL_MODEL", str(tmp_path / "multilingual"))
    sys.modules[sumlens.check.__module__]._checker.cache_clear()
    loads, read = [], entailment.read_model
    monkeypatch.setattr(
        entailment, "read_model", lambda *all: loads.append(all[0].name) or read(*all)
    )
    french = "Le vieux barrage a cédé lundi après de fortes pluies. Les maisons sont inondées."
    calls = [
        (SOURCE, REPLY),
        (french, "Le barrage a cédé."),
        (SOURCE, "the dam broke and " * 150),
    ] * 3
    start = threading.Barrier(len(calls))

    def race(call):
        start.wait()
        return check(*call, model=None)

    with ThreadPoolExecutor(len(calls)) as pool:
        together = list(pool.map(race, calls))
    assert together == [check(*call, model=None) for call in calls[:3]] * 3
    assert sorted(loads) == ["english", "multilingual"]
    assert ("ignore", None, Warning, None, 0) not in warnings.filters
    assert not list(Path(os.environ["SUMLENS_CACHE"]).iterdir())
    sys.modules[sumlens.check.__module__]._checker.cache_clear()


def test_overlapping_quiet_blocks_give_the_warnings_back():
    from sumlens.models.loading import quiet

    before, first, second = list(warnings.filters), quiet(), quiet()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)  # As when the first thread in is the first one out.
    second.__exit__(None, None, None)
    assert warnings.filters == before
