import numpy as np
import pytest
from sentence_transformers import SentenceTransformer

from sumlens.errors import InputError
from sumlens.metrics.pairwise.absext import Distances
from sumlens.models.encoders import sentence_vectors
from sumlens.models.encoders.embedding import Embedder
from sumlens.options import Options, Running

TEXTS = ["Rain fell.", "", "Roads shut.", "The dam broke on Monday.", "rain " * 600, "Rain fell."]
SMALL = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.mark.parametrize("name", ["sentence-transformers/msmarco-distilbert-base-v4", SMALL])
def test_vectors_equal_those_of_sentence_transformers(name):
    encoder = Embedder(name, Running())
    vectors = encoder.embed(TEXTS)
    rival = SentenceTransformer(str(encoder.checkpoint.folder()))
    np.testing.assert_allclose(vectors, [rival.encode(text) for text in TEXTS], atol=1e-5)
    assert vectors.dtype == np.float32
    assert encoder.truncated(TEXTS) == 1


def test_a_vector_has_the_same_bits_alone_and_in_a_batch():
    encoder = Embedder(SMALL, Running(no_cache=True))
    assert np.array_equal(encoder.embed(TEXTS), [encoder.embed([text])[0] for text in TEXTS])


def test_cached_texts_need_no_model_and_keep_their_truncation(monkeypatch):
    first = Embedder(SMALL, Running()).embed(TEXTS)
    monkeypatch.delattr(sentence_vectors, "_load")
    again = Embedder(SMALL, Running())
    assert np.array_equal(again.embed(TEXTS[::-1]), first[::-1])
    assert again.truncated(TEXTS) == 1


def test_the_encoder_takes_the_keys_of_any_model():
    exact, reduced = (
        Distances(Options(encoder=SMALL + keys), english=True).encoder
        for keys in (",device=cpu", ",device=cpu,precision=bfloat16")
    )
    assert "precision=bfloat16" in reduced.signature
    assert 0 < np.abs(reduced.embed(TEXTS[:1]) - exact.embed(TEXTS[:1])).max() < 0.01
    with pytest.raises(InputError, match="float32 or bfloat16"):
        Distances(Options(encoder=f"{SMALL},precision=half"), english=True)


def test_a_literal_mark_is_text():
    marked, spelt = Embedder(SMALL, Running()).embed(["a [SEP] b", "a [ sep ] b"])
    assert np.array_equal(marked, spelt)
