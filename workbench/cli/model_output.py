"""What the commands that make a model share: their options, and saving it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from workbench.cli.options import FILE
from workbench.cli.output import note
from workbench.engine.formatting import counted

if TYPE_CHECKING:
    from workbench.engine.network.network import Network

model_output_option = click.option(
    "-o", "--output", type=FILE, required=True, metavar="MODEL", help="Where to save the model."
)
caution_option = click.option(
    "--caution",
    type=click.FloatRange(min=0),
    default=0.0,
    metavar="S",
    help="Move S/(n+S) of a row that rests on n records to the whole frame. Try 1 or 2.",
)
test_option = click.option(
    "--test",
    type=click.Choice(["calibrated", "klopotek"]),
    default="calibrated",
    show_default=True,
    help="The independence test: klopotek is the paper's.",
)


def save_model(network: Network, output: Path) -> None:
    """Save a network, and pass on what its format could not hold."""
    from workbench.files.models.formats import save

    for text in save(network, output):
        note(text)
    variables, arcs = counted(len(network.variables), "variable"), counted(len(network.arcs), "arc")
    note(f"Saved {output}: {variables} and {arcs}.")
