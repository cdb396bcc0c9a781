"""sumlens train"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from sumlens._support.terminal import tell
from sumlens.cli.flags import FLAT
from sumlens.errors import require
from sumlens.options import Reading
from sumlens.training.recipe import Recipe, Trainable


def train(
    system: Trainable,
    data: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    /,
    *,
    out: Path,
    recipe: Annotated[Recipe, FLAT] = Recipe(),  # noqa: B008 (it is frozen)
    reading: Annotated[Reading, FLAT] = Reading(),
) -> None:
    """Train BertSumExt, MatchSum or T5 on your data.

    Parameters
    ----------
    system
        Which to train. With --model, t5 is any encoder-decoder, such as BART.
    data
        Sources with references: a file or folder; or cnndm, xsum or an hf:// data set, of which
        the train split is read unless --split is given.
    out
        The new model's folder. If a run was stopped, the same command resumes it.
    """
    require("torch", "neural", "Training")
    from sumlens.training.train import train

    card = train(system, data, out, recipe, reading, lambda line: tell("train", line))
    print(f"Saved {system}:{out} with {card.training and card.training.best}.")
