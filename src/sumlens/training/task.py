"""What training needs of each model."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path

from torch import Tensor, nn

from sumlens.text import Documents


class Task[E](ABC):
    network: nn.Module
    batch_size: int
    learning_rate: float
    """These two hold where the recipe gives none."""

    @abstractmethod
    def examples(self, documents: Documents) -> list[E]:
        """One a document, each of which has a word and a reference."""

    @abstractmethod
    def losses(self, batch: Sequence[E]) -> Iterator[Tensor]:
        """The batch's loss, in parts that add up to it. Only one is in memory at a time."""

    @abstractmethod
    def summaries(self, examples: Sequence[E]) -> list[str]: ...

    @abstractmethod
    def keep(self, out: Path) -> None:
        """Write the weights as they are now, in place of those that were kept before."""

    def begin(self, out: Path) -> None:  # noqa: B027
        """Write the files that training does not change."""

    def finish(self, out: Path) -> None:  # noqa: B027
        """Put the weights that were kept where the model is read from."""
