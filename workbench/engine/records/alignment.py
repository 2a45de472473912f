"""Matching a dataset's columns and states to a model's variables, by name."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

import numpy as np

from workbench.engine.arrays import Ints
from workbench.engine.beliefs.sets import indices_of
from workbench.engine.errors import DataError, suggestion
from workbench.engine.network.binning import Bins
from workbench.engine.network.cells import StateNames
from workbench.engine.network.variable import Variable, shape_of
from workbench.engine.records.bits import code_type
from workbench.engine.records.dataset import GAP, Column, Dataset, JointColumn
from workbench.engine.records.selection import select
from workbench.engine.records.spelling import match_names

_RUN = 1 << 17


@dataclass(frozen=True, slots=True, eq=False)
class SpelledColumn(Column):
    """A column that names its states even where it allows them all, and so means no others.

    In any other column the whole frame is ignorance, and grows with the frame.
    """


def aligned(data: Dataset, variables: Sequence[Variable]) -> Dataset:
    """Return the records in terms of `variables`, with the columns in their order.

    Columns that match no variable are left out, and variables that match no column stay
    absent. A state that a variable lacks is an error.
    """
    if data.variables == tuple(variables):
        return data
    by_name = {variable.name: variable for variable in variables}
    pairs = match_names(data.by_name, by_name)
    if not pairs:
        hint = suggestion(data.variables[0].name, by_name)
        raise DataError("data", f"no column is named after a variable of the model{hint}")
    left_out = (*data.left_out, *(name for name in data.by_name if name not in pairs))
    sources = {theirs: ours for ours, theirs in pairs.items()}
    data = select(data, (sources[name] for name in by_name if name in sources))
    targets = {ours: by_name[theirs] for ours, theirs in pairs.items()}
    columns = tuple(_aligned_column(c, targets[c.variable.name]) for c in data.columns)
    for joint in data.joints:
        targets.update((v.name, by_name[v.name]) for v in joint.scope if v.name in by_name)
    joints = tuple(
        reframed(joint, [targets.get(each.name, each) for each in joint.scope])
        for joint in data.joints
    )
    return Dataset(columns, joints, data.counts, left_out)


def column_of(variable: Variable, masks: Sequence[int], codes: Ints) -> Column:
    """Return the column in which record i holds `masks[codes[i]]`. Masks may repeat."""
    sets = sorted(set(masks))
    place = {mask: at for at, mask in enumerate(sets)}
    recoded = np.array([place[mask] for mask in masks], code_type(len(sets)))
    return Column(variable, tuple(sets), np.concatenate([*map(recoded.take, in_runs(codes))]))


def in_runs(codes: Ints, length: int = 0) -> list[Ints]:
    """Split codes into runs of at least `length` that numpy can widen within the cache."""
    return np.array_split(codes, len(codes) // max(length, _RUN) + 1)


def reframed(
    joint: JointColumn, scope: Sequence[Variable], images: Sequence[Sequence[int]] = ()
) -> JointColumn:
    """Return `joint` on the variables of `scope`, which stand for its own.

    `images` gives, for each variable, the mask that each of its old states becomes.
    Without it, states match by name.
    """
    if tuple(scope) == joint.scope and not images:
        return joint
    words = joint.bits.shape[1]
    bits = joint.bits.reshape(*shape_of(joint.scope), words)
    for axis, (old, new) in enumerate(zip(joint.scope, scope, strict=True)):
        masks = images[axis] if images else _images(old, new)
        if old.size == new.size and tuple(masks) == new.singletons:
            continue
        source = np.moveaxis(bits, axis, 0)
        moved = np.zeros((new.size, *source.shape[1:]), np.uint64)
        for state, mask in enumerate(masks):
            moved[indices_of(mask)] |= source[state]
        # Where the cell says nothing of this variable, it allows the new states too.
        moved[indices_of(new.whole & ~reduce(or_, masks, 0))] = np.bitwise_and.reduce(source)
        bits = np.moveaxis(moved, 0, axis)
    cells = int(np.prod(bits.shape[:-1]))
    return JointColumn(tuple(scope), np.ascontiguousarray(bits).reshape(cells, words))


def _aligned_column(column: Column, target: Variable) -> Column:
    source = column.variable
    if source == target:
        return column
    images = _images(source, target)
    grows = source.size > 1 and not isinstance(column, SpelledColumn)
    used = np.bincount(column.codes, minlength=len(column.sets)) > 0
    masks = []
    for mask, occurs in zip(column.sets, used, strict=True):
        states = indices_of(mask)
        if grows and mask == source.whole:
            masks.append(target.whole)
        elif occurs and (lacking := [at for at in states if not images[at]]):
            raise DataError(f"column {source.name}", lacks(target, source.states[lacking[0]]))
        else:
            masks.append(reduce(or_, (images[at] for at in states), 0))
    return column_of(target, masks, column.codes)


def lacks(variable: Variable, state: str, owner: str = "the model's") -> str:
    """Return the message for a state that `variable` does not have."""
    shown = ", ".join(variable.states[:8]) + (", …" if variable.size > 8 else "")
    hint = suggestion(state, variable.states) or f"; its states are {shown}"
    if Bins.named(variable.states):
        hint = f"; its bins are {shown}, and reading the data with the model applies them"
    return f"{owner} {variable.name} has no state {state!r}{hint}"


def _images(source: Variable, target: Variable) -> list[int]:
    spellings = StateNames(target.states)
    masks: dict[str | None, int] = dict(zip(target.states, target.singletons, strict=True))
    return [masks.get(spellings.find(state), GAP) for state in source.states]
