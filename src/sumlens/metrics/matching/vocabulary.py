"""Whether a source has a name in another form: unaccented, shortened, or spaced otherwise."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property, lru_cache

import regex

from sumlens.metrics.matching.aliases import SHORTEST_ROOT, aliases, derived
from sumlens.text.languages import Language

REACH = 60
"""How many characters around a word tell what it is."""
_ACCENT = re.compile("[\u0300-\u036f\xad]")
_LAST_WORD = regex.compile(r"(?r)(\p{L}[\p{L}\p{M}]*)?(\P{L}*)$")
# Capitalized words in a row, with the short words that a name may have between them.
_PHRASE = regex.compile(r"\p{Lu}\p{L}*+(?:[ -](?:(?:of|for|and|on|the) )*\p{Lu}\p{L}*+)+")
_WORD = re.compile(r"[^ -]+")
_LONGEST_ACRONYM = 6


class Vocabulary:
    """A source's words. It is read only when a summary asks."""

    def __init__(self, source: str, language: Language) -> None:
        self._source, self.language = source, language

    def has(self, summary: str, begin: int, end: int) -> bool:
        """Whether it has the word at that place, alone or as a part of a longer name."""
        word = _plain(summary[begin:end]).replace(".", "")
        if self._has_letters(word.lower()) or any(map(self._has_alias, aliases(word))):
            return True
        if word[:SHORTEST_ROOT].lower() in self._lower and any(map(self._has_alias, derived(word))):
            return True
        if len(capitals := "".join(filter(str.isupper, word))) > 1:
            # Where the summary spells it out, those words are checked in its place.
            return self._has_alias(word) or any(
                capitals in _initials(text) for text in (summary, self._text)
            )
        return any(map(self._has_phrase, _phrases_at(summary, begin)))

    def knows_alone(self, name: str) -> bool:
        """Whether it has that word, and never after another capitalized one."""
        found = list(_occurrences(self._text, _plain(name)))
        before = (word_before(self._text, at) for at in found)
        return bool(found) and not any(word.istitle() and gap == " " for word, gap in before)

    def _has_phrase(self, words: list[str]) -> bool:
        forms = ["".join(word[0] for word in words if word[0].isupper()), *aliases(" ".join(words))]
        return any(map(self._has_alias, forms)) or self._has_letters("".join(words).lower())

    def _has_letters(self, letters: str) -> bool:
        """As one word or as two: "KeyArena" is "Key Arena"."""
        if letters[:3] not in self._lower or letters not in self._unspaced:
            return False
        cuts = range(3, len(letters) - 2)
        forms = [letters, *(letters[:at] + gap + letters[at:] for at in cuts for gap in " -")]
        return any(_contains(self._lower, form) for form in forms)

    def _has_alias(self, name: str) -> bool:
        """Case counts where the source has it, or "us" and "sat" would be names."""
        form = name.lower() if self._is_lower else name
        if name.isupper() and _contains(self._text, ".".join(form)):
            return True
        return _contains(self._text, form)

    @cached_property
    def _text(self) -> str:
        return _plain(self._source)

    @cached_property
    def _lower(self) -> str:
        return self._text.lower()

    @cached_property
    def _is_lower(self) -> bool:
        return self._text == self._lower

    @cached_property
    def _unspaced(self) -> str:
        return self._lower.replace(" ", "").replace("-", "")


def word_before(text: str, at: int) -> tuple[str, str]:
    """The word before a place, and what stands between them."""
    word, gap = _LAST_WORD.search(text[max(0, at - REACH) : at]).groups("")
    return word, gap


@lru_cache(maxsize=2)  # A summary's and its source's.
def _initials(text: str) -> str:
    """Of each phrase, with and without its short words: "MOU MU " for a memorandum's title."""
    initials = ("".join(word[0] for word in _WORD.findall(one)) for one in _PHRASE.findall(text))
    return "".join(f"{one.upper()} {''.join(filter(str.isupper, one))} " for one in initials)


def _phrases_at(summary: str, at: int) -> Iterator[list[str]]:
    """Each run of a phrase's words that includes the word at that place."""
    for phrase in _PHRASE.finditer(summary, max(0, at - REACH), at + REACH):
        if phrase.start() <= at < phrase.end():
            words = _WORD.findall(_plain(phrase[0]))
            position = len(_WORD.findall(summary, phrase.start(), at))
            for first in range(position + 1):
                lasts = range(max(first + 1, position), min(len(words), first + _LONGEST_ACRONYM))
                runs = (words[first : last + 1] for last in lasts)
                yield from (run for run in runs if run[0][0].isupper() and run[-1][0].isupper())


def _contains(text: str, word: str) -> bool:
    return next(_occurrences(text, word), None) is not None


def _occurrences(text: str, word: str) -> Iterator[int]:
    at = -1
    while (at := text.find(word, at + 1)) >= 0:
        end = at + len(word)
        if not (text[at - 1 : at].isalpha() or text[end : end + 1].isalpha()):
            yield at


def _plain(text: str) -> str:
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text))
