"""Networks and their tables."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from workbench.engine.formatting import counted
from workbench.engine.network.findings import in_force, read_findings
from workbench.engine.network.network import Network
from workbench.engine.network.table import Table
from workbench.engine.progress import Progress
from workbench.engine.validation.verdicts import Verdict
from workbench.reports.blocks import Block, Figure, Heading, Paragraph
from workbench.reports.description import Description, ReportContext, describes, opening
from workbench.reports.figures import drawn
from workbench.reports.marginals import VARIABLE
from workbench.reports.model_report import inputs_table, results_section, tables_section
from workbench.reports.network_sketch import network_sketch
from workbench.reports.table import NAMES, SHARE, Column, ResultTable, Row
from workbench.reports.wording import findings_text

_MOST_SKETCHED, _MOST_DRAWN = 100, 500
_MOST_GATE_ROWS = 256
_VARIABLE_COLUMNS = (
    VARIABLE,
    Column("States", NAMES, "states"),
    Column("Parents", NAMES, "parents"),
    Column("Table", key="table"),
)


def size_of(network: Network) -> str:
    """Count the variables, the arcs and any relations."""
    sizes = [counted(len(network.variables), "variable"), counted(len(network.arcs), "arc")]
    sizes += [counted(len(network.relations), "relation")] if network.relations else []
    return ", ".join(sizes)


def name_of(network: Network, context: ReportContext) -> str:
    """Return what a report calls its model."""
    return network.name or context.model_name or "the model"


def network_section(
    network: Network, verdicts: Mapping[str, Verdict], progress: Progress
) -> Iterator[Block]:
    """Yield the drawing of the network, if a page can show it."""
    from workbench.reports.network_figure import network_drawing

    yield Heading("The network")
    if 0 < len(network.variables) <= _MOST_DRAWN:
        yield drawn(network_drawing(network, verdicts, progress))
    elif network.variables:
        yield Paragraph(f"With more than {_MOST_DRAWN} variables, it is too large to draw here.")
    if network.description:
        yield Paragraph(network.description)


@describes(Network)
@dataclass
class NetworkDescription(Description):
    """A network's drawing, and a line for each variable."""

    network: Network

    def title(self) -> str:
        return f"{self.network.name or 'Network'} ({size_of(self.network)})"

    def table(self) -> ResultTable:
        rows: list[Row] = []
        for name in self.network.by_name:
            own, caption = self.network.table_by_name.get(name), self.network.caption(name)
            kind = (own.gate or own).kind if own else None
            rows.append([*self._family(name), kind, caption.label, caption.description])
        captions = Column("Label", key="label"), Column("Description", key="description")
        return ResultTable([*_VARIABLE_COLUMNS, *captions], rows)

    def blocks(self) -> Iterator[Block]:
        network = self.network
        if network.description:
            yield Paragraph(network.description, caption=True)
        if 0 < len(network.variables) + len(network.relations) <= _MOST_SKETCHED:
            yield Figure("The network", lambda: network_sketch(network))
        yield self._variables()

    def report(self, context: ReportContext) -> Iterator[Block]:
        network = self.network
        findings = in_force(read_findings(context.findings, network.by_name))
        facts = {"Model": size_of(network), "Findings": findings_text(findings)}
        yield from opening(network.name or context.model_name or "Network", facts)
        yield from map(Paragraph, context.notes)
        yield from network_section(network, {}, context.progress)
        yield from results_section(network, findings, context.progress)
        yield from context.sections()
        yield Heading("Variables")
        yield self._variables()
        yield from tables_section(network, context.progress)

    def _family(self, name: str) -> Row:
        parents = tuple(parent.name for parent in self.network.parents(name))
        return [name, self.network.variable(name).states, parents]

    def _variables(self) -> ResultTable:
        rows: list[Row] = []
        for name in self.network.by_name:
            own = self.network.table_by_name.get(name)
            rows.append([*self._family(name), _kind_and_size(own) if own else ""])
        return ResultTable(_VARIABLE_COLUMNS, rows)


def _kind_and_size(table: Table) -> str:
    if table.gate:
        return f"{table.gate.title} gate"
    return f"{table.kind}, {counted(table.row_count, 'row')}"


@describes(Table)
@dataclass
class TableDescription(Description):
    """A conditional table, with a row for each mass."""

    conditional: Table

    def title(self) -> str:
        own = self.conditional
        return f"Table of {own.variable.name}" + (f" ({_kind_and_size(own)})" if own.gate else "")

    def table(self) -> ResultTable:
        own = self.conditional
        if own.gate and own.row_count > _MOST_GATE_ROWS:
            return inputs_table(own, own.gate)
        rows, sets = own.masses.nonzero()
        cells, step = [], own.row_count
        for parent, cases in zip(own.parents, own.cases, strict=True):
            step //= len(cases)
            texts = np.array([parent.text(mask) for mask in cases], object)
            cells.append(texts[rows // step % len(cases)].tolist())
        cells.append(
            np.array([own.variable.text(mask) for mask in own.sets], object)[sets].tolist()
        )
        cells.append(own.masses[rows, sets].tolist())
        names = [Column(each.name) for each in (*own.parents, own.variable)]
        return ResultTable([*names, Column("m", SHARE)], list(zip(*cells, strict=True)))
