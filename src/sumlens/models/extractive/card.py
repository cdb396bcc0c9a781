"""The stored form of a model: a folder with a JSON card and safetensors. No torch is needed.

docs/training.md describes the format. Raise `FORMAT` with any change that would make a stored
model score differently, the features included, and keep reading the earlier ones.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from sumlens.errors import InputError
from sumlens.models.checkpoint import Checkpoint, resolve
from sumlens.models.unfinished import check_finished
from sumlens.options import LIKE

FORMAT = 2
"""The newest. A model that has no need of it is written in format 1."""
CARD, WEIGHTS, ENCODER, EXTRACTOR = "card.json", "head.safetensors", "encoder", "bertsumext"
Architecture = Literal["bertsumext", "matchsum"]


@dataclass(frozen=True)
class Shape:
    """The sizes of the layers above the encoder."""

    width: int
    feed_forward: int
    heads: int = 8
    layers: int = 2


@dataclass(frozen=True)
class Check:
    """A validation: the mean training loss since the last one, and ROUGE F1."""

    step: int
    loss: float
    rouge1: float
    rouge2: float
    rougeLsum: float  # noqa: N815

    @property
    def mean(self) -> float:
        return (self.rouge1 + self.rouge2 + self.rougeLsum) / 3

    def __str__(self) -> str:
        scores = (f"{100 * score:.2f}" for score in (self.rouge1, self.rouge2, self.rougeLsum))
        return f"loss {self.loss:.4f}, validation ROUGE-1/-2/-Lsum {'/'.join(scores)}"


@dataclass(frozen=True, kw_only=True)
class Record:
    """How a model was trained."""

    data: str
    documents: int
    validation: str
    validation_documents: int
    seed: int
    epochs: int
    batch_size: int
    learning_rate: float
    steps: int
    """As planned: a run that was stopped has fewer in `checks`."""
    best: Check | None = None
    """The validation of the weights that were kept."""
    checks: tuple[Check, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Card:
    format: int = 1
    architecture: Architecture
    encoder: str
    revision: str
    frozen: bool
    """Whether this is the small kind, whose encoder is left as it was, or the papers' kind."""
    window: int
    """How many tokens are read at once."""
    shape: Shape | None
    sentences: int
    """The length of a summary where the user gives none."""
    language: str = "en"
    training: Record | None = None
    converted_from: str | None = None

    @property
    def reads_marks(self) -> bool:
        """Whether a sentence's vector is its [CLS], as in the paper, or its tokens' mean.

        In an encoder such as MiniLM, a window's [CLS] vectors are all alike, and thousands of
        documents do not teach it otherwise: the model then learns only positions.
        """
        return not self.frozen and self.format == 1

    def write(self, folder: Path) -> None:
        (folder / CARD).write_bytes(msgspec.json.format(msgspec.json.encode(self)) + b"\n")


@dataclass(frozen=True)
class Stored:
    """A model on disk."""

    files: Checkpoint
    card: Card

    @property
    def encoder(self) -> Checkpoint:
        folder = self.files.folder() / ENCODER
        if folder.is_dir():
            return Checkpoint(self.card.encoder, self.files.revision, folder)
        return Checkpoint(self.card.encoder, self.card.revision)

    def extractor(self) -> Stored:
        """This BertSumExt, or the one whose sentences this MatchSum chooses among."""
        if self.card.architecture == "bertsumext":
            return self
        return _open(self.files.folder() / EXTRACTOR)


def find(name: str) -> Stored:
    """The default weights of a data set, or else the model in the folder `name`."""
    folder = Path(__file__).parent / "weights" / name if name in LIKE else Path(name).expanduser()
    check_finished(folder)
    stored = _open(folder)
    record = stored.card.training
    if record and record.checks and record.checks[-1].step < record.steps:
        raise InputError(
            f"{folder} is a copy of a run that stopped after step {record.checks[-1].step:,} of "
            f"{record.steps:,}. Resume that run in its own folder, or train again."
        )
    return stored


def _open(folder: Path) -> Stored:
    path = folder.absolute() / CARD
    try:
        fields = msgspec.json.decode(path.read_bytes(), type=dict)
        if fields.get("format") not in range(1, FORMAT + 1):
            raise InputError(
                f"{path} has format {fields.get('format')}, and this Sumlens reads up to "
                f"{FORMAT}. Upgrade Sumlens."
            )
        card = msgspec.convert(fields, Card)
    except OSError as error:
        raise InputError(
            f"{folder} has no {CARD}. Name {' or '.join(LIKE)}, or a folder that "
            "`sumlens train` or `sumlens convert` wrote."
        ) from error
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is not a model card: {error}.") from error
    return Stored(resolve(str(path.parent)), card)
