"""What a run would cost."""

from datetime import timedelta
from typing import TYPE_CHECKING, Any

from sumlens._support.wording import counted
from sumlens.report.formats.terminal import draw
from sumlens.report.systems import money
from sumlens.results.tables import BLANK, Cell, ReportTable

if TYPE_CHECKING:
    import polars as pl

_TOKENS = ("total_tokens_in", "total_tokens_out")
_HEADER = ("Tokens in", "Tokens out", "Cost")


def render_estimate(costs: pl.DataFrame, format: str) -> str:
    if format == "json":
        return costs.write_json() + "\n"
    if costs.is_empty():
        return "No system here runs a model. Metrics that run one are not projected.\n"
    systems = [row for row in costs.to_dicts() if row["requests"] is None]
    judges = [row for row in costs.to_dicts() if row["requests"] is not None]
    documents = counted(costs["documents"][0], "document")
    tables = []
    if systems:
        tables.append(_system_table(systems, f"Projected for {documents}"))
    if judges:
        tables.append(_judge_table(judges, f"Judging {documents}"))
    return "\n\n".join(map(draw, tables)) + "\n"


def _system_table(systems: list[dict[str, Any]], title: str) -> ReportTable:
    rows = {
        row["system"]: [
            Cell(f"{row['seconds'] or 0:.2f}"),
            Cell(str(timedelta(seconds=round(row["total_seconds"] or 0)))),
            *_tokens_and_cost(row),
        ]
        for row in systems
    }
    caption = [
        "From a few documents, which are now cached. Larger batches, concurrent requests and "
        "whatever else is cached make the run faster; metrics that use a model add to it."
    ]
    return ReportTable(title, ["Seconds a document", "Time", *_HEADER], rows, caption)


def _judge_table(judges: list[dict[str, Any]], title: str) -> ReportTable:
    rows = {row["system"]: [Cell(f"{row['requests']:,}"), *_tokens_and_cost(row)] for row in judges}
    caption = [
        "No judge was asked. Requests that are cached are not counted. Tokens are reckoned from "
        "the length of the texts, without any reasoning, which can be most of the cost."
    ]
    if any(row["cost"] is None for row in judges):
        caption.append("For the cost, add price=IN/OUT, for a million tokens.")
    return ReportTable(title, ["Requests", *_HEADER], rows, caption)


def _tokens_and_cost(row: dict[str, Any]) -> list[Cell]:
    tokens = [Cell(f"{row[name]:,.0f}") if row[name] else BLANK for name in _TOKENS]
    return [*tokens, BLANK if row["cost"] is None else Cell(money(row["total_cost"]))]
