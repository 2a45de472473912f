"""From the text of a `.dsnet` file to a network."""

from collections.abc import Mapping, Sequence
from typing import cast

from workbench.engine import limits
from workbench.engine.beliefs.mass import MassFunction
from workbench.engine.errors import ModelError, look_up
from workbench.engine.network.fillers import as_gate
from workbench.engine.network.findings import AnyFinding, Finding, MassFinding, RuleFinding
from workbench.engine.network.fit_options import FitOptions
from workbench.engine.network.network import (
    Caption,
    Group,
    Network,
    Note,
    Point,
    Scenario,
    Step,
    Training,
)
from workbench.engine.network.relation import Box, FocalSet, Relation, Tuples
from workbench.engine.network.rules.rule import Rule
from workbench.engine.network.variable import Scope, Variable
from workbench.engine.progress import Progress, portion, silent
from workbench.files.models.budget import CellBudget
from workbench.files.models.dsnet import schema
from workbench.files.models.dsnet.gates import read_gate
from workbench.files.models.dsnet.tables import read_set, read_table
from workbench.files.models.model_file import ModelFile
from workbench.files.places import inside

Variables = Mapping[str, Variable]
_PARSING = 0.8


def loads(text: str, progress: Progress = silent) -> Network:
    """Return the network in the text of a `.dsnet` file."""
    return loads_whole(text, progress).network


def loads_whole(text: str, progress: Progress = silent) -> ModelFile:
    """Return the network, with the findings and the session that the window saved."""
    keys = schema.parse(text, portion(progress, 0, _PARSING))
    network = _network(keys, progress)
    listed = enumerate(keys.get("findings", []))
    findings = tuple(_finding(each, network.by_name, f"findings[{at}]") for at, each in listed)
    return ModelFile(network, (), findings, keys.get("session", {}))


def _network(keys: schema.FileKeys, progress: Progress) -> Network:
    limits.check_limit(len(keys["variables"]), limits.VARIABLES, "variables", where="network")
    variables, relations = dict[str, Variable](), keys.get("relations", [])
    for each in keys["variables"]:
        if (name := each["name"]) in variables:
            raise ModelError(name, "another variable has this name")
        variables[name] = Variable(name, tuple(each["states"]))
    budget, tables = CellBudget(), []
    for at, table in enumerate(keys.get("tables", [])):
        progress(_PARSING + (1 - _PARSING) * at / len(keys["tables"]), "making the tables")
        if "gate" in table:
            tables.append(read_gate(cast(schema.GateKeys, table), variables))
        else:
            tables.append(read_table(table, variables, budget))
    if keys["version"] == 1:
        # That version had no gates, and spelt each one out as a table.
        tables = [*map(as_gate, tables)]
    groups = _groups(keys.get("groups", []))
    return Network(
        tuple(variables.values()),
        tuple(tables),
        tuple(_relation(relation, variables) for relation in relations),
        name=keys.get("name", ""),
        description=keys.get("description", ""),
        captions=_captions(keys["variables"], groups),
        relation_captions=_captions(relations, groups),
        groups=groups,
        notes=tuple(Note(n["text"], _point(n["position"])) for n in keys.get("notes", [])),
        scenarios=tuple(_scenario(scenario, variables) for scenario in keys.get("scenarios", [])),
        training=_training(keys["training"]) if "training" in keys else None,
    )


def _point(position: list[float]) -> Point:
    return position[0], position[1]


def _captions(
    entries: Sequence[schema.VariableKeys | schema.RelationKeys], groups: Mapping[str, Group]
) -> dict[str, Caption]:
    captions = {}
    for keys in entries:
        if keys.keys().isdisjoint(schema.CaptionKeys.__annotations__):
            continue
        if group := keys.get("group", ""):
            look_up(group, groups, where=keys["name"], kind="group")
        with inside(keys["name"]):
            captions[keys["name"]] = Caption(
                _point(keys["position"]) if "position" in keys else None,
                keys.get("label", ""),
                keys.get("description", ""),
                keys.get("colour", ""),
                keys.get("compact", False),
                keys.get("pinned", False),
                group,
            )
    return captions


def _groups(entries: Sequence[schema.GroupKeys]) -> dict[str, Group]:
    groups: dict[str, Group] = {}
    for at, keys in enumerate(entries):
        if (name := keys["name"]) in groups or not name.strip():
            raise ModelError(f"groups[{at}]", "each group needs a name of its own")
        with inside(f"group {name}"):
            groups[name] = Group(
                _point(keys["position"]) if "position" in keys else None,
                keys.get("colour", ""),
                keys.get("folded", False),
                keys.get("within", ""),
            )
    return groups


