"""The hot loops over a table with a cell for every subset of a frame."""

from workbench.engine.arrays import Floats, Words
from workbench.engine.kernels import kernel


@kernel
def add_subsets(table: Floats, sign: float) -> None:
    """Add to each cell those of its subsets, in place. A `sign` of −1 undoes it.

    Reference: Kennes and Smets's fast Möbius transform.
    """
    stride = 1
    if len(table) >= 8:
        # Strides of 1, 2 and 4 are too short for vector instructions, so they share a pass.
        for cells in table.reshape(-1, 8):
            a, c, e, g = cells[0], cells[2], cells[4], cells[6]
            b, d = cells[1] + sign * a, cells[3] + sign * c
            f, h = cells[5] + sign * e, cells[7] + sign * g
            c, d, g, h = c + sign * a, d + sign * b, g + sign * e, h + sign * f
            cells[1], cells[2], cells[3] = b, c, d
            cells[4], cells[5] = e + sign * a, f + sign * b
            cells[6], cells[7] = g + sign * c, h + sign * d
        stride = 8
    while stride < len(table):
        for start in range(0, len(table), 2 * stride):
            without = table[start : start + stride]
            holding = table[start + stride : start + 2 * stride]
            for at in range(stride):
                holding[at] += sign * without[at]
        stride *= 2


@kernel
def add_intersections(
    masks: Words, values: Floats, other_masks: Words, other_values: Floats, table: Floats
) -> None:
    """Add the product of each pair of masses to the cell of the pair's intersection."""
    for row in range(len(masks)):
        mask, value = masks[row], values[row]
        for column in range(len(other_masks)):
            table[mask & other_masks[column]] += value * other_values[column]
