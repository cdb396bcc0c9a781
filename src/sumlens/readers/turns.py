"""Turns of speech, from any format, become lines of "Speaker: words"."""

import re
import textwrap
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any

from sumlens.readers.columns import names
from sumlens.readers.tables.table import Table

Turn = tuple[str, str]
"""The speaker, or "" for nobody known, and the words."""

_ONLY_SPEAKERS = ("speaker", "speaker_name", "speaker_id", "role")
SPEAKER_KEYS = (*_ONLY_SPEAKERS, "from", "name", "author", "user")
WORDS_KEYS = ("text", "content", "utterance", "value", "message", "transcript")
_STOP = re.compile("[.!?…。！？।؟]")
_GAP_IN_CHINESE = r"(?<=[\u3000-\u9fff]) (?=[\u3000-\u9fff])"  # Slow to compile at start-up.
_REMARK = re.compile(r"\s+[(\[|].*")
_TIMING = re.compile(r"(?i)duration|time(stamp)?|(start|begin|end|stop)([ _]?(time|ms))?")
_LONGEST_MEAN_TURN = 1000  # Longer ones are a corpus of speeches.
_LONGEST_NAME = 30
_UNPUNCTUATED_LINE = 200


def as_lines(turns: Iterable[Turn]) -> str:
    """One speaker's turns in a row are joined, as cues cut speech in mid-sentence."""
    spoken = [(who, " ".join(words.split())) for who, words in turns if words.strip()]
    speech = "".join(words for _, words in spoken)
    punctuated = 500 * len(_STOP.findall(speech)) >= len(speech)
    lines = []
    for who, run in groupby(spoken, key=lambda turn: turn[0]):
        joined = re.sub(_GAP_IN_CHINESE, "", " ".join(words for _, words in run))
        # Automatic captions have no stops, and a whole talk would be one sentence.
        parts = [joined] if punctuated else textwrap.wrap(joined, _UNPUNCTUATED_LINE)
        lines += [f"{_name(who)}: {part}" if who else part for part in parts]
    return ("\n" if any(who for who, _ in spoken) else "\n\n").join(lines)


def turns_in(cell: Any) -> list[Turn] | None:
    """The turns of a list of mappings such as {"speaker": ..., "text": ...}; else None."""
    is_list = isinstance(cell, list | tuple) or getattr(cell, "ndim", 0) > 0  # pandas has arrays.
    if not (is_list and len(cell) and isinstance(cell[0], Mapping)):
        return None
    keys = {str(key).casefold(): key for key in cell[0]}
    speaker = next((keys[name] for name in SPEAKER_KEYS if name in keys), None)
    words = next((keys[name] for name in WORDS_KEYS if name in keys), None)
    is_speech = words is not None and (speaker is not None or "start" in keys)
    if not (is_speech and all(isinstance(row, Mapping) for row in cell)):
        return None
    turns = [(_speaker(row.get(speaker)), text_of(row.get(words)) or "") for row in cell]
    return turns if all(isinstance(said, str) for _, said in turns) else None


def turns_of_table(table: Table) -> list[Turn] | None:
    """The turns, if each row is one: it has a few words, and only a speaker or times besides.

    Rows that are timed as a speech recognizer's are may have any columns but a summary's.
    """
    times = list(filter(_TIMING.fullmatch, table.columns))
    spoken = names.matching(table.columns, {*_ONLY_SPEAKERS, *WORDS_KEYS})
    others = set(table.columns) - {*times, *spoken}
    is_recognized = len(times + spoken) > 2 and any("start" in name.lower() for name in times)
    if names.matching(others, names.REFERENCE | names.OUTPUT) or (others and not is_recognized):
        return None
    rows = zip(*table.columns.values(), strict=True)
    turns = turns_in([dict(zip(table.columns, row, strict=True)) for row in rows]) or []
    is_short = sum(len(words) for _, words in turns) < _LONGEST_MEAN_TURN * len(turns)
    return turns if is_short else None


def text_of(content: Any) -> Any:
    """A chat message's content may be a list of parts: [{"type": "text", "text": ...}]."""
    parts = content if isinstance(content, list) else []
    if parts and all(isinstance(part, Mapping) and "type" in part for part in parts):
        return "\n".join(part["text"] for part in parts if isinstance(part.get("text"), str))
    return content


def _speaker(value: Any) -> str:
    name = "" if value is None else str(value).strip()
    return f"Speaker {name}" if name.isdecimal() else name


def _name(speaker: str) -> str:
    """A name that `text.dialogue` knows for one: short, and without commas or colons."""
    if len(speaker) > _LONGEST_NAME or len(speaker.split()) > 4:
        speaker = _REMARK.sub("", speaker)
    return " ".join(re.sub("[,:：!?]", " ", speaker).split()[:4])[:_LONGEST_NAME].strip()
