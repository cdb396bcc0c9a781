"""Opening a saved run, of any format, and going on from it."""

from dataclasses import fields, replace
from pathlib import Path

from sumlens._support import functions
from sumlens._support.spec import parse
from sumlens.errors import InputError
from sumlens.metrics.build import Request
from sumlens.models.chat.stored_spec import check_stored
from sumlens.options import Options, Reading, Scoring
from sumlens.pipeline.documents import subset, with_languages
from sumlens.results import stored
from sumlens.results.run import Method, Run

_BUDGETS = ("sentences", "words", "ratio")
_FOR_NEW_FILES = ("encoding", "sheet", "no_id", "allow_misaligned")
_SIZES = ("limit", "sample")


def open_run(folder: Path) -> Run:
    from sumlens.pipeline.format1 import upgrade

    run = stored.load(folder, upgrade)
    if run.results.data:
        return run
    corpus = run.corpus
    known = replace(run.results, data=corpus.fingerprint(), references=corpus.reference_counts)
    return replace(run, analysis=known)


def resume(run: Run, given: Options) -> Run:
    """The run under its own options, but for those that the caller named."""
    named, before = given.given, run.options
    for name in _fixed(run):
        if name in named and named[name] != getattr(before, name):
            option = name.replace("_", "-")
            raise InputError(
                f"The run's documents and summaries are fixed, and --{option} would change them. "
                "Drop it, or start from the data."
            )
    new_budget = any(named.get(name) is not None for name in _BUDGETS)
    cleared = dict.fromkeys(_BUDGETS) if new_budget else {}
    of_this_call = {
        name: getattr(given, name) for name in ("no_cache", "scheduler", "fail_if_worse", "require")
    }
    baseline = run.results.baseline
    of_this_call["baseline"] = baseline.name if baseline and baseline.kind == "system" else None
    options = replace(before, **{**cleared, **of_this_call, **named})
    run = replace(run, options=options)
    if (options.limit, options.sample) != (before.limit, before.sample):
        run = subset(run, options)
    if options.language != before.language:
        run = replace(run, corpus=with_languages(run.corpus, options), text_rules="")
    scoring = [field.name for field in fields(Scoring) if field.name not in _SIZES]
    if any(getattr(options, name) != getattr(before, name) for name in scoring):
        run = replace(run, text_rules="")
    return run


def _fixed(run: Run) -> list[str]:
    """The options that decided which documents a run has, or what its systems wrote."""
    names = [
        "query",
        *(field.name for field in fields(Reading) if field.name not in _FOR_NEW_FILES),
    ]
    if run.options.limit or run.options.sample:
        names += [*_SIZES, "seed"]
    if any(origin.kind == "run" for origin in run.origins.values()):
        names += ["seed", "language", "like"]
    return names


def request_again(label: str, method: Method, folder: Path | None) -> Request:
    """What builds one of a saved run's metrics again.

    A run may come from anyone, so a file that it names is run only if it is the very file that
    was run before, and did not come with it.
    """
    if method.spec is None:
        raise InputError(
            f"The run's metric {label} is a function, which must score the new summaries too: "
            f"pass it again, as metrics={{{label!r}: FUNCTION}} or -m {label}=py:FILE:FUNCTION."
        )
    spec = replace(parse(method.spec, "metric"), label=label)
    if "url" in spec.keys:
        check_stored(spec)
    if spec.name == "py":
        file = Path((spec.target or "").rpartition(":")[0])
        came_along = folder is not None and file.is_relative_to(folder.resolve())
        is_same = (
            file.is_file()
            and file == file.resolve()
            and functions.file_hash(file) == method.file_hash
        )
        if came_along or not is_same:
            raise InputError(
                f"The run's metric {label} came from {file}, which has changed or is not known to "
                f"be yours. Name it again, and all is scored anew: -m {label}={spec}"
            )
    return Request(spec)
