"""Dialogs for one focal set of a relation: a rule, or ticked tuples."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from PySide6.QtWidgets import QWidget

from workbench.engine import limits
from workbench.engine.errors import ModelError
from workbench.engine.network.edits.focal_sets import listed
from workbench.engine.network.edits.statements import widened_scope
from workbench.engine.network.network import Network
from workbench.engine.network.relation import Box, FocalSet, Relation, as_box
from workbench.engine.network.rules.rule import Rule
from workbench.engine.network.variable import configuration_count, shape_of
from workbench.gui import theme
from workbench.gui.tables.mass_field import MassField
from workbench.gui.tables.numbers import exact_text
from workbench.gui.tables.rule_edit import RuleEdit, example_rule
from workbench.gui.tables.tuples_grid import TuplesGrid
from workbench.gui.widgets.forms import FormDialog, form

State: TypeAlias = Callable[[FocalSet, float], object]


def ask_for_rule(
    parent: QWidget,
    network: Network,
    relation: Relation,
    rule: Rule | None,
    mass: float,
    state: State,
) -> None:
    """Ask for a new rule and its mass, or for changes to one."""

    def check(text: str) -> str:
        scope = widened_scope(network, relation, Rule(text))
        allowed = Rule(text).members(scope)
        if not allowed.any():
            raise ModelError("rule", "it allows no configuration")
        added = ", ".join(each.name for each in scope[len(relation.scope) :])
        ties = f" It ties {added} to the relation." if added else ""
        return f"It allows {int(allowed.sum()):,} of {allowed.size:,} configurations.{ties}"

    def apply() -> None:
        edit.check()
        state(Rule(edit.text().strip()), field.value(signed=relation.signed))

    example = example_rule(relation.scope[:2])
    edit = RuleEdit(rule.text if rule else "", example, relation.scope, check)
    field = MassField("Mass", exact_text(mass))
    text = "The mass says how far the evidence supports exactly this statement."
    title, verb = ("Edit a rule", "Apply") if rule else ("Add a rule", "Add")
    FormDialog(parent, title, text, verb, apply).ask(edit, edit, form(("Mass", field)))


def ask_for_tuples(
    parent: QWidget, relation: Relation, focal: FocalSet | None, mass: float, state: State
) -> None:
    """Ask which configurations a set allows, and for its mass."""
    scope, where = relation.scope, f"relation {relation.name}"
    limits.check_limit(
        configuration_count(scope), limits.TABLE_CELLS, "configurations", where=where
    )
    before = focal.members(scope) if focal else np.zeros(shape_of(scope), np.bool_)

    def apply() -> None:
        if not grid.members().any():
            raise ModelError(where, "tick at least one configuration")
        ticked: FocalSet = listed(grid.members())
        if focal and np.array_equal(grid.members(), before):
            ticked = focal
        elif isinstance(focal, Box):
            ticked = as_box(ticked, scope) or ticked
        state(ticked, field.value(signed=relation.signed))

    grid, field = TuplesGrid(scope, before), MassField("Mass", exact_text(mass))
    grid.setMinimumSize(theme.scaled(540), theme.scaled(240))
    text = "Click the configurations that are possible. Space ticks a whole selection."
    title, verb = ("Edit tuples", "Apply") if focal else ("Add tuples", "Add")
    FormDialog(parent, title, text, verb, apply).ask(grid, grid, form(("Mass", field)))
