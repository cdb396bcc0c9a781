"""What a generating checkpoint asks for, read from its JSON files without loading it."""

import importlib.util
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sumlens.errors import InputError
from sumlens.models.checkpoint import Checkpoint
from sumlens.models.generation.languages import language_setting

_MAX_TOKENS = 256
"""Where the checkpoint sets no cap. transformers' own, 20, would cut every summary."""
_NEUTRAL: dict[str, Any] = {
    "num_beams": 1,
    "min_length": 0,
    "max_length": None,
    "length_penalty": 1.0,
    "early_stopping": False,
    "no_repeat_ngram_size": 0,
    "repetition_penalty": 1.0,
    "encoder_no_repeat_ngram_size": 0,
    "encoder_repetition_penalty": 1.0,
    "renormalize_logits": False,
    "remove_invalid_values": False,
    "num_beam_groups": 1,
    "diversity_penalty": 0.0,
    "bad_words_ids": [],
    "suppress_tokens": [],
    "begin_suppress_tokens": [],
    "sequence_bias": [],
    "exponential_decay_length_penalty": None,
    **{f"{token}_token_id": None for token in ("bos", "eos", "pad", "decoder_start")},
    **{f"forced_{token}_token_id": None for token in ("bos", "eos")},
}
"""The settings that we take, each with the value that does nothing. Sampling is never taken."""
_SEARCH = {"min_new_tokens", "max_new_tokens", *(k for k in _NEUTRAL if not k.endswith("_id"))}
"""The settings that say how to search, unlike those that name the model's special tokens."""
_OLD_DEFAULTS = _NEUTRAL | {"max_length": 20}
"""Older releases of transformers wrote these into config.json though nobody chose them."""


@dataclass(frozen=True)
class GenerationSettings:
    chat: bool
    """Whether the model has only a decoder, and so is asked through its chat template."""
    prefix: str
    settings: Mapping[str, Any]
    """For `generate()`, except that a decoder's lengths do not count its prompt."""
    signature: tuple[str, ...] = ()
    """How the model is run, where neither its revision nor a spec's keys tell. For cache keys."""


def read_settings(checkpoint: Checkpoint, overrides: Mapping[str, Any]) -> GenerationSettings:
    config = checkpoint.settings("config.json")
    saved = _given(checkpoint.settings("generation_config.json")) or {
        key: value for key, value in _given(config).items() if value != _OLD_DEFAULTS.get(key)
    }
    task = _given((config.get("task_specific_params") or {}).get("summarization", {}))
    chat = not config.get("is_encoder_decoder", "decoder_start_token_id" in saved)
    _check(checkpoint, config, chat)

    signature = []
    stated = _given({key: config.get(key) for key in ("decoder_start_token_id", "eos_token_id")})
    stated |= saved
    # A fine-tuned model inherits its base's task settings, so they count only where none is saved.
    if _SEARCH.isdisjoint(saved):
        stated |= task
    elif any(saved.get(key) != task[key] for key in task.keys() & _SEARCH):
        signature.append("settings=saved")
    if language := language_setting(checkpoint, config["model_type"], stated):
        stated |= language
        signature.append("language=saved")
    if config["model_type"] == "led":
        signature.append("global_attention=first")

    for bound in ("min", "max"):
        if f"{bound}_new_tokens" in stated:
            start_token = 0 if chat else 1
            stated[f"{bound}_length"] = stated[f"{bound}_new_tokens"] + start_token
        elif chat:
            stated.pop(f"{bound}_length", None)
    most = decoder_positions(config) / 2 if chat else decoder_positions(config)
    stated = {"max_length": int(min(_MAX_TOKENS, most)), **stated, **overrides}
    if overrides.get("max_length", 0) > most:
        raise InputError(f"max_tokens can be at most {int(most)} for {checkpoint.name}.")
    stated["max_length"] = int(min(stated["max_length"], most))
    if stated.get("num_beams", 1) == 1:
        stated |= {"length_penalty": 1.0, "early_stopping": False}

    settings = {
        k: stated[k] for k, neutral in _NEUTRAL.items() if stated.get(k, neutral) != neutral
    }
    prefix = task.get("prefix") or config.get("prefix") or ""
    return GenerationSettings(chat, prefix if prefix.strip() else "", settings, tuple(signature))


def decoder_positions(config: Mapping[str, Any]) -> float:
    return (
        config.get("max_decoder_position_embeddings")
        or config.get("max_position_embeddings")
        or float("inf")
    )


def _given(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if value is not None}


def _check(checkpoint: Checkpoint, config: Mapping[str, Any], chat: bool) -> None:
    if adapter := checkpoint.settings("adapter_config.json"):
        raise InputError(_how_to_merge(checkpoint, adapter))
    if "model_type" not in config:
        raise InputError(f"{checkpoint.name} has no config.json of a transformers model.")
    if "auto_map" in config and not _built_in(config["model_type"]):
        raise InputError(f"{checkpoint.name} needs code of its own, which Sumlens never runs.")
    if chat and not (
        checkpoint.file("chat_template.jinja").exists()
        or "chat_template" in checkpoint.settings("tokenizer_config.json")
    ):
        raise InputError(
            f"{checkpoint.name} is not an encoder-decoder and has no chat template: "
            "take an instruction-tuned model."
        )


def _how_to_merge(checkpoint: Checkpoint, adapter: Mapping[str, Any]) -> str:
    kind = "Seq2SeqLM" if adapter.get("task_type") == "SEQ_2_SEQ_LM" else "CausalLM"
    source = str(checkpoint.path or checkpoint.name)
    has_tokenizer = checkpoint.file("tokenizer_config.json").exists()
    tokenizer = source if has_tokenizer else adapter.get("base_model_name_or_path")
    return (
        f"{checkpoint.name} is a PEFT adapter. Merge it with its base model in Python, and give "
        f"the folder merged: import peft, transformers; peft.AutoPeftModelFor{kind}"
        f".from_pretrained({source!r}).merge_and_unload().save_pretrained('merged'); "
        f"transformers.AutoTokenizer.from_pretrained({tokenizer!r}).save_pretrained('merged')"
    )


def _built_in(model_type: str) -> bool:
    package = importlib.util.find_spec("transformers")
    folder = model_type.removesuffix("_text").replace("-", "_")
    return bool(
        package and Path(package.origin or "").with_name("models").joinpath(folder).is_dir()
    )
