"""Zhong et al. (2020): the best whole summary among subsets of BertSumExt's best sentences.

models/extractive/matchsum.py has the model and its departures from the paper. The paper has no
budgets: here one fixes how many sentences the candidates have.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from sumlens.models.extractive.card import Architecture
from sumlens.summarizers.base import Summary
from sumlens.summarizers.budget import Budget
from sumlens.summarizers.trained.bertsumext import BertSumExt, loaded, take
from sumlens.text import Documents

if TYPE_CHECKING:
    from sumlens.models.extractive.ranking import ScoredSentence


class MatchSum(BertSumExt):
    architecture: ClassVar[Architecture] = "matchsum"

    @property
    def length(self) -> str:
        return str(self.setup.budget or f"about={self.sentences}")

    def choose(self, document: Documents, ranked: Sequence[ScoredSentence]) -> Summary:
        from sumlens.models.extractive.matchsum import Matcher, default_sizes

        budget, order = self.setup.budget, [sentence.position for sentence in ranked]
        sizes = (
            [len(take(document, order, budget).sentences)]
            if budget
            else default_sizes(self.sentences)
        )
        matcher = loaded(Matcher, self.model, self.hardware)
        best = matcher.choose(matcher.contest(document.sentences[0], ranked, sizes))
        order.sort(key=lambda position: position not in best)
        return take(document, order, budget or Budget(len(best)))