def _relation(keys: schema.RelationKeys, variables: Variables) -> Relation:
    where = f"relation {keys['name']}"
    scope = tuple(look_up(name, variables, where=where) for name in keys["scope"])
    with inside(where):
        focal = tuple(
            (_focal_set(each, scope, f"focal set {number}"), each["mass"])
            for number, each in enumerate(keys["focal"], 1)
        )
    return Relation(keys["name"], scope, focal, keys.get("signed", False))


def _focal_set(keys: schema.FocalKeys, scope: Scope, where: str) -> FocalSet:
    if len(keys) != 2:
        raise ModelError(where, 'it needs exactly one of "tuples", "rule" and "box"')
    if "rule" in keys:
        return Rule(keys["rule"])
    with inside(where):
        if "tuples" in keys:
            return _tuples(keys["tuples"], scope)
        in_scope = {variable.name: variable for variable in scope}
        for name in keys["box"]:
            look_up(name, in_scope, where="box", kind="variable in the scope called")
        return Box(tuple(read_set(keys["box"].get(each.name, "*"), each) for each in scope))


def _tuples(listed: list[list[str]], scope: Scope) -> Tuples:
    indices = [{state: at for at, state in enumerate(variable.states)} for variable in scope]
    configurations = []
    for at, states in enumerate(listed):
        if len(states) != len(scope):
            what = f"it needs one state for each of the {len(scope)} variables in the scope"
            raise ModelError(f"tuples[{at}]", what)
        try:
            configurations.append(tuple(map(dict.__getitem__, indices, states)))
        except KeyError:
            for variable, index_of, state in zip(scope, indices, states, strict=True):
                look_up(state, index_of, where=f"tuples[{at}], {variable.name}", kind="state")
    return Tuples(tuple(configurations))


def _scenario(keys: schema.ScenarioKeys, variables: Variables) -> Scenario:
    with inside(f"scenario {keys['name']}"):
        findings = tuple(
            _finding(each, variables, f"findings[{at}]") for at, each in enumerate(keys["findings"])
        )
        step = _step(keys["step"], variables) if "step" in keys else None
    return Scenario(keys["name"], findings, keys.get("description", ""), step)


def _step(keys: schema.StepKeys, variables: Variables) -> Step:
    cards = (look_up(name, variables, where="highlight") for name in keys.get("highlight", []))
    return Step(
        keys.get("workspace") or "network",
        tuple(each.name for each in cards),
        keys.get("hide_results", False),
        keys.get("answer", ""),
        keys.get("tab", ""),
    )


def _finding(keys: schema.FindingKeys, variables: Variables, where: str) -> AnyFinding:
    reliability = keys.get("reliability", 1.0)
    source, enabled = keys.get("source", ""), keys.get("enabled", True)
    shape = keys.keys() - {"reliability", "source", "enabled"}
    if shape == {"variable", "states"}:
        states = tuple(keys["states"])
        return Finding(keys["variable"], states, reliability, source=source, enabled=enabled)
    if shape == {"rule"}:
        return RuleFinding(keys["rule"], reliability, source=source, enabled=enabled)
    if shape - {"frame"} == {"variable", "masses"}:
        name = keys["variable"]
        frame = keys.get("frame") or look_up(name, variables, where=where).states
        masses = _mass_function(keys["masses"], frame)
        return MassFinding(name, masses, reliability, source=source, enabled=enabled)
    raise ModelError(where, 'it needs "rule", or "variable" with either "states" or "masses"')


def _mass_function(entries: list[schema.MassKeys], frame: Sequence[str]) -> MassFunction:
    masses: dict[tuple[str, ...], float] = {}
    for entry in entries:
        states = tuple(frame if entry["set"] == "*" else entry["set"])
        masses[states] = masses.get(states, 0.0) + entry["mass"]
    return MassFunction(frame, masses)


def _training(keys: schema.TrainingKeys) -> Training:
    arcs = tuple((parent, child) for parent, child in keys.get("open_arcs", []))
    options = None
    if fit := keys.get("options"):
        hidden = tuple(fit["hidden"])
        target = fit.get("target")
        options = FitOptions(
            fit["prior"], fit["caution"], fit["tables"], fit["sets"], hidden, target
        )
    return Training(keys["records"], keys["fingerprint"], arcs, options)
