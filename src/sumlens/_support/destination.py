"""Whether a folder can be written to, and whether that could overwrite something."""

import os
from pathlib import Path

from sumlens.errors import InputError


def check_writable(folder: Path) -> None:
    """Refuse a folder that cannot be made or written to."""
    for path in (folder, *folder.parents):
        try:
            path.stat()
        except FileNotFoundError, NotADirectoryError:
            if path.is_symlink():  # A link to a folder that is yet to be made.
                return check_writable(Path(os.path.realpath(path)))
            continue
        except OSError as error:
            raise InputError(f"Cannot write to {folder}: {error.strerror}. Name another.") from None
        if not path.is_dir():
            raise InputError(f"Cannot write to {folder}: {path} is a file. Name another.")
        if not os.access(path, os.W_OK | os.X_OK):
            raise InputError(f"Cannot write to {folder}: {path} is read-only. Name another.")
        break
    return None


def is_taken(folder: Path) -> bool:
    """Whether there is anything at that path but an empty folder."""
    try:
        return any(folder.iterdir()) if folder.is_dir() else folder.exists()
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}. Name another.") from None
