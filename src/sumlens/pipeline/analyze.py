"""The third step: from a run's scores to its results."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from sumlens.metrics.pairwise.analysis import with_pairs
from sumlens.pipeline import notes
from sumlens.pipeline.agreement import agreement
from sumlens.pipeline.baseline import Matchup, test_changes
from sumlens.pipeline.budgets import budget_of
from sumlens.pipeline.documents import number_sources
from sumlens.pipeline.gate import Rule, judge
from sumlens.pipeline.rates import error_rates, on_labels
from sumlens.pipeline.significance import Levels, differences, failures, test_systems
from sumlens.pipeline.slices import test_slices
from sumlens.pipeline.verdict import reach_verdict
from sumlens.results import About, Key, Results
from sumlens.results.run import Detail, Run
from sumlens.stats import METHOD, Design
from sumlens.text import SPLITTER, body, languages, prose
from sumlens.version import __version__


def analyze(run: Run, matchup: Matchup | None = None, rules: Sequence[Rule] = ()) -> Run:
    corpus, options = run.corpus, run.options
    sources = number_sources(corpus)
    design, counts = (
        Design(sources, options.seed),
        {c: len(r) for c, r in corpus.by_language().items()},
    )
    levels, tests = test_systems(run, design)
    about = {label: _about(run, label) for label in run.systems}
    rates = error_rates(run, sources)
    data = corpus.fingerprint()
    settings = _settings(run, data, list(counts))
    results = Results(
        signature=_signature(settings, about),
        settings=settings,
        documents=len(corpus),
        sources=int(sources.max()) + 1,
        data=data,
        references=corpus.reference_counts,
        systems=levels,
        tests=differences(tests) if len(corpus) > 1 else [],
        # People judged the summaries as they were, not cut.
        agreement=[] if options.equal_length else agreement(run, design),
        groups=test_slices(run, sources),
        baseline=test_changes(matchup) if matchup else None,
        verdict=reach_verdict(run, design, rates),
        rates=rates,
        left_out=list(run.left_out),
        unscored={key: len(rows) for key in run.keys if (rows := failures(run, key, run.origins))},
        about=about,
        keys={name: _legible(key, name, levels) for name, key in run.keys.items()},
        preset=options.preset,
        language=next(iter(counts)),
        languages=counts,
        notes=[],
    )
    told = dict.fromkeys([*notes.on_run(run), *notes.on_results(results), *on_labels(run)])
    results = with_pairs(replace(results, notes=list(told)), run, design)
    gate = judge(run, results, rules, matchup) if rules else None
    return replace(run, analysis=replace(results, gate=gate))


def mean_of(details: Sequence[Detail], field: str) -> float | None:
    known = [value for detail in details if (value := getattr(detail, field)) is not None]
    return fmean(known) if known else None


def mean_cost(details: Sequence[Detail], price: tuple[float, float] | None) -> float | None:
    """Unknown where a cached reply has only the sum of its tokens."""
    tokens_in, tokens_out = mean_of(details, "tokens_in"), mean_of(details, "tokens_out")
    unsplit = any(detail.tokens and detail.tokens_in is None for detail in details)
    if price is None or tokens_in is None or tokens_out is None or unsplit:
        return None
    return (tokens_in * price[0] + tokens_out * price[1]) / 1e6


def _legible(key: Key, name: str, levels: Levels) -> Key:
    """A user's scores may be of any size: show three digits of the largest mean."""
    largest = max(abs(level[name].mean or 0) for level in levels.values() if name in level)
    if key.group != "custom" or not 0 < largest * key.scale < 0.1:
        return key
    return replace(key, digits=min(12, 2 - math.floor(math.log10(largest * key.scale))))


def _about(run: Run, label: str) -> About:
    """Counts are over all of a system's seeds."""
    names = run.systems[label]
    origins, repeats = [run.origins[name] for name in names], run.corpus.repeats
    details = [detail for name in names for detail in run.details.get(name, ())]
    cost, budget = mean_cost(details, origins[0].price), budget_of(run, names[0])
    lengths = np.array([run.scores[name][run.key_for("length")] for name in names])
    seeds = [repeats[name].seed for name in names if name in repeats]
    signatures = sorted({_signed(run, name) for name in names})
    return About(
        origin=origins[0].kind,
        signature=";".join([*signatures, *([f"seeds={'+'.join(sorted(seeds))}"] if seeds else [])]),
        extractive=origins[0].extractive,
        seconds=mean_of(details, "seconds") or origins[0].seconds,
        tokens=mean_of(details, "tokens"),
        read=fmean([detail.read for detail in details] or [1.0]),
        truncated=sum(detail.read < 1 for detail in details),
        capped=sum(detail.capped for detail in details),
        empty=int(np.sum(lengths == 0)),
        failed=sum(len(left.ids) for left in run.left_out if left.system == label and left.failure),
        refused=sum(sum(run.refusals[name]) for name in names),
        oracle=origins[0].oracle,
        seeds=seeds,
        tokens_in=mean_of(details, "tokens_in"),
        tokens_out=mean_of(details, "tokens_out"),
        cost=cost,
        total_cost=None if cost is None else cost * len(details),
        budget=budget.as_dict() if budget else None,
    )


def _signed(run: Run, name: str) -> str:
    """A system's signature, with the budget that it is measured by if it does not name that."""
    signature, budget = run.origins[name].signature, budget_of(run, name)
    return signature if budget is None or str(budget) in signature else f"{signature},{budget}"


def _settings(run: Run, data: str, codes: list[str]) -> dict[str, str]:
    options, rules = run.options, list(map(languages.language, codes))
    settings = {
        "sumlens": __version__,
        "data": data,
        "references": "-".join(map(str, dict.fromkeys(run.corpus.reference_counts))),
        "preset": options.preset,
        "language": ",".join(codes),
        "tokenizer": "unicode",
        "stemmer": ",".join(dict.fromkeys(language.stemmer for language in rules)),
        "stopwords": ",".join(dict.fromkeys(language.stop_source for language in rules)),
        "splitter": SPLITTER,
        "body": body.VERSION,
        "prose": prose.VERSION,
        "length": "equal" if options.equal_length else None,
        "limit": options.limit,
        "sample": options.sample,
        "statistics": METHOD,
        "seed": options.seed,
    }
    metrics = {label: method.signature for label, method in run.methods.items()}
    metrics |= run.pair_method.settings if run.pair_method else {}
    for label, signature in metrics.items():
        settings[f"metric {label}" if label in settings else label] = signature
    return {name: str(value) for name, value in settings.items() if value is not None}


def _signature(settings: dict[str, str], about: dict[str, About]) -> str:
    parts = [f"{name}:{value}" for name, value in settings.items()]
    parts += sorted(f"{label}={system.signature}" for label, system in about.items())
    return "|".join(part.replace("|", "%7C") for part in parts)
