"""Each feature on a small and a large input, through the command and through Python.

python benchmarks/features.py [small] [large]
"""

import json
import multiprocessing
import re
import sys
import tempfile
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pypdfium2
from common import DATA, command, rows, seconds, table, ten_systems, write

import sumlens

SIZES = {"small": 100, "large": 2000}
OWN = """
def stops(summary):
    return summary.count(".")

def shared(summary, source):
    words = summary.split()
    return sum(word in source for word in words[:10]) / 10, f"Of {len(words)} words."

def opening(source):
    return source[:300]
"""


class Judge(BaseHTTPRequestHandler):
    """Stands in for a chat server, and at once finds every sentence supported by itself."""

    protocol_version, wbufsize = "HTTP/1.1", -1

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        summary = request["messages"][0]["content"].partition("<summary>")[2]
        claims = re.findall(r"^\d+\. (.*)", summary, re.MULTILINE)
        verdicts = [{"quote": claim, "reason": "Said.", "verdict": "supported"} for claim in claims]
        message = {"role": "assistant", "content": json.dumps({"sentences": verdicts})}
        reply = json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *arguments):
        pass


def as_chat(text):
    return "Here is a summary:\n\n" + "\n".join(f"- **{part}**" for part in text.split("\n"))


def comparisons(folder, data, url):
    """By name: the data and the options of a call of `compare`."""
    data = [row | {"topic": f"t{at % 100}"} for at, row in enumerate(data)]
    ten, own = write(folder / "ten.jsonl", data), folder / "own.py"
    own.write_text(OWN)
    sumlens.compare(ten).save(folder / "baseline")

    def changed(name, change, count=None):
        return write(folder / f"{name}.jsonl", (row | change(row) for row in data[:count]))

    def chatty(row):
        return {"systems": {name: as_chat(text) for name, text in row["systems"].items()}}

    def judged(row):
        return {"human": {name: {"good": len(text) % 5} for name, text in row["systems"].items()}}

    seeds = (
        {"id": row["id"], "source": row["source"], "reference": row["reference"], "system": name}
        | {"seed": seed, "output": row["source"][seed * step : seed * step + 300]}
        for row in data[: len(data) // 4]
        for name, step in (("a", 3), ("b", 5))
        for seed in range(50)
    )
    asked = changed("asked", lambda row: {"query": row["reference"][:60]})
    gate = {"fail_if_worse": "rouge1", "require": "words<=500"}
    functions = [f"py:{own}:stops", f"py:{own}:shared"]
    return {
        "Ten stored systems": (ten, {}),
        "The same as chat replies in Markdown": (changed("chatty", chatty), {}),
        "With human scores": (changed("judged", judged), {}),
        "100 slices": (ten, {"by": "topic"}),
        "Slices by length": (ten, {"by": "length"}),
        "At equal length": (ten, {"equal_length": True}),
        "A system as the baseline": (ten, {"baseline": "our-lead"}),
        "A run as the baseline, and a gate": (ten, {"baseline": folder / "baseline", **gate}),
        "Two functions as metrics": (ten, {"metrics": functions}),
        "A function as a system": (ten, {"systems": [f"py:{own}:opening"]}),
        "chrf": (ten, {"metrics": ["chrf"]}),
        "sacrebleu": (ten, {"metrics": ["sacrebleu"]}),
        "A query each, with gist": (asked, {"systems": ["gist"]}),
        "Two systems of 50 seeds, on a quarter": (write(folder / "seeds.jsonl", seeds), {}),
        "A judge that answers at once, on a tenth": (
            changed("tenth", lambda row: {}, len(data) // 10),
            {"metrics": [f"judge:stand-in,url={url}"], "no_cache": True},
        ),
    }


def flags(options):
    for name, value in options.items():
        flag = {"metrics": "-m", "systems": "-s"}.get(name, f"--{name.replace('_', '-')}")
        for one in value if isinstance(value, list) else [value]:
            yield from [flag] if one is True else [flag, one]


def continue_ten_times(folder, row):
    run, steps = folder / "continued", [f"w{words}=lead,words={words}" for words in range(40, 50)]
    sumlens.compare(folder / "ten.jsonl").save(run)
    measured = [command("compare", run, "-s", step, "--out", run, repeats=1) for step in steps]
    times, gigabytes = zip(*measured, strict=True)

    def inside():
        comparison = sumlens.load(folder / "baseline")
        for step in steps:
            comparison = sumlens.compare(comparison, [step])

    row("A run continued ten times", sum(times), max(gigabytes), seconds(inside, 1))


def transcript(path, minutes):
    """Meetings as WebVTT, at 150 words a minute."""
    meetings = "\n".join(row["source"] for row in rows("qmsum_test.jsonl.gz")[:10])
    cues = [
        f"<v {speaker}>{words}"
        for speaker, _, said in (turn.partition(": ") for turn in meetings.splitlines())
        for words in re.findall(r"(?:\S+ ?){1,10}", said)
    ]
    times = [f"{at // 3600:02}:{at // 60 % 60:02}:{at % 60:02}.000" for at in range(0, 10**5, 4)]
    timed = (f"{times[at]} --> {times[at + 1]}\n{cues[at]}\n" for at in range(15 * minutes))
    path.write_text("\n".join(["WEBVTT\n", *timed]), "utf-8")
    return path


def pdf(path, pages):
    """Papers, one after another."""
    whole = pypdfium2.PdfDocument.new()
    for paper in sorted((DATA / "documents").glob("*.pdf")) * 5:
        whole.import_pages(pypdfium2.PdfDocument(paper))
    part = pypdfium2.PdfDocument.new()
    part.import_pages(whole, list(range(pages)))
    part.save(path)
    return path


def measure(folder, data, url):
    row = table(f"{len(data):,} documents", "Command, s", "GB", "Python, s")
    repeats = 1 if len(data) > SIZES["small"] else 2  # The first call pays for the imports.
    for name, (path, options) in comparisons(folder, data, url).items():
        whole = command("compare", path, *flags(options), repeats=1)
        row(name, *whole, seconds(partial(sumlens.compare, path, **options), repeats))
    continue_ten_times(folder, row)
    minutes, pages = (180, 300) if len(data) > SIZES["small"] else (10, 10)
    files = {
        f"A transcript of {minutes} minutes": transcript(folder / "talk.vtt", minutes),
        f"A PDF of {pages} pages": pdf(folder / "papers.pdf", pages),
    }
    for name, path in files.items():
        inside = seconds(partial(sumlens.compare, path), repeats)
        row(name, *command("compare", path, repeats=1), inside)


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", 0), Judge)
    multiprocessing.get_context("fork").Process(target=server.serve_forever, daemon=True).start()
    url, data = f"http://127.0.0.1:{server.server_port}/v1", ten_systems(max(SIZES.values()))
    for size in sys.argv[1:] or SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), data[: SIZES[size]], url)
