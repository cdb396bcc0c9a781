"""A phrase as a string of tags, one a word, so that a pattern can say whether it makes a claim.

"Here is a summary of the flood" is `HtpSlpx`.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from sumlens.text import languages
from sumlens.text.body.words import lists

TAGS = {
    "summary": "S",
    "unit": "U",  # Of a summary's length: "words".
    "form": "F",  # Its other parts: "points", "title", "who".
    "label": "L",  # What a section holds: "background", "outcome".
    "text": "T",  # What was summarized: "article".
    "here": "H",  # Opens a preamble.
    "assent": "A",  # "Sure".
    "offer": "O",  # Opens a sign-off.
    "apology": "P",  # Opens a refusal.
    "decline": "D",  # "I cannot".
    "help": "h",  # What is declined.
    "contrast": "c",
    "plain": "p",  # Articles and adjectives that may stand in a heading.
    "link": "l",  # Leads to a topic: "of", "about".
    "talk": "t",  # Other words of talk about the task, which no heading has.
    "number": "n",
    "report": "R",  # Reported speech.
    "claim": "C",  # Negations, verdicts and past participles.
}
# Other words are "x", unless the text has them elsewhere too: then "r", or "N" with a capital.

UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_VOWEL_MARKS = "\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
WORD = re.compile(rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]|[{_VOWEL_MARKS}])+")
"""In scripts without spaces, each character counts as a word."""
_CUES = "SUFLTHAOPD"  # Without one of these, a phrase is of no interest.
_LONGEST_STEM = 14


class _Node:
    """A phrase so far: its tag in each language that has it, and the words that can follow."""

    def __init__(self) -> None:
        self.tags: dict[str, str] = {}
        self.following: dict[str, _Node] = {}

    def after(self, word: str) -> list[_Node]:
        stems = [word[:length] + "*" for length in range(2, min(len(word), _LONGEST_STEM) + 1)]
        return [self.following[key] for key in (*stems, word) if key in self.following]


@cache
def _phrases() -> _Node:
    root = _Node()
    for language, named in lists().items():
        for name, entries in named.items():
            for entry in entries.split():
                words = WORD.findall(entry)
                if entry.endswith("*"):
                    words[-1] += "*"
                node = root
                for word in words:
                    node = node.following.setdefault(word, _Node())
                node.tags.setdefault(language, TAGS[name])
    return root


@lru_cache(maxsize=1 << 16)
def _opened_by(word: str) -> list[_Node]:
    return _phrases().after(word)


def lowered(text: str) -> str:
    return text.replace("İ", "i").lower()


def _never(word: str) -> bool:
    return False


def readings(phrase: str, is_repeated: Callable[[str], bool] = _never) -> Iterator[tuple[str, str]]:
    """The language and the tags of the phrase, for each language that has a cue in it.

    Languages are never mixed: "die" is an article only among German words. `is_repeated` says
    whether the text has a word, given in lower case, more than once.
    """
    words = WORD.findall(phrase)
    lower = [lowered(word) for word in words]
    known = [_longest_phrases(lower, at) for at in range(len(words))]
    cued = {code for found in known for code, (tag, _) in found.items() if tag in _CUES}
    for code in sorted(cued):
        stop = () if is_listed(code) else languages.language(code).stop
        tags, at = "", 0
        while at < len(words):
            if code in known[at]:
                tag, at = known[at][code]
            else:
                tag, at = "t" if lower[at] in stop else _unlisted(words[at], is_repeated), at + 1
            tags += tag
        yield code, tags


def opens_with(phrase: str, tags: str) -> bool:
    """Whether the first word, in any language, has one of these tags. It is quick to ask."""
    words = WORD.findall(lowered(phrase[:40]))
    return bool(words) and any(tag in tags for tag, _ in _longest_phrases(words, 0).values())


def is_listed(language: str) -> bool:
    """Whether the language has lists beyond its word for a summary."""
    return len(lists()[language]) > 1


def is_claim(word: str) -> bool:
    """Whether this word says something alone, as "Cancelled" and "Guilty" do."""
    tags = {tag for tag, _ in _longest_phrases([lowered(word)], 0).values()}
    return "C" in tags or _unlisted(word, _never) != "x"


def _longest_phrases(words: list[str], begin: int) -> dict[str, tuple[str, int]]:
    """By language, the tag and the end of the longest phrase that begins here."""
    found = {}
    nodes, end = _opened_by(words[begin]), begin + 1
    while nodes:
        for node in nodes:
            for code, tag in node.tags.items():
                found[code] = tag, end
        if end == len(words):
            break
        nodes = [longer for node in nodes if node.following for longer in node.after(words[end])]
        end += 1
    return found


def _unlisted(word: str, is_repeated: Callable[[str], bool]) -> str:
    if word[0].isdigit():
        return "n"
    if len(word) > 4 and lowered(word).endswith("ed"):
        return "C"
    if len(word) > 2 and is_repeated(lowered(word)):
        return "N" if word[0].isupper() else "r"
    return "x"
