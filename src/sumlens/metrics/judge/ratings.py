"""The rubrics that ask for one number: completeness, coherence, and the user's own."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from sumlens.errors import InputError
from sumlens.metrics.judge.questions import Question, about, escaped, tagged
from sumlens.metrics.judge.reading import Field, UnreadableError, Verdict
from sumlens.metrics.judge.rubric import UNMEASURED, Case, Rubric
from sumlens.models.chat.templates import (
    SOURCE_PLACES,
    as_text,
    filled,
    numbered,
    places,
    short_hash,
)
from sumlens.results import SHARE, Key, Score

_NUMBER = r"-?\d+(?:\.\d+)?"
_RATING = rf"{_NUMBER}(?:[ \t]*(?:/|out of|of|to|or|[-–]|,(?=\d))[ \t]*{_NUMBER})*"
"""It takes in a hedge such as "3 or 4", which is then refused."""
_RANGE = re.compile(
    r"(?<![\w.])([01])(?:\.0)?(?: ?\([^()]*\))? ?(?:to|or|and|[-–]) ?(\d+)(?:\.0)?\b"
    r"(?! (?:sentence|word|line|bullet|paragraph|item|fact)s?\b)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Scale:
    low: float = 1
    high: float = 5

    @classmethod
    def parse(cls, text: str) -> Scale:
        ends = re.fullmatch(rf"({_NUMBER})-({_NUMBER})", text.strip())
        if not ends or float(ends[1]) >= float(ends[2]):
            raise ValueError("write the lowest and the highest score, as in scale=0-10")
        return cls(float(ends[1]), float(ends[2]))

    @classmethod
    def named_in(cls, rubric: str) -> Scale:
        """The range that a rubric names, such as "from 0 to 10"; without one, 1 to 5."""
        ranges = {(int(low), int(high)) for low, high in _RANGE.findall(rubric)}
        scales = [cls(low, high) for low, high in sorted(ranges) if low < high]
        if len(scales) > 1:
            raise InputError(
                f"The rubric names the ranges {scales[0]} and {scales[1]}: say which is its "
                "scale, as in scale=1-5."
            )
        if scales:
            return scales[0]
        return cls(0, 1) if set(re.findall(r"\d+", rubric)) == {"0", "1"} else cls()

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g}"

    def question(self, texts: dict[str, str], task: str) -> Question:
        form = f'the keys "reason" (a sentence or two) and "score" (a number from {self})'
        field = Field(("score", "rating", "grade"), _RATING, self._spell)
        return Question(texts, task, form, field.find, self._check)

    def _spell(self, text: str) -> str:
        text = re.sub(rf" *(?:/|out of|of) *{self.high:g}$", "", text)
        if self == Scale(0, 1):
            text = {"true": "1", "yes": "1", "false": "0", "no": "0"}.get(text, text)
        return repr(float(text)) if re.fullmatch(_NUMBER, text) else text

    def _check(self, verdict: Verdict) -> None:
        with suppress(ValueError):
            if self.low <= float(verdict.value) <= self.high:
                return
        raise UnreadableError(f"the judge's score was not a number from {self}")

    def explain(self, verdict: Verdict) -> str:
        return f"{float(verdict.value):g} of {self.high:g}. {verdict.details}".strip()


class _BuiltIn(Rubric):
    """A rating from 1 to 5, given as a fraction as the other built-in scores are."""

    task: str
    scale = Scale()

    def questions(self, case: Case) -> list[Question]:
        if not case.summary or (self.needs_source and not case.source):
            return []
        texts = about(case.source, case.query) if self.needs_source else {}
        return [self.scale.question(texts | {"summary": case.summary}, self.task)]

    def score(self, case: Case, verdicts: list[Verdict]) -> Score:
        if not verdicts:
            return Score() if case.summary else Score(0.0, "The summary is empty.")
        [verdict], scale = verdicts, self.scale
        share = (float(verdict.value) - scale.low) / (scale.high - scale.low)
        return Score(share, scale.explain(verdict))


class Completeness(_BuiltIn):
    key = Key(
        "Judged completeness",
        "source",
        bounds=SHARE,
        meaning="Judged completeness: how much of what matters is kept, rated 1 to 5, as 0 to 1.",
        caution=UNMEASURED,
        role="completeness",
    )
    task = (
        "Rate the completeness of the summary: how much of what matters in the source it keeps. "
        "If there is a query, only what answers the query matters. Give nothing for length, "
        "style, minor detail, or claims that the source does not make. In your reason, name what "
        "is missing.\n"
        "5: every main point\n4: the central point and most of the others\n"
        "3: the central point, but several others are missing\n"
        "2: side points only\n1: nothing that matters"
    )
    signature = f"completeness@{short_hash(task)}"


class Coherence(_BuiltIn):
    key = Key(
        "Judged coherence",
        "custom",
        bounds=SHARE,
        meaning="Judged coherence: how well it reads by itself, rated 1 to 5, as 0 to 1.",
        caution=UNMEASURED,
    )
    task = (
        "Rate the coherence of the summary, for a reader who has not seen its source: whether it "
        "is in a sensible order, makes clear who and what it speaks of, and neither repeats nor "
        "contradicts itself. Give nothing for length.\n"
        "5: clear throughout\n4: one small lapse\n3: understandable with effort\n"
        "2: mostly disjointed\n1: cannot be followed"
    )
    signature = f"coherence@{short_hash(task)}"
    needs_source = False


class UsersRubric(Rubric):
    """The summary and the source stand in their places, or else before the rubric."""

    def __init__(self, template: str, scale: Scale | None, key: Key) -> None:
        self.template, self.scale = template.strip(), scale or Scale.named_in(template)
        self.places = dict.fromkeys(places(template))
        self.needs_source = any(name in SOURCE_PLACES for name in self.places)
        self.fields = tuple(n for n in self.places if n not in ("summary", "text", "source"))
        low, high = self.scale.low, self.scale.high
        self.signature = f"{short_hash(self.template)},scale={low:g}-{high:g}"
        self.key = replace(
            key,
            bounds=(low, high),
            meaning=f"{key.title}: a judge's score from {self.scale}, by your rubric.",
            caution=UNMEASURED,
        )

    def questions(self, case: Case) -> list[Question]:
        if not case.summary:
            return []
        texts = {name: as_text(cell) for name, cell in case.cells.items()}
        texts |= {"summary": case.summary, "text": case.source, "source": case.source}
        if "sources" in self.places:
            texts["sources"] = numbered(case.cells["sources"])
        tags = {"summary": "summary", **dict.fromkeys(SOURCE_PLACES, "source")}
        values = {
            name: tagged(tags[name], texts[name]) if name in tags else escaped(texts[name])
            for name in self.places
        }
        before = {} if self.needs_source else about(case.source, "")
        if "summary" not in self.places:
            before["summary"] = case.summary
        question = self.scale.question(before, filled(self.template, values))
        return [replace(question, placed=tuple(texts[name] for name in self.places))]

    def score(self, case: Case, verdicts: list[Verdict]) -> Score:
        if not verdicts:
            worst = {1: self.scale.low, -1: self.scale.high}.get(self.key.sense)
            return Score(worst, "The summary is empty.")
        return Score(float(verdicts[0].value), self.scale.explain(verdicts[0]))
