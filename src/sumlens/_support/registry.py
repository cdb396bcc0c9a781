"""A table of names whose entries are imported on demand, and that other packages can extend."""

import pkgutil
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from sumlens.errors import unknown


class Entry(NamedTuple):
    path: str
    """module:attribute"""
    description: str


class Registry[T]:
    """The built-in entries, and those of the entry point group `group`."""

    def __init__(self, kind: str, group: str, built_in: Mapping[str, tuple[str, str]]) -> None:
        self.kind, self.group = kind, group
        self.built_in = {
            name: Entry(f"{group}.{path}", about) for name, (path, about) in built_in.items()
        }

    @cached_property
    def entries(self) -> dict[str, Entry]:
        from importlib.metadata import entry_points

        return self.built_in | {
            point.name: Entry(point.value, f"From {point.module}")
            for point in entry_points(group=self.group)
            if point.name not in self.built_in
        }

    @property
    def descriptions(self) -> dict[str, str]:
        return {name: entry.description for name, entry in self.entries.items()}

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def __contains__(self, name: str) -> bool:
        return name in self.built_in or name in self.entries

    def __getitem__(self, name: str) -> type[T]:
        if name not in self:
            raise unknown(self.kind, name, self)
        found: type[T] = pkgutil.resolve_name((self.built_in.get(name) or self.entries[name]).path)
        return found
