"""The fields of a request: what the user gave, our defaults, and what to try if one is rejected."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import isfinite
from typing import Any

from sumlens._support.spec import Parsers, text_or_file, whole

Fields = dict[str, Any]
"""The JSON body of a request, without the model and the messages."""

DEFAULT_CAP, _REASONING_CAP = 1024, 8192
_CAPS = ("max_tokens", "max_completion_tokens")
_TOO_MANY_TOKENS = re.compile(r"context|too (large|long|many)|exceed|reached", re.IGNORECASE)


def _number(least: float, most: float) -> Callable[[str], float]:
    def parse_number(value: str) -> float:
        if not (re.fullmatch(r"\d*\.?\d+", value.strip()) and least <= float(value) <= most):
            raise ValueError(f"write a number from {least:g} to {most:g}")
        return float(value)

    return parse_number


def _price(value: str) -> tuple[float, float]:
    prices = re.fullmatch(r"(\d*\.?\d+)/(\d*\.?\d+)", value.strip())
    if not prices:
        raise ValueError("write the prices of a million tokens in and out, as in price=0.15/0.60")
    return float(prices[1]), float(prices[2])


def _finite(number: str) -> float:
    if not isfinite(float(number)):
        raise ValueError(f"JSON has no {number}")
    return float(number)


def _body(value: str) -> Fields:
    try:
        fields = json.loads(text_or_file(value), parse_float=_finite, parse_constant=_finite)
    except json.JSONDecodeError:
        fields = None
    if not isinstance(fields, dict):
        raise ValueError('write a JSON object such as {"top_p": 0.9}, in quotes or in an @FILE')
    if taken := sorted(fields.keys() & {"model", "messages", "stream"}):
        raise ValueError(f"leave out {taken[0]!r}, which Sumlens sets")
    return fields


KEYS: Parsers = {
    **dict.fromkeys(["url", "key_env", "revision"], str),
    "temperature": _number(0, 2),
    "max_tokens": whole(1, 10**6),
    "body": _body,
    "price": _price,
    "timeout": _number(0.01, 86400),
    "concurrency": whole(1, 256),
    "retries": whole(0, 20),
}
"""The keys of any spec that names a server."""


@dataclass(frozen=True)
class Settings:
    given: Fields
    """Whichever of temperature, max_tokens and seed the user gave."""
    body: Fields
    """Further fields, which are sent as they are. None takes a field out."""

    @classmethod
    def of(cls, keys: Mapping[str, Any]) -> Settings:
        given = {name: keys[name] for name in ("temperature", "max_tokens", "seed") if name in keys}
        return cls(given, keys.get("body", {}))

    @property
    def cap_is_ours(self) -> bool:
        return not any(name in self.given or name in self.body for name in _CAPS)

    def first_try(self, openai: bool) -> Fields:
        fields = {"temperature": 0, "max_tokens": DEFAULT_CAP} | self.given
        if self.body.keys() & _CAPS:
            del fields["max_tokens"]
        elif openai:
            fields["max_completion_tokens"] = fields.pop("max_tokens")
        return {name: value for name, value in (fields | self.body).items() if value is not None}

    def after_rejection(self, sent: Fields, complaint: str) -> Fields:
        """The fields to try next, or the same ones where the complaint is about something else.

        A temperature or a cap that the user gave is never dropped.
        """
        named = {name for name in sent.keys() - self.body.keys() if name in complaint.lower()}
        fields = dict(sent)
        if "temperature" in named and "temperature" not in self.given:
            del fields["temperature"]
        if "seed" in named:
            del fields["seed"]
        # vLLM names both caps when a prompt is too long.
        if not _TOO_MANY_TOKENS.search(complaint):
            if "max_tokens" in named:
                fields["max_completion_tokens"] = fields.pop("max_tokens")
            elif "max_completion_tokens" in named and self.cap_is_ours:
                del fields["max_completion_tokens"]
        return fields

    def with_room_to_reason(self, sent: Fields) -> Fields:
        return with_cap(sent, _REASONING_CAP) if self.cap_is_ours else sent

    def describe(self, fields: Fields) -> tuple[str, ...]:
        """For a signature, as name=value. The body may hold a secret, so it is hashed."""
        parts = [f"{name}={_shown(fields[name])}" for name in fields if name not in self.body]
        if self.body:
            digest = hashlib.sha256(json.dumps(self.body, sort_keys=True).encode()).hexdigest()
            parts.append(f"body={digest[:12]}")
        return tuple(parts)

    def describe_sent(self, fields: Fields) -> tuple[str, ...]:
        """As `describe`, and which fields were left to the server."""
        wanted = ["temperature", "seed"] if "seed" in self.given else ["temperature"]
        left_out = [f"{name}=default" for name in wanted if name not in fields]
        return (*left_out, *self.describe(fields))


def with_cap(fields: Fields, tokens: int) -> Fields:
    return fields | {name: tokens for name in _CAPS if name in fields}


def _shown(number: float) -> str:
    return str(number).removesuffix(".0")
