"""The JSON in a reply, which may stand in a code fence or amid prose."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

_OPENING = re.compile(r"[{\[]")


def json_values(
    text: str, make_object: Callable[[list[tuple[str, Any]]], dict[str, Any]] = dict
) -> Iterator[tuple[Any, str]]:
    """Each outermost object or list, and the part of the text that it was read from."""
    decoder, end = json.JSONDecoder(strict=False, object_pairs_hook=make_object), 0
    while opening := _OPENING.search(text, end):
        try:
            value, end = decoder.raw_decode(text, opening.start())
        except json.JSONDecodeError as error:
            end = max(error.pos, opening.end())
        except RecursionError, ValueError:
            return
        else:
            yield value, text[opening.start() : end]
