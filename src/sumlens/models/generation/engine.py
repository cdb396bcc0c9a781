"""Greedy and beam search in batches, from which a document leaves as soon as it ends.

Each document gets the tokens that `generate()` gives it alone. Only this one copy of the model is
changed: its attention (see memory.py) and, on a CPU, its linear layers (see linear.py).
"""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil, prod
from typing import Any, NamedTuple

import numpy as np
import psutil
import torch
from torch import Tensor

from sumlens._support.kernels import Ints
from sumlens.execution.threads import stop_if_abandoned
from sumlens.models.device import Hardware
from sumlens.models.generation import decoder, encoder_decoder
from sumlens.models.generation.beams import Rules, Search
from sumlens.models.generation.memory import Memory
from sumlens.models.linear import pack
from sumlens.models.workers import share_out

_MOST_BYTES = 4 * 2**30
"""For keys and values in main memory: a larger batch is no faster."""
_MOST_WORKERS = 4
"""More would queue for the interpreter's lock."""


class Written(NamedTuple):
    score: float
    """That of the best beam. Greedy search gives none that means anything."""
    ids: list[int]
    """With the prompt, as `generate()` gives them."""


class _Job(NamedTuple):
    rules: Rules
    source: list[int]
    """What the encoder reads, if there is one."""
    prompt: list[int]
    """What the decoder continues."""

    @property
    def past(self) -> int:
        """About how many keys the decoder has at the end. Beams share most of them."""
        written = self.rules.max_length - len(self.prompt)
        return len(self.prompt) + ceil(self.rules.num_beams / 2) * written


def can_run(config: Mapping[str, Any], chat: bool, rules: Rules | None) -> bool:
    if rules is None:
        return False
    if chat:
        return decoder.is_known(config)
    has_start = rules.decoder_start_token_id is not None
    return has_start and config["model_type"] in encoder_decoder.FAMILIES


class Engine:
    def __init__(self, model: Any, precision: str) -> None:
        """Takes `model` over: it serves nothing else afterwards."""
        self.model, self.device = model, model.device
        if self.device.type == "cpu":
            pack(model, Hardware("cpu", precision))
            for rest in [*model.parameters(), *model.buffers()]:
                # Copy them, so that the weights' file is unmapped.
                rest.data = rest.data.to(torch.float32, copy=True)
        self.like = torch.empty(0, dtype=model.dtype, device=self.device)
        self.has_encoder = model.config.is_encoder_decoder
        self.family = (encoder_decoder.EncoderDecoder if self.has_encoder else decoder.Decoder)(
            model
        )

    def generate(self, inputs: Sequence[list[int]], rules: Sequence[Rules]) -> list[Written]:
        """The rules may differ from input to input only in their lengths."""
        jobs = [
            _Job(rule, ids, [rule.decoder_start_token_id or 0])
            if self.has_encoder
            else _Job(rule, [], ids)
            for ids, rule in zip(inputs, rules, strict=True)
        ]
        slots = [len(job.source) + job.past for job in jobs]
        layers, heads, size, _ = self.family.shape
        room = self._room() // prod([layers, 2, heads, size, self.like.element_size()])
        threads = torch.get_num_threads()
        most = min(threads, max(1, room // max(slots)), len(jobs), _MOST_WORKERS)
        workers = max(count for count in range(1, most + 1) if threads % count == 0)
        if self.device.type != "cpu" or not self.has_encoder:
            workers = 1  # A decoder waits for its weights, which each worker would read anew.
        return share_out(
            lambda rows: self._finish([jobs[row] for row in rows]),
            list(_batches(slots, room, workers)),
            str(self.device),
            workers,
            threads // workers,
        )

    def _room(self) -> int:
        """The bytes for keys and values. Any other device than CUDA's shares main memory."""
        if self.device.type == "cuda":
            free = torch.cuda.mem_get_info(self.device)[0] + torch.cuda.memory_reserved(self.device)
            return (free - torch.cuda.memory_allocated(self.device)) // 2
        return int(min(_MOST_BYTES, psutil.virtual_memory().available // 2))

    def _finish(self, jobs: list[_Job]) -> list[Written]:
        rules = jobs[0].rules
        sources, prompts = [len(job.source) for job in jobs], [len(job.prompt) - 1 for job in jobs]
        past = max(job.past for job in jobs)
        memory = Memory(self.family.shape, self.like, rules.num_beams, sources, prompts, past)
        for row, job in enumerate(jobs):
            stop_if_abandoned()
            self.family.read(memory, row, job.source, job.prompt)
        going = searches = [Search(job.rules, job.prompt) for job in jobs]
        while going := [going[row] for row in memory.keep([not one.done for one in going])]:
            stop_if_abandoned()
            newest = [[beam[-1]] for search in going for beam in search.beams]
            parents = [search.parents for search in going]
            logits = self.family.step(memory, parents, torch.tensor(newest, device=self.device))
            scores = _scores(logits[:, 0].float(), going)
            top = scores.topk(min(rules.candidates, scores.shape[1]))
            best, tokens = (part.cpu().numpy() for part in top)
            for at, search in enumerate(going):
                rows = slice(at * rules.num_beams, (at + 1) * rules.num_beams)
                search.advance(best[rows], tokens[rows].tolist())
        return [Written(*search.finished[0]) for search in searches]


def _batches(slots: list[int], room: int, workers: int) -> Iterator[list[int]]:
    """The longest first, as many at once as fit. Each worker gets an even share of the lengths."""
    waiting = sorted(range(len(slots)), key=lambda row: -slots[row])
    while waiting:
        fit = max(workers, room // slots[waiting[0]])
        count = ceil(len(waiting) / ceil(len(waiting) / fit))
        yield from (waiting[first:count:workers] for first in range(min(workers, count)))
        del waiting[:count]


def _scores(logits: Tensor, searches: list[Search]) -> Tensor:
    """From a row for each beam, in place. Greedy search ranks by the logits themselves."""
    rules = searches[0].rules
    if rules.num_beams > 1:
        torch.log_softmax(logits, -1, out=logits)
    scores, penalty = logits.view(-1), rules.repetition_penalty
    beams = [(search, beam) for search in searches for beam in search.beams]

    def places(tokens: Sequence[Sequence[int] | Ints]) -> Tensor:
        rows = np.repeat(np.arange(len(tokens)), list(map(len, tokens)))
        found = rows * logits.shape[1] + np.concatenate(tokens, dtype=np.int64, casting="unsafe")
        return torch.tensor(found, device=logits.device)

    if penalty != 1:
        used = places([search.used(beam) for search, beam in beams])
        before = scores[used]
        scores[used] = torch.where(before < 0, before * penalty, before / penalty)
    scores.index_fill_(0, places([search.banned(beam) for search, beam in beams]), -torch.inf)
    return logits
