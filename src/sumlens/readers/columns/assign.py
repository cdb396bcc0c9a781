"""Which column of a table plays which part. Where two could, the user is asked."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from sumlens.errors import InputError
from sumlens.options import Reading
from sumlens.readers.columns import cells, names
from sumlens.readers.columns.layout import Layout, pooled
from sumlens.readers.columns.logs import choices
from sumlens.readers.columns.names import matching
from sumlens.readers.columns.roles import (
    Roles,
    ambiguous,
    at_most_one,
    find_column,
    given_columns,
    id_column,
    reference_columns,
)
from sumlens.readers.tables import spelling
from sumlens.readers.tables.table import Table

_SCORE = re.compile(r"[-+\d\s.,e]+|true|false|yes|no", re.IGNORECASE)


def assign(table: Table, reading: Reading, requested: Iterable[str] = ()) -> Roles:
    """Those of the `requested` names that are columns hold outputs."""
    asked = {name: column for name in requested if (column := find_column(table, name))}
    references = reading.reference_column
    if reading.reference and not find_column(table, references or ""):
        references = None  # It is a column of the references' own file.
    roles = Roles(
        references=given_columns(table, references, "--reference-column", True),
        outputs=dict(asked),
        human=_named_human(table, reading),
    )
    if not reading.source:
        roles.source = _source(table, reading, _free(table, roles))
    _assign_record(table, roles)
    for name in _free(table, roles):
        label = names.output_label(name)
        if label and roles.outputs.setdefault(label, name) != name:
            both = [roles.outputs[label], name]
            raise ambiguous(table, both, f"the system {label!r}", "Rename one.")
    roles.systems = at_most_one(table, matching(_free(table, roles), {"systems"}), "the systems")
    _assign_layout(table, reading, roles, list(asked.values()))

    if not (roles.references or reading.no_reference or reading.reference):
        roles.references = reference_columns(table, _free(table, roles))
    roles.id = id_column(_free(table, roles), long=bool(roles.system or roles.seed))
    roles.human += [name for name in _free(table, roles) if _holds_human(table, roles, name)]
    unusual = [name for name in asked.values() if not names.output_label(name)]
    roles.others = _others(table, [*_free(table, roles), *unusual])
    return roles


def sources_alone(table: Table, reading: Reading) -> Roles:
    return around_source(table, _source(table, reading, list(table.columns)))


def around_source(table: Table, source: str | None) -> Roles:
    """The roles in a table of documents, from which no references or outputs are taken."""
    roles = Roles(id=id_column(table.columns), source=source)
    _assign_record(table, roles)
    roles.others = _others(table, _free(table, roles))
    return roles


def check_plausible(table: Table, roles: Roles, reading: Reading) -> None:
    """A usual name can mislead: `source` may be the publisher, and `target` a class number."""
    unused = [name for name in roles.others if name not in roles.outputs.values()]
    nested = cells.holds_mappings, cells.holds_turns
    lengths = (
        table.length(name) for name in unused if not any(holds(table, name) for holds in nested)
    )
    longest = max(lengths, default=0)
    if reading.source or reading.source_column:
        doubtful = False
    elif roles.source:
        length = table.length(roles.source)
        doubtful = length < 100 and longest > max(100, 5 * length)
    elif roles.references:  # These alone can score outputs.
        stored = roles.outputs or roles.systems
        doubtful = not stored and longest > 2 * table.length(roles.references[0])
    else:
        doubtful = not reading.reference
    if doubtful:
        raise InputError(
            f"{table.name}: cannot tell which column holds the sources. Choose one of "
            f"{choices(table)} with --source-column NAME, or give their file with --source."
        )
    for name in [] if table.typed or reading.reference_column else roles.references:
        if all(text.strip().isdecimal() for text in table.texts(name)):
            raise InputError(
                f"{table.name}: the column {name!r} holds numbers, not references. Pass "
                "--reference-column NAME or --no-reference."
            )


def _free(table: Table, roles: Roles) -> list[str]:
    """The columns that have no role so far. The seed is metadata too, so it stays among them."""
    taken = {roles.id, roles.source, roles.query, roles.key_facts, roles.system, roles.systems}
    taken.update(roles.references, roles.outputs.values(), roles.human)
    return [name for name in table.columns if name not in taken]


def _others(table: Table, kept: list[str]) -> list[str]:
    return [
        name
        for name in table.columns
        if name in kept and not (names.INDEX.fullmatch(name) and table.length(name) < 50)
    ]


def source_columns(table: Table, free: list[str]) -> list[str]:
    usual = [name for name in matching(free, names.SOURCE) if not cells.holds_mappings(table, name)]
    return usual or [name for name in free if cells.holds_turns(table, name)]


def _source(table: Table, reading: Reading, free: list[str]) -> str | None:
    given = given_columns(table, reading.source_column, "--source-column")
    advice = "Choose with --source-column NAME."
    return at_most_one(table, given or source_columns(table, free), "the source", advice)


def _assign_record(table: Table, roles: Roles) -> None:
    """The query and the key facts. A column of another shape stays metadata."""

    def fitting(key: str, read: Callable[[Any], Any]) -> list[str]:
        found = matching(_free(table, roles), {key})
        return [name for name in found if any(cells.attempt(table, name, read) or [])]

    queries = fitting("query", cells.query) or fitting("queries", cells.query)
    roles.query = at_most_one(table, queries, "the query")
    # One line may hold several facts, so a column of nothing but single lines is not taken.
    listed = [name for name in fitting("key_facts", cells.facts) if _has_lists(table, name)]
    roles.key_facts = at_most_one(table, listed, "the key facts")


def _has_lists(table: Table, column: str) -> bool:
    def is_list(cell: Any) -> bool:
        return "\n" in cell.strip() if isinstance(cell, str) else bool(cells.facts(cell))

    return any(cells.convert(table, column, is_list))


def _assign_layout(table: Table, reading: Reading, roles: Roles, asked: list[str]) -> None:
    """Find the one column of outputs, and the system and seed that each row's come from."""
    free = _free(table, roles)
    usual = [label for label, name in roles.outputs.items() if names.output_label(name)]
    summary = [] if usual or roles.systems else matching(free, names.SUMMARY)
    references = roles.references or [
        name for name in free if names.is_reference(name) and name not in summary
    ]
    contents = [name for name in (roles.source, roles.query, *references) if name]
    layout = Layout(table, free, id_column(free, long=True), contents)
    whose = layout.system_columns()

    if len(summary) == 1 and (whose or (not asked and layout.seed_column(None))):
        (name,) = summary
        if layout.repeats_documents or (not asked and (references or reading.reference)):
            roles.outputs[name], usual = name, [name]
        elif not (asked or reading.no_reference):
            raise InputError(
                f"{table.name}: the column {name!r} could be the reference or a system's outputs. "
                f"Choose with --reference-column {name} or -s column:{name}."
            )
    if len(labels := usual or list(roles.outputs)) == 1 and not roles.systems:
        roles.only_output = labels[0]
    column = roles.outputs.get(roles.only_output or "")

    if whose and column and column not in asked:
        roles.system = at_most_one(table, whose, "the system's name")
    elif whose and asked and layout.varies(whose[0]):
        raise pooled(table, whose[0], column or asked[0])
    elif whose and len(usual) > 1 and layout.varies(whose[0]):
        raise ambiguous(table, usual, f"what each {whose[0]!r} wrote", "Rename all but one.")
    if roles.outputs or roles.systems:
        roles.seed = layout.seed_column(roles.system)
    if roles.system or roles.seed or asked:
        return
    if column:
        layout.refuse_unnamed_systems(column, f"-s column:{column}")
    elif len(summary) == 1 and not (references or reading.reference or reading.no_reference):
        layout.refuse_unnamed_systems(summary[0], f"--reference-column {summary[0]}")


def _named_human(table: Table, reading: Reading) -> list[str]:
    """In Python, `human` may also be one name."""
    given = [reading.human] if isinstance(reading.human, str) else reading.human or []
    found = (column for name in given for column in given_columns(table, name, "--human", True))
    return list(dict.fromkeys(found))


def _holds_human(table: Table, roles: Roles, name: str) -> bool:
    """`human` may also be a column of summaries that people wrote."""
    if not roles.system and names.HUMAN.fullmatch(name):
        return True
    if names.key(name) == "human" and cells.holds_mappings(table, name):
        return True
    named = names.key(name) == "human" or names.measure(name) != name
    if not (named and roles.only_output):
        return False
    # A stray word among the numbers is then refused, where it would hide the whole column.
    filled = [text for text in table.texts(name) if text.strip().lower() not in spelling.NO_NUMBER]
    return 2 * sum(map(bool, map(_SCORE.fullmatch, filled))) > len(filled)
