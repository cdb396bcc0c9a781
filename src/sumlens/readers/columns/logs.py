"""Texts within nested rows: at the paths that the user gives, or where a known tool logs them."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sumlens._support.wording import quoted
from sumlens.corpus import look_up
from sumlens.readers.columns import cells, names
from sumlens.readers.tables import spelling
from sumlens.readers.tables.table import Table, by_key
from sumlens.readers.turns import text_of, turns_in


@dataclass(frozen=True)
class Log:
    """A tool's layout. Each part has its paths, of which the first that holds a value counts."""

    name: str
    marks: Collection[str]
    """The columns that it is known by."""
    id: str | None = None
    record: str | None = None
    """The column that holds the data set's own row, whose longest text is the source."""
    prompt: Sequence[str] = ()
    """Stands for the source where there is none."""
    reference: Sequence[str] = ()
    output: Sequence[str] = ()
    answer: Sequence[str] = ()
    """A reference in a training set, but an output in a log."""


LOGS = [
    Log(
        "an lm-evaluation-harness log",
        {"doc_id", "filtered_resps"},
        record="doc",
        prompt=["arguments.gen_args_0.arg_0", "arguments.0.0"],
        reference=["target"],
        output=["filtered_resps.0"],
    ),
    Log(
        "OpenAI's batch results",
        {"custom_id", "response"},
        id="custom_id",
        output=[
            "response.body.choices.0.message.content",
            "response.body.choices.0.text",
            "response.body.output.message.content",
        ],
    ),
    Log(
        "OpenAI's batch requests",
        {"custom_id", "body"},
        id="custom_id",
        prompt=["body.messages.user.content", "body.input.user.content", "body.input"],
    ),
    Log(
        "Anthropic's batch results",
        {"custom_id", "result"},
        id="custom_id",
        output=["result.message.content"],
    ),
    Log(
        "LLaMA-Factory's predictions",
        {"predict", "label"},
        prompt=["prompt"],
        reference=["label"],
        output=["predict"],
    ),
    Log(
        "chat messages",
        {"messages"},
        prompt=["messages.user.content"],
        answer=["messages.assistant.content"],
    ),
    Log(
        "ShareGPT conversations",
        {"conversations"},
        prompt=["conversations.human.value"],
        answer=["conversations.gpt.value"],
    ),
]
_USUAL = {"source": names.SOURCE, "reference": names.REFERENCE, "output": names.OUTPUT}
_PIECE_END = re.compile(r"(?<=\n)|(?<=[:.][ \xa0])|(?<=[>\]：])")
_LONGEST_TEMPLATE = 1000


def unnest(table: Table, wanted: Collection[str], answers_are_outputs: bool) -> Table:
    """The table with a column for each `wanted` path, and for each part of a known log."""
    paths = [name for name in wanted if "." in name and name not in table.columns]
    found = {path: column for path in paths if (column := _at(table, path))}
    table = replace(table, columns=table.columns | found)
    log = next((log for log in LOGS if all(mark in table.columns for mark in log.marks)), None)
    if log is None or (log.answer and _is_conversation(table, log, wanted)):
        return table
    return _with_parts(table, log, wanted, answers_are_outputs)


def choices(table: Table) -> str:
    """For a message: the columns and, where they are nested, the paths to their texts."""
    return quoted((path for name in table.columns for path in _paths_in(table, name)), 40)


def _with_parts(table: Table, log: Log, wanted: Collection[str], as_outputs: bool) -> Table:
    flat = [name for name in table.columns if not cells.holds_mappings(table, name)]
    parts = {
        "source": _source_in(table, log.record) or log.prompt,
        "reference": log.reference,
        "output": log.output,
    }
    if log.answer:
        is_output = as_outputs or any(map(names.is_reference, flat))
        parts["output" if is_output else "reference"] = log.answer
    # Texts that the user chose, or that have a role by their name, must not take a second role.
    taken = [table.columns[name] for name in flat if name in wanted or names.is_known(name)]
    columns, origins = dict(table.columns), []
    for role, paths in parts.items():
        path, column = _first(table, paths)
        root = path.partition(".")[0]
        has_role = names.matching(set(flat) - {root}, _USUAL[role])
        if not column or has_role or {path, root} & set(wanted) or (log.answer and column in taken):
            continue
        origins.append(f"{role} from {path!r}")
        if paths is log.prompt and (bare := _without_template(column)) != column:
            column = bare
            origins[-1] += ", without the start and end that all rows share"
        if role == "reference":  # The harness writes a list as `str` does.
            column = [spelling.text_list(str(cell)) or cell for cell in column]
        if root in flat:  # A mapping stays, as metadata.
            columns.pop(root, None)
        columns[role] = column
    if log.id and (origins or wanted):
        columns["id"] = columns.pop(log.id)
    if "filter" in columns and len(table.distinct("filter")) > 1:  # The harness's row for each.
        columns["system"] = columns.pop("filter")
    notes = (f"Read {table.name} as {log.name}: {'; '.join(origins)}.",) if origins else ()
    return replace(table, columns=columns, notes=table.notes + notes)


