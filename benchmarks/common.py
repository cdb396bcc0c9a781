"""What the benchmarks share: the data, clocks and the table."""

import gzip
import json
import os
import subprocess
import sys
import time
from pathlib import Path

DATA = Path(os.environ.get("SUMLENS_DATA", Path(__file__).parents[2] / "shared" / "data"))
SUMLENS = Path(sys.executable).with_name("sumlens")
CNNDM = DATA / "cnndm_test.jsonl.gz"


def rows(name):
    with (gzip.open if name.endswith(".gz") else open)(DATA / name, "rb") as lines:
        return [json.loads(line) for line in lines]


def ten_systems(count=None):
    """CNN/DM's test set with one published system and nine of ours as stored outputs."""
    import sumlens

    data = rows(CNNDM.name)[:count]
    names = ["lead", "random", "oracle", "luhn", "textrank", "lexrank", "lsa", "kl", "pacsum"]
    made = sumlens.compare(data, names, metrics="words", words=55).summaries
    for name in names:
        for row, text in zip(data, made.filter(system=name)["text"], strict=True):
            row["systems"][f"our-{name}"] = text
    return data


def write(path, data):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in data)
    return path


def seconds(work, repeats=3):
    """The best of some runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


# A child inherits its parent's peak memory, so a small process in between starts the command.
_LAUNCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024e-9)
"""


def command(*arguments, repeats=3, **environment):
    """The seconds and peak gigabytes of the command as a whole process, at best of some runs."""
    call = [sys.executable, "-c", _LAUNCH, SUMLENS, *map(str, arguments)]
    runs = [subprocess.check_output(call, env=os.environ | environment) for _ in range(repeats)]
    return min(tuple(map(float, run.split())) for run in runs)


def table(*header):
    """Print a Markdown header, and return the function that prints a row."""

    def row(*cells):
        print(
            "|",
            " | ".join(f"{c:.3g}" if isinstance(c, float) else c for c in cells),
            "|",
            flush=True,
        )

    print()
    row(*header)
    row(*["---"] * len(header))
    return row
