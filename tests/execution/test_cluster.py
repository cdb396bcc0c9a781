"""A real scheduler and worker processes, all on 127.0.0.1 and without dashboards."""

import json
import os
import re
import shlex
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import dask
import pytest
from distributed import Client

import sumlens
from sumlens.errors import InputError, SumlensError
from sumlens.execution import cache, map_batches
from sumlens.execution.folders import Folder
from sumlens.options import Running
from sumlens.results import frames

CONNECT = "distributed.comm.timeouts.connect"
LOCAL = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
MANUAL = (Path(__file__).parents[2] / "docs" / "scale.md").read_text("utf-8")
NLI = "cross-encoder/nli-MiniLM2-L6-H768"


def documented(start, address):
    """The arguments of the manual's first such command, for a scheduler at that address."""
    line = re.search(rf"^{start} .*", MANUAL, re.MULTILINE)[0]
    line = line.replace("10.0.0.1", "127.0.0.1").replace("8786", address.rpartition(":")[2])
    return shlex.split(line, comments=True)[1:]


@contextmanager
def start_cluster(home, workers):
    def start(command, address, *more):
        return subprocess.Popen(
            [sys.executable, "-m", "dask", *documented(command, address), *LOCAL, *more],
            cwd=home,
            env=os.environ | {"SUMLENS_CACHE": str(home / "cache")},
        )

    where = home / "scheduler.json"
    processes = [start("dask scheduler", ":0", f"--scheduler-file={where}")]
    try:
        with Client(scheduler_file=where, set_as_default=False) as client:
            processes += [start("dask worker", client.scheduler.address) for _ in range(workers)]
            client.wait_for_workers(workers, timeout=120)
            yield client, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    home = tmp_path_factory.mktemp("cluster")
    with start_cluster(home, 2) as (client, _):
        yield client
    assert not (home / "cache").exists(), "only the client keeps a cache"


def run(function, items, scheduler, **given):
    options = Running(scheduler=scheduler)
    return map_batches(
        function, items, key="k", returns=str, title="", options=options, batch_size=1, **given
    )


def test_the_numbers_equal_local_ones_and_a_worker_loads_a_model_once(client):
    lines = files("sumlens").joinpath("sample.jsonl").read_text("utf-8").splitlines()
    data = [row | {"source": row["source"][:300]} for row in map(json.loads, lines[:3])]
    systems = {"t5": "t5:google-t5/t5-small,min_tokens=5,max_tokens=12", "own": lambda t: t[:80]}
    local = sumlens.compare(data, systems, no_cache=True)

    def count_loads():
        from sumlens.models.generation import generator as generation

        read, generation.loads = generation.read_model, []
        generation.read_model = lambda *given: generation.loads.append(given) or read(*given)

    client.run(count_loads)
    for scheduler in (client, client.scheduler.address, client):
        remote = sumlens.compare(data, systems, scheduler=scheduler, no_cache=True)
        assert remote.scores.equals(local.scores)
    loads = client.run(lambda: len(sys.modules["sumlens.models.generation.generator"].loads))
    assert max(loads.values()) == 1


def test_the_manuals_workers_have_the_threads_and_memory_of_a_local_run(client):
    def threads():
        import torch

        return torch.get_num_threads(), os.getenv("OMP_NUM_THREADS"), os.getenv("MKL_NUM_THREADS")

    assert set(client.run(threads).values()) == {threads()}
    assert not any(worker["memory_limit"] for worker in client.scheduler_info()["workers"].values())


