"""Our default: greedy cover of a text's most frequent terms, in the manner of SumBasic.

A term counts for more near the start of a text, in its conclusion, or where a query is answered.
A sentence counts for more where it stands on its own, reads as a statement and is not too long.
The constants were chosen on the validation sets of `benchmarks/summaries.py`.
"""

from dataclasses import replace
from itertools import chain, compress

import numpy as np

from sumlens._support.kernels import Bools, Floats, Ints, kernel
from sumlens._support.spec import flag
from sumlens.summarizers.base import Summary
from sumlens.summarizers.classical import minutes
from sumlens.summarizers.classical.relevance import relevance
from sumlens.summarizers.selection import Candidates, Extractive
from sumlens.text import Documents
from sumlens.text.languages import language
from sumlens.text.layout import ITEM, is_ended
from sumlens.text.prose.fluency import speech_of
from sumlens.text.prose.sentences import (
    has_lone_bracket,
    is_question,
    is_quotation,
    starts_lower,
)
from sumlens.text.prose.words import is_listed, opens_with, share_listed
from sumlens.text.terms import Terms
from sumlens.text.tokens import sums

_LONG_TEXT = 1500
"""Words of prose."""
_LONG_SENTENCE = 80
_TOKENS_A_WORD = {"zh": 1.6, "ja": 1.6}
"""There, each character is a token."""
_OPENING = 3
"""A sentence's first words."""
_MOST_GROWN = 10
_WORDS_A_SENTENCE = 25
_MOST_PASSES = 50
"""Later sentences are ranked at once, which keeps the time linear."""
_LISTS = "formal", "informal", "filler", "cues", "pointers", "formalities"
_NOT_FOUND = "no word of the query is in the source, so the whole was summarized"


class Gist(Extractive):
    keys = {"grow": flag}
    reads_query = True

    def summarize(self, documents: Documents) -> list[Summary]:
        candidates = self.candidates(documents)
        scorer = _Scorer(candidates)
        if self.setup.keys.get("grow") and not (self.setup.budget or self.setup.options.like):
            candidates.allowances[:] += scorer.further_sentences()
        summaries = candidates.select(scorer.scores())
        for row in np.flatnonzero(scorer.query.asked & ~scorer.query.answered):
            summaries[row] = replace(summaries[row], note=_NOT_FOUND)
        return summaries

    def candidates(self, documents: Documents) -> Candidates:
        main = documents.main
        if main.is_dialogue.any():
            main = minutes.Fluent(main.sources, main.language, fields=main.fields)
        return Candidates(main, self.setup.length, main.is_prose)

    def score(self, candidates: Candidates) -> Floats:
        return _Scorer(candidates).scores()


