"""Reading a chat completion, in the forms that servers give it."""

from dataclasses import dataclass
from typing import Any

from sumlens._support.encodable import encodable
from sumlens.models.chat.faults import RequestError, Scope, of_error_field
from sumlens.text.body import without_reasoning

OUT_OF_TOKENS = "the model used all of max_tokens before it began its answer"
_FINISHED = ("", "stop", "eos", "eos_token", "end_turn", "stop_sequence")
_CAPPED = ("length", "max_tokens", "model_length")
_REFUSED = ("content_filter", "refusal")


@dataclass(frozen=True)
class Reply:
    text: str = ""
    """As written, without reasoning and special tokens."""
    capped: bool = False
    seconds: float | None = None
    tokens_in: int | None = None
    tokens_out: int | None = None
    """Reasoning counts, as it is paid for."""
    sent: tuple[str, ...] = ()
    """The settings that the server accepted, as name=value."""
    failure: str | None = None
    """Why there is no text, in our own words."""


def read_reply(body: Any) -> Reply:
    if isinstance(body, dict) and body.get("error"):
        raise of_error_field(body["error"])
    try:
        choice = body["choices"][0]
        if choice.get("error"):
            raise of_error_field(choice["error"])
        ending = str(choice.get("finish_reason") or "").lower()
        if ending.startswith(_REFUSED) or choice["message"].get("refusal"):
            raise RequestError("the model refused", scope=Scope.THIS_ONE)
        text = _text(choice["message"].get("content"))
    except AttributeError, LookupError, TypeError:
        raise RequestError(
            "the server's answer was not a chat completion", str(body or ""), "Check the url."
        ) from None
    if ending not in _FINISHED + _CAPPED:
        raise RequestError("the model did not finish its reply", f"finish_reason: {ending}")

    tokens_in, tokens_out, total = (
        _count(body.get("usage"), f"{part}_tokens") for part in ("prompt", "completion", "total")
    )
    if tokens_in and total:  # Some servers count reasoning in the total alone.
        tokens_out = max(tokens_out or 0, total - tokens_in)
    text = without_reasoning(encodable(text))
    return Reply(text, ending in _CAPPED, tokens_in=tokens_in, tokens_out=tokens_out)


def _text(content: Any) -> str:
    """Content is a text, or a list of parts, of which some may be reasoning."""
    if content is None or isinstance(content, str):
        return content or ""
    if isinstance(content, list):
        return "".join(map(_text, content))
    if content.get("type") == "refusal":
        raise RequestError("the model refused", scope=Scope.THIS_ONE)
    is_answer = content.get("type", "text") in ("text", "output_text") and not content.get(
        "thought"
    )
    return _text(content["text"]) if is_answer else ""


def _count(usage: Any, name: str) -> int | None:
    """A server that does not count gives 0, or nothing."""
    try:
        count = round(float(usage[name]))
    except LookupError, TypeError, ValueError, OverflowError:
        return None
    return count if 0 < count < 10**9 else None
