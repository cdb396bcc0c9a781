"""Zhang et al. (2020), "BERTScore", as the package bert-score gives it without idf.

Departures: a summary without a word scores 0, a literal `[SEP]` or `</s>` is text, and unless
`written=true`, the body is scored with a space for each line break, which RoBERTa takes for a word.
"""

from functools import partial

import numpy as np

from sumlens._support.spec import flag
from sumlens.errors import InputError
from sumlens.execution import map_batches
from sumlens.metrics.base import Metric, Scores, Setup
from sumlens.metrics.block import Block
from sumlens.models.checkpoint import Checkpoint, resolve
from sumlens.models.device import HARDWARE_KEYS, Hardware, hardware_for
from sumlens.results import Key, Score

_VERSION = 1
"""Raise it when a change alters a score: cached ones are then left behind."""
# The layers that the package's authors chose on WMT16, and their model for each language.
_ENGLISH = {
    "FacebookAI/roberta-large": 17,
    "FacebookAI/roberta-large-mnli": 19,
    "FacebookAI/roberta-base": 10,
    "distilbert/distilroberta-base": 5,
    "distilbert/distilbert-base-uncased": 5,
    "google-bert/bert-base-uncased": 9,
    "google-bert/bert-large-uncased": 18,
    "allenai/scibert_scivocab_uncased": 8,
    "facebook/bart-large": 10,
    "facebook/bart-large-cnn": 10,
    "facebook/bart-large-mnli": 11,
    "microsoft/deberta-base-mnli": 9,
    "microsoft/deberta-large-mnli": 18,
    "microsoft/deberta-xlarge-mnli": 40,
}
_MULTILINGUAL = "google-bert/bert-base-multilingual-cased"
_LAYERS = _ENGLISH | {
    _MULTILINGUAL: 9,
    "google-bert/bert-base-chinese": 8,
    "dbmdz/bert-base-turkish-cased": 10,
    "distilbert/distilbert-base-multilingual-cased": 5,
    "FacebookAI/xlm-roberta-base": 9,
    "FacebookAI/xlm-roberta-large": 17,
}
_DEFAULTS = {"en": "roberta-large", "zh": "bert-base-chinese", "tr": "bert-base-turkish-cased"}
_FULL_NAMES = {name.split("/")[1]: name for name in _LAYERS}
_BASELINES = {
    ("en", "FacebookAI/roberta-large"): (0.83122575, 0.83150584, 0.8314941),
    ("en", "FacebookAI/roberta-base"): (0.814463, 0.8146725, 0.8146619),
    ("en", "distilbert/distilroberta-base"): (0.8473319, 0.84732, 0.84759504),
    ("en", "distilbert/distilbert-base-uncased"): (0.66620487, 0.6666034, 0.66660464),
    ("en", "microsoft/deberta-xlarge-mnli"): (0.5150192, 0.5169066, 0.5170288),
    ("zh", "google-bert/bert-base-chinese"): (0.54755783, 0.54804957, 0.5480091),
    ("cs", _MULTILINGUAL): (0.604006, 0.6044539, 0.6045382),
    ("de", _MULTILINGUAL): (0.6147353, 0.61532813, 0.61528224),
    ("en", _MULTILINGUAL): (0.63146895, 0.6320527, 0.6320019),
    ("es", _MULTILINGUAL): (0.6342529, 0.63474494, 0.6346978),
    ("et", _MULTILINGUAL): (0.6106605, 0.61113626, 0.6111767),
    ("fi", _MULTILINGUAL): (0.6107369, 0.6112424, 0.6111909),
    ("fr", _MULTILINGUAL): (0.6252499, 0.62573117, 0.62573653),
    ("it", _MULTILINGUAL): (0.62006223, 0.62051994, 0.6205607),
    ("lv", _MULTILINGUAL): (0.614489, 0.61489826, 0.6149375),
    ("pt", _MULTILINGUAL): (0.63099706, 0.6314677, 0.6314837),
    ("zh", _MULTILINGUAL): (0.62803453, 0.62840384, 0.62833464),
}
"""F1, precision and recall of unrelated sentences at the tuned layer, from bert-score 0.3.13."""
_CUT = "the summary or a reference was longer than the model's input, so it read only the start"

