"""A local folder that a task needs, which a worker on another machine may have to be sent."""

import hashlib
import uuid
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from sumlens.errors import SumlensError

_THIS_PROCESS = uuid.uuid4()
received: dict[Folder, Path] = {}
"""On a worker, the folders that it was sent."""


@dataclass(frozen=True)
class Folder:
    path: Path
    digest: str
    """The hash of its files' names and content."""
    hashed_by: uuid.UUID = field(default=_THIS_PROCESS, compare=False)

    @classmethod
    def at(cls, path: Path) -> Self:
        whole = hashlib.sha256()
        for file in model_files(path):
            with file.open("rb") as content:
                whole.update(hashlib.file_digest(content, "sha256").digest())
            whole.update(file.relative_to(path).as_posix().encode() + b"\0")
        return cls(path, whole.hexdigest())

    def here(self) -> Path:
        """Where this process finds exactly that content."""
        if self in received:
            return received[self]
        if self.hashed_by == _THIS_PROCESS or (self.path.is_dir() and self.at(self.path) == self):
            return self.path
        raise MissingFolderError(self)


class MissingFolderError(SumlensError):
    """Its argument is the `Folder`. On a cluster, the client answers by sending that."""

    def __str__(self) -> str:
        return f"{self.args[0].path} has changed or is gone: start the run again."


def model_files(folder: Path) -> list[Path]:
    """A folder's files, less the hidden ones and what a trainer keeps in order to resume."""
    found = []
    for entry in sorted(folder.iterdir()):
        if not entry.name.startswith((".", "checkpoint-", "optimizer.")):
            found += model_files(entry) if entry.is_dir() else [entry]
    return found
