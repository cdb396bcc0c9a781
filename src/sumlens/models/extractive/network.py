"""What both models are: an encoder and a head, built from a card and saved beside it."""

from pathlib import Path
from typing import Self

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from sumlens.errors import InputError
from sumlens.models.checkpoint import Checkpoint, first_line
from sumlens.models.extractive.card import ENCODER, WEIGHTS, Card, Stored
from sumlens.models.extractive.encoder import Encoder
from sumlens.models.loading import quiet


class Network(nn.Module):
    head: nn.Module

    def __init__(
        self, card: Card, encoder: Checkpoint, device: str, precision: str | None = None
    ) -> None:
        """With a `precision` for its encoder, it is only to be run."""
        super().__init__()
        self.card, self.device = card, torch.device(device)

    @classmethod
    def load(cls, stored: Stored, device: str, precision: str = "float32") -> Self:
        network = cls(stored.card, stored.encoder, device, precision)
        path = stored.files.folder() / WEIGHTS
        try:
            network.head.load_state_dict(load_file(path))
        except (OSError, RuntimeError, SafetensorError) as error:
            raise InputError(f"{path} does not fit its card: {first_line(error)}.") from error
        return network.eval()

    def save(self, folder: Path) -> None:
        """Write the weights that were trained."""
        (folder / WEIGHTS).write_bytes(save(self.head.state_dict()))
        if not self.card.frozen:
            encoder = self.get_submodule("encoder")
            assert isinstance(encoder, Encoder)
            with quiet():
                encoder.model.save_pretrained(folder / ENCODER)
                encoder.tokenizer.save_pretrained(folder / ENCODER)