def test_the_manuals_command_gives_the_local_scores_of_functions_and_models(
    client, cli, sample, tmp_path
):
    mine, data = tmp_path / "mine.py", tmp_path / "data.jsonl"
    mine.write_text(
        "import os\n"
        "def shared(summary, source): return source.count(summary[:9]), 'Counted.'\n"
        "def process(summary): return os.getpid()\n"
    )
    rows = (
        {"source": row["source"][:400], "reference": row["references"][0]}
        | {"key_facts": row["references"][1].splitlines()[:1]}
        for row in sample[:2]
    )
    data.write_text("\n".join(map(json.dumps, rows)))
    scheduler = documented("sumlens compare", client.scheduler.address)[-2:]
    metrics = [f"py:{mine}:shared", f"py:{mine}:process", f"facts:{NLI},precision=float32"]
    metrics += [f"support:{NLI},precision=float32", f"bertscore:{NLI},layer=2"]
    asked = [word for metric in metrics for word in ("-m", metric)]
    asked += ["-s", "kl", "--extractive=lead", "--no-cache"]
    asked += ["--encoder=sentence-transformers/all-MiniLM-L6-v2"]
    for name, where in {"local": [], "remote": scheduler}.items():
        done = cli("compare", data, *asked, *where, "--out", tmp_path / name)
        assert done.code == 0, done.err
    local, remote = (sumlens.load(tmp_path / name) for name in ("local", "remote"))
    assert set(remote.scores["process"]) <= set(client.run(os.getpid).values())
    assert remote.scores.drop("process").equals(local.scores.drop("process"))
    assert remote.summaries.equals(local.summaries)
    assert frames.pairs(remote.run).equals(frames.pairs(local.run))
    assert remote.results.signature == local.results.signature
    assert {"facts", "support", "bertscore"} < set(local.results.keys)
    assert local.run.pairs


def test_a_function_that_cannot_reach_a_worker_is_refused_with_the_cause(client, sample, tmp_path):
    lock = threading.Lock()
    with pytest.raises(InputError, match=r"cannot be sent to a worker.*lock"):
        sumlens.score(sample, {"held": lambda summary: lock.locked()}, scheduler=client)
    (tmp_path / "only_here.py").write_text("def count(text): return len(text)")
    (tmp_path / "mine.py").write_text(
        "import only_here\ndef f(summary): return only_here.count(summary)"
    )
    with pytest.raises(SumlensError, match="A worker lacks the module only_here"):
        sumlens.score(sample, f"py:{tmp_path / 'mine.py'}:f", scheduler=client)


def test_a_folder_is_sent_to_the_workers_that_lack_it(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # A path from here leads nowhere on a worker.
    monkeypatch.setattr("sumlens.execution.cluster._CHUNK", 3)
    Path("model/part").mkdir(parents=True)
    Path("model/empty").touch()
    for content in ("first weights", "second weights"):
        Path("model/part/weights").write_text(content)
        folder = Folder.at(Path("model"))
        read = lambda batch, folder=folder: [(folder.here() / "part/weights").read_text()]  # noqa: E731
        assert run(read, [f"{content} {at}" for at in range(4)], client) == [content] * 4


def test_an_error_in_a_task_reaches_the_caller(client):
    with pytest.raises(ZeroDivisionError):
        run(lambda batch: [1 / 0], ["a"], client)


def test_losing_a_worker_and_then_the_scheduler_loses_no_finished_work(tmp_path):
    log, items = tmp_path / "log", [f"text {at:02}" for at in range(12)]

    def work(batch):
        with log.open("a") as file:
            print(os.getpid(), *batch, sep=",", file=file)
        time.sleep(0.1)
        return [batch[0].upper()]

    def kill_at(count, process):
        """Results arrive while the run goes on, and so can end a process in the middle of it."""
        seen = []
        return lambda result: seen.append(result) or len(seen) != count or not process.kill()

    with start_cluster(tmp_path, 2) as (client, (scheduler, worker, _)):
        address = client.scheduler.address
        assert run(work, items, address, keep=kill_at(3, worker)) == [t.upper() for t in items]
        pids, texts = zip(*(line.split(",") for line in log.read_text().splitlines()), strict=True)
        assert len(set(pids)) == 2
        assert len(texts) <= len(items) + 1

        more = [f"more {at}" for at in range(9)]
        with dask.config.set({CONNECT: "2s"}), pytest.raises(SumlensError, match="is gone"):
            run(work, more, address, keep=kill_at(3, scheduler))
        assert 12 + 3 <= cache.usage()[0].results < 12 + 9


def test_a_scheduler_that_is_not_there_is_one_line_and_a_cached_run_needs_none():
    with socket.socket() as closed, dask.config.set({CONNECT: "0.2s"}):
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(SumlensError, match="No Dask scheduler answers"):
            run(list, ["a"], address)
        assert run(list, ["a"], None) == run(list, ["a"], address)
