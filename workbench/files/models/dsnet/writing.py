"""From a network to the text of a `.dsnet` file, one row to a line so that it diffs well."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict

from workbench.engine.network.findings import AnyFinding, Finding, RuleFinding
from workbench.engine.network.network import Caption, Network, Scenario
from workbench.engine.network.relation import Box, FocalSet, Relation, Tuples
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Scope, Variable
from workbench.files.models.budget import CellBudget
from workbench.files.models.dsnet.gates import gate_keys
from workbench.files.models.dsnet.schema import FORMAT, VERSION
from workbench.files.models.dsnet.tables import as_json, row_lines, set_keys

Keys = dict[str, object]


def dumps(
    network: Network, findings: Iterable[AnyFinding] = (), session: Keys | None = None
) -> str:
    """Return the text of a `.dsnet` file from which `loads` gives back an equal network."""
    CellBudget().charge(sum(table.masses.size for table in network.tables if not table.gate))
    head = {"format": FORMAT, "version": VERSION, "name": network.name}
    head |= unless_empty(description=network.description)
    parts = [f'"{key}": {as_json(value)}' for key, value in head.items()]
    lists = {
        "variables": [_variable(v, network.captions.get(v.name)) for v in network.variables],
        "tables": [_table(table) for table in network.tables],
        "relations": [
            _relation(each, network.relation_captions.get(each.name)) for each in network.relations
        ],
        "groups": [
            as_json({"name": name, **unless_empty(**asdict(group))})
            for name, group in network.groups.items()
        ],
        "notes": [as_json({"text": n.text, "position": n.position}) for n in network.notes],
        "scenarios": [_scenario(scenario, network.by_name) for scenario in network.scenarios],
        "findings": [as_json(_finding(each, network.by_name)) for each in findings],
    }
    for key, lines in lists.items():
        if lines or key == "variables":
            parts.append(f'"{key}": {_list_of(lines, depth=1)}')
    if training := network.training:
        keys: Keys = {"records": training.records, "fingerprint": training.fingerprint}
        given = asdict(training.options) if training.options else {}
        options = {key: value for key, value in given.items() if value is not None}
        keys |= unless_empty(open_arcs=training.open_arcs, options=options)
        parts.append(f'"training": {as_json(keys)}')
    if session:
        parts.append(f'"session": {_spread(session, depth=1)}')
    return "{\n " + ",\n ".join(parts) + "\n}\n"


def unless_empty(**keys: object) -> Keys:
    """Return the keys that have something to say."""
    return {key: value for key, value in keys.items() if value}


def _list_of(lines: Iterable[str], *, depth: int) -> str:
    indent = "\n" + " " * depth
    body = f",{indent} ".join(lines)
    return f"[{indent} {body}{indent}]" if body else "[]"


def _spread(value: object, *, depth: int) -> str:
    """Return JSON with a line for each part of whatever holds objects."""
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    if not any(isinstance(each, dict) or _holds_objects(each) for each in parts):
        return as_json(value)
    lines = [_spread(each, depth=depth + 1) for each in parts]
    if not isinstance(value, dict):
        return _list_of(lines, depth=depth)
    pairs = (f"{as_json(key)}: {line}" for key, line in zip(value, lines, strict=True))
    return f"{{{_list_of(pairs, depth=depth)[1:-1]}}}"


def _holds_objects(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(each, dict) for each in value)


def _ending_in_list(keys: Keys, last: str, lines: Iterable[str]) -> str:
    return f'{as_json(keys)[:-1]}, "{last}": {_list_of(lines, depth=2)}}}'


def _caption(caption: Caption | None) -> Keys:
    if caption is None:
        return {}
    keys = unless_empty(**{key: getattr(caption, key) for key in Caption.__slots__})
    # An empty caption needs some key, or it would read back as none.
    return keys or {"label": ""}


def _variable(variable: Variable, caption: Caption | None) -> str:
    return as_json({"name": variable.name, "states": variable.states, **_caption(caption)})


def _table(table: Table) -> str:
    if table.gate:
        own, inputs = gate_keys(table, table.gate)
        return _ending_in_list(own, "inputs", map(as_json, inputs))
    parents = [parent.name for parent in table.parents]
    keys: Keys = {"variable": table.variable.name, "parents": parents, "kind": table.kind}
    return _ending_in_list(keys, "rows", row_lines(table))


def _relation(relation: Relation, caption: Caption | None) -> str:
    keys: Keys = {"name": relation.name, "scope": [each.name for each in relation.scope]}
    keys |= unless_empty(signed=relation.signed) | _caption(caption)
    focal = (_focal_set(each, relation.scope) | {"mass": mass} for each, mass in relation.focal)
    return _ending_in_list(keys, "focal", map(as_json, focal))


def _focal_set(focal: FocalSet, scope: Scope) -> Keys:
    if isinstance(focal, Box):
        sides = zip(scope, focal.masks, strict=True)
        return {"box": {v.name: set_keys(mask, v.states) for v, mask in sides if mask != v.whole}}
    if isinstance(focal, Tuples):
        frames = [variable.states for variable in scope]
        return {"tuples": [list(map(tuple.__getitem__, frames, c)) for c in focal.configurations]}
    return {"rule": focal.text}


def _scenario(scenario: Scenario, variables: Mapping[str, Variable]) -> str:
    keys = {"name": scenario.name, **unless_empty(description=scenario.description)}
    if scenario.step:
        keys["step"] = unless_empty(**asdict(scenario.step))
    findings = (as_json(_finding(each, variables)) for each in scenario.findings)
    return _ending_in_list(keys, "findings", findings)


def _finding(finding: AnyFinding, variables: Mapping[str, Variable]) -> Keys:
    keys: Keys
    if isinstance(finding, Finding):
        keys = {"variable": finding.variable, "states": finding.states}
    elif isinstance(finding, RuleFinding):
        keys = {"rule": finding.rule}
    else:
        frame, variable = finding.masses.frame, variables.get(finding.variable)
        masses = [{"set": set_keys(mask, frame), "mass": m} for mask, m in finding.masses.items()]
        keys = {"variable": finding.variable, "masses": masses}
        if variable is None or variable.states != frame:
            keys["frame"] = frame
    if finding.reliability != 1:
        keys["reliability"] = finding.reliability
    if not finding.enabled:
        keys["enabled"] = False
    return keys | unless_empty(source=finding.source)
