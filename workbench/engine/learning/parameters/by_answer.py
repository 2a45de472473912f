"""Tables for box records: a Bayesian network whose states are the sets that the records hold."""

from collections.abc import Collection
from dataclasses import replace
from math import prod

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.beliefs.sets import set_order
from workbench.engine.errors import LimitError, ModelError
from workbench.engine.exact.batch.answers import Reading, likelihoods_of, records_of
from workbench.engine.exact.batch.propagation import BayesianNetwork
from workbench.engine.learning.parameters.counting import family_counts, held_sets
from workbench.engine.learning.parameters.em import ExpectationMaximization
from workbench.engine.learning.parameters.priors import (
    marginal,
    smoothed,
    with_caution,
    with_prior,
)
from workbench.engine.learning.parameters.stochastic_em import sampled_counts
from workbench.engine.network.answers import are_states, rows_for
from workbench.engine.network.fit_options import FitOptions
from workbench.engine.network.network import Network
from workbench.engine.network.table import Kind, Table, check_table_size, columns_of
from workbench.engine.network.variable import Variable
from workbench.engine.progress import Progress, portion
from workbench.engine.records.dataset import Dataset

_RANDOM_STARTS = 8
_SLIP = 1e-9


class AnswerFit:
    """The families of `network` over the answers in `data`, which are aligned with it.

    A variable with no column is hidden. With `update`, the network's rows are the prior.
    The `fixed` variables keep their tables, and only pass on what is known of the others.
    """

    def __init__(
        self,
        network: Network,
        data: Dataset,
        options: FitOptions,
        *,
        update: bool,
        fixed: Collection[str] = (),
    ) -> None:
        self._network, self._data, self._options = network, data, options
        self._reading: Reading = "finding" if options.sets == "coarse" else "answer"
        place = {name: at for at, name in enumerate(network.by_name)}
        self._parents = [tuple(place[p.name] for p in network.parents(name)) for name in place]
        earlier = {
            place[table.variable.name]: _without_caution(table, network)
            for table in (network.tables if update else ())
            if table.variable.name not in fixed
            and (table.support is not None or table.drawn_sets != (table.variable.whole,))
        }
        for table in earlier.values() if options.sets == "coarse" else ():
            if not are_states(table.drawn_sets):
                what = "it has mass on sets, so it cannot be updated with the coarse reading"
                raise ModelError(f"table of {table.variable.name}", what)
        self.answers = [
            self._answers_of(variable, earlier[v].drawn_sets if v in earlier else ())
            for v, variable in enumerate(network.variables)
        ]
        for v, variable in enumerate(network.variables):
            check_table_size(variable.name, prod(self._shape(v)[:-1]), len(self.answers[v]))
        self._earlier = {v: (self._rows(v, t), self._support(v, t)) for v, t in earlier.items()}
        # A record that breaks a gate stays barely possible, so that EM can still use it.
        rows = {place[name]: self._rows(place[name], network.table(name)) for name in fixed}
        self._fixed = {v: with_prior(each + _SLIP, 0.0, each) for v, each in rows.items()}

    def counts(self, seed: int | None, progress: Progress) -> list[Floats]:
        """Return each family's counts, which are expected ones unless every answer is known."""
        names, counts = list(self._network.by_name), []
        for v, above in enumerate(self._parents):
            progress(0.1 * v / len(names), "Counting")
            family = (*above, v)
            answers = [self.answers[each] for each in family]
            counts.append(family_counts(self._data, [names[each] for each in family], answers))
        unknown = {v for v, name in enumerate(names) if self._has_unknown_answers(name)}
        if unknown:
            starts, rest = self._starts(counts, seed), portion(progress, 0.1, 1)
            for v, expected in self._expected(unknown, starts, seed, rest).items():
                counts[v] = expected
        return counts

    def weighted(self, counts: list[Floats], progress: Progress) -> dict[str, Floats]:
        """Return the rows that take the place of the counts' own, to predict the target."""
        names, target, prior = (
            list(self._network.by_name),
            self._options.target,
            self._options.prior,
        )
        if target is None or not prior or names.index(target) in self._fixed:
            return {}
        # Only a fit with a target waits for the optimiser's import.
        from workbench.engine.learning.parameters.discriminative.tables import weighted_rows

        return weighted_rows(
            self._network,
            self._data,
            target,
            prior=prior,
            counts=dict(zip(names, counts, strict=True)),
            rows={name: self._maximize(v, counts[v]) for v, name in enumerate(names)},
            fixed={names[v] for v in self._fixed},
            progress=progress,
        )

    def table(self, v: int, counts: Floats, rows: Floats | None = None) -> Table:
        """Return the table that a family's counts give, by state if its parents are precise."""
        variables, caution = self._network.variables, self._options.caution
        child, parents = variables[v], tuple(variables[each] for each in self._parents[v])
        rows = self._maximize(v, counts) if rows is None else rows
        support = counts.sum(axis=-1, keepdims=True)
        if v in self._earlier:
            support = support + self._earlier[v][1]
        family = [self.answers[each] for each in (*self._parents[v], v)]
        if caution:
            # Every variable can now answer with its whole frame, which sorts last.
            scope = zip((*parents, child), family, strict=True)
            added = [(0, int(variable.whole not in answers)) for variable, answers in scope]
            rows, support = np.pad(rows, added), np.pad(support, [*added[:-1], (0, 0)])
            rows = with_caution(rows, support, caution)
            scope = zip((*parents, child), family, strict=True)
            family = [tuple(dict.fromkeys((*answers, each.whole))) for each, answers in scope]
        *cases, sets = family
        rows = rows.reshape(-1, len(sets))
        drawn = np.flatnonzero(rows.any(axis=0))
        kind: Kind = "by_state" if all(map(are_states, cases)) else "by_answer"
        sets = tuple(sets[at] for at in drawn)
        return Table(child, parents, kind, tuple(cases), sets, rows[:, drawn], support.ravel())

    def _answers_of(self, variable: Variable, earlier: Collection[int]) -> tuple[int, ...]:
        sets = {*variable.singletons, *earlier}
        if self._options.sets == "belief" and variable.name in self._data.by_name:
            sets.update(held_sets(self._data.column(variable.name), self._data.counts))
        return tuple(sorted(sets, key=set_order))

    def _has_unknown_answers(self, name: str) -> bool:
        if name not in self._data.by_name:
            return True
        column, coarse = self._data.column(name), self._options.sets == "coarse"
        return any(
            (column.codes == code).any()
            for code, mask in enumerate(column.sets)
            if not mask or (coarse and mask.bit_count() > 1)
        )

    def _expected(
        self, unknown: set[int], starts: list[list[Floats]], seed: int | None, progress: Progress
    ) -> dict[int, Floats]:
        """Run EM on the families that hold an unknown. Their other parents serve as roots."""
        touched = {v for v, above in enumerate(self._parents) if unknown.intersection((*above, v))}
        kept = sorted(touched.union(*(self._parents[v] for v in touched)))
        place = {v: at for at, v in enumerate(kept)}
        parents = [tuple(place[p] for p in self._parents[v] if v in touched) for v in kept]
        roots = {v: marginal(np.zeros(len(self.answers[v]))) for v in kept if v not in touched}
        given = self._fixed | roots
        starts = [[given.get(v, start[v]) for v in kept] for start in starts]

        def maximize(at: int, counts: Floats) -> Floats:
            return roots[kept[at]] if kept[at] in roots else self._maximize(kept[at], counts)

        variables = tuple(self._network.variables[v] for v in kept)
        records = records_of(self._data, variables, [self.answers[v] for v in kept], self._reading)
        try:
            counts = ExpectationMaximization(parents, records, maximize).run(starts, progress)
        except LimitError:
            start = BayesianNetwork(parents, starts[0])
            counts = sampled_counts(start, records, maximize, seed, progress)
        return {v: counts[place[v]] for v in touched}

    def _maximize(self, v: int, counts: Floats) -> Floats:
        if v in self._fixed:
            return self._fixed[v]
        if v not in self._earlier:
            return smoothed(counts, self._options.prior)
        rows, support = self._earlier[v]
        return with_prior(counts, support + self._options.prior, rows)

    def _starts(self, counts: list[Floats], seed: int | None) -> list[list[Floats]]:
        """Start from the complete families, and for hidden variables from the model and chance."""
        counted = [self._first_guess(v, each) for v, each in enumerate(counts)]
        names = list(self._network.by_name)
        hidden = {names.index(name) for name in self._options.hidden}
        if not hidden:
            return [counted]
        random, starts = np.random.default_rng(seed), []
        for start in range(1 + _RANDOM_STARTS):
            tables = counted.copy()
            for v, variable in enumerate(self._network.variables):
                if hidden.intersection((*self._parents[v], v)):
                    chance = random.dirichlet(np.ones(len(self.answers[v])), self._shape(v)[:-1])
                    own = 0 if start else 20 * self._rows(v, self._network.table(variable.name))
                    tables[v] = with_prior(own + chance, 0.0, chance)
            starts.append(tables)
        return starts

    def _first_guess(self, v: int, counts: Floats) -> Floats:
        """Smooth the complete families, but leave an answer that no cell allows to the prior."""
        rows, name = smoothed(counts, 1.0), self._network.variables[v].name
        if name in self._data.by_name:
            held = held_sets(self._data.column(name), self._data.counts)
            rows *= likelihoods_of(held, self.answers[v], self._reading).any(axis=0)
        rows = with_prior(rows, 0.0, rows)
        if v in self._earlier:
            return with_prior(self._earlier[v][0] * self._earlier[v][1], 1.0, rows)
        return rows

    def _shape(self, v: int) -> list[int]:
        return [len(self.answers[each]) for each in (*self._parents[v], v)]

    def _rows(self, v: int, table: Table) -> Floats:
        """Return a table's masses on this family's answers."""
        rows = rows_for(table, [self.answers[each] for each in self._parents[v]])
        return columns_of(table.sets, rows, self.answers[v]).reshape(self._shape(v))

    def _support(self, v: int, table: Table) -> Floats:
        """Return the records behind a table's rows, and 0 for the rows of new answers."""
        if table.support is None:
            return np.zeros([*self._shape(v)[:-1], 1])
        places = []
        for parent, cases in zip(self._parents[v], table.cases, strict=True):
            row_of = {mask: row for row, mask in enumerate(cases)}
            places.append(np.array([row_of.get(mask, -1) for mask in self.answers[parent]]))
        support = np.pad(table.support.reshape(*map(len, table.cases), 1), (0, 1))
        return np.asarray(support[np.ix_(*places, np.array([0]))])


def _without_caution(table: Table, network: Network) -> Table:
    """Take back the ignorance that caution gave a fitted table, as more records will lessen it."""
    options = network.training.options if network.training else None
    whole = table.variable.whole
    if not (options and options.caution) or table.support is None or whole not in table.sets:
        return table
    masses = table.masses.copy()
    masses[:, table.sets.index(whole)] -= options.caution / (table.support + options.caution)
    masses[masses < 1e-12] = 0
    return replace(table, masses=with_prior(masses, 0.0, marginal(masses)))
