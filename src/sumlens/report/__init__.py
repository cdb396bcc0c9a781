"""Runs as text for people and programs."""

import pkgutil
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from sumlens.errors import unknown
from sumlens.results import Key

if TYPE_CHECKING:
    from sumlens.results.run import Run

FORMATS = {
    "table": "formats.terminal:render",
    "json": "formats.exports:to_json",
    "csv": "formats.exports:to_csv",
    "markdown": "formats.markdown:render",
    "gate": "formats.markdown:render_gate",
    "latex": "formats.latex:render",
    "html": "html:render",
}


def render(runs: Mapping[str, Run], format: str, columns: Sequence[str] | None = None) -> str:
    """One run, whose name may be empty, or several side by side."""
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    check_columns(columns, {n: key for run in runs.values() for n, key in run.results.keys.items()})
    text: str = pkgutil.resolve_name(f"{__name__}.{FORMATS[format]}")(runs, columns)
    return text


def check_columns(columns: Sequence[str] | None, keys: Mapping[str, Key]) -> None:
    for name in columns or ():
        if name not in keys:
            raise unknown("score key", name, keys)
