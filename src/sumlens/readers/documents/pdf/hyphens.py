"""Whether a hyphen at the end of a line belongs to its word, as in "dual-purpose"."""

import re
from collections import Counter
from collections.abc import Container
from functools import cache, cached_property

_WORD = re.compile(r"\w+(?:-\w+)*")
_CONJUNCTIONS = ("and", "und", "oder")


class Hyphens:
    """The document's own spelling decides, and in English then a dictionary."""

    def __init__(self, text: str) -> None:
        self.counts = Counter(_WORD.findall(text.lower()))

    def line_end(self, line: str, following: str) -> str:
        """The line, which ends in a hyphen, as it stands before the following one."""
        heads, tail = _WORD.findall(line[-60:]), _WORD.match(following)
        if not tail:
            return f"{line} "
        if not self._is_compound(heads[-1], tail[0]):
            return line[:-1]
        return f"{line} " if tail[0] in _CONJUNCTIONS else line  # As in "pre- and post-war".

    def _is_compound(self, head: str, tail: str) -> bool:
        joined, hyphenated = (self.counts[f"{head}{mark}{tail}".lower()] for mark in ("", "-"))
        if joined or hyphenated:
            return hyphenated > joined
        if head[-1].isdigit() or tail[0].isdigit() or head[-1].isupper() != tail[0].isupper():
            return True
        first, second = head.rpartition("-")[2].lower(), tail.partition("-")[0].lower()
        words = self._dictionary
        are_words = first in words and second in words and len(second) > 2
        return (are_words or second in _CONJUNCTIONS) and first + second not in words

    @cached_property
    def _dictionary(self) -> Container[str]:
        """Empty unless the text is English, as its syllables may be English words by chance."""
        return _english() if self.counts["the"] > 0.02 * self.counts.total() else ()


@cache
def _english() -> Container[str]:
    from spellchecker import SpellChecker

    # Short and rare entries, such as "com" and "ing", are more often syllables than words.
    words = SpellChecker(language="en")
    return {word for word in words if len(word) > 3 or words.word_usage_frequency(word) > 4e-5}
