"""How often intervals cover and tests err, in samples drawn from real scores.

    python benchmarks/intervals.py [--choose] [--trials N] [PART ...]

A corpus stands for the population, so the truth is known. Methods were chosen on the corpora of
`--choose`; the manual reports the others. (Numba would import a file here named coverage.py.)
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from functools import cache

import numpy as np
from common import rows, table

import sumlens
from sumlens import stats
from sumlens.stats import Design, Sample

SIZES = 5, 12, 30, 100
COLUMNS = [(size, repeats) for repeats in (False, True) for size in SIZES]
CHOOSE = {
    "scores": ["rose_cnndm.jsonl", "frank_cnndm.jsonl", "judged/pyrxsum.jsonl.gz"],
    "human": ["rose_cnndm.jsonl", "judged/pyrxsum.jsonl.gz", "frank_cnndm.jsonl"],
}
REPORT = {
    "scores": ["summeval.jsonl", "xsum_test.jsonl.gz", "polytope.jsonl"],
    "human": ["summeval.jsonl", "judged/dialsummeval.jsonl.gz", "judged/faithbench.jsonl.gz"],
}


class Tally(defaultdict):
    """The outcomes under each name, with NaN where there was no interval or test."""

    def __init__(self):
        super().__init__(list)

    def covers(self, name, found, truth):
        covered = (found.low <= truth + 1e-9) & (truth - 1e-9 <= found.high)
        self[name].extend(np.where(np.isnan(found.low), np.nan, covered).flat)

    def rejects(self, name, found, null=0.0):
        rejected = found.p < 0.05
        assert np.array_equal(rejected, (found.low > null) | (found.high < null))
        self[name].extend(np.where(np.isnan(found.p), np.nan, rejected).flat)

    def rates(self):
        """Percentages of the outcomes that exist; NaN where under half of them do."""
        return {
            name: 100 * np.nanmean(seen) if np.isnan(seen).mean() < 0.5 else np.nan
            for name, seen in self.items()
        }


def draws(population, size, repeats, trials):
    """The documents of each trial, and their design. A repeated source has one to five rows."""
    random = np.random.default_rng([population, size, repeats])
    for trial in range(trials):
        if trial % 20 == 0:  # A design keeps its resamples, which take long to make.
            copies = random.integers(1, 6, size) if repeats else 1
            design = Design(np.arange(size).repeat(copies), trial)
        yield random.integers(population, size=size)[design.sources], design, random


def take(sample, runs, documents):
    """Some runs on some documents. `runs` may name a different run for each document."""
    counts = None if sample.counts is None else sample.counts[:, runs, documents]
    values = sample.values[runs, documents]
    return replace(sample, values=values, systems=np.arange(len(values)), counts=counts)


def means(sample, size, repeats, trials):
    """Levels, pairs and slices, for two systems at a time.

    A true slice has the documents that score highest; a false one is a quarter taken at random.
    """
    tally, (systems, population) = Tally(), sample.values.shape
    [(levels, gaps)] = stats.compare([sample], Design(np.arange(population), 0))
    pairs = np.transpose(np.triu_indices(systems, 1))
    typical = np.nanmean(sample.values, axis=0)
    highest = typical > np.quantile(typical, 0.6)
    [slices] = stats.against_rest(sample, [highest], Design(np.arange(population), 0))
    for documents, design, random in draws(population, size, repeats, trials):
        at = random.integers(len(pairs))
        pair = pairs[at]
        drawn = take(sample, pair[:, None], documents)
        # Two systems that are equally good: each source's two summaries are dealt out at random.
        swapped = random.integers(2, size=size)[design.sources]
        dealt = take(sample, pair[[swapped, 1 - swapped],], documents)
        (level, gap), (_, null) = stats.compare([drawn, dealt], design)
        tally.covers("Mean: covers", level, levels.mean[pair])
        tally.covers("Difference: covers", gap, gaps.difference[at])
        tally.rejects("Difference: false positives", null)
        [sliced] = stats.against_rest(drawn, [highest[documents]], design)
        tally.covers("Slice: covers", sliced, slices.difference[pair])
        inside = design.sources < max(2, size // 4)
        tally.rejects("Slice: false positives", *stats.against_rest(drawn, [inside], design))
    return tally.rates()


def shares(hits, size, repeats, trials):
    """`hits` has a row for each share, and a column a document."""
    tally = Tally()
    for documents, design, random in draws(hits.shape[1], size, repeats, trials):
        row = random.choice(hits)
        tally.covers("Share: covers", stats.share(row[documents], design), row.mean())
        even = random.integers(2, size=size)[design.sources].astype(float)
        tally.rejects("Share: false positives", stats.share(even, design), 0.5)
    return tally.rates()


def correlations(sides, size, repeats, trials):
    """`sides` are a score and a human rating, each documents by systems."""
    tally, (x, y) = Tally(), sides
    for level, over in ("system", stats.over_means), ("summary", stats.over_cells):
        truth = over(x, y, Design(np.arange(len(x)), 0)).value
        for documents, design, _ in draws(len(x), size, repeats, trials):
            found = over(x[documents], y[documents], design)
            for at, name in enumerate(["Pearson", "Spearman", "Kendall"]):
                bounds = found._replace(low=found.low[at], high=found.high[at])
                tally.covers(f"{name} by {level}: covers", bounds, truth[at])
    return tally.rates()


def seeds(case, size, repeats, trials):
    """Two methods whose runs are alike but for their seed, and then a gain for the first.

    A run is a real system's scores on a random half of the sources and another's on the rest,
    shifted by its seed. `spread` is the deviation of that shift, in standard errors of one run's
    mean. The gain is 3 * (1 + spread) of them.
    """
    tally, (sample, counts, spread) = Tally(), case
    systems, population = np.repeat([0, 1], counts), sample.values.shape[1]
    for documents, design, random in draws(population, size, repeats, trials):
        pair = random.choice(len(sample.values), 2, replace=False)
        error = np.nanstd(sample.values[pair]) / size**0.5
        chosen = pair[random.integers(2, size=(len(systems), size))[:, design.sources]]
        shifts = random.normal(0, spread * error, len(systems))
        values = sample.values[chosen, documents] + shifts[:, None]
        better = values + np.where(systems == 0, 3 * (1 + spread) * error, 0)[:, None]
        (level, null), (_, gap) = stats.compare(
            [Sample(values, systems), Sample(better, systems)], design
        )
        first = level._replace(low=level.low[0], high=level.high[0])
        tally.covers("covers", first, np.nanmean(sample.values[pair]))
        tally.rejects("false positives", null)
        tally.rejects("power", gap)
    return tally.rates()


@cache
def scored(name):
    """The rows of a corpus in which every system has an output, the systems, and their scores."""
    data = rows(name)[:500]
    labels = list(data[0]["systems"])
    data = [row for row in data if all(row["systems"].get(label) for label in labels)]
    metrics = ["fragments", "novelty"]
    if "reference" in data[0] or "references" in data[0]:
        metrics.append("rouge")
    frame = sumlens.score(data, metrics)
    by_system = [frame.filter(system=label).drop("id", "system") for label in labels]
    keys = by_system[0].columns
    return data, labels, {key: np.array([f[key] for f in by_system], float) for key in keys}


def bleu(name):
    """Corpus BLEU against the first reference, by the sacrebleu package."""
    from sacrebleu.metrics import BLEU

    def pool(*totals):
        length, reference_length, *ngrams = map(int, totals)
        return BLEU.compute_bleu(ngrams[:4], ngrams[4:], length, reference_length, "exp").score

    data, labels, _ = scored(name)
    scorer, counts = BLEU(effective_order=True), []
    for label in labels:
        for row in data:
            reference = row.get("reference") or row["references"][0]
            found = scorer.sentence_score(row["systems"][label], [reference])
            counts.append([found.score, found.sys_len, found.ref_len, *found.counts, *found.totals])
    values, *kinds = np.array(counts, float).T.reshape(-1, len(labels), len(data))
    return Sample(values, np.arange(len(labels)), (0, 100), np.array(kinds), np.vectorize(pool))


def samples(name):
    _, labels, scores = scored(name)
    systems = np.arange(len(labels))
    return {
        "ROUGE-1": Sample(scores["rouge1"], systems, (0, 1)),
        "ROUGE-2": Sample(scores["rouge2"], systems, (0, 1)),
        "Density": Sample(scores["density"], systems, (0, np.inf)),
        "Novel words": Sample(scores["novel1"], systems, (0, 1)),
        "0 or 1": Sample(1.0 * (scores["novel1"] > 0.05), systems),
    }


def judged(name):
    """Pairs of a score and a human rating."""
    data, labels, scores = scored(name)
    for measure in list(data[0]["human"][labels[0]])[:2]:
        human = [[row["human"][label].get(measure) for label in labels] for row in data]
        for key in "rouge1" if "rouge1" in scores else "novel2", "coverage":
            yield scores[key].T, np.array(human, float)


def measure(simulate, cases, trials):
    """For each outcome, a row a column of the table, which has its rate in each case."""
    rates = [[simulate(case, *column, trials) for case in cases] for column in COLUMNS]
    return {name: np.array([[r[name] for r in cell] for cell in rates]) for name in rates[0][0]}


def show(row, name, rates):
    """A row of the table, with the mean of each column's cases."""
    cells = [cell[~np.isnan(cell)] for cell in rates]
    row(name, *(f"{cell.mean():.1f}" if cell.size else "none" for cell in cells))


