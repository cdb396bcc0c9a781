"""Which sentences of a meeting its minutes could quote."""

import re
from functools import cached_property

import numpy as np

from sumlens._support.kernels import Bools, Floats
from sumlens.summarizers.selection import Candidates
from sumlens.text import Documents, tokenize
from sumlens.text.characters import CLASSES, LOWER
from sumlens.text.prose.fluency import fluent_sentences, fluent_turns, is_broken
from sumlens.text.prose.words import count_listed, opens_with
from sumlens.text.splitting import Units, spoken
from sumlens.text.tokens import Tokens, sums

_SHORTEST_MEETING = 2000
"""Characters. A shorter dialogue has no sentences to spare."""
_PAST = re.compile(r" [a-z]+ed ")
_LISTS = "procedure", "proposals", "personal", "vague", "verbs", "interjections", "hesitations"


class Fluent(Documents):
    """Documents whose dialogues read fluently. Those of a meeting are cut into sentences."""

    @cached_property
    def turns(self) -> list[Units]:
        return [
            (fluent_sentences if len(source) >= _SHORTEST_MEETING else fluent_turns)(
                spoken(source, self.language), self.language
            )
            for source in self.sources
        ]


def is_meeting(documents: Documents) -> Bools:
    sizes = np.array(list(map(len, documents.sources)))
    found: Bools = documents.is_dialogue & (sizes >= _SHORTEST_MEETING)
    return found


def stands_alone(said: list[str], language: str) -> Floats:
    """For each spoken sentence, how well it reads without those around it, from 0 to 1."""
    tokens = tokenize([text or " " for text in said], language)
    lengths, counts = np.diff(tokens.lines), count_listed(tokens, *_LISTS)
    faults = _repeats(tokens) + counts["hesitations"]
    fit: Floats = 0.02**faults * 0.55 ** counts["personal"] * 0.8 ** counts["vague"]
    fit *= np.minimum(lengths / 16, 1) / (1 + (lengths / 48) ** 6)
    fit *= 0.92 ** np.array([text.count(",") for text in said])
    openings = tokenize(list(map(_opening, said)), language)
    for applies, factor in (
        ([is_broken(text, language) for text in said], 0.002),
        (["?" in text or text.count('"') % 2 == 1 for text in said], 0.02),
        (opens_with(tokens, "leaning") | opens_with(tokens, "dependent"), 0.05),
        (opens_with(tokens, "anaphors", 2), 0.2),
        (counts["interjections"] > 0, 0.3),
        (counts["procedure"] > 0, 0.05),
        (count_listed(openings, "verbs")["verbs"] == 0, 0.3),
        ((counts["verbs"] == 0) & [not _PAST.search(text) for text in said], 0.05),
        (counts["proposals"] == 0, 0.4),
    ):
        fit[applies] *= factor
    return fit


def on_the_subject(candidates: Candidates, values: Floats) -> Floats:
    """For each sentence, how far it keeps to the words that recur throughout its meeting.

    Small talk has words of its own, and so has a sentence that was misspoken or misheard.
    """
    terms, tokens = candidates.documents.terms, candidates.tokens
    tenth = 10 * candidates.position // np.diff(candidates.first)[candidates.owner]
    seen = np.zeros((terms.first_term[-1], 10))
    seen[terms.term, tenth[terms.sentence]] = 1
    telling = values[terms.term] > 0
    count = sums(telling, terms.rows)
    spread = sums(np.log(seen.sum(axis=1)[terms.term]) * telling, terms.rows) / (count + 2)
    is_rare = np.append((terms.frequency < 3) & (values > 0), False)[terms.of_word]
    is_lower = CLASSES[tokens.codes[tokens.begins]] == LOWER
    is_stub = is_rare & is_lower & (tokens.ends - tokens.begins < 4)  # Such as "qui".
    weight: Floats = np.exp(2 * spread) * np.minimum(count / 8, 1) ** 2
    weight *= 0.02 ** sums(is_stub, tokens.lines)
    # The greedy cover wears the main terms down, and would then turn to any fluent aside.
    weight *= (sums(values[terms.term], terms.rows) / (tokens.lengths[candidates.owner] + 1)) ** 1.5
    return weight


def _repeats(tokens: Tokens) -> Floats:
    """For each line, the words that are one of the two before them, as in "it is it is"."""
    words = tokens.words
    place = np.arange(len(words)) - np.repeat(tokens.lines[:-1], np.diff(tokens.lines))
    repeated = [(words == np.roll(words, back)) & (place >= back) for back in (1, 2)]
    return sums(repeated[0] | repeated[1], tokens.lines)


def _opening(sentence: str) -> str:
    """The words within which a plain statement has come to its verb."""
    return " ".join(sentence.partition(",")[0].split()[:9]) or " "
