"""Large, odd and tiny inputs, each through the command as a whole process, and through Python.

python benchmarks/scale.py [size] [growth] [shapes] [first]
"""

import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from common import DATA, command, rows, seconds, table, ten_systems, write

import sumlens


def size(folder):
    data = ten_systems()
    row = table("Ten stored systems", "Seconds", "GB")
    for copies in (1, 10):
        many = (r | {"id": f"{r['id']}-{copy}"} for copy in range(copies) for r in data)
        path = write(folder / "many.jsonl", many)
        row(f"{copies * len(data):,} documents", *command("compare", path, repeats=1))
    row("The same with --out", *command("compare", path, "--out", folder / "run", repeats=1))


def growth(folder):
    data = rows("xsum_validation.jsonl")[:20]

    def excerpts(count):
        for row in data:
            texts = {f"s{at}": row["source"][at // 2 : 80 + 2 * at] for at in range(count)}
            yield row | {"systems": texts}

    def loop(words):
        yield data[0] | {"systems": {"a": "The police said that Smith was 40. " * (words // 7)}}

    cases = {f"20 documents, {count} systems": excerpts(count) for count in (50, 100, 200)}
    cases |= {f"A summary that loops, {words:,} words": loop(words) for words in (4000, 40_000)}
    row = table("Input", "Seconds", "GB", "With --out, s", "GB")
    for name, given in cases.items():
        call = partial(command, "compare", write(folder / "grown.jsonl", given), repeats=1)
        row(name, *call(), *call("--out", folder / "grown"))


def shapes(folder):
    papers = rows("pubmed_test.jsonl")
    book = "\n".join(paper["source"] for paper in papers)
    fifty = [
        row | {"systems": {f"s{at}": row["source"][9 * at : 20 * at + 40] for at in range(50)}}
        for row in rows("xsum_validation.jsonl")
    ]
    pair = [{"reference": papers[0]["reference"], "systems": {"a": papers[1]["reference"]}}]
    corpora = {
        "one pair": (write(folder / "pair.jsonl", pair), {}),
        "500 dialogues, six systems run": (DATA / "dialogsum_test.jsonl", {}),
        "300 Chinese texts, six systems run": (DATA / "lcsts_zh.jsonl", {"language": "zh"}),
        "300 French articles, four systems": (DATA / "orangesum_fr.jsonl", {"language": "fr"}),
        "100 long papers, six systems run": (DATA / "pubmed_test.jsonl", {}),
        "994 documents, 50 systems": (write(folder / "fifty.jsonl", fifty), {}),
        "11 references, 16 systems, human scores": (DATA / "summeval.jsonl", {}),
    }
    texts = {
        "one page": book[:4000],
        f"a book of {len(book.split()):,} words": book,
        "1,000,000 words without a stop": " ".join((book.replace(".", "").split() * 4)[:1_000_000]),
        "one word 1,000,000 times": "rain " * 1_000_000,
    }
    row = table("Input", "Command, s", "GB", "Python, s")
    for name, (path, options) in corpora.items():
        flags = [f"--{key}={value}" for key, value in options.items()]
        inside = seconds(partial(sumlens.compare, path, **options))
        row(f"compare: {name}", *command("compare", path, *flags), inside)
    for name, text in texts.items():
        (folder / "text.txt").write_text(text, "utf-8")
        inside = seconds(partial(sumlens.summarize, text))
        row(f"summarize: {name}", *command("summarize", folder / "text.txt"), inside)
        if len(text) > 10_000:
            path = write(folder / "text.jsonl", [{"source": text, "reference": text[-900:]}])
            row(
                f"compare: {name}",
                *command("compare", path),
                seconds(partial(sumlens.compare, path)),
            )


def first(folder):
    (folder / "page.txt").write_text(rows("pubmed_test.jsonl")[0]["source"][:4000], "utf-8")
    row = table("The first run after an install", "Seconds", "GB")
    for name, path in (("summarize", folder / "page.txt"), ("compare", DATA / "pubmed_test.jsonl")):
        # A copy of the package without its compiled kernels, as an install leaves it.
        kernels = shutil.ignore_patterns("*.nbi", "*.nbc")
        shutil.copytree(Path(sumlens.__file__).parent, folder / name / "sumlens", ignore=kernels)
        row(name, *command(name, path, repeats=1, PYTHONPATH=str(folder / name)))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (size, growth, shapes, first)}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))
