"""Telling a total conflict from bad luck, where no draw survives."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from workbench.engine.arrays import Bools
from workbench.engine.beliefs.sets import full_mask, masks_from, membership
from workbench.engine.errors import LimitError
from workbench.engine.kernels import ONE
from workbench.engine.network.compiled import CompiledNetwork
from workbench.engine.network.conflict import total_conflict
from workbench.engine.network.evidence import allowed_states
from workbench.engine.network.relation import Box, Relation
from workbench.engine.network.variable import Scope, configuration_count
from workbench.engine.progress import Progress
from workbench.engine.records.dataset import JointColumn
from workbench.engine.records.projection import check_projection_size, projections


def check_possible(
    compiled: CompiledNetwork, evidence: Sequence[Relation], progress: Progress
) -> None:
    """Raise the total conflict, if no configuration is plausible under every valuation."""
    # A network too large even for this is refused by the caller, for its size.
    with suppress(LimitError):
        known = _known(compiled)

        def possible(findings: Sequence[Relation]) -> bool:
            return bool(projections([*known, *_supports(findings)], [()], progress)[0].any())

        if not possible(evidence):
            raise total_conflict(evidence, possible, "the network") from None


def possible_states(
    compiled: CompiledNetwork,
    evidence: Sequence[Relation],
    targets: Sequence[Scope],
    seen: Sequence[int],
) -> list[int]:
    """Return the states of each target that are not proved impossible. The `seen` are possible."""
    allowed = allowed_states(evidence)
    masks = [allowed.get(scope, full_mask(configuration_count(scope))) for scope in targets]
    if masks != seen:
        with suppress(LimitError):
            cells = [*_known(compiled), *_supports(evidence)]
            return [masks_from((bits & ONE).T > 0)[0] for bits in projections(cells, targets)]
    return masks


def _known(compiled: CompiledNetwork) -> list[JointColumn]:
    """Return one record, with a cell for what each valuation allows. Tables by set allow all."""
    tables = [
        _cell(each.scope, (each.masses > 0) @ membership(each.sets, each.variable.size))
        for each in compiled.tables
        if each.kind != "by_set"
    ]
    return [_cell((), np.ones(1, np.bool_)), *tables, *_supports(compiled.relations)]


def _supports(relations: Sequence[Relation]) -> list[JointColumn]:
    cells = []
    for relation in relations:
        sets, scope = [focal for focal, mass in relation.focal if mass], relation.scope
        if Box.whole(scope) not in sets:
            check_projection_size(scope, 1)
            cells.append(_cell(scope, np.any([focal.members(scope) for focal in sets], axis=0)))
    return cells


def _cell(scope: Scope, members: Bools) -> JointColumn:
    """Return the cell of a single record."""
    return JointColumn(scope, members.reshape(-1, 1).astype(np.uint64))
