"""The peak memory at each limit of docs/data.md.

Each input is made at two sizes, and the line through them is followed to the limit.

python benchmarks/limits.py [NAME]...
"""

import csv
import sys
import tempfile
from contextlib import chdir
from functools import cache
from itertools import chain, cycle, islice
from pathlib import Path

import docx
import openpyxl
import polars as pl
from common import command, rows, table, write
from features import OWN, pdf

from sumlens.readers import limits


@cache
def articles():
    return rows("cnndm_test_cased.jsonl")


@cache
def prose():
    return " ".join(row["source"] for row in articles())


def phrase(at, size=60):
    begin = 37 * at % (len(prose()) - size)
    return prose()[begin : begin + size]


def short_rows(count, systems):
    for at in range(count):
        outputs = {f"s{one}": phrase(at + one, 40) for one in range(systems)}
        yield {"source": f"{at} {phrase(at, 100)}", "reference": phrase(at), "systems": outputs}


def wide_rows(size):
    """One emoji makes Python store a whole text at four bytes a character."""
    for at, row in enumerate(cycle(articles())):
        if (size := size - len(row["source"])) < 0:
            return
        yield {"source": f"{at} {row['source']} 🙂"}


def repeated(text, size):
    return (text * (size // len(text) + 1))[:size]


def english(path, size):
    path.write_text(repeated(prose(), size), "utf-8")


def chinese(path, size):
    path.write_text(repeated("".join(r["source"] for r in rows("lcsts_zh.jsonl")), size), "utf-8")


def page(path, size):
    words = "".join(f'<span class="w">{word}</span> ' for word in phrase(0, 400).split())
    paragraphs = (f"<p>{at} {words}</p>" for at in range(size // len(words)))
    path.write_text(f"<html><body><article>{''.join(paragraphs)}</article></body></html>", "utf-8")


def word(path, size):
    document = docx.Document()
    for at in range(size // 4400):  # The bytes of such a paragraph, unpacked.
        paragraph = document.add_paragraph()
        for text in phrase(at, 600).split()[:50]:
            paragraph.add_run(f"{text} ").italic = False
    document.save(path)


def papers(path, size):
    pdf(path, size // 4000)  # The characters of a page.


def lines(path, size):
    write(path, wide_rows(size))


def array(path, size):
    text = write(path, wide_rows(size)).read_text("utf-8")
    path.write_text("[\n" + text.strip().replace("\n", ",\n") + "\n]", "utf-8")


def parquet(path, size):
    pl.DataFrame(list(wide_rows(size))).write_parquet(path)


def tabbed(path, size):
    rows = (f"{at}\t{' '.join(row['source'].split())}\n" for at, row in enumerate(wide_rows(size)))
    path.write_text("id\tsource\n" + "".join(rows), "utf-8")


def workbook(path, size):
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in chain([{"source": "source"}], wide_rows(size)):
        sheet.append([row["source"]])
    book.save(path)


def log(path, size):
    tokens = [{"token": "rain", "logprob": -0.25}] * 49
    write(path, ({"source": phrase(at, 120), "logprobs": tokens} for at in range(size // 100)))


def table_rows(path, size):
    write(path, short_rows(size, 3))


def cells(path, size):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["source", "output", *(f"c{at}" for at in range(998))])
        for at in range(size // 1000):
            writer.writerow([phrase(at, 100), phrase(at), *islice(cycle(range(at, at + 9)), 998)])


def documents(path, size):
    human = ({"human": {"s0": {"good": at % 5}}} for at in range(size))
    write(path, map(dict.__or__, short_rows(size, 1), human, strict=True))


def summaries(path, size):
    write(path, short_rows(size // 10, 10))


def tests(path, size):
    write(path, short_rows(20, round((size / 15.5) ** 0.5)))  # The default metrics have 31 keys.


READ = "--limit=5", "-s", "lead"
FUNCTION = "-m", "rouge", "-m", "py:own.py:shared"
CASES = [
    # What writes the input, its suffix, the limit, the share of it that is run, and the options.
    (english, ".txt", limits.MAX_CHARACTERS, 1, ()),
    (chinese, ".txt", limits.MAX_CHARACTERS, 0.2, ()),
    (papers, ".pdf", limits.MAX_CHARACTERS, 0.06, READ),
    (page, ".html", limits.MAX_PAGE_BYTES, 0.08, READ),
    (word, ".docx", limits.MAX_DOCUMENT_BYTES, 0.05, READ),
    (lines, ".jsonl", limits.MAX_FILE_BYTES, 0.05, READ),
    (array, ".json", limits.MAX_WHOLE_CHARACTERS, 0.1, READ),
    (tabbed, ".tsv", limits.MAX_WHOLE_CHARACTERS, 0.05, READ),
    (workbook, ".xlsx", limits.MAX_FILE_BYTES, 0.02, READ),
    (log, ".jsonl", limits.MAX_CELLS, 0.05, READ),
    (parquet, ".parquet", limits.MAX_FILE_BYTES, 0.05, READ),
    (table_rows, ".jsonl", limits.MAX_DOCUMENTS, 0.03, READ),
    (cells, ".csv", limits.MAX_CELLS, 0.0625, ()),
    (documents, ".jsonl", limits.MAX_RUN_DOCUMENTS, 0.06, ()),
    (summaries, ".jsonl", limits.MAX_RUN_SUMMARIES, 0.04, FUNCTION),
    (tests, ".jsonl", limits.MAX_TESTS, 0.08, ()),
]

if __name__ == "__main__":
    row = table("Input", "Limit", "Share that is run", "Seconds", "GB", "GB at the limit")
    for make, suffix, limit, share, options in CASES:
        if sys.argv[1:] and make.__name__ not in sys.argv:
            continue
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            Path("own.py").write_text(OWN)
            peaks = []
            for part in (share / 2, share) if share < 1 else (share,):
                make(path := Path(f"input{suffix}"), int(part * limit))
                arguments = path, *options, "--allow-misaligned", "--out=run"
                seconds, peak = command("compare", *arguments, repeats=1)
                peaks.append(peak)
        growth = (peak - peaks[0]) / (share / 2)
        row(make.__name__, f"{limit:,}", f"{share:.0%}", seconds, peak, peak + growth * (1 - share))
