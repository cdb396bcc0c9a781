"""Subtitles, and the transcripts that Teams and Zoom export."""

import html
import re

from sumlens.errors import InputError
from sumlens.readers.files import File, parsing
from sumlens.readers.turns import Turn, as_lines

_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]*)>")
_LABEL = re.compile(r"([^\s:：][^:：!?]{0,60})(?::\s|：)")
# Tags, positions, sounds such as "[Music]", and the marks of a change of speaker.
_UNSPOKEN = re.compile(r"</?[\w.:]+(?: [^<>]*)?>|\{\\[^}]*\}|\[[^\]]*\](?!:)|[♪♫]|^\s*(?:>>+|-\s)")

_TIME = r"\d{1,2}:\d{1,2}(?::\d{1,2})?"
_CUE_TIMES = re.compile(
    rf"^(?:\d+ *\n)?\[?{_TIME}(?:[.,]\d+)? --> {_TIME}(?:[.,]\d+)?\]?", re.MULTILINE
)
_TIMED_LINE = re.compile(r"^\[?\d\d:\d\d:\d\d\]?\s+(?:From +(.*?) +to .*?(?=:))?", re.MULTILINE)
_TURN_HEADING = re.compile(  # Zoom puts the name in brackets, and Teams does not.
    r"^[ \t]*\[?([^\s\d][^\n:]{0,60}?)\]?[ \t\xa0]+(?P<time>\d\d?(?::\d\d){1,2})[ \t]*$",
    re.MULTILINE,
)
_CLOSING_NOTICE = re.compile(r"^.* stopped transcription\s*\Z", re.MULTILINE)
_LONGEST_PREAMBLE = 500


def read_subtitles(file: File) -> str:
    import webvtt

    # A line of spaces ends a cue, unless it is the first, as in YouTube's captions.
    text = re.sub(r"(-->.*\n) +\n", r"\1", "\n".join(file.text().strip().splitlines()))
    text = "\n".join(map(str.strip, text.split("\n")))
    with parsing(file, "subtitle"):
        if text.startswith("WEBVTT"):
            subtitles = webvtt.from_string(text)
        else:  # Converters leave WebVTT's `&amp;` in SRT.
            subtitles = webvtt.from_string(html.unescape(text), format="srt")
    for skipped in subtitles.parse_issues:
        if any("-->" in line for line in skipped.lines[:-1]):  # A cue without words is no loss.
            raise InputError(
                f"{file.name}: the cue {' '.join(skipped.lines)[:60]!r} has a broken time. Fix it."
            )
    return as_lines(_cue_turns([line for cue in subtitles.captions for line in cue.lines]))


def without_times(text: str) -> str | None:
    """The speech, if the text is a transcript as meeting programs export it."""
    if _CUE_TIMES.search(text, 0, _LONGEST_PREAMBLE):
        return as_lines(_timed_cues(text))
    return as_lines(_timed_lines(text) or _headed_turns(text)) or None


def _timed_cues(text: str) -> list[Turn]:
    """Older Teams has the speaker on each cue's first line."""
    cues = [lines for cue in _CUE_TIMES.split(text)[1:] if (lines := cue.strip().splitlines())]
    firsts = {lines[0] for lines in cues if len(lines) > 1}
    are_names = len(firsts) <= len(cues) / 2 or not any(
        first.split()[-1].islower() or _LABEL.match(first) for first in firsts
    )
    if are_names and 2 * sum(len(lines) > 1 for lines in cues) > len(cues):
        return [(cue[0], " ".join(cue[1:])) if cue[0] in firsts else ("", cue[0]) for cue in cues]
    return _cue_turns([line for lines in cues for line in lines])


def _timed_lines(text: str) -> list[Turn]:
    """Times of day stay, as they are facts in a log, but for those of Zoom's chat."""
    first = _TIMED_LINE.match(text)
    if not (first and (first[1] or text.lstrip("[").startswith("00:"))):
        return []
    return _cue_turns(_TIMED_LINE.sub(r"\1", text).replace(":\n\t", ": ").splitlines())


def _headed_turns(text: str) -> list[Turn]:
    """An agenda has lines such as "Lunch 12:30" too, but at a time of day, and each name once."""
    if not (first := _TURN_HEADING.search(text, 0, _LONGEST_PREAMBLE)):
        return []
    parts = _TURN_HEADING.split(_CLOSING_NOTICE.sub("", text))
    names, speech = parts[1::3], parts[3::3]
    if len(names) < 2 or sum(bool(words.strip()) for words in speech) <= len(names) / 2:
        return []
    is_exported = first["time"].startswith(("0:", "00:")) or "[" in first[0]
    recur = 1 < len(set(names)) <= len(names) / 2
    return list(zip(names, speech, strict=True)) if is_exported or recur else []


def _cue_turns(lines: list[str]) -> list[Turn]:
    """A line without a speaker goes on with the last one."""
    # Zoom labels each line. Elsewhere, words before a colon are a name only if they look like one.
    all_labelled = 2 * sum(bool(_LABEL.match(line)) for line in lines) > len(lines)
    turns: list[Turn] = []
    who = ""
    for line in re.split("\n|(?=<v[ .])", "\n".join(lines)):
        words = _UNSPOKEN.sub("", html.unescape(_VOICE.sub("", line))).strip()
        label = _LABEL.match(words)
        if voice := _VOICE.search(line):
            who = html.unescape(voice[1]).strip()
        elif label and (all_labelled or label[1].istitle() or label[1].isupper()):
            who, words = label[1], words[label.end() :]
        if words and turns[-1:] != [(who, words)]:  # Rolling captions show each line twice.
            turns.append((who, words))
    return turns
