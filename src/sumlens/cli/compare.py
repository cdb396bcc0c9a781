"""sumlens compare"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from sumlens._support.terminal import tell
from sumlens.cli.console import note, users_output_aside
from sumlens.cli.flags import FLAT, Columns, split_columns
from sumlens.errors import GateError, InputError
from sumlens.options import Options

if TYPE_CHECKING:
    from sumlens.pipeline.plan import Plan


def compare(
    data: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    /,
    *,
    system: Annotated[list[str] | None, Parameter(alias="-s")] = None,
    metric: Annotated[list[str] | None, Parameter(alias="-m")] = None,
    extractive: list[str] | None = None,
    out: Path | None = None,
    format: Literal["table", "json", "csv", "markdown", "latex", "gate"] | None = None,
    columns: Columns = None,
    estimate: bool = False,
    options: Annotated[Options, FLAT] = Options(),
) -> None:
    """Run summarizers, score them, and test the differences.

    Parameters
    ----------
    data
        A file or folder, - for standard input, cnndm, xsum, or an hf:// data set; or a saved run,
        to continue it.
    system
        [LABEL=]NAME[:TARGET][,KEY=VALUE]...; repeatable. `sumlens list` has the names.
        Unless given: every stored system, or else lead and the classical ones.
    metric
        Written as a system is; repeatable. py:FILE:FUNCTION and column:NAME are your own.
        Unless given: all that need no model and that the data allows.
    extractive
        An extractive system to compare the others' summaries with; repeatable.
    out
        Save the run and report.html in this folder.
    format
        What to print on standard output; table unless given, or with a gate, gate: Markdown for
        a pull request.
    estimate
        Only project the time, tokens and cost of each model, from a few documents, and of each
        judge, which is sent nothing.
    """
    from sumlens.api.comparison import Comparison
    from sumlens.pipeline.plan import Plan
    from sumlens.pipeline.warm_up import compiling_ahead
    from sumlens.report import check_columns
    from sumlens.report.estimate import render_estimate
    from sumlens.results.stored import check_destination

    if out:
        check_destination(out)
    with users_output_aside(), compiling_ahead():
        plan = Plan.of(data, system, metric, extractive, options)
        check_columns(split_columns(columns), plan.keys)
        _check_call(plan, out, format)
        note(plan.warnings)
        if estimate:
            costs = plan.estimate()
        else:
            comparison = Comparison(plan.compare())
    if estimate:
        print(render_estimate(costs, format or "table"), end="")
        return
    shown = format or ("gate" if plan.rules else "table")
    try:
        print(comparison.render(shown, split_columns(columns)), end="")
        note(comparison.results.notes)
    finally:  # Neither a closed pipe nor a full disk may cost both the table and the run.
        if out:
            comparison.save(out)
            note([f"Saved the run; open {out / 'report.html'}."])
    if gate := comparison.results.gate:
        failed = [check for check in gate.checks if not check.passed]
        for check in failed:
            tell("failed", f"{check.system}, {check.rule}: {check.reason}")
        if failed:
            raise GateError


def _check_call(plan: Plan, out: Path | None, format: str | None) -> None:
    options = plan.run.options
    if format == "gate" and not (plan.rules or options.baseline):
        raise InputError("--format gate needs --baseline or --require.")
    if (
        plan.rules
        and plan.earlier
        and out
        and out.resolve() == Path(options.baseline or "").resolve()
    ):
        raise InputError(
            "A run that fails its gate would replace the baseline: give another --out."
        )
