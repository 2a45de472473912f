"""Printing: results to standard output, notes and progress to standard error."""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from workbench.engine.progress import Progress, silent

if TYPE_CHECKING:
    from workbench.engine.beliefs.mass import MassFunction


def note(text: str) -> None:
    """Tell the user something that is not the result."""
    click.echo(text, err=True)


def print_json(result: object) -> None:
    """Print a result as JSON."""
    click.echo(json.dumps(result, allow_nan=False))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[str | float]]) -> None:
    """Print a table. Floats are shown as shares, and text is never read as markup."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from workbench.engine.formatting import format_share

    rows = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for at, header in enumerate(headers):
        numeric = any(not isinstance(row[at], str) for row in rows)
        table.add_column(Text(header), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(format_share(c) if isinstance(c, float) else str(c)) for c in row))
    Console(width=None if sys.stdout.isatty() else 10_000).print(table)


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """Yield a callback that draws a progress bar, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress
    from rich.console import Console

    columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=1.0)
        yield lambda fraction, step: bar.update(task, completed=fraction, description=step)


def marginal_json(marginal: MassFunction) -> dict[str, object]:
    """Return the MARGINAL object of the command line's JSON."""
    from workbench.engine.beliefs.sets import set_order, states_of
    from workbench.engine.results import Marginal

    frame = marginal.frame
    focal = sorted(marginal.items(), key=lambda pair: set_order(pair[0]))
    records = marginal.records if isinstance(marginal, Marginal) else math.inf
    return {
        "masses": [{"set": states_of(mask, frame), "mass": mass} for mask, mass in focal],
        "bel": {state: marginal.bel([state]) for state in frame},
        "pl": {state: marginal.pl([state]) for state in frame},
        "betp": marginal.betp(),
        "standard_error": marginal.standard_error if isinstance(marginal, Marginal) else 0.0,
        "pseudo_belief": marginal.is_pseudo,
        "records": records if records < math.inf else None,
    }