def show_seeds(row, populations, trials):
    """By the number of sources, and then by the numbers of runs."""
    counts, spreads = [(2, 1), (2, 2), (2, 5), (5, 5)], [0, 1, 5]
    found = {}
    for spread in spreads:
        cases = [(sample, runs, spread) for runs in counts for sample in populations]
        for name, rates in measure(seeds, cases, trials).items():
            found[f"Seed spread {spread}: {name}"] = rates
    for name, rates in found.items():
        show(row, name, rates)
    row = table("%", *(f"{first} runs and {second}" for first, second in counts))
    for name, rates in found.items():
        show(row, name, rates.T.reshape(len(counts), -1))


def main():
    parts = ["means", "bleu", "shares", "correlations", "seeds"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=parts)
    parser.add_argument("--choose", action="store_true")
    parser.add_argument("--trials", type=int, default=400, help="for each corpus and cell")
    given = parser.parse_args()
    corpora, trials = CHOOSE if given.choose else REPORT, given.trials
    row = table("%", *(f"{size}{' repeated' if repeats else ''}" for size, repeats in COLUMNS))

    def run(prefix, simulate, cases, trials):
        for name, rates in measure(simulate, cases, trials).items():
            show(row, prefix + name, rates)

    populations = [samples(name) for name in corpora["scores"]]
    rouge = [population["ROUGE-1"] for population in populations]
    if "means" in given.parts:
        for key in populations[0]:
            run(f"{key}. ", means, [population[key] for population in populations], trials)
    if "bleu" in given.parts:
        run("BLEU. ", means, [bleu(name) for name in corpora["scores"]], trials // 2)
    if "shares" in given.parts:
        run("", shares, [1.0 * (s.values[1:] > s.values[0]) for s in rouge], 4 * trials)
    if "correlations" in given.parts:
        cases = [sides for name in corpora["human"] for sides in judged(name)]
        run("", correlations, cases, trials // 8)
    if "seeds" in given.parts:
        show_seeds(row, rouge, trials // 4)


if __name__ == "__main__":
    main()
