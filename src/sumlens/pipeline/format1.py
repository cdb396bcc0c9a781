"""A run of format 1, made current. It has its options and roles only in signatures and notes."""

import re
from dataclasses import replace

import polars as pl

from sumlens.corpus import Corpus
from sumlens.metrics import format1 as metrics
from sumlens.results import LeftOut, Results, frames
from sumlens.results.parquet import Tables
from sumlens.results.run import Origin
from sumlens.results.stored import State
from sumlens.summarizers import STORED_ORACLES

_BUDGET = re.compile(r",(sentences|words|ratio)=([\d.]+)")
_LEFT_OUT = re.compile(
    r"Left out for all systems, (?:for want of (?:a reference|an output of (?P<lacking>.+))"
    r"|as (?P<failing>.+?) failed \((?P<failure>.*)\); the same command tries them again)"
    r": (?P<count>[\d,]+) documents? \(ids? (?P<ids>.*?)(?:, \.\.\.)?\)\.",
    re.DOTALL,
)
_NO_HUMAN = "The run was saved without its human scores: start from the data for agreement."


def upgrade(results: Results, tables: Tables) -> tuple[Results, State, Tables]:
    systems = {
        f"{label}={about.signature}".replace("|", "%7C") for label, about in results.about.items()
    }
    parts = (part.partition(":") for part in results.signature.split("|") if part not in systems)
    settings = {name: value for name, _, value in parts}
    methods = metrics.methods(results.keys, settings)
    origins, about = {}, {}
    for label, system in results.about.items():
        name = label.lower() if system.origin == "stored" else system.signature.partition(",")[0]
        oracle = name in STORED_ORACLES
        about[label] = replace(system, oracle=oracle)
        origins[label] = Origin(
            system.origin, system.signature, system.extractive, oracle, seconds=system.seconds
        )
    state = State(
        _options(results, settings),
        origins,
        methods,
        metrics.pair_method(tables["pairs"], settings),
        "",
        Corpus([], notes=(_NO_HUMAN,) if results.agreement else ()),
    )
    keys = {name: key for method in methods.values() for name, key in method.keys.items()}
    language = re.split("[-_]", results.language.lower())[0]
    upgraded = replace(
        results,
        settings=settings,
        sources=results.documents,
        left_out=[_left_out(found) for found in map(_LEFT_OUT.fullmatch, results.notes) if found],
        about=about,
        keys={name: keys[name] for name in results.keys},
        languages={language: results.documents},
    )
    summaries = metrics.with_marks(tables["summaries"], language)
    details = {
        name: pl.lit(None, kind) for name, kind in frames.DETAILS.items() if name not in summaries
    }
    return (
        upgraded,
        state,
        tables
        | {
            "documents": tables["documents"].with_columns(query=None, language=pl.lit(language)),
            "summaries": summaries.with_columns(body=None, refusal=False, **details),
        },
    )


def _options(results: Results, settings: dict[str, str]) -> dict[str, object]:
    options: dict[str, object] = {
        "preset": results.preset,
        "language": results.language,
        "equal_length": settings.get("length") == "equal",
        **{name: int(settings[name]) for name in ("seed", "limit", "sample") if name in settings},
        **metrics.options(settings),
    }
    budgets = {
        found for about in results.about.values() for found in _BUDGET.findall(about.signature)
    }
    if len(budgets) == 1 and budgets != {("sentences", "3")}:  # All its systems had this one.
        [(name, size)] = budgets
        options[name] = float(size) if name == "ratio" else int(size)
    return options


def _left_out(note: re.Match[str]) -> LeftOut:
    """The note names only the first ten documents."""
    ids, count = note["ids"].split(", "), int(note["count"].replace(",", ""))
    return LeftOut(
        note["lacking"] or note["failing"], note["failure"], [*ids, *["?"] * count][:count]
    )
