"""The metrics, by name. No other part of Sumlens knows these names."""

from typing import TYPE_CHECKING

from sumlens._support.registry import Registry

if TYPE_CHECKING:
    from sumlens.metrics.base import Metric

METRICS: Registry[Metric] = Registry(
    "metric",
    "sumlens.metrics",
    {
        "rouge": ("rouge:Rouge", "ROUGE-1, -2, -L and -Lsum against the references"),
        "bertscore": ("bertscore:BertScore", "BERTScore against the references; runs a model"),
        "chrf": ("sacre:Chrf", "chrF against the references, by the sacrebleu package"),
        "sacrebleu": ("sacre:SacreBleu", "BLEU against the references, by the sacrebleu package"),
        "content": ("content:Content", "The share of the source's content words that is kept"),
        "support": ("support:Support", "Whether the source entails each sentence; runs a model"),
        "facts": (
            "facts:Facts",
            "The share of a document's key facts that is stated; runs a model",
        ),
        "unsourced": ("unsourced:Unsourced", "The numbers and names that the source lacks"),
        "overlap": ("overlap:Overlap", "The share of distinct words that the source holds"),
        "bleu": ("bleu:Bleu", "Copying: BLEU-1 and -2 against the source, not the references"),
        "novelty": ("novelty:Novelty", "The share of 1- to 4-grams that the source lacks"),
        "fragments": ("fragments:Fragments", "Coverage, density and compression of copied runs"),
        "mint": ("mint:Mint", "MINT: abstractiveness from n-grams and word order"),
        "profile": ("profile:Profile", "How sentences were made: copied, shortened, fused or new"),
        "words": ("length:Length", "The length in words; always given"),
        "judge": ("judge.metric:Judge", "judge:MODEL,url=URL[,rubric=NAME|@FILE], an LLM judge"),
        "py": ("function:Function", "py:FILE:FUNCTION[,better=lower], a function of yours"),
        "column": ("column:Column", "column:NAME[,better=lower], scores that the data holds"),
    },
)
STRONGER = {
    "faithfulness": "add -m support, which runs a small local model",
    "completeness": (
        "add -m facts with a column key_facts, or -m judge:MODEL,url=URL,rubric=completeness"
    ),
}
"""How to get a verdict that rests on more than words."""
PAIR_METRICS = {"absext": "AbsExtScore: nearer to an extractive summary or to the reference?"}
"""These score two systems against each other: see `pairwise`."""
