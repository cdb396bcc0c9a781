"""The kernels against plain definitions, on seeded random texts."""

import math
import random
from collections import Counter

import pytest

import sumlens


def grams(words, n):
    return list(zip(*(words[at:] for at in range(n)), strict=False))


def share(part, whole):
    return part / whole if whole else None


def lcs(first, second):
    row = [0] * (len(second) + 1)
    for word in first:
        above, row = row, [0]
        for at, other in enumerate(second):
            row.append(above[at] + 1 if word == other else max(above[at + 1], row[at]))
    return row[-1]


def fragments(summary, source):
    at, runs = 0, []
    while at < len(summary):
        n = 0
        while at + n < len(summary) and tuple(summary[at : at + n + 1]) in grams(source, n + 1):
            n += 1
        runs.append(n)
        at += max(n, 1)
    return runs


def mint(summary, source):
    if len(summary) < 4:
        return None
    if not (common := lcs(summary, source)):
        return 1
    m = [0] + [sum(g in grams(source, n) for g in grams(summary, n)) for n in range(1, 6)]
    m[0] = m[1] + 1
    for n in range(1, 5):
        m[n] = (m[n - 1] + m[n] + m[n + 1]) / 3
    parts = [m[n] / (len(summary) - n + 1) for n in range(1, 5)] + [common / len(summary)]
    return 1 - 5 / sum(1 / part for part in parts)


def plain(summary, source):
    def precision(n):
        own = Counter(grams(summary, n))
        return share((own & Counter(grams(source, n))).total(), own.total())

    def novel(n):
        own = set(grams(summary, n))
        return share(len(own - set(grams(source, n))), len(own))

    runs = fragments(summary, source)
    return {
        "overlap": len(set(summary) & set(source)) / len(set(summary)),
        "bleu1": precision(1),
        "bleu2": math.sqrt(precision(1) * precision(2)) if len(summary) > 1 else None,
        **{f"novel{n}": novel(n) for n in range(1, 5)},
        "coverage": sum(runs) / len(summary),
        "density": sum(run**2 for run in runs) / len(summary),
        "compression": len(source) / len(summary),
        "mint": mint(summary, source),
        "content": sum(word in summary for word in source) / len(source),
        "words": len(summary),
    }


@pytest.mark.parametrize("vocabulary", [1, 2, 5, 40])
def test_metrics_against_the_source(vocabulary):
    generator = random.Random(vocabulary)

    def text():
        size = generator.choice([1, 2, 3, 4, 9, 30, 64, 65, 140])
        return " ".join(f"w{generator.randrange(vocabulary)}" for _ in range(size))

    data = [{"source": text(), "systems": {"a": text(), "b": text()}} for _ in range(40)]
    for row in sumlens.score(data).iter_rows(named=True):
        given = data[int(row["id"]) - 1]
        expected = plain(given["systems"][row["system"]].split(), given["source"].split())
        assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("language", ["en", "tr", "zh"])
def test_the_length_is_the_same_under_every_preset(language):
    texts = [
        "It's a_b-c, 4.5 I.",
        "Été à Noël.",
        "One.<n>Two.",
        "**Summary:** It rained.",
        "下雨",
        "",
    ]
    data = [{"reference": "It rained.", "output": text} for text in texts]
    for preset in ("standard", "rouge-score"):
        scores = sumlens.score(data, "rouge", preset=preset, language=language)
        assert scores["words"].to_list() == [8, 3, 2, 2, 2, 0]