class _Scorer:
    def __init__(self, candidates: Candidates) -> None:
        self.candidates, self.documents = candidates, candidates.documents
        self.query = relevance(self.documents)
        self.lengths = candidates.lengths / _TOKENS_A_WORD.get(self.documents.language, 1)
        self.words = sums(self.lengths * candidates.offered, candidates.first)
        self.is_meeting = minutes.is_meeting(self.documents)
        self.is_report = (self.words > _LONG_TEXT) & ~self.is_meeting
        self.shares = share_listed(self.documents.tokens, *_LISTS)

    def further_sentences(self) -> Ints:
        """Two for each doubling of a long text, but one of a meeting. An answer needs none."""
        doublings = np.log2(np.maximum(self.words / _LONG_TEXT, 1))
        wanted = np.where(self.is_meeting, 1, 2) * doublings
        further = np.minimum(wanted, _MOST_GROWN - self.candidates.allowances)
        return np.where(self.query.answered, 0, further.astype(np.int64))

    def scores(self) -> Floats:
        candidates = self.candidates
        attention, bonus = self._by_position()
        if self.query.answered.any():
            answered = self.query.answered[candidates.owner]
            attention, bonus = np.where(answered, self._by_query(), (attention, bonus))
        values = self._values(attention)
        return _greedy(
            self.documents.terms,
            candidates.first,
            values,
            bonus * self._readability(values) / self._price(),
            self._repetition(),
            candidates.eligible,
            candidates.costs,
            candidates.allowances,
        )

    def _by_position(self) -> tuple[Floats, Floats]:
        """For each sentence, how much its terms count, and how much it counts itself."""
        candidates, owner = self.candidates, self.candidates.owner
        earlier: Ints = np.cumsum(candidates.offered) - candidates.offered
        earlier -= earlier[candidates.first[owner]]
        later = np.maximum(candidates.sizes[owner] - earlier - 1, 0)

        # A meeting opens with greetings, but a paper or an entry with what it is about.
        opening = np.select([self.is_meeting, self.is_report], [0, 0.7], 1)[owner]
        # The end counts where it concludes, and not where it is one more detail.
        late_cues = candidates.offered & (later < 12) & (self.shares["cues"] > 0)
        concludes = (self.is_report & (sums(late_cues, candidates.first) > 0))[owner]
        closing = np.where(concludes, np.exp(-later / 4), 0)

        bonus = 1 + opening * np.exp(-earlier / 4) + 0.3 * closing
        bonus[(earlier == 0) & self.is_report[owner]] *= 1.3
        start = np.where(self.is_meeting[owner], 0, np.exp(-earlier / 8))
        return 1 + 3 * (start + closing), bonus

    def _by_query(self) -> tuple[Floats, Floats]:
        """The same, for a query. A written answer repeats its words, a spoken one follows them."""
        query = self.query
        speaker = np.where(query.speaker, 2, 1)
        in_speech = query.passage**0.25 * (1 + 0.3 * query.sentence)
        in_writing = query.passage * (1 + 2 * query.sentence)
        bonus = np.where(self.documents.is_spoken, in_speech, in_writing)
        return speaker * query.passage**4, speaker * bonus

    def _values(self, attention: Floats) -> Floats:
        """Each term's worth. In a meeting the most frequent ones are "use", "make" and the like."""
        terms, tokens = self.documents.terms, self.documents.tokens
        values = np.zeros(terms.first_term[-1])
        values += np.bincount(terms.term, attention[terms.sentence], len(values))
        if self.is_meeting.any():
            common = is_listed(tokens.words, self.documents.language, "common", "procedure")
            if self.documents.language == "en":  # Broken words, and those spelled out.
                common |= tokens.ends - tokens.begins == 1
            common &= np.repeat(self.is_meeting, tokens.lengths) & (terms.of_word >= 0)
            values[terms.of_word[common]] = 0
        if self.documents.language != "en":  # Passages in English would win by their "the".
            english = replace(tokens, language=language("en")).stop
            values[terms.of_word[english & (terms.of_word >= 0)]] = 0
        return values

    def _price(self) -> Floats:
        """Of each sentence's length. A longer text is worth longer sentences."""
        lengths, owner = self.lengths, self.candidates.owner
        if self.candidates.budget.words:
            price, too_long = (lengths + 10.0) ** 0.75, np.full(len(lengths), _LONG_SENTENCE)
        else:
            price = (lengths + 30.0) ** np.where(self.is_meeting[owner], 0.25, 0.5)
            too_long = np.clip(1.7 * np.sqrt(self.words), 20, _LONG_SENTENCE)[owner]
        return np.asarray(price * (1 + (lengths / too_long) ** 4))

    def _readability(self, values: Floats) -> Floats:
        tokens, spoken = self.documents.tokens, self.documents.is_spoken
        texts = list(chain.from_iterable(self.documents.sentences))
        said = list(map(speech_of, compress(texts, spoken)))
        shares = self.shares
        register = shares["formal"] - shares["informal"] / 2
        register = np.where(spoken, 3.5 * (register - shares["filler"]), 1.3 * register)
        symbols = self.documents.counts.symbols / np.maximum(self.candidates.lengths, 1)
        readability: Floats = np.exp(register - 0.7 * np.where(spoken, 0, symbols))
        clutter = np.where(spoken, 0, self.documents.counts.clutter)
        readability /= 1 + 0.2 * clutter
        leans = opens_with(tokens, "leaning") | opens_with(tokens, "anaphors", _OPENING)
        leans &= ~opens_with(tokens, "itself", _OPENING)
        for applies, factor in (
            (shares["cues"] > 0, 1.4),
            (shares["pointers"] > 0, 0.7),
            (shares["formalities"] > 0, 0.3),
            (leans, 0.7),
            # The sentences of a long text are taken far apart.
            (leans & self.is_report[self.candidates.owner], 0.6),
            (np.fromiter(map(is_quotation, texts), bool), 0.7),
            (np.fromiter(map(ITEM.match, texts), bool), 0.7),
            (np.fromiter(map(is_question, texts), bool), 0.85),
            (np.fromiter(map(has_lone_bracket, texts), bool) & ~spoken, 0.5),
        ):
            readability[applies] *= factor
        # A turn that another speaker cut short, and its sequel.
        breaks = np.zeros(len(texts))
        breaks[spoken] = [(not is_ended(text)) + starts_lower(text) for text in said]
        has_choice = (self.is_meeting & ~self.query.answered)[self.candidates.owner]
        readability *= np.where(has_choice, 0.005, 0.7) ** breaks
        if self.is_meeting.any():
            fit = np.ones(len(texts))
            fit[spoken] = minutes.stands_alone(said, self.documents.language)
            in_minutes = fit * minutes.on_the_subject(self.candidates, values)
            # An answer must take what there is.
            in_meeting = self.is_meeting[self.candidates.owner]
            readability *= np.select([has_choice, in_meeting], [in_minutes, fit**0.15], 1)
        return readability

    def _repetition(self) -> Floats:
        """The share of its worth that a term keeps once taken. An abstract repeats its main terms
        more than a few highlights do, and the minutes of a meeting go from topic to topic."""
        sentences = self.candidates.allowances.astype(float)
        if self.candidates.budget.words:
            sentences /= _WORDS_A_SENTENCE
        kept: Floats = np.clip((sentences - 2) / 5, 0.2, np.where(self.is_meeting, 0.5, 0.8))
        return kept


@kernel
def _greedy(
    terms: Terms,
    first: Ints,
    values: Floats,
    factors: Floats,
    kept: Floats,
    eligible: Bools,
    costs: Ints,
    allowances: Ints,
) -> Floats:
    """Take the best sentence, cut its terms' values to the share `kept`, and so on.

    A sentence that is taken scores above 1, and earlier ones higher. The others score below 1.
    """
    rows, term, scores = terms.rows, terms.term, np.zeros(first[-1])
    for document in range(len(first) - 1):
        spent = 0
        for step in range(_MOST_PASSES):
            pick, best = -1, -1.0
            for line in range(first[document], first[document + 1]):
                if eligible[line] and scores[line] < 1:
                    gain = 0.0
                    for at in range(rows[line], rows[line + 1]):
                        gain += values[term[at]]
                    gain *= factors[line]
                    scores[line] = gain / (1 + gain)
                    if gain > best * (1 + 1e-9):
                        pick, best = line, gain
            if pick < 0:
                break
            scores[pick] = 1 + _MOST_PASSES - step
            spent += costs[pick]
            if spent >= allowances[document]:
                break
            for at in range(rows[pick], rows[pick + 1]):
                values[term[at]] *= kept[document]
    return scores
