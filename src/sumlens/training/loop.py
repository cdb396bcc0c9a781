"""The training loop. A step depends only on the seed and its number, so a killed run resumes.

AdamW, with a rate that rises over the first tenth of the steps and falls to zero by the last.
"""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import torch

from sumlens._support.progress import progress
from sumlens.errors import SumlensError
from sumlens.models.extractive.card import Check, Record
from sumlens.training import labels
from sumlens.training.task import Task

STATE = "checkpoint-state.pt"
_SAVE_SECONDS, _CHECK_STEPS = 120, 2000


class Loop:
    def __init__(self, task: Task[Any], record: Record, language: str, out: Path) -> None:
        self.task, self.record, self.language, self.out = task, record, language, out
        self.network = task.network
        self.weights = [weight for weight in self.network.parameters() if weight.requires_grad]
        self.optimizer = torch.optim.AdamW(self.weights, record.learning_rate, fused=True)
        self.step = 0
        self.losses: list[float] = []
        if (out / STATE).exists():
            self._restore()

    def run[E](
        self,
        training: Sequence[E],
        validation: Sequence[E],
        references: labels.References,
        tell: Callable[[str], None],
    ) -> None:
        """Train to the last step, and keep the weights whenever they validate best."""
        steps, size, saved = self.record.steps, self.record.batch_size, time.monotonic()
        batches = steps // self.record.epochs
        with progress("Training", steps) as advance:
            advance(self.step)
            while self.step < steps:
                epoch, at = divmod(self.step, batches)
                order = np.random.default_rng([self.record.seed, epoch]).permutation(len(training))
                self._learn([training[row] for row in order[at * size : (at + 1) * size]])
                due = at + 1 == batches or (at + 1) % _CHECK_STEPS == 0
                if due:
                    tell(self._validate(validation, references))
                if due or time.monotonic() - saved > _SAVE_SECONDS:
                    self._save()
                    saved = time.monotonic()
                advance(1)

    def _learn[E](self, batch: Sequence[E]) -> None:
        torch.manual_seed(int(np.random.default_rng([self.record.seed, self.step]).integers(2**62)))
        done = (self.step + 0.5) / self.record.steps
        rate = self.record.learning_rate * min(done / 0.1, (1 - done) / 0.9)
        self.optimizer.param_groups[0]["lr"] = rate
        self.network.train()
        self.optimizer.zero_grad()
        loss = 0.0
        for part in self.task.losses(batch):
            part.backward()
            loss += part.item()
        if not math.isfinite(loss):
            raise SumlensError(f"The loss is {loss}. Start over with a lower --learning-rate.")
        torch.nn.utils.clip_grad_norm_(self.weights, 1.0)
        self.optimizer.step()
        self.losses.append(loss)
        self.step += 1

    def _validate[E](self, examples: Sequence[E], references: labels.References) -> str:
        self.network.eval()
        summaries = [[summary] for summary in self.task.summaries(examples)]
        scores = np.concatenate(labels.rouge(summaries, references, self.language))
        check = Check(self.step, *np.round([np.mean(self.losses), *scores.mean(0)], 6).tolist())
        better = self.record.best is None or check.mean > self.record.best.mean
        best = check if better else self.record.best
        self.record = replace(self.record, best=best, checks=(*self.record.checks, check))
        self.losses = []
        if better:
            self.task.keep(self.out)
        line = f"Step {check.step:,} of {self.record.steps:,}: {check}"
        return f"{line}, kept" if better else line

    def _save(self) -> None:
        state = {
            "step": self.step,
            "losses": self.losses,
            "record": msgspec.to_builtins(self.record),
            "weights": self.weights,
            "optimizer": self.optimizer.state_dict(),
        }
        partial = (self.out / STATE).with_suffix(".part")
        try:
            torch.save(state, partial)
        except RuntimeError as error:  # What torch makes of a failed write.
            partial.unlink(missing_ok=True)
            raise OSError("its state could not be saved, as on a full disk") from error
        partial.replace(self.out / STATE)

    def _restore(self) -> None:
        state = torch.load(self.out / STATE, "cpu", weights_only=True)
        self.step, self.losses = state["step"], state["losses"]
        self.record = msgspec.convert(state["record"], Record)
        self.optimizer.load_state_dict(state["optimizer"])
        for weight, stored in zip(self.weights, state["weights"], strict=True):
            weight.data.copy_(stored)
