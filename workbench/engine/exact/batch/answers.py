"""A belief network and its records, as a Bayesian network over answers and likelihoods."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.exact.batch.propagation import BayesianNetwork, Records
from workbench.engine.network.answers import answers_of, rows_for
from workbench.engine.network.chains import unfolded
from workbench.engine.network.network import Network
from workbench.engine.network.table import columns_of
from workbench.engine.network.variable import Scope
from workbench.engine.records.dataset import GAP, Dataset

# A cell is either exactly its variable's "answer", or a "finding" that the answer must meet.
Reading: TypeAlias = Literal["answer", "finding"]


class AnswerNetwork(NamedTuple):
    """State i of variable v in `bayesian` is the set `answers[v][i]` of `variables[v]`."""

    variables: Scope
    answers: list[tuple[int, ...]]
    bayesian: BayesianNetwork


def over_answers(network: Network) -> AnswerNetwork | None:
    """Return the Bayesian network whose states are the answers, if the model is one.

    It is one if it has no relations, and each table is `by_answer` or has only precise parents.
    A wide gate adds the hidden variables of its chain, after the network's own.
    """
    network = unfolded(network)
    drawn = answers_of(network.parents_first, network.table_by_name)
    if network.relations or len(drawn) < len(network.variables):
        return None
    place = {name: at for at, name in enumerate(network.by_name)}
    parents, arrays = [], []
    for name in network.by_name:
        table = network.table(name)
        family = [drawn[each.name] for each in table.scope]
        rows = columns_of(table.sets, rows_for(table, family[:-1]), family[-1])
        parents.append(tuple(place[parent.name] for parent in table.parents))
        arrays.append(rows.reshape([len(each) for each in family]))
    answers = [drawn[name] for name in network.by_name]
    return AnswerNetwork(network.variables, answers, BayesianNetwork(parents, arrays))


def likelihoods_of(cells: Sequence[int], answers: Sequence[int], reading: Reading) -> Floats:
    """Return a row for each of the sets `cells`, with 1 for each answer that it allows."""
    if reading == "finding":
        rows = [[cell == GAP or bool(cell & answer) for answer in answers] for cell in cells]
        return np.array(rows, np.float64).reshape(len(cells), len(answers))
    places = {answer: place for place, answer in enumerate(answers)}
    exact = np.equal.outer([places.get(cell, -1) for cell in cells], np.arange(len(answers)))
    exact[[cell == GAP for cell in cells]] = True
    return exact.astype(np.float64)


def records_of(
    data: Dataset, variables: Scope, answers: Sequence[Sequence[int]], reading: Reading
) -> Records:
    """Return the ordinary cells of `data`, which are aligned with `variables`, as likelihoods.

    A variable with no column is a gap in every record.
    """
    likelihoods, columns = [], []
    for variable, its_answers in zip(variables, answers, strict=True):
        column = data.column(variable.name) if variable.name in data.by_name else None
        likelihoods.append(likelihoods_of(column.sets if column else [GAP], its_answers, reading))
        columns.append(column.codes if column else np.zeros(len(data), np.uint8))
    return Records.merged(likelihoods, columns, data.counts)
