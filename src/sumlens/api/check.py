"""`check`: one summary against its source, sentence by sentence."""

import threading
from collections.abc import Iterator, Sequence
from functools import lru_cache

from sumlens._support.forking import in_forks
from sumlens._support.spec import Spec
from sumlens.api.inputs import Given, read_source, read_summary
from sumlens.metrics.block import Block
from sumlens.metrics.checker import Checker, Verdict
from sumlens.metrics.matching.mentions import unsourced
from sumlens.metrics.support import support_score
from sumlens.models.device import HARDWARE_KEYS
from sumlens.options import AUTO, Running
from sumlens.pipeline.documents import with_languages
from sumlens.pipeline.untouched import untouched
from sumlens.report.check import Check, Sentence, SetAside
from sumlens.results.score import Passage
from sumlens.summarizers.base import Summary
from sumlens.text import Documents, has_words, lines_of
from sumlens.text.body import find_body

_turn = threading.Lock()
"""Calls take turns at the models, each of which already works on every core."""


def _unlock() -> None:
    global _turn
    _turn = threading.Lock()


in_forks(_unlock)  # The thread that held the lock is not copied with it.


def check(
    *,
    source: Given,
    summary: Given | Summary,
    model: str | None = None,
    language: str = AUTO,
    encoding: str | None = None,
    device: str | None = None,
    precision: str | None = None,
) -> Check:
    """Judge each sentence of a summary against its source, as `compare` does with `support`.

    Each is a text, a list of sentences, or the `Path` of a file; a `str` is never opened.
    Threads may call this at once, and nothing is written to disk.
    """
    written = read_summary(summary.text if isinstance(summary, Summary) else summary, encoding)
    corpus = with_languages(read_source(source, encoding), Running(language=language))
    [source], [language] = corpus.sources or [], corpus.by_language()
    body = find_body(written)
    block = Block(Documents([source], language), ["summary"], [written])
    lines = lines_of(block.lined_summaries[0])
    with _turn:
        checker = _checker(model, language, device, precision)
        [verdicts] = checker.judge([source], [lines])
        score = support_score(lines, verdicts, checker.caveat(verdicts))
    sentences = tuple(_sentences(block, verdicts))
    notes = [*corpus.notes, *checker.notes, *([f"Here {score.note}."] if score.note else [])]
    return Check(
        source=source,
        problem=_problem(source, body.text, body.refusal),
        support=score.value,
        sentences=sentences,
        set_aside=tuple(SetAside(kind, written[begin:end]) for begin, end, kind in body.asides),
        untouched=untouched(corpus, body.text, verdicts) if score.value is not None else (),
        notes=tuple(notes),
        signature=f"{checker.signature},language={language}",
    )


@lru_cache(maxsize=64)
def _checker(
    model: str | None, language: str, device: str | None, precision: str | None
) -> Checker:
    given = {"device": device, "precision": precision}
    spec = Spec("check", "check", model, {k: v for k, v in given.items() if v}, bare=False)
    return Checker(model, Running(language=language, no_cache=True), spec.parse_keys(HARDWARE_KEYS))


def _sentences(block: Block, verdicts: Sequence[Verdict | None]) -> Iterator[Sentence]:
    [source], [summary] = block.documents.sources, block.lined_summaries
    mentions = [(summary.count("\n", 0, b), summary[b:e]) for b, e in unsourced(block).get(0, ())]
    for number, (line, verdict) in enumerate(zip(lines_of(summary), verdicts, strict=True)):
        yield Sentence(
            line,
            verdict.support if verdict else None,
            tuple(Passage.of(source, place) for place in verdict.evidence) if verdict else (),
            tuple(dict.fromkeys(text for on_line, text in mentions if on_line == number)),
        )


def _problem(source: str, body: str, refusal: bool) -> str | None:
    if not has_words(source):
        return "the source has no words"
    if refusal:
        return "the summary is a refusal"
    return None if has_words(body) else "the summary is empty"
