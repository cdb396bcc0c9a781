"""Models and tokenizers from a checkpoint: quietly, once a process, and with no remote code."""

import re
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache, wraps
from logging import CRITICAL
from typing import Any, cast

import torch
import transformers
from tokenizers import Regex, models, pre_tokenizers

from sumlens._support.forking import hold_while_forking, in_forks
from sumlens.errors import InputError, SumlensError
from sumlens.models.checkpoint import Checkpoint, first_line
from sumlens.models.device import choose
from sumlens.models.workers import fitting

_UNSET = 10**6
"""Above this, a tokenizer's `model_max_length` only stands for "not given"."""
lock = threading.RLock()
"""Held to load, and to call a tokenizer that threads share: each call sets its truncation."""
_silence, _quiet_blocks = ExitStack(), 0

hold_while_forking(lock.acquire, lock.release)
# OpenMP's threads do not survive a fork, and torch would wait for them. A DataLoader does the same.
in_forks(lambda: torch.set_num_threads(1))


@contextmanager
def quiet() -> Iterator[None]:
    """Silence transformers' warnings and bars, and give the caller's settings back after.

    The settings are the whole process's, so the first thread in changes them, and the last one
    out restores them.
    """
    global _quiet_blocks
    with lock:
        if not _quiet_blocks:
            _silence.enter_context(_silenced())
        _quiet_blocks += 1
    try:
        yield
    finally:
        with lock:
            _quiet_blocks -= 1
            if not _quiet_blocks:
                _silence.close()


@contextmanager
def _silenced() -> Iterator[None]:
    logging = transformers.utils.logging
    level, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    with warnings.catch_warnings(action="ignore"):
        logging.set_verbosity(CRITICAL)
        logging.disable_progress_bar()
        try:
            yield
        finally:
            logging.set_verbosity(level)
            if bars:
                logging.enable_progress_bar()


@contextmanager
def reading(checkpoint: Checkpoint) -> Iterator[str]:
    """Yield the checkpoint's folder to a quiet block, in which any failure is one line."""
    folder = str(checkpoint.folder())
    with lock, quiet():  # transformers changes torch's global defaults while it loads.
        try:
            yield folder
        except SumlensError:
            raise
        except Exception as error:  # Each file format has its own errors.
            raise InputError(f"Cannot load {checkpoint.name}: {first_line(error)}.") from error


def loaded_once[F: Callable[..., Any]](most: int) -> Callable[[F], F]:
    """Keep a loader's last results. Threads that ask at the same time wait for a single load."""

    def decorate(load: F) -> F:
        cached = lru_cache(maxsize=most)(load)

        @wraps(load)
        def in_turn(*arguments: Any) -> Any:
            with lock:
                return cached(*arguments)

        return cast(F, in_turn)

    return decorate


def read_model(
    checkpoint: Checkpoint, model_class: Any, device: str | None = None, dtype: str = "float32"
) -> Any:
    """A new copy of the model, in evaluation mode, for a caller that changes it."""
    with reading(checkpoint) as folder:
        model, report = model_class.from_pretrained(
            folder, dtype=dtype, trust_remote_code=False, output_loading_info=True
        )
    # transformers fills missing weights with random numbers. But nothing here uses a bare pooler,
    # and PEGASUS's positions, which its checkpoints leave out, are computed.
    computed = [name for name, part in model.named_modules() if "Sinusoidal" in type(part).__name__]
    missing = sorted(k for k in report["missing_keys"] if not k.startswith(("pooler.", *computed)))
    if missing:
        raise InputError(
            f"{checkpoint.name} is not a trained {type(model).__name__}: it lacks {missing[0]}."
        )
    with fitting(device := choose(device)):
        return model.to(device).eval()


@loaded_once(most=8)
def load_tokenizer(checkpoint: Checkpoint) -> Any:
    """The model's tokenizer, for which a literal `[SEP]` or `</s>` is text like any other."""
    with reading(checkpoint) as folder:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    if len(tokenizer) <= len(tokenizer.all_special_ids) + 1:  # Made up from no files at all.
        raise InputError(f"{checkpoint.name} has no tokenizer: save one beside the model.")
    read_marks_as_text(tokenizer)
    return tokenizer


def read_marks_as_text(tokenizer: Any) -> None:
    tokenizer.split_special_tokens = True
    backend = getattr(tokenizer, "backend_tokenizer", None)
    if backend is not None and isinstance(backend.model, models.Unigram):
        # A unigram vocabulary lists the marks as pieces too, and would match them whole.
        marks = [mark for mark in tokenizer.all_special_tokens if len(mark) > 1]
        starts = "|".join(f"{re.escape(mark[0])}(?={re.escape(mark[1:])})" for mark in marks)
        cut = pre_tokenizers.Split(Regex(starts), "merged_with_previous")
        steps = [backend.pre_tokenizer, cut] if backend.pre_tokenizer else [cut]
        backend.pre_tokenizer = pre_tokenizers.Sequence(steps)


def input_cap(tokenizer: Any, config: Any) -> int:
    """The most tokens that the model reads, marks included; 512 where nothing says."""
    config = getattr(config, "encoder", None) or config.get_text_config()
    names = ["max_encoder_position_embeddings", "max_position_embeddings", "n_positions"]
    positions = next(filter(None, (getattr(config, name, None) for name in names)), _UNSET)
    if "roberta" in config.model_type or config.model_type in ("camembert", "mpnet", "longformer"):
        positions -= config.pad_token_id + 1  # These count positions from the padding id.
    cap = min(tokenizer.model_max_length, positions)
    return int(cap) if cap < _UNSET else 512
