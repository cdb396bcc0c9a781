"""Beam search for one document, making every choice as transformers' `generate()` makes it.

It sees only each beam's few best tokens, so the arithmetic over the vocabulary stays in one batch.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from sumlens._support.kernels import Ints


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The generation settings that this search knows, with transformers' names and defaults.

    The lengths count the prompt, which for an encoder-decoder is its start token.
    """

    eos_token_id: Sequence[int]
    max_length: int
    decoder_start_token_id: int | None = None
    min_length: int = 0
    num_beams: int = 1
    length_penalty: float = 1.0
    early_stopping: bool | str = False
    no_repeat_ngram_size: int = 0
    repetition_penalty: float = 1.0
    forced_bos_token_id: int | None = None
    forced_eos_token_id: int | None = None

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Rules | None:
        """None where the settings ask for anything else."""
        used = {k: v for k, v in settings.items() if k not in ("bos_token_id", "pad_token_id")}
        ends = used.pop("eos_token_id", None)
        ends = ends if isinstance(ends, list) else [ends]
        ids = [*ends, *(value for key, value in used.items() if key.endswith("_id"))]
        known = used.keys() <= {field.name for field in fields(cls)}
        return cls(eos_token_id=ends, **used) if known and set(map(type, ids)) == {int} else None

    @property
    def candidates(self) -> int:
        """So many tokens a step leave enough beams going, even if every kind of end is chosen."""
        return (1 + len(self.eos_token_id)) * self.num_beams


class Search:
    def __init__(self, rules: Rules, prompt: list[int]) -> None:
        self.rules, self.prompt = rules, prompt
        self._in_prompt = np.unique(prompt)
        self.beams = [prompt] * rules.num_beams
        # The beams start alike, so only the first may win.
        self.scores = np.array([0] + [-1e9] * (rules.num_beams - 1), np.float32)
        self.parents = [0] * rules.num_beams
        """For each beam, the one of the step before that it continues."""
        self.finished: list[tuple[float, list[int]]] = []
        """Scores and their tokens, the best first."""
        self.done = False

    def used(self, beam: list[int]) -> Ints:
        """The tokens that a repetition penalty lowers."""
        return np.append(self._in_prompt, beam[len(self.prompt) - 1 :])

    def banned(self, beam: list[int]) -> list[int]:
        """The tokens that may not follow."""
        tokens = list(self.rules.eos_token_id) if len(beam) < self.rules.min_length else []
        size = self.rules.no_repeat_ngram_size
        if size < 2:
            return tokens + beam if size else tokens
        # Only the few earlier places of the last token can end an n-gram's start.
        start, end = beam[1 - size :], 0
        while (end := beam.index(beam[-1], end) + 1) < len(beam):
            if beam[max(0, end + 1 - size) : end] == start:
                tokens.append(beam[end])
        return tokens

    def advance(self, log_probs: np.ndarray, tokens: Sequence[Sequence[int]]) -> None:
        """Take one step, given for each beam its best allowed `rules.candidates`."""
        rules, width = self.rules, self.rules.num_beams
        length = len(self.beams[0]) + 1
        last = length >= rules.max_length
        if (forced := self._forced(length, last)) is not None:
            log_probs, tokens = np.zeros((width, 1), np.float32), [[forced]] * width
        totals = (log_probs + self.scores[:, None]).ravel()

        going: list[tuple[int, np.float32, list[int]]] = []
        for rank, at in enumerate((-totals).argsort(kind="stable")[: rules.candidates].tolist()):
            parent, choice = divmod(at, log_probs.shape[1])
            beam = [*self.beams[parent], tokens[parent][choice]]
            if not last and beam[-1] not in rules.eos_token_id:
                going.append((parent, totals[at], beam))
                if len(going) == width:
                    break
            elif rank < width:
                self.finished.append((self._penalized(totals[at], length), beam))
        self.finished = sorted(self.finished, key=lambda pair: -pair[0])[:width]

        if len(going) < width or self._settled(going[0][1], length):
            self.done = True
        else:
            self.parents, scores, self.beams = map(list, zip(*going, strict=True))
            self.scores = np.array(scores, np.float32)

    def _penalized(self, score: np.float32, length: int) -> float:
        return float(score / (length - len(self.prompt)) ** self.rules.length_penalty)

    def _forced(self, length: int, last: bool) -> int | None:
        if last and self.rules.forced_eos_token_id is not None:
            return self.rules.forced_eos_token_id
        return self.rules.forced_bos_token_id if length == 2 else None

    def _settled(self, best_going: np.float32, length: int) -> bool:
        rules = self.rules
        if len(self.finished) < rules.num_beams:
            return False
        if rules.early_stopping is True or rules.num_beams == 1:
            return True
        if rules.early_stopping == "never" and rules.length_penalty > 0:
            length = rules.max_length
        return self._penalized(best_going, length) <= self.finished[-1][0]
