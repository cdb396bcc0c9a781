"""What chat servers and local models share: documents become requests, and replies summaries."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from sumlens._support.terminal import warn
from sumlens.corpus import Corpus
from sumlens.execution import map_batches
from sumlens.models.chat.replies import OUT_OF_TOKENS
from sumlens.models.chat.templates import as_text, check_columns, empty_cell, numbered, short_hash
from sumlens.summarizers.base import Setup, Summarizer, Summary
from sumlens.summarizers.generative.chunking import summarize_in_rounds, windows
from sumlens.summarizers.generative.json_field import field_of
from sumlens.summarizers.generative.old_cache import old_summaries
from sumlens.summarizers.generative.prompts import Prompt, Request
from sumlens.text import SPLITTER, Documents, Presplit, has_words, lines_of, split_summaries
from sumlens.text.body import VERSION as BODY_VERSION
from sumlens.text.body import find_body, without_reasoning
from sumlens.text.prose import VERSION as PROSE_VERSION
from sumlens.text.prose.references import without_references

Values = Mapping[str, str]
"""A document's fields, as the prompt shows them."""


class Writer(Summarizer):
    takes_target = True
    costly = True
    window: int | None = None
    """The most characters of a text that are sent, where that is the limit."""

    def __init__(self, setup: Setup, prompt: Prompt, instructed: bool) -> None:
        """An `instructed` model follows a prompt, and lays out its reply as it likes."""
        super().__init__(setup)
        self.prompt, self.instructed, self.long = prompt, instructed, setup.long
        self.joiner = "\n" if instructed else " "
        self.fields, self.reads_query = prompt.fields, prompt.for_query is not None
        self.json_field: str | None = setup.keys.get("field")
        self._warned_of_field = False
        if instructed and setup.budget and not prompt.budget:
            self.notes = (
                f"The prompt of {setup.target} has no {{length}}, so the model is not told the "
                f"budget of {setup.budget}.",
            )

    @property
    @abstractmethod
    def writing(self) -> str:
        """All that decides a reply as it is written, besides the request."""

    @abstractmethod
    def load(self, request: Request) -> float:
        """The length of its text, as a multiple of what one input holds."""

    @abstractmethod
    def write(self, requests: list[Request]) -> list[Summary]:
        """For as much of each text as one input holds, the reply as `written`, or a failure."""

    def old_settings(self) -> str | None:
        """How 0.1.0 began its cache key for these settings; None where it could not send them."""
        return None

    def from_old(self, summary: Summary, request: Request) -> Summary | None:
        """What 0.1.0 cached for this request, or None where it cannot be trusted."""
        return summary

    @property
    def reading(self) -> str:
        """For a signature: what of a source is sent, and how a reply becomes sentences."""
        parts = [f"split={SPLITTER}-{self.setup.options.language}", PROSE_VERSION]
        if self.instructed:
            parts.append(BODY_VERSION)
        if self.json_field:
            parts.append(f"field={self.json_field}")
        return ",".join(parts)

    def check_inputs(self, label: str, corpus: Corpus) -> None:
        check_columns("prompt", label, self.fields, corpus)
        super().check_inputs(label, corpus)

    def signature_of(self, summaries: Sequence[Summary]) -> str:
        return ",".join([self.signature, *settings_sent(summaries)])

    def is_result(self, summary: Summary) -> bool:
        return summary.failure is None and has_words(summary.text)

    def summarize(self, documents: Documents) -> list[Summary]:
        # Given no words, a model invents some.
        rows = [row for row, source in enumerate(documents.sources) if has_words(source)]
        values = {row: self._values(documents, row) for row in rows}
        if "sources" in self.fields:
            parts = documents.fields["sources"]
            texts = [numbered(list(map(without_references, sources))) for sources in parts]
        else:
            texts = list(map(without_references, documents.sources))
        documents = replace(documents, sources=texts)
        requests = {row: self._request(documents.sources[row], values[row]) for row in rows}

        long = [row for row in rows if self.long == "chunk" and self.load(requests[row]) > 1]
        done = summarize_in_rounds(
            {row: documents.sentences[row] for row in long},
            lambda row, sentences: self._windows(sentences, values[row]),
            self._summarize_windows,
            # A ratio holds for the whole once it holds for each window.
            once=bool(self.prompt.budget and self.prompt.budget.ratio),
        )
        short = [row for row in rows if row not in done]
        sources = [documents.sources[row] for row in short]
        done |= zip(short, self._answer([requests[row] for row in short], sources), strict=True)

        for row in rows:
            if self.prompt.for_query and "query" in values[row]:
                asked = f"query_prompt={short_hash(self.prompt.for_query)}"
                done[row] = replace(done[row], sent=(*done[row].sent, asked))
        return [done.get(row, Summary()) for row in range(len(documents))]

    def _values(self, documents: Documents, row: int) -> Values:
        cells = {name: column[row] for name, column in documents.fields.items()}
        values = {name: text for name, cell in cells.items() if (text := as_text(cell))}
        if empty := [name for name in self.fields if name not in values]:
            raise empty_cell("prompt", empty[0], "a document")
        return values

    def _request(self, text: str, values: Values) -> Request:
        if isinstance(text, Presplit):
            text = text.replace("\n", self.joiner)
        return self.prompt.fill(text[: self.window], values)._replace(text=str(text))

    def _windows(self, sentences: Sequence[str], values: Values) -> list[Request]:
        texts = windows(sentences, self.joiner, lambda text: self.load(self._request(text, values)))
        return [self._request(text, values) for text in texts]

    def _summarize_windows(self, requests: list[Request]) -> list[Summary]:
        return self._answer(requests, [request.text for request in requests], "windows:")

    @property
    def _has_cache(self) -> bool:
        """A cluster's workers keep none."""
        return self.setup.options.scheduler is None and not self.setup.options.no_cache

    def _answer(self, requests: list[Request], items: list[str], prefix: str = "") -> list[Summary]:
        """0.1.0 cached its replies under these `items`, and keys with this `prefix`."""
        old = list(map(partial(self._recall, prefix), requests, items, strict=True))
        missing = [request for request, summary in zip(requests, old, strict=True) if not summary]
        replies = iter(self._replies(missing) if missing else ())
        return [summary or self._finish(next(replies)) for summary in old]

    def _replies(self, requests: list[Request]) -> list[Summary]:
        """Replies are cached as written, each under its whole request. So they outlast a change
        in how they are read, and a book's windows resume as a corpus does."""
        return map_batches(
            self.write,
            requests,
            key=f"replies:{self.writing}" if self._has_cache else None,
            returns=Summary,
            # One batch is a single step of the documents' bar. More are the windows of long ones.
            title="Windows" if len(requests) > self.batch_size else None,
            options=replace(self.setup.options, scheduler=None),
            batch_size=self.batch_size,
            concurrency=self.concurrency,
            keep=lambda reply: self.is_result(self._finish(reply)),
        )

    def _recall(self, prefix: str, request: Request, item: str) -> Summary | None:
        settings = self.old_settings()
        # 0.1.0 sent fields and double braces as they stood.
        if not (settings and self._has_cache) or self.fields or "{{" in self.prompt.template:
            return None
        sent = request._replace(text=request.text[: self.window])
        languages = [
            code
            for code in dict.fromkeys([self.prompt.language, "en"])  # English was its default.
            if replace(self.prompt, language=code).fill(sent.text, {}) == sent
        ]
        for old in old_summaries(prefix + settings, languages, item):
            if trusted := self.from_old(old, sent):
                summary = self._finish(replace(trusted, written=trusted.text))
                if self.is_result(summary):
                    return summary
        return None

    def _finish(self, reply: Summary) -> Summary:
        """The reply with its sentences, or a failure where it holds no summary."""
        if reply.failure:
            return reply
        if not self.instructed:
            return replace(reply, sentences=self._sentences(reply.text), written=None)
        written = without_reasoning(reply.text).strip()
        if self.json_field and has_words(written):
            written = field_of(written, self.json_field).strip()
            if not written:
                return self._without_field(reply)
        body = find_body(written)
        if not (has_words(body.text) or body.refusal):
            if reply.capped:
                return Summary(failure=OUT_OF_TOKENS)
            return Summary(failure="the reply held no summary")
        return replace(reply, sentences=self._sentences(body.text), written=written)

    def _without_field(self, reply: Summary) -> Summary:
        failure = f"the reply had no text in the JSON field {self.json_field}"
        if reply.capped:
            failure += " when it reached max_tokens"
        if not self._warned_of_field:
            self._warned_of_field = True
            warn(f"{self.setup.target}: {failure}. Check that the prompt asks for that field.")
        return Summary(failure=failure)

    def _sentences(self, text: str) -> tuple[str, ...]:
        [lined] = split_summaries([text], self.setup.options.language)
        return tuple(lines_of(lined))


def settings_sent(summaries: Sequence[Summary]) -> list[str]:
    """Each setting as name=value, or as name=one|other where the requests differed."""
    values: dict[str, list[str]] = {}
    for setting in sorted({setting for summary in summaries for setting in summary.sent}):
        name, _, value = setting.partition("=")
        values.setdefault(name, []).append(value)
    return [f"{name}={'|'.join(found)}" for name, found in values.items()]
