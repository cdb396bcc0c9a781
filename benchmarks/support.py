"""How well `support` agrees with people, and how fast it is.

python benchmarks/support.py [labels] [ratings] [spanish] [speed] [KEY=VALUE]...

A key, such as precision=float32, goes to the metric. Answers are cached, but for `speed`.
"""

import sys
import time
from functools import partial

import numpy as np
from common import rows, seconds, table
from scipy.stats import mannwhitneyu

import sumlens
from sumlens.metrics.checker import THRESHOLD, Checker
from sumlens.options import Running

KEYS = [argument for argument in sys.argv[1:] if "=" in argument]
SUPPORT = ",".join(["support", *KEYS])
BINS = [0, 0.2, 0.4, 0.6, 0.8, 0.9, 1]


def judged(name):
    return rows(f"judged/{name}.jsonl.gz")


def by_sentence(data, **options):
    """For each labelled sentence: its support, its label and its source."""
    summaries = [(row["source"], one) for row in data for one in row["sentence_labels"].values()]
    checker = Checker(None, Running(language="en", **options), dict(k.split("=") for k in KEYS))
    verdicts = checker.judge(
        [source for source, _ in summaries],
        [[sentence["text"] for sentence in sentences] for _, sentences in summaries],
    )
    return [
        (verdict.support if verdict else 1, sentence["faithful"], source)
        for (source, sentences), given in zip(summaries, verdicts, strict=True)
        for sentence, verdict in zip(sentences, given, strict=True)
    ]


def by_summary(data):
    """The same for each summary, which is as good as its worst sentence."""
    pairs = [(row, system) for row in data for system in row["systems"]]
    flat = [{"source": row["source"], "systems": {"a": row["systems"][one]}} for row, one in pairs]
    found = sumlens.compare(flat, metrics=[SUPPORT], allow_misaligned=True).summaries
    return [
        (min(filter(None, supports), default=1), row["human"][system]["faithful"], row["source"])
        for (row, system), supports in zip(pairs, found["support_sentences"].to_list(), strict=True)
    ]


def figures(support, faithful):
    """The shares of faithful texts passed and of others caught, their mean, and the AUC."""
    right, wrong = support[faithful == 1], support[faithful == 0]
    passed, caught = (right >= THRESHOLD).mean(), (wrong < THRESHOLD).mean()
    auc = mannwhitneyu(right, wrong).statistic / len(right) / len(wrong)
    return 100 * passed, 100 * caught, 50 * (passed + caught), auc


def intervals(support, faithful, sources):
    """Of `figures`, by a bootstrap over sources."""
    groups = [np.flatnonzero(sources == source) for source in np.unique(sources)]
    rng = np.random.default_rng(0)
    draws = (rng.integers(len(groups), size=len(groups)) for _ in range(1000))
    samples = (np.concatenate([groups[at] for at in draw]) for draw in draws)
    return np.quantile([figures(support[at], faithful[at]) for at in samples], [0.025, 0.975], 0)


def labels():
    sets = {
        "TofuEval MeetingBank, test": by_sentence(judged("tofueval_meetingbank_test")),
        "FaithBench": by_sentence(judged("faithbench")),
        "SummEdits, test": by_summary(judged("summedits_test")),
    }
    sets = {name: list(map(np.array, zip(*found, strict=True))) for name, found in sets.items()}
    row = table("Data", "n", "Faithful, passed", "Unfaithful, caught", "Balanced accuracy", "AUC")
    for name, (support, faithful, sources) in sets.items():
        passed, caught, accuracy, auc = figures(support, faithful)
        low, high = intervals(support, faithful, sources)
        row(
            name,
            f"{len(support):,}",
            f"{passed:.0f}%",
            f"{caught:.0f}%",
            f"{accuracy:.1f} ({low[2]:.0f} to {high[2]:.0f})",
            f"{auc:.3f} ({low[3]:.2f} to {high[3]:.2f})",
        )
    row = table("Data", *(f"To {edge}" for edge in BINS[1:]), "Calibration error")
    for name, (support, faithful, _) in sets.items():
        bins = [np.digitize(support, BINS[1:-1]) == at for at in range(len(BINS) - 1)]
        error = sum(abs((support - faithful)[inside].sum()) for inside in bins) / len(support)
        shares = (f"{faithful[inside].mean():.2f} of {inside.sum():,}" for inside in bins)
        row(name, *shares, f"{error:.2f}")


def correlate(row, name, data, measure, metrics, signs):
    """Print each key's correlations with a human measure."""
    agreement = sumlens.compare(data, metrics=metrics).results.agreement
    for level in ("summary", "system"):
        for key, sign in signs.items():
            found = [
                a for a in agreement if (a.metric, a.measure, a.level) == (key, measure, level)
            ]
            cells = [
                "{:.2f} ({:.2f} to {:.2f})".format(
                    sign * a.value, *sorted([sign * a.low, sign * a.high])
                )
                for a in found
            ]
            row(name, key, level, f"{found[0].n:,}", *cells)


correlations = partial(table, "Data", "Score", "Level", "n", "Pearson", "Spearman", "Kendall")
# The share of bigrams that the source holds is one less the novel share.
BESIDE_OVERLAP = [SUPPORT, "novelty"], {"support": 1, "novel2": -1}


def ratings():
    """Settings were chosen on the even rows of FRANK, so the odd ones are scored."""
    row = correlations()
    correlate(row, "FRANK", rows("frank_cnndm.jsonl")[1::2], "factuality", *BESIDE_OVERLAP)
    correlate(row, "SummEval", rows("summeval.jsonl"), "consistency", *BESIDE_OVERLAP)


def spanish():
    correlate(correlations(), "BASSE", judged("basse_es")[::3], "consistency", *BESIDE_OVERLAP)


def speed():
    """Beside a model of the shape of HHEM-2.1-Open, which reads the whole source each time."""
    import torch
    from transformers import AutoTokenizer, T5EncoderModel

    data = judged("tofueval_meetingbank_test")
    by_sentence(data[:1], no_cache=True)
    start = time.perf_counter()
    found = by_sentence(data[1::4], no_cache=True)
    ours = len(found) / (time.perf_counter() - start)

    name = "google/flan-t5-base"
    tokenizer, encoder = AutoTokenizer.from_pretrained(name), T5EncoderModel.from_pretrained(name)
    texts = [
        f"{row['source']} {next(iter(row['sentence_labels'].values()))[0]['text']}"
        for row in data[1::4]
    ]
    inputs = [tokenizer(text, return_tensors="pt", verbose=False) for text in texts]
    with torch.inference_mode():
        theirs = len(inputs) / seconds(lambda: [encoder(**one) for one in inputs], repeats=2)
    table("Sentences a second", "flan-t5-base's encoder", "Ratio")(ours, theirs, ours / theirs)


parts = {part.__name__: part for part in (labels, ratings, spanish, speed)}
for name in [argument for argument in sys.argv[1:] if argument not in KEYS] or parts:
    parts[name]()
