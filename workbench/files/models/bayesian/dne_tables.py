"""The tables of a DNE file: probabilities, or a state for each case of the parents."""

import re
from itertools import pairwise

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.errors import ModelError
from workbench.engine.network.variable import Variable
from workbench.files.models.bayesian.blocks import Block
from workbench.files.models.bayesian.draft import Draft
from workbench.files.models.bayesian.family import Family, row_totals
from workbench.files.models.bayesian.words import numbers, numbers_in, words_in

_UNDEFINED = frozenset({"@undef", "@imposs", "*"})


def is_continuous(block: Block) -> bool:
    """Say whether a node's levels are the ends of intervals, rather than its states' values."""
    return block.fields.get("discrete") == "FALSE"


def named_states(variable: Variable, block: Block, words: list[str]) -> list[str]:
    """Return the state that each word means: its name, `#index`, or a value among the levels."""
    states, where = variable.states, f"{block.header}, levels"
    state_of = {f"#{at}": state for at, state in enumerate(states)} | {s: s for s in states}
    levels = numbers(block.items("levels"), where=where).tolist()
    for word in set(words) - state_of.keys() if levels else ():
        value = numbers([word], where=block.header)[0]
        index = _level_of(value, levels, continuous=is_continuous(block))
        if index is not None and index < len(states):
            state_of[word] = states[index]
    return [state_of.get(word, word) for word in words]


def add_table(draft: Draft[Block], family: Family, block: Block) -> None:
    """Give a node its table. What the file leaves undefined is vacuous."""
    if "probs" in block.fields:
        text = block.fields["probs"]
        if any(sign in text for sign in "@*#"):
            draft.add_table(family, *_marked_rows(family, text))
        else:
            draft.add_table(family, _plain_rows(family, text))
    elif "functable" in block.fields:
        words = words_in(block.fields["functable"])
        unknown = [at for at, word in enumerate(words) if word in _UNDEFINED]
        outcomes = named_states(
            family.child, block, ["#0" if w in _UNDEFINED else w for w in words]
        )
        draft.add_table(family, family.deterministic(outcomes), unknown)
    elif "equation" in block.fields:
        what = "it is an equation; use Equation to Table in Netica, and save again"
        raise ModelError(family.where, what)
    else:
        draft.add_vacuous_table(family)


def _plain_rows(family: Family, text: str) -> Floats:
    values = numbers_in(text, where=family.where)
    # Early versions of Netica put each row in brackets, and leave out its last probability.
    if 0 < len(values) == family.rows * (family.child.size - 1):
        rows = [words_in(row) for row in re.findall(r"\(([^()]*+)\)", text)]
        if list(map(len, rows)) == [family.child.size - 1] * family.rows:
            first = values.reshape(family.rows, -1)
            return np.column_stack([first, (1 - row_totals(first)).clip(0, 1).round(12)])
    return family.arranged(values)


def _marked_rows(family: Family, text: str) -> tuple[Floats, list[int]]:
    """Read rows of which some are undefined, or are `#index`: certain of that state."""
    size = family.child.size
    index_of = {f"#{at}": at for at in range(size)}
    words: list[str] = []
    for word in words_in(text):
        if word in index_of and len(words) % size == 0 and len(words) < family.rows * size:
            words += ["1" if at == index_of[word] else "0" for at in range(size)]
        else:
            words.append(word)
    undefined = [at for at, word in enumerate(words) if word in _UNDEFINED]
    unknown = sorted({at // size for at in undefined})
    if len(undefined) < len(unknown) * size:
        raise ModelError(family.where, "one of its rows is only partly defined")
    return family.grid(" ".join("0" if word in _UNDEFINED else word for word in words)), unknown


def _level_of(value: float, levels: list[float], *, continuous: bool) -> int | None:
    if not continuous:
        return levels.index(value) if value in levels else None
    spans = [(min(pair), max(pair)) for pair in pairwise(levels)]
    # An interval holds its lower end. The upper end of the highest belongs to it too.
    holding = [at for at, (low, high) in enumerate(spans) if low <= value < high or low == value]
    holding += [at for at, (_, high) in enumerate(spans) if value == high]
    return holding[0] if holding else None
