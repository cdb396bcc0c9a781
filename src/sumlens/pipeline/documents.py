"""Which documents a run scores: the same ones for every system."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import chain

import numpy as np

from sumlens._support.kernels import Ints
from sumlens.corpus import Corpus, look_up
from sumlens.errors import InputError
from sumlens.options import AUTO, Options, Running
from sumlens.results import LeftOut
from sumlens.results.run import Run
from sumlens.text import has_words, languages
from sumlens.text.detection import tell_languages

_OPENING = 50


def with_query(corpus: Corpus, options: Running) -> Corpus:
    if not options.query:
        return corpus
    asked = corpus.queries or [None] * len(corpus)
    return replace(corpus, queries=[query or options.query for query in asked])


def with_languages(corpus: Corpus, options: Running) -> Corpus:
    if options.language != AUTO:
        return replace(corpus, languages=[languages.language(options.language).code] * len(corpus))
    declared = look_up(corpus.metadata, "language")
    references = [texts[0] if texts else "" for texts in corpus.references or ()] or None
    if corpus.sources:
        return replace(corpus, languages=tell_languages(corpus.sources, declared, references))
    texts = references or [text or "" for text in next(iter(corpus.systems.values()))]
    return replace(corpus, languages=tell_languages(texts, declared))


def subset(run: Run, options: Options) -> Run:
    """The documents that --limit or --sample asks for."""
    size, corpus = options.limit or options.sample, run.corpus
    if size is None or size >= len(corpus):
        return run
    if options.limit:
        return _keep(run, list(range(size)))
    order = np.random.default_rng(options.seed).permutation(len(corpus))
    return _keep(run, sorted(order[:size].tolist()))


def complete(run: Run) -> Run:
    """The documents that have every stored output and, where there are references, one of those."""
    corpus = run.corpus
    references = corpus.references or []
    if run.options.preset == "standard" and not all(
        map(has_words, chain.from_iterable(references))
    ):
        # A placeholder such as "-" would score every system 0. The other presets do just that.
        worded = [tuple(filter(has_words, texts)) for texts in references]
        run = replace(run, corpus=(corpus := replace(corpus, references=worded)))
    lacking: dict[str | None, list[int]] = {
        None: [row for row, texts in enumerate(corpus.references or ()) if not texts]
    }
    for name in run.origins:
        if None in (texts := corpus.systems.get(name, [])):
            lacking[name] = [row for row, text in enumerate(texts) if text is None]
    if len(set().union(*lacking.values())) == len(corpus):
        counts = ", ".join(
            f"{len(rows):,} lack {f'an output of {name}' if name else 'a reference'}"
            for name, rows in lacking.items()
            if rows
        )
        raise InputError(f"No document is complete: of {len(corpus):,}, {counts}.")
    return leave_out(run, lacking)


def leave_out(run: Run, lacking: dict[str | None, list[int]], failure: str | None = None) -> Run:
    """The run less these rows, each under the first of the outputs that lack it."""
    dropped: set[int] = set()
    records = []
    for name, rows in lacking.items():
        if ids := [run.corpus.ids[row] for row in rows if row not in dropped]:
            records.append(LeftOut(name and run.corpus.system_of(name), failure, ids))
        dropped.update(rows)
    if not dropped:
        return run
    kept = _keep(run, [row for row in range(len(run.corpus)) if row not in dropped])
    return replace(kept, left_out=(*run.left_out, *records))


def number_sources(corpus: Corpus) -> Ints:
    """A number for each document, the same for those that share a source.

    Case and spacing do not count. Without sources the references tell, and a blank source is
    shared with none.
    """
    texts = corpus.sources or [" ".join(texts) for texts in corpus.references or ()] or corpus.ids
    # Most sources differ in their first letters, which spares reading them whole.
    openings = [_letters(text[: 4 * _OPENING])[:_OPENING] for text in texts]
    counts, numbers, identify = Counter(openings), dict[object, int](), cache(_hash_of_letters)
    identities = (
        (identify(text) if counts[opening] > 1 else None) or row
        for row, (text, opening) in enumerate(zip(texts, openings, strict=True))
    )
    return np.array([numbers.setdefault(identity, len(numbers)) for identity in identities])


def _letters(text: str) -> str:
    return "".join(text.split()).lower()


def _hash_of_letters(text: str) -> bytes:
    letters = _letters(text).encode(errors="surrogatepass")
    return letters and hashlib.sha256(letters).digest()


def _keep(run: Run, rows: list[int]) -> Run:
    kept = run.take(rows)
    every = run.corpus.drawn_from or tuple(run.corpus.ids)
    kept = replace(kept, corpus=replace(kept.corpus, drawn_from=every))
    if not run.scores:  # A new run's data is still where it came from.
        return kept
    gone = run.corpus.take(np.delete(np.arange(len(run.corpus)), rows).tolist())
    return replace(kept, dropped=(*run.dropped, *_as_lines(gone)))


def _as_lines(corpus: Corpus) -> Iterator[str]:
    """In the row form that `compare` reads."""
    names = ("id", "sources" if corpus.parts else "source", "references", "query", "key_facts")
    columns = corpus.metadata | {name: cells for name in names if (cells := corpus.column(name))}
    for row in range(len(corpus)):
        fields = {name: cells[row] for name, cells in columns.items()}
        fields["systems"] = {name: texts[row] for name, texts in corpus.systems.items()}
        if corpus.human:
            fields["human"] = {
                name: {measure: scores[row] for measure, scores in measures.items()}
                for name, measures in corpus.human.items()
            }
        yield json.dumps(fields) + "\n"
