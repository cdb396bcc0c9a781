"""What a model is told: a prompt with places for the text, the length and a document's fields."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from sumlens.errors import InputError
from sumlens.models.chat.templates import PLACE, SOURCE_PLACES, filled, places, short_hash
from sumlens.summarizers.base import Setup
from sumlens.summarizers.budget import Budget
from sumlens.text import sentences

INSTRUCTION = (
    "{text}\n\n"
    "Summarize the text above in {length}, in the language that it is written in. "
    "Use only what it says, and reply with the summary alone."
)
QUERY_INSTRUCTION = (
    "{text}\n\n"
    "Query: {query}\n\n"
    "Summarize the text above in {length}, so as to answer the query, in the language that the "
    "text is written in. Use only what it says, and reply with the summary alone."
)


class Request(NamedTuple):
    """All that a model is told. The text stands apart, as only it may be cut."""

    before: str
    text: str
    after: str
    system: str = ""


@dataclass(frozen=True)
class Prompt:
    template: str
    system: str
    for_query: str | None
    """The template for a document that has a query, where that is another one."""
    budget: Budget | None
    """None where the prompt asks for no length."""
    language: str

    @classmethod
    def of(cls, setup: Setup, default: str, gap: str) -> Prompt:
        """The spec's prompt or else `default`. One without `{text}` goes before it and a `gap`."""
        template, system = setup.keys.get("prompt", default), setup.keys.get("system", "")
        texts = [name for name in places(template) if name in SOURCE_PLACES]
        if len(texts) > 1:
            raise InputError("A prompt may hold {text} or {sources} only once.")
        if not texts:
            template += (gap if template[-1:].strip() else "") + "{text}"
        if set(places(system)) & set(SOURCE_PLACES):
            raise InputError("The system message cannot hold the text: put {text} in the prompt.")
        names = places(template) + places(system)
        if answers := [name for name in names if name.lower() in ("reference", "references")]:
            raise InputError(
                f"A prompt cannot take {{{answers[0]}}}, as summaries are scored against it."
            )
        is_default = "prompt" not in setup.keys and default == INSTRUCTION
        for_query = QUERY_INSTRUCTION if is_default else None
        budget = setup.length if "length" in names else None
        return cls(template, system, for_query, budget, setup.options.language)

    def __str__(self) -> str:
        """For a signature."""
        parts = [f"prompt={short_hash(self.template)}"]
        if self.system:
            parts.append(f"system={short_hash(self.system)}")
        if self.budget:
            parts.append(str(self.budget))
        return ",".join(parts)

    @property
    def fields(self) -> tuple[str, ...]:
        """The names that every document must have a value for."""
        names = dict.fromkeys(places(self.template) + places(self.system))
        return tuple(name for name in names if name not in ("text", "source", "length"))

    def fill(self, text: str, values: Mapping[str, str]) -> Request:
        """Braces in the text and in the values mean nothing."""
        template = self.for_query if self.for_query and "query" in values else self.template
        values = {**values, "length": self._length(text)}
        [place] = [place for place in PLACE.finditer(template) if place["name"] in SOURCE_PLACES]
        before, after = template[: place.start()], template[place.end() :]
        return Request(
            filled(before, values), text, filled(after, values), filled(self.system, values)
        )

    def _length(self, text: str) -> str:
        if self.budget is None:
            return ""
        if self.budget.words:
            return f"at most {self.budget.words} words"
        count = self.budget.sentences or self.budget.count(len(sentences(text, self.language)))
        return "one sentence" if count == 1 else f"{count} sentences"
