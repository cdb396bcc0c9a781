"""The second process that compiles during the first comparison."""

import subprocess

import pytest

from sumlens._support.kernels import kernel
from sumlens.pipeline import warm_up


@pytest.fixture
def started(monkeypatch):
    processes, start = [], subprocess.Popen
    monkeypatch.setattr(warm_up, "cores", lambda: 2)
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: processes.append(start(*a, **k)) or processes[-1]
    )
    return processes


@pytest.fixture
def uncached(tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    monkeypatch.setattr("sumlens._support.kernel_cache._is_private", lambda folder: False)
    return kernel(lambda number: 2 * number)


def test_one_process_starts_at_the_first_missing_kernel_and_runs_to_its_end(started, uncached):
    with warm_up.compiling_ahead():
        assert started == []
        assert [uncached(1), uncached(0.25)] == [2, 0.5]
        [process] = started
        assert process.wait() == 0


def test_it_ends_by_itself_when_the_pipe_of_a_killed_parent_closes(started, uncached):
    with warm_up.compiling_ahead():
        uncached(1)
        [process] = started
        process.stdin.close()
        assert process.wait() == 1


def test_it_ends_with_the_comparison_and_none_starts_later(started, uncached):
    with warm_up.compiling_ahead():
        uncached(1)
    with warm_up.compiling_ahead():
        pass
    uncached(0.25)
    [process] = started
    assert process.poll() not in (None, 0)
