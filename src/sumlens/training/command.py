"""A call of `train`, as the command line that does the same."""

from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

from sumlens.models.unfinished import Command
from sumlens.options import Reading
from sumlens.training.recipe import Recipe


def command_of(architecture: str, data: Any, recipe: Recipe, reading: Reading) -> Command | None:
    """None for data in memory, which no command can name."""
    if not all(isinstance(part, str | Path | None) for part in (data, recipe.validation)):
        return None
    arguments = [architecture] if data is None else [architecture, str(data)]
    return Command(str(Path.cwd()), [*arguments, *_flags(recipe), *_flags(reading)])


def _flags(options: Recipe | Reading) -> Iterator[str]:
    for field in fields(options):
        flag, value = f"--{field.name.replace('_', '-')}", getattr(options, field.name)
        if value == field.default:
            continue
        if value is True:
            yield flag
        else:
            values = value if isinstance(value, list | tuple) else [value]
            yield from (f"{flag}={one}" for one in values)
