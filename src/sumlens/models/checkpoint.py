"""A model's files at one exact version, on the Hugging Face hub or in a folder.

Nothing here imports torch or transformers, so a run whose results are cached needs neither.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from logging import ERROR
from pathlib import Path
from typing import Any

from sumlens.errors import InputError, SumlensError, require
from sumlens.execution.folders import Folder
from sumlens.models.unfinished import check_finished

_SETTINGS = ["*.json", "*.txt", "*.model", "*.spm", "*.jinja"]
_WEIGHTS = ["*.safetensors", "*pytorch_model*.bin"]
"""By preference: the second kind is downloaded only where the first is absent."""
_UNUSED = ["onnx/*", "openvino/*", "coreml/*", "original/*", "checkpoint-*", "consolidated*"]


@dataclass(frozen=True)
class Checkpoint:
    name: str
    """The hub name, or the last part of the folder's path."""
    revision: str
    """The hub commit, or a hash of the folder's content."""
    path: Path | None = None
    """The folder, for a model that is not from the hub."""
    _local: Folder | None = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_local", self.path and Folder(self.path, self.revision))

    def __str__(self) -> str:
        return f"{self.name}@{self.revision[:12]}"

    def folder(self) -> Path:
        """Where all the files are, after downloading those that are missing."""
        return self._local.here() if self._local else _download(self.name, self.revision)

    def file(self, name: str) -> Path:
        """Where one of the small files is, if the model has it. No weights are downloaded."""
        if self._local:
            return self._local.here() / name
        return _fetch(self.name, self.revision, *_SETTINGS) / name

    def settings(self, file: str) -> dict[str, Any]:
        """One of the model's JSON files, or {} if it has none."""
        path = self.file(file)
        try:
            return dict(json.loads(path.read_bytes())) if path.exists() else {}
        except (ValueError, TypeError) as error:
            raise InputError(f"{path} is not a JSON object: {error}.") from error


def resolve(name: str, revision: str | None = None) -> Checkpoint:
    """Pin a folder or a hub name to its exact version, or say why the model cannot be had.

    Without `revision`, a model that is already downloaded is taken as it is, with no network.
    """
    for module in ("torch", "transformers"):
        require(module, "neural", f"The model {name}")
    path = Path(name).expanduser()
    check_finished(path)
    if _has_weights(path):
        if revision is not None:
            raise InputError(f"{name} is a folder, so it takes no revision.")
        folder = Folder.at(path.resolve())
        return Checkpoint(folder.path.name, folder.digest, folder.path)
    if path.exists() or name.startswith((".", "/", "~")):
        raise InputError(f"{name} is not a folder with a model's weights (such as *.safetensors).")
    return Checkpoint(name, _commit(name, revision))


def _has_weights(folder: Path) -> bool:
    return any(any(folder.glob(pattern)) for pattern in _WEIGHTS)


def _commit(name: str, revision: str | None) -> str:
    from huggingface_hub import HfApi, snapshot_download
    from huggingface_hub.errors import LocalEntryNotFoundError

    with _hub(name):
        try:
            held = Path(
                snapshot_download(name, revision=revision, allow_patterns=[], local_files_only=True)
            )
        except LocalEntryNotFoundError:
            held = None
        if held and _has_weights(held):
            return (
                HfApi().resolve_revision(name, revision=revision).resolved
                if revision
                else held.name
            )
        model = HfApi().model_info(name, revision=revision, timeout=30)
    files = [Path(file.rfilename) for file in model.siblings or []]
    if not any(file.match(pattern) for file in files for pattern in _WEIGHTS):
        raise InputError(f"{name} has no PyTorch weights on the hub.")
    # This records the commit for later runs, and fails now for a model that is gated.
    return _fetch(name, revision or "main", *_SETTINGS).name


@cache
def _download(name: str, commit: str) -> Path:
    for weights in _WEIGHTS:
        if _has_weights(folder := _fetch(name, commit, *_SETTINGS, weights)):
            return folder
    raise SumlensError(f"The weights of {name} are not downloaded, and the hub cannot be reached.")


@cache
def _fetch(name: str, revision: str, *patterns: str) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import IncompleteSnapshotError

    with _hub(name):
        try:
            return Path(
                snapshot_download(
                    name, revision=revision, allow_patterns=list(patterns), ignore_patterns=_UNUSED
                )
            )
        except IncompleteSnapshotError as error:
            # Offline, with a copy that another library made of just the files that it loads.
            if _has_weights(Path(error.snapshot_path)):
                return Path(error.snapshot_path)
            raise


@contextmanager
def _hub(name: str) -> Iterator[None]:
    """Keep the hub's client quiet, and turn its errors into one line."""
    from huggingface_hub import errors, utils
    from huggingface_hub.utils.tqdm import disable_progress_bars

    level = utils.logging.get_verbosity()
    utils.logging.set_verbosity(ERROR)
    try:
        with disable_progress_bars():
            yield
    except errors.RevisionNotFoundError as error:
        raise InputError(f"The model {name} has no such revision.") from error
    except errors.GatedRepoError as error:
        raise InputError(f"{name} is gated: accept its terms and run `hf auth login`.") from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise InputError(
            f"{name} is neither a folder nor a model on the hub. If private, run `hf auth login`."
        ) from error
    except Exception as error:  # The client lets its HTTP library's own errors through.
        raise SumlensError(
            f"Cannot download the model {name} ({first_line(error)}). "
            "Check the name and the network, or give a folder that holds the model."
        ) from error
    finally:
        utils.logging.set_verbosity(level)


def first_line(error: BaseException) -> str:
    """The start of a library's long message."""
    return (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".: ")