Matched = tuple[float, float, float, bool]


class BertScore(Metric):
    keys = {
        "bertscore": Key("BERTScore", "quality"),
        "bertscore_precision": Key(
            "BERTScore precision", "quality", shown=False, part_of="bertscore"
        ),
        "bertscore_recall": Key("BERTScore recall", "quality", shown=False, part_of="bertscore"),
    }
    needs = "reference"
    settings = {"layer": str, "rescale": flag, "written": flag, **HARDWARE_KEYS}
    takes_target = costly = True

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        language = setup.options.language
        name = setup.target or _DEFAULTS.get(language, _MULTILINGUAL)
        self.checkpoint = resolve(_FULL_NAMES.get(name, name))
        self.known_as = _FULL_NAMES.get(self.checkpoint.name.rpartition("/")[2], "")
        self.layer = self._layer(setup.settings.get("layer"))
        self.hardware = hardware_for(setup.options, setup.settings)
        self.baseline = self._baseline() if setup.settings.get("rescale") else (0.0, 0.0, 0.0)
        if self.known_as in _ENGLISH and language != "en":
            self.notes.append(
                f"Some texts are not English, but BERTScore's {self.checkpoint.name} knows only "
                "English."
            )

    def _baseline(self) -> tuple[float, float, float]:
        baseline = _BASELINES.get((self.options.language, self.known_as))
        if baseline is None or self.layer != _LAYERS[self.known_as]:
            raise InputError(
                f"BERTScore has no baseline for layer {self.layer} of {self.checkpoint.name} in "
                f"the language {self.options.language}: leave out rescale."
            )
        return baseline

    def _layer(self, given: str | None) -> int:
        name, config = self.checkpoint.name, self.checkpoint.settings("config.json")
        names = "encoder_layers", "num_hidden_layers", "n_layers", "num_layers"
        depth: int = next((config[key] for key in names if key in config), 0)
        if not depth:
            raise InputError(f"{name} is no text encoder: its config.json gives no layers.")
        if given is None and not self.known_as:
            self.notes.append(
                f"BERTScore reads the last layer of {name}, for which we list no tuned one; "
                "bertscore:MODEL,layer=N chooses another."
            )
        layer = str(_LAYERS.get(self.known_as, depth)) if given is None else given
        if layer not in map(str, range(1, depth + 1)):
            raise InputError(f"{name} has no layer {layer!r}: write layer=N, from 1 to {depth}.")
        return int(layer)

    @property
    def _model(self) -> str:
        return f"{self.checkpoint},layer={self.layer},{self.hardware},v={_VERSION}"

    @property
    def signature(self) -> str:
        flags = [name for name in ("rescale", "written") if self.setup.settings.get(name)]
        return ",".join([self._model, *flags])

    def score(self, block: Block) -> Scores:
        summaries, references = block.plain(self.setup.settings.get("written", False))
        rows = np.flatnonzero(block.lengths).tolist()
        matched: list[Matched] = map_batches(
            partial(_match, self.checkpoint, self.hardware, self.layer),
            [(summaries[row], *references[row // block.shape[1]]) for row in rows],
            key=f"bertscore:{self._model}",
            returns=Matched,
            title="BERTScore",
            options=self.options,
            batch_size=128,  # Each token's vector is held until its batch ends.
            together=lambda item: item[1:],
        )
        found = np.zeros((len(summaries), 4))
        found[rows] = np.reshape(matched, (-1, 4))
        f1, precision, recall = ((found[:, :3] - self.baseline) / np.subtract(1, self.baseline)).T
        return {
            "bertscore": [
                Score(value, note=_CUT if cut else None)
                for value, cut in zip(f1.tolist(), found[:, 3], strict=True)
            ],
            "bertscore_precision": precision.reshape(block.shape),
            "bertscore_recall": recall.reshape(block.shape),
        }


def _match(
    checkpoint: Checkpoint, hardware: Hardware, layer: int, items: list[tuple[str, ...]]
) -> list[Matched]:
    from sumlens.models.encoders.token_matching import match  # A cached run needs no torch.

    return match(checkpoint, hardware, layer, items)
