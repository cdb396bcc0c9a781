"""The replies that release 0.1.0 cached.

It kept only a reply's sentences, took bad replies for good ones, and had the sentence splitter
and the language in its keys. A sound reply is served wherever the same request would be sent.
"""

import json
import re
from collections.abc import Iterable, Iterator

from sumlens.execution import cache, codec
from sumlens.models.chat.truncation import fewest_tokens, is_context_size, is_too_few
from sumlens.summarizers.base import Summary
from sumlens.text import has_words
from sumlens.text.body import without_reasoning

_JSON = re.compile(r'^(?:```\w*\s*)?(\{\s*"|\[\s*["{])', re.MULTILINE)


def old_summaries(settings: str, languages: Iterable[str], item: str) -> Iterator[Summary]:
    """The sound ones that were cached for `item`, under a key that starts with `settings`."""
    for language in languages:
        rows = cache.fetch(f"{settings},split=sumlens-1-{language},v=1", [codec.digest(item)])
        for summary in codec.decode_intact(rows, Summary).values():
            text = summary.text
            if has_words(text) and without_reasoning(text) == text and not _is_broken_json(text):
                yield summary


def prompt_may_be_cut(summary: Summary, prompt: str, strict: bool) -> bool:
    """0.1.0 kept only the sum of the tokens in and out.

    `strict` also doubts a sum that would fit a context's size and a reply of this length.
    """
    total = summary.tokens or 0
    likely_out = range(fewest_tokens(summary.text) // 2, len(summary.text.encode()) // 2 + 64)
    if strict and any(is_context_size(total - out) for out in likely_out):
        return True
    return is_too_few(total - fewest_tokens(summary.text), prompt)


def _is_broken_json(text: str) -> bool:
    """0.1.0 put a line break after each sentence, also within a string."""
    if opening := _JSON.search(text):
        try:
            json.JSONDecoder().raw_decode(text, opening.start(1))
        except ValueError, RecursionError:
            return True
    return False
