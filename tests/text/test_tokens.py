import random
import re
import unicodedata

import pytest
import Stemmer
from hypothesis import given
from hypothesis import strategies as st
from nltk.stem import PorterStemmer

from sumlens.errors import InputError
from sumlens.text import languages, scan, tokenize
from sumlens.text.hashing import hash_words
from sumlens.text.porter import _RULES


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Rain fell, HARD!", "rain fell hard"),
        ("it's 3.50 a_b", "it s 3 50 a b"),
        ("Cafe\u0301 ﬁne Straße ＡＢ", "café fine strasse ab"),
        ("hy\xadphen \ufeffstart", "hyphen start"),
        ("Apple™ pie", "apple pie"),
        ("नमस्ते दुनिया", "नमस्ते दुनिया"),
        ("今天iPhone15下雨", "今 天 iphone15 下 雨"),
        ("กินข้าว", "กิ น ข้ า ว"),
        ("❤️ ... \u0301", ""),
    ],
)
def test_standard_words(text, words):
    assert tokenize([text]).words.tolist() == hash_words(words.split()).tolist()


def test_the_scanner_equals_a_plain_definition():
    generator = random.Random(0)
    texts = ["".join(generator.choices("abÉя1 .-\n\t\xa0\u0301", k=20)) for _ in range(500)]
    plain = [
        word
        for text in texts
        for word in re.findall(r"\w[\w\u0301]*", unicodedata.normalize("NFKC", text).casefold())
    ]
    assert tokenize(texts).words.tolist() == hash_words(plain).tolist()
    spaced = [word for text in texts for word in text.split()]
    assert scan(texts, whitespace=True).words.tolist() == hash_words(spaced).tolist()


def assert_stems_equal_nltk(words):
    stem = PorterStemmer().stem
    expected = hash_words([stem(word) if len(word) > 3 else word for word in words])
    ours = tokenize(words).stems
    assert [word for word, a, b in zip(words, ours, expected, strict=True) if a != b] == []


def test_english_stems_equal_nltk_on_made_up_words():
    generator = random.Random(0)
    parts = [old for old, _ in _RULES] + list("abeilosuwxyyzt") * 6
    assert_stems_equal_nltk(
        ["".join(generator.choices(parts, k=generator.randint(1, 5))) for _ in range(40_000)]
    )


def test_english_stems_equal_nltk_on_news(rows):
    text = " ".join(row["reference"] for row in rows("cnndm_test.jsonl.gz"))
    assert_stems_equal_nltk(sorted(set(re.findall("[a-z0-9]+", text))))


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("fr", "maison maisons"),
        ("de-AT", "Katze Katzen"),
        ("ru", "кошка кошки"),
        ("uk", "книга книги"),
        ("tr", "IRMAK ırmaklar"),
        ("hi", "लड़का लड़के"),
        ("ko", "학교는 학교에서"),
    ],
)
def test_forms_of_a_word_share_a_stem(language, forms):
    first, second = tokenize([forms], language).stems
    assert first == second


def test_every_snowball_language_has_a_code_and_stop_words():
    known = [languages.language(code) for code in languages.codes()]
    assert all(language.stop for language in known)
    missing = set(Stemmer.algorithms()) - {language.snowball for language in known}
    assert missing == {"english", "earlymodernenglish", "porter", "dutch_porter"}


def test_an_unknown_language_is_refused():
    with pytest.raises(InputError, match="Unknown language 'xx'"):
        tokenize(["rain"], "xx")


@given(
    st.text(), st.sampled_from(["\xa0", "£", "É", "\u0301", "ﬁ", "\xad", "ß", "\ud83d", "\u093e"])
)
def test_nearly_ascii_text_is_normalized_as_any_other(tail, odd):
    text = f"{'The Old Dam Broke ' * 20}e{odd} {tail}"
    assert languages.language("en").normalize(text) == languages.compose(text).casefold()
