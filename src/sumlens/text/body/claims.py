"""Whether a phrase only frames a summary, or claims something."""

import re
from collections import Counter
from functools import cached_property
from itertools import islice, pairwise

from sumlens.text.body import vocabulary
from sumlens.text.body.vocabulary import UNSPACED, WORD, lowered, opens_with, readings

LONGEST = 240
"""The characters of the longest phrase that can be set aside."""

# These patterns match the tags of `vocabulary`, a letter for each word.
_TALK = "[SFLTHAOhplt]"
# A topic that the text names again adds nothing.
_TOPIC = re.compile(
    r"(?<=l)p*(?:[rN]t?[rx]?(?=[LT])|x(?=T))"  # "of the customer's billing issue"
    r"|(?<=l)p*(?:N[Nlp]{0,6}(?<=N)|[rN]r?)(?![rNxC])"  # "about the Bank of Japan"
)
_COUNT = re.compile(r"n(?:[lt]?n)?(?=p{0,2}F)")  # "in 50 words", "2 to 3 key points"
_HEADING = re.compile(
    r"(?=.*[SFL])[SFLTpl]+"  # "Key points of the article"
    r"|p*[rN]L"  # "Refund status"
    r"|p*[rNx]{1,2}[LT]?S"  # "Earnings call summary"
)
_PREAMBLE = re.compile(rf"(?=.*[SF]|.*H.*[LT]){_TALK}+")  # "Here are the findings:"
_ANNOUNCEMENT = re.compile(rf"(?=A.*[SOh]|H.*S){_TALK}+")  # "Below is a summary."
_FOREIGN_PREAMBLE = re.compile(r"(?=.*S)[St]*(?:x[St]*){0,2}")  # "Tässä on tiivistelmä:"
_SIGN_OFF = re.compile(
    rf"L?(?:A?O|S(?=[tH])){_TALK}*"  # "I hope this helps!", "Note: This summary is brief."
    rf"|A?O(?=.*S){_TALK}*x{_TALK}*"  # "Would you like a snappier summary?"
)
_LENGTH = re.compile(r"[SULplt]*(?:nU|Ut?n)[SUplt]*")  # "(52 words)", "Word count: 52"

# These match the text.
_PHRASE_END = re.compile(
    r"(?<![.!?؟])[.!?؟]++[\"”)\]]?(?:\s+|$)|[。！？：]\s*|:(?:\s+|$|(?=[A-Z][a-z]))"
    r"| (?=[(\[][^()\[\]]{1,60}[)\]]\.?$)"
)
# Tokenized text in lower case is no model's layout, and the WHO is no question.
_NO_LABEL = re.compile(r"[ -@\[-~]* :|WHO:")
_TWO_CHARACTERS = re.compile(rf"[{UNSPACED}]{{2}}")
_NAME = re.compile(r"(?<=[a-z,] )[A-Z]\w+")


def phrases(text: str, begin: int, end: int) -> list[tuple[int, int]]:
    """The spans of a line, split after each sentence and colon, and before a last bracket."""
    ends = [match.end() for match in _PHRASE_END.finditer(text, begin, end)]
    return [(a, b) for a, b in pairwise([begin, *ends, end]) if a < b]


def has_colon(phrase: str) -> bool:
    return phrase.rstrip().endswith((":", "："))


def _is_value(words: str) -> bool:
    """Whether these are so few that they claim something only with their label: "Cause: fog"."""
    return 0 < len(list(islice(WORD.finditer(words), 3))) < 3


class Reader:
    """Judges the phrases of one text, by their words and by those of the whole text."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(WORD.findall(lowered(self._text)))

    @cached_property
    def _names(self) -> set[str]:
        return set(_NAME.findall(self._text))

    def _tags(self, phrase: str) -> list[str]:
        """The phrase's tags in each language, without its topic and its counts of words."""
        if len(phrase) > LONGEST:
            return []
        found = []
        for language, tags in readings(phrase, lambda word: self._counts[word] > 1):
            if vocabulary.is_listed(language):
                found.append(_COUNT.sub("", _TOPIC.sub("", tags.replace("U", "F"), count=2)))
            elif _FOREIGN_PREAMBLE.fullmatch(tags):
                found.append("S" if tags == "S" else "HS")
        return found

    def names_summary(self, phrase: str) -> bool:
        return any("S" in tags for tags in self._tags(phrase))

    def is_bare(self, heading: str) -> bool:
        return any(map(_HEADING.fullmatch, self._tags(heading)))

    def is_one_topic(self, heading: str, below: str) -> bool:
        """One word claims nothing, unless it is a verdict, a name, or read with the next line."""
        words = WORD.findall(heading)
        if _is_value(below) or any(word[0].islower() for word in WORD.findall(below[:40])[:1]):
            return False
        if len(words) == 1:
            return not vocabulary.is_claim(words[0]) and words[0] not in self._names
        return bool(_TWO_CHARACTERS.fullmatch("".join(words)))

    def label_kind(self, phrase: str, following: str = "") -> str:
        """What the words before a colon are set aside as; "" where they stay."""
        if _NO_LABEL.match(phrase):
            return ""
        found = self._tags(phrase)
        for tags in filter(_HEADING.fullmatch, found):
            return "heading" if "S" in tags or not _is_value(following) else ""
        return "preamble" if any(map(_PREAMBLE.fullmatch, found)) else ""

    def is_greeting(self, sentence: str, following: str) -> bool:
        """Whether a sentence that opens the text only accepts the task or announces a summary."""
        if not opens_with(sentence, "AH"):
            return False
        found = self._tags(sentence)
        if any(map(_ANNOUNCEMENT.fullmatch, found)):
            return True
        if not any(set(tags) == {"A"} for tags in found):
            return False
        # A plain "Okay." may open an extract of a dialogue.
        announced = any(map(_PREAMBLE.fullmatch, self._tags(following)))
        return announced or sentence.rstrip().endswith(("!", "！"))

    def is_sign_off(self, phrase: str) -> bool:
        if opens_with(phrase, "AOSL") and any(map(_SIGN_OFF.fullmatch, self._tags(phrase))):
            return True
        counts = len(phrase) <= 80 and any(map(str.isdigit, phrase))
        return counts and any(_LENGTH.fullmatch(tags) for _, tags in readings(phrase))
