"""Speech as minutes quote it: without sounds, stutters and transcribers' marks.

Words are only dropped, never added or changed. Where the speaker broke off, or a word was not
heard, "…" stands.
"""

import re
from functools import cache

from sumlens.text.dialogue import label_of
from sumlens.text.languages import language
from sumlens.text.layout import is_ended
from sumlens.text.prose.sentences import starts_lower
from sumlens.text.prose.words import any_of, listed
from sumlens.text.splitting import Units, split_summaries
from sumlens.text.tokens import has_words

_MOST_BETWEEN = 3
"""Turns of others, after which a sentence may still go on."""
_START, _END = r"(?<![\w'’-])", r"(?![\w'’-])"
_WORD = r"[^\W\d_]+(?:['’][a-z]+)?"
_REPEAT = re.compile(rf"(?i){_START}({_WORD}(?: {_WORD}){{0,5}}?)(,| …| --?)? \1{_END}")
_STRAY_MARKS = re.compile(
    r"^[ ,.…]* |,(?= ?[,.?!](?!\w))|(?:(?<=[.?!])(?: ?[,…]| \.)+|(?<=\w\.)\.)(?= |$)"
)
_BREAK = re.compile(r"…|\.\.\.|—|–|--|@(?!\w)")  # The last stands for a word that was not heard.
_LAST_WORD = re.compile(r"(\w+)\W*$")

# These hold only for English.
_SPACE_BEFORE_MARK = re.compile(r"(?<![.?!]) (?=[,.:;?](?: |$)|'(?:s|re|ll|m|ve|d)\b)")
_SPACED_QUOTE = re.compile(r'" ([^"]*) "')
_SPELLED = re.compile(r"\b(?:[A-Z]_)+(?=s?\b)")
_STUB = r"(?<![\w'’.-])([b-z]|[CSTWcstw]h|[b-gp][lr]|s[pt]|^[B-HJ-Z])(?![\w'’.-])"
_FALSE_START = re.compile(rf"{_STUB} (?=(?i:\1)[a-z])")
_MISSPOKEN = re.compile(rf"{_STUB}|\b(?:the|an?) (?:the|an?|we|I|you|it|they|and|so)\b|\ba [aei]")
_RESTARTED_WORD = re.compile(rf"(?i){_START}([a-z]{{2,5}}) (?:\w+ ){{0,2}}\1[a-z]")


def fluent_turns(units: Units, code: str) -> Units:
    """Those that have words left."""
    found = []
    for who, unit in units:
        label = label_of(who + unit)
        if has_words(said := _fluent(speech_of(who + unit), code)):
            found.append((who, said if who else label + said))
    return found


def fluent_sentences(units: Units, code: str) -> Units:
    """Each sentence of each turn after its speaker, and without an opening "So" or "Okay"."""
    turns = [unit for _, unit in fluent_turns(_resumed(units), code)]
    lined = split_summaries(list(map(speech_of, turns)), code)
    return [
        ("", label_of(turn) + _cased_like(sentence, _openers(code).sub("", sentence)))
        for turn, sentences in zip(turns, lined, strict=True)
        for sentence in sentences.split("\n")
    ]


def is_broken(sentence: str, code: str) -> bool:
    """Whether the speaker broke off within it, at its end or, in English, within a word."""
    last = _LAST_WORD.search(sentence[-20:])
    if _BREAK.search(sentence) or (last and last[1] in listed("unfinished", code)):
        return True
    if code != "en":
        return False
    restarted = set(map(str.lower, _RESTARTED_WORD.findall(sentence))) - language(code).stop
    return bool(restarted or _MISSPOKEN.search(sentence))


def speech_of(turn: str) -> str:
    return turn.removeprefix(label_of(turn))


def _resumed(units: Units) -> Units:
    """A sentence that goes on after the others' "Yeah" is joined again. Chat has no such sign."""
    turns = [who + unit for who, unit in units]
    has_stops = 2 * sum(map(is_ended, turns)) > len(turns)
    for at in reversed(range(len(turns))):
        label, said = label_of(turns[at]), speech_of(turns[at])
        if not (has_stops and label and starts_lower(said)):
            continue
        earlier = range(max(0, at - _MOST_BETWEEN - 1), at)
        own = [before for before in earlier if turns[before].startswith(label)]
        if own and not is_ended(turns[own[-1]]):
            turns[own[-1]] += f" {said}"
            turns[at] = ""
    return [("", turn) for turn in turns]


def _fluent(said: str, code: str) -> str:
    def mark(found: re.Match[str]) -> str:
        return "…" if found[1].lower() in listed("gaps", code) else ""

    def sound(found: re.Match[str]) -> str:
        """In "we can, uh, go" both commas belong to the sound, but in "red, uh, blue" only one."""
        before = found.string[: found.start()].rpartition(" ")[2]
        comma = "," if found[0][0] == "," and before.lower() not in language(code).stop else ""
        return comma + _cased_like(found[0].lstrip(), found["next"])

    def repeat(found: re.Match[str]) -> str:
        """Not in "had had", "nous nous" or "a hundred, a hundred and ten"."""
        first = re.split("[ '’]", found[1].lower())[0]
        is_stutter = first in listed("stutters", code) and not found[1].lower().startswith("a ")
        return found[1] if is_stutter or found[2] == " …" else found[0]

    text = " ".join(_marks(code).sub(mark, said).split())
    text = _sounds(code).sub(sound, _spaced_as_usual(text) if code == "en" else text)
    if text != said:
        text = _STRAY_MARKS.sub("", text).strip()
    if code == "en" and not text.islower():  # Without capitals, "b" may be "plan B".
        text = _FALSE_START.sub("", text)
    while (shorter := _REPEAT.sub(repeat, text)) != text:
        text = shorter
    return _cased_like(said, text)


def _spaced_as_usual(text: str) -> str:
    """Corpora write "we 're off - line ." and "T_V_"."""
    closed, count = _SPACE_BEFORE_MARK.subn("", text)
    if count:
        closed = _SPACED_QUOTE.sub(r'"\1"', closed.replace(" - ", "-"))
    return _SPELLED.sub(lambda letters: letters[0].replace("_", "-").rstrip("-"), closed)


def _cased_like(original: str, text: str) -> str:
    """With a capital, if the words that were dropped had it."""
    bare = text.lstrip()
    if original[:1].isupper() and starts_lower(bare):
        return text.replace(bare[0], bare[0].upper(), 1)
    return text


@cache
def _marks(code: str) -> re.Pattern[str]:
    words = "|".join([*listed("gaps", code), *listed("noises", code)])
    return re.compile(rf"(?i)[\[{{(<]({words})(?: [\d:]+)?[\]}})>]")


@cache
def _sounds(code: str) -> re.Pattern[str]:
    """With the word that follows. "ER" is none, and "mm" may be millimetres."""
    sounds = listed("hesitations", code)
    sound = f"(?:{'|'.join([*sounds, *map(str.capitalize, sounds)])})"
    hesitation = rf",? ?{_START}(?<!\d )(?!mm(?![,-])){sound}(?:-{sound})*{_END},?"
    return re.compile(rf"(?:{hesitation}|, {any_of('asides', code)},)+(?P<next> ?\w*)")


@cache
def _openers(code: str) -> re.Pattern[str]:
    opener = rf"(?i:{any_of('openers', code)},?|{any_of('asides', code)},) "
    return re.compile(rf"^(?:{opener}(?!(?:many|much|far|long|over|under)\b))+(?=\w)")