def _source_in(table: Table, record: str | None) -> list[str]:
    rows = _values(table, record)[:20] if record in table.columns else []
    fields = by_key([row for row in rows if isinstance(row, dict)], table.name)
    lengths = {
        f"{record}.{name}": len(str(value)) * (5 if names.key(name) in names.SOURCE else 1)
        for name, value in fields.items()
        if not names.is_reference(name)
    }
    return sorted(lengths, key=lengths.__getitem__)[-1:]


def _is_conversation(table: Table, log: Log, wanted: Collection[str]) -> bool:
    """Messages are to be summarized whole if a person speaks twice, or none has a model's roles."""
    (column, user, _), (_, model, _) = log.prompt[0].split("."), log.answer[0].split(".")
    machines = {model, "system", "developer", "tool", "function", "function_call", "observation"}
    rows = [[who.lower() for who, _ in turns_in(cell) or []] for cell in _values(table, column)]
    people = [[who for who in roles if who not in machines] for roles in rows]
    if column in wanted or any(len(set(roles)) < len(roles) for roles in people):
        return True
    if not any(user in roles or model in roles for roles in rows):
        return True
    is_chosen = names.matching(table.columns, names.SOURCE) or any("." in name for name in wanted)
    for row, roles in enumerate(rows):
        if roles and people[row] != [user] and not is_chosen:
            advice = f"Make them {user!r} and {model!r}, or pass --source-column {column}."
            raise table.error(row, f"{column!r} has the roles {quoted(roles)}. {advice}")
    return False


def _values(table: Table, column: str) -> list[Any]:
    found = table.columns[column] if table.typed else spelling.values(table, column)
    return [cell.tolist() if getattr(cell, "ndim", 0) else cell for cell in found]


def _at(table: Table, path: str) -> list[Any] | None:
    roots = [name for name in table.columns if f"{path}.".startswith(f"{name}.")]
    found = look_up({name: _values(table, name) for name in roots}, path)
    return found and [text_of(value) for value in found]


def _first(table: Table, paths: Sequence[str]) -> tuple[str, list[Any]]:
    for path in paths:
        if (column := _at(table, path)) and any(column):
            return path, column
    return "", []


def _without_template(prompts: list[Any]) -> list[Any]:
    """An instruction or a chat template is no part of the document."""
    texts = list({prompt for prompt in prompts if prompt and isinstance(prompt, str)})
    if len(texts) < 2:
        return prompts
    *pieces, _ = _PIECE_END.split(os.path.commonprefix(texts))
    while pieces and f"\n{pieces[-1]}" in texts[0][len("".join(pieces)) :] and pieces[-1] != "\n":
        pieces.pop()  # The name of the first speaker, who speaks again.
    start = "".join(pieces)
    shared_end = os.path.commonprefix([text.removeprefix(start)[::-1] for text in texts])[::-1]
    end = re.sub(r"\A[^\n<\[]*", "", shared_end)
    if len(start + end) > max(_LONGEST_TEMPLATE, max(map(len, texts)) / 2):
        return prompts  # They share a document, and differ in the question.
    return [
        prompt.removeprefix(start).removesuffix(end) if isinstance(prompt, str) else prompt
        for prompt in prompts
    ]


def _paths_in(table: Table, column: str) -> list[str]:
    first = _values(table, column)[0]
    items = first if isinstance(first, list) else [first]
    is_nested = any(isinstance(item, dict | list) for item in items)
    return list(_leaves(column, first, 7)) if is_nested else [column]


def _leaves(path: str, value: Any, depth: int) -> Iterator[str]:
    if isinstance(value, str):
        yield path
    elif depth and isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value[:3]):
            yield from _leaves(f"{path}.{key}", item, depth - 1)
