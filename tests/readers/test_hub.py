"""The real hub client, against a local server that has the data sets' layouts."""

import hashlib
import io
import json

import httpx2
import polars as pl
import pytest
from huggingface_hub import constants

from sumlens.errors import InputError, SumlensError
from sumlens.options import Reading
from sumlens.readers import load
from sumlens.readers.hub import choose_files


@pytest.fixture
def publish(server, monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)

    def send(client, request, send=httpx2.Client.send, **options):
        if not str(request.url).startswith(server.url + "/"):
            pytest.fail(f"The client left the local server for {request.url}")
        return send(client, request, **options)

    monkeypatch.setattr(httpx2.Client, "send", send)

    def publish(repo, files, branch="", configs=None):
        sha = hashlib.sha1(branch.encode()).hexdigest()
        info = {"id": repo, "sha": sha, "siblings": [{"rfilename": name} for name in files]}
        info["cardData"] = {"configs": configs}
        path = f"/api/datasets/{repo}" + (branch and f"/revision/{branch}")
        server.pages[path] = 200, {}, json.dumps(info).encode()
        for name, row in files.items():
            pl.DataFrame([row]).write_parquet(data := io.BytesIO())
            headers = {"X-Repo-Commit": sha, "ETag": hashlib.sha1(data.getvalue()).hexdigest()}
            server.pages[f"/datasets/{repo}/resolve/{sha}/{name}"] = 200, headers, data.getvalue()

    return publish


def test_cnndm_is_version_3_and_its_test_split(publish, capsys):
    shards = ["test-00000-of-00001", "train-00000-of-00002", "train-00001-of-00002"]
    names = [f"{version}/{shard}.parquet" for version in ("1.0.0", "3.0.0") for shard in shards]
    publish(
        "abisee/cnn_dailymail",
        {name: {"article": "A", "highlights": "r", "id": name} for name in names},
    )
    corpus = load("cnndm")
    assert (corpus.ids, corpus.sources, corpus.references) == (names[3:4], ["A"], [("r",)])
    assert corpus.like == "cnndm"
    assert load("cnndm", Reading(split="train")).ids == names[4:]
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("scripted", [False, True])
def test_xsum_is_read_from_its_parquet_files(publish, scripted):
    row = {"document": "A", "summary": "r", "id": "1"}
    if scripted:
        publish("EdinburghNLP/xsum", {"xsum.py": row})
        publish("EdinburghNLP/xsum", {"default/test/0000.parquet": row}, "refs/convert/parquet")
    else:
        publish("EdinburghNLP/xsum", {"data/test-00000-of-00001.parquet": row})
    corpus = load("xsum")
    assert (corpus.sources, corpus.references, corpus.like) == (["A"], [("r",)], "xsum")


@pytest.mark.parametrize("address", ["hf://me/set@v2", "hf://datasets/me/set@v2/test.parquet"])
def test_any_data_set_is_read_by_its_address(publish, address):
    publish("me/set", {"test.parquet": {"text": "A"}}, "v2")
    corpus = load(address)
    assert (corpus.sources, corpus.like) == (["A"], None)


def test_the_shards_count_together_towards_the_limit(publish, monkeypatch):
    monkeypatch.setattr("sumlens.readers.limits.MAX_FILE_BYTES", 15_000)
    row = {"text": "Rain. " * 1000}
    publish("me/set", {f"test-0000{at}-of-00003.parquet": row for at in range(3)})
    with pytest.raises(InputError, match="me/set: over the limit of 15,000 characters"):
        load("hf://me/set")


def test_the_files_are_those_that_the_card_declares(publish, monkeypatch):
    files = "a/held.parquet", "a/test.parquet", "a/deep/held.parquet", "b/test.parquet"
    splits = [{"split": "test", "path": "a/h*"}, {"split": "dev", "path": ["a/test.parquet"]}]
    configs = [{"config_name": "en", "data_files": splits}, {"config_name": "fr", "data_dir": "b"}]
    publish("me/set", {name: {"text": name} for name in files}, configs=configs)
    with pytest.raises(InputError, match=r"'en', 'fr'.* as in hf://me/set/en$"):
        load("hf://me/set")
    with pytest.raises(InputError, match="no 'train' split, but 'test', 'dev'"):
        load("hf://me/set/en", Reading(split="train"))
    assert load("hf://me/set/en").sources == ["a/held.parquet"]
    assert load("hf://me/set/en", Reading(split="validation")).sources == ["a/test.parquet"]
    assert load("hf://me/set/fr").sources == ["b/test.parquet"]
    configs[0]["default"] = True
    publish("me/set", {name: {"text": name} for name in files}, configs=configs)
    online = load("hf://me/set")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert online.sources == load("hf://me/set").sources == ["a/held.parquet"]


def test_what_was_downloaded_is_read_offline_but_no_part_of_a_split(publish, monkeypatch):
    shards = "test.parquet", "train-0-of-2.parquet", "train-1-of-2.parquet"
    publish("me/set", {name: {"text": name} for name in shards})
    online = load("hf://me/set")
    load("hf://me/set/train-0-of-2.parquet")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert load("hf://me/set") == online
    for name, split in ("hf://me/set", "train"), ("hf://me/other", None):
        with pytest.raises(SumlensError, match="Could not get"):
            load(name, Reading(split=split))


def test_a_missing_data_set_is_told_from_a_failing_hub(publish, server):
    server.pages["/api/datasets/me/down"] = 500, {}, b""
    with pytest.raises(InputError, match="The hub has no hf://me/none"):
        load("hf://me/none")
    with pytest.raises(SumlensError, match="Could not get hf://me/down"):
        load("hf://me/down")


@pytest.mark.parametrize(
    ("files", "folder", "split", "chosen"),
    [
        ("README.md latest.csv test.csv train.csv", "", None, "test.csv"),
        ("dev.jsonl.gz test.jsonl.gz", "", "validation", "dev.jsonl.gz"),
        ("ca_test-0-of-1.csv test-0-of-1.csv", "", None, "test-0-of-1.csv"),
        ("ca_test-0-of-1.csv test-0-of-1.csv", "", "ca_test", "ca_test-0-of-1.csv"),
        ("de/test.csv fr/test.csv fr-old/test.csv", "fr", None, "fr/test.csv"),
        (
            "test.csv a/test/0001.parquet a/test/0000.parquet",
            "",
            None,
            "a/test/0000.parquet a/test/0001.parquet",
        ),
    ],
)
def test_a_split_is_found_by_its_files_names(files, folder, split, chosen):
    assert choose_files("set", files.split(), folder, split) == chosen.split()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ("de/test.csv fr/test.csv", "several 'test' sets: 'de/test.csv', 'fr/test.csv'"),
        ("test.csv test_hard.csv", "several 'test' sets"),
        ("train.csv", "no 'test' split.*'train.csv'.*--split"),
        ("default/partial-test/0000.parquet", "partial"),
    ],
)
def test_an_unclear_split_is_refused(files, message):
    with pytest.raises(InputError, match=message):
        choose_files("set", files.split(), "", None)


def test_a_local_file_has_no_splits(write):
    with pytest.raises(InputError, match="--split is for hub data sets"):
        load(write("a.csv", "text\nA\n"), Reading(split="train"))
