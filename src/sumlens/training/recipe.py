"""The options of training: each field is a flag, and its docstring the flag's help."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from sumlens.errors import InputError, unknown
from sumlens.options import AUTO, LIKE

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
T5 = "google-t5/t5-base"
Trainable = Literal["bertsumext", "matchsum", "t5"]
_EXTRACTORS = ("bertsumext", "matchsum")
_ONLY_FOR = {
    "model": ("t5",),
    "extractor": ("matchsum",),
    **dict.fromkeys(["encoder", "fine_tune", "like", "sentences"], _EXTRACTORS),
}


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How to train."""

    validation: str | None = None
    """The data that picks the best checkpoint; without it, a tenth of DATA (1,000 at most)."""
    model: str | None = None
    """For t5: the encoder-decoder to start from, as a hub name or a folder; else t5-base."""
    encoder: str | None = None
    """For an extractor: a BERT-family model, as a hub name or a folder; else all-MiniLM-L6-v2."""
    fine_tune: bool = False
    """Train an extractor's encoder too, as the papers do. It wants a GPU."""
    extractor: str | None = None
    """For matchsum: the folder of the BertSumExt that proposes sentences; else the default one."""
    like: str | None = None
    """For an extractor: the summary length of a data set: cnndm or xsum."""
    sentences: int | None = None
    """For an extractor: the length of its summaries; 3, or that of --extractor, unless given."""
    language: str = AUTO
    """The language code, for sentence rules, stop words and stems; auto tells it from the text."""
    epochs: int = 4
    """Passes over the data."""
    batch_size: int | None = None
    """Documents a step: 32; with --fine-tune 8 for bertsumext and 2 for matchsum; 8 for t5."""
    learning_rate: float | None = None
    """The peak rate: 0.003; 0.00002 with --fine-tune; 0.0003 for a T5, 0.00003 for other models."""
    limit: int | None = None
    """Use the first N documents of DATA."""
    seed: int = 0
    """The seed of the first weights, the order of documents, dropout and the held-out part."""
    device: str | None = None
    """cpu, cuda, cuda:1 and so on; a GPU where there is one."""
    no_cache: bool = False
    """Neither read nor write the cache of sentence vectors."""

    def __post_init__(self) -> None:
        for name in ("sentences", "epochs", "batch_size", "learning_rate", "limit"):
            if (value := getattr(self, name)) is not None and not 0 < value < math.inf:
                raise InputError(f"--{name.replace('_', '-')} must be above 0, not {value}.")
        if self.seed < 0:
            raise InputError(f"--seed must be 0 or more, not {self.seed}.")
        if self.like is not None and self.like not in LIKE:
            raise unknown("data set for --like:", self.like, LIKE)

    def check_for(self, architecture: Trainable) -> None:
        if architecture not in get_args(Trainable):
            raise unknown("model", architecture, get_args(Trainable))
        for name, users in _ONLY_FOR.items():
            if getattr(self, name) and architecture not in users:
                flag = f"--{name.replace('_', '-')}"
                advice = "Drop it."
                if name in ("model", "encoder"):
                    advice = f"Give {'--encoder' if name == 'model' else '--model'} instead."
                raise InputError(f"{flag} is for {' and '.join(users)}. {advice}")
        if architecture == "matchsum" and self.encoder and not self.fine_tune:
            raise InputError(
                "Without --fine-tune, matchsum reads its extractor's encoder. "
                "Add --fine-tune, or give --encoder when training the bertsumext."
            )
