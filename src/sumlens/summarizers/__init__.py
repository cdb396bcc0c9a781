"""The summarizers, by name."""

from typing import TYPE_CHECKING

from sumlens._support.registry import Registry

if TYPE_CHECKING:
    from sumlens.summarizers.base import Summarizer

SUMMARIZERS: Registry[Summarizer] = Registry(
    "system",
    "sumlens.summarizers",
    {
        "gist": ("classical.gist:Gist", "Covers the main words, or answers --query: the default"),
        "lead": ("classical.lead:Lead", "The first sentences"),
        "random": ("classical.random:Random", "Sentences by chance, from --seed"),
        "oracle": (
            "classical.oracle:Oracle",
            "The sentences that best match the reference: a ceiling",
        ),
        "luhn": ("classical.luhn:Luhn", "Clusters of frequent words (Luhn 1958)"),
        "textrank": ("classical.textrank:TextRank", "PageRank over BM25 similarity"),
        "lexrank": ("classical.lexrank:LexRank", "PageRank over tf-idf cosine similarity"),
        "lsa": ("classical.lsa:Lsa", "Weight in the leading topics of an SVD"),
        "kl": ("classical.kl:KlSum", "Closest to the source's word distribution"),
        "pacsum": (
            "classical.pacsum:PacSum",
            "Centrality that favours what later sentences take up",
        ),
        "bertsumext": (
            "trained.bertsumext:BertSumExt",
            "Trained sentence scorer; small weights or :DIR",
        ),
        "matchsum": ("trained.matchsum:MatchSum", "Trained summary matcher; small weights or :DIR"),
        "bart": ("generative.local:LocalModel", "facebook/bart-large-cnn"),
        "bart-xsum": ("generative.local:LocalModel", "facebook/bart-large-xsum"),
        "pegasus": ("generative.local:LocalModel", "google/pegasus-cnn_dailymail"),
        "pegasus-xsum": ("generative.local:LocalModel", "google/pegasus-xsum"),
        "t5": ("generative.local:LocalModel", "google-t5/t5-base"),
        "hf": ("generative.local:LocalModel", "hf:MODEL, any hub model or folder"),
        "chat": ("generative.chat:Chat", "chat:MODEL,url=URL, an OpenAI-compatible server"),
        "py": ("function:Function", "py:FILE:FUNCTION, a function of yours from text to text"),
    },
)
STORED = {
    "file": "file:PATH[,column=NAME], outputs one a line, or a table with ids",
    "column": "column:NAME, outputs in a column of the data",
}
STORED_ORACLES = ("oracle", "ext_oracle", "ext-oracle", "extractive_oracle", "extractive-oracle")
"""The usual names of stored outputs that were chosen with the reference in hand."""
CLASSICAL = ("lead", "luhn", "textrank", "lexrank", "lsa", "kl")
DEFAULT = "gist"
