"""Users' own functions: finding one in a file, and what it asks for."""

import hashlib
import inspect
import runpy
import sys
from annotationlib import Format
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sumlens.errors import InputError, unknown

Function = Callable[..., Any]
_NAMED = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY


def locate(target: str | None) -> tuple[Path, str]:
    """The file and the function's name in `FILE:FUNCTION`."""
    file, _, name = (target or "").rpartition(":")
    if not (file and name.isidentifier()):
        raise InputError("Write py:FILE:FUNCTION, as in py:mine.py:stops.")
    path = Path(file).expanduser().resolve()
    if not path.is_file():
        raise InputError(f"There is no file {file}. Check the path.")
    return path, name


def file_hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def from_file(path: Path, name: str) -> Function:
    """Run the file, which may import those beside it, and take one of its functions."""
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    try:
        found = runpy.run_path(str(path))
    except (Exception, SystemExit) as error:
        raise InputError(f"Running {path.name} raised {type(error).__name__}: {error}") from error
    functions = [key for key, value in found.items() if callable(value) and key[0] != "_"]
    if not callable(found.get(name)):
        raise unknown(f"function of {path.name}:", name, functions)
    function: Function = found[name]
    return function


def name_of(function: Function) -> str:
    inner = getattr(function, "func", function)  # A partial has no name.
    return str(getattr(inner, "__name__", type(inner).__name__)).strip("<>")


def parameters(function: Function) -> list[inspect.Parameter]:
    if inspect.iscoroutinefunction(function):
        raise InputError(f"{name_of(function)} is async: call it from a plain function.")
    try:
        return list(
            inspect.signature(function, annotation_format=Format.STRING).parameters.values()
        )
    except ValueError:  # Some built-in functions do not tell.
        return [inspect.Parameter("text", inspect.Parameter.POSITIONAL_ONLY)]


def asked_for(
    label: str, taken: list[inspect.Parameter], has: Callable[[str], bool], known: str
) -> list[str]:
    """The parameters to pass by keyword. One that the data cannot fill must have a default."""
    names = []
    for parameter in taken:
        if parameter.kind in _NAMED and has(parameter.name):
            names.append(parameter.name)
        elif parameter.default is parameter.empty and parameter.kind not in (
            parameter.VAR_POSITIONAL,
            parameter.VAR_KEYWORD,
        ):
            raise InputError(
                f"{label} takes {parameter.name!r}, which cannot be passed to it. By keyword, it "
                f"may take {known}."
            )
    return names
