"""From an Open-PSA file to a network, in which every event is `failed` or `working`."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

import numpy as np

from workbench.engine.errors import ModelError
from workbench.engine.formatting import counted, listed
from workbench.engine.network.edits.names import unused_name
from workbench.engine.network.gate import Gate, GateKind, Input
from workbench.engine.network.network import Caption, Network
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Variable
from workbench.engine.progress import Progress, silent
from workbench.files.models.bayesian.markup import Markup
from workbench.files.models.model_file import ModelFile
from workbench.files.models.open_psa.definitions import Definition, Definitions, content
from workbench.files.models.open_psa.expressions import Expressions

STATES = ("failed", "working")
_FAILED, _WORKING = 0b01, 0b10
_REFERENCES = ("event", "gate", "basic-event", "house-event")
_KINDS: dict[str, GateKind] = {
    "or": "or",
    "and": "and",
    "not": "not",
    "nor": "not",
    "nand": "nand",
    "xor": "xor",
    "atleast": "k_of_n",
}
_ARGUMENTS = {"not": 1, "imply": 2}


def loads(text: str, progress: Progress = silent, mission_time: float | None = None) -> ModelFile:
    """Return the fault trees of a file as one network, and notes on how they were read."""
    markup = Markup(text)
    try:
        reader = _Reader(Definitions(markup), mission_time)
        reader.read(progress)
    except RecursionError:
        raise ModelError("file", "its formulas or parameters are nested too deeply") from None
    if not reader.tables:
        raise ModelError("file", "it defines no event")
    trees, notes = markup.root.findall("define-fault-tree"), reader.notes()
    name = markup.root.get("name") or (trees[0].get("name", "") if len(trees) == 1 else "")
    labels = filter(None, map(_label, [markup.root, *trees]))
    network = Network(
        tuple(table.variable for table in reader.tables.values()),
        tuple(reader.tables.values()),
        name=name,
        description="\n".join([*labels, *notes]),
        captions=reader.captions,
    )
    return ModelFile(network, notes)


def _label(element: Element) -> str:
    return " ".join(element.findtext("label", "").split())


class _Reader:
    def __init__(self, definitions: Definitions, mission_time: float | None) -> None:
        self._definitions, self._time = definitions, mission_time
        self._numbers = Expressions(definitions, mission_time)
        self._variables = {name: Variable(name, STATES) for name in definitions.events}
        self._unknown: dict[str, None] = {}
        self.tables: dict[str, Table] = {}
        self.captions: dict[str, Caption] = {}

    def read(self, progress: Progress) -> None:
        events = self._definitions.events
        for done, (element, name, path) in enumerate(events.values()):
            progress(done / len(events), "reading the events")
            variable, inside = self._variables[name], content(element)
            if element.tag == "define-gate":
                if len(inside) != 1:
                    raise self._definitions.mistake(element, "it needs one formula")
                self._formula(variable, inside[0], path)
            elif element.tag == "define-house-event" and not inside:
                self._chance(variable, 0)
            elif element.tag not in _REFERENCES:
                self._chance(variable, self._numbers.chance(element, path) if inside else None)
            pairs = (each.attrib for each in element.findall("attributes/attribute"))
            remarks = "\n".join(f"{each.get('name')}: {each.get('value')}" for each in pairs)
            if _label(element) or remarks:
                self.captions[name] = Caption(None, _label(element), remarks)
        for group in self._definitions.groups:
            self._common_cause(group)

    def notes(self) -> list[str]:
        notes = []
        if self._numbers.used_time:
            notes.append(f"The chances are those at a mission time of {self._time:,g} hours.")
        if count := self._numbers.deviates:
            notes.append(f"The mean stands for each random deviate ({count:,} in all).")
        if unknown := list(self._unknown):
            events = counted(len(unknown), "event")
            notes.append(f"The file gives no chance for {events}, left unknown: {listed(unknown)}.")
        return notes

    def _new(self, name: str) -> Variable:
        name = unused_name(name, self._variables)
        self._variables[name] = Variable(name, STATES)
        return self._variables[name]

    def _chance(self, variable: Variable, chance: float | None) -> Variable:
        if chance is None:
            self._unknown[variable.name] = None
            table = Table.vacuous(variable)
        else:
            masses = np.array([[chance, 1 - chance]], np.float64)
            table = Table.unchecked(variable, (), variable.singletons, masses)
        self.tables[variable.name] = table
        return variable

    def _gate(
        self, variable: Variable, kind: GateKind, parents: Sequence[Variable], k: int = 0
    ) -> Variable:
        seen: dict[Variable, None] = {}
        for parent in parents:
            if parent in seen and kind in ("xor", "k_of_n"):
                # It counts twice, and a variable is a parent only once.
                seen[self._gate(self._new(f"{parent.name} again"), "or", [parent])] = None
            seen[parent] = None
        if variable in seen:
            raise ModelError(f"gate {variable.name}", "it is one of its own inputs")
        gate = Gate(kind, (_FAILED, _WORKING), (Input(_FAILED),) * len(seen), k)
        self.tables[variable.name] = Table.of_gate(variable, list(seen), gate)
        return variable

    def _formula(self, variable: Variable, formula: Element, path: tuple[str, ...]) -> Variable:
        """Give a variable the gate of a formula. A formula inside another gets a variable too."""
        tag, mistake = formula.tag, self._definitions.mistake
        if tag == "constant":
            return self._chance(variable, self._numbers.truth(formula))
        if tag in _REFERENCES:
            return self._gate(variable, "or", [self._event(formula, path)])
        if tag not in (*_KINDS, "iff", "imply", "cardinality"):
            raise mistake(formula, "this kind of gate is not supported")
        inputs = [self._argument(variable, each, path) for each in formula]
        if not inputs or len(inputs) != _ARGUMENTS.get(tag, len(inputs)):
            raise mistake(formula, f"it cannot have {counted(len(inputs), 'input')}")

        def part(kind: GateKind, parents: Sequence[Variable], k: int = 0) -> Variable:
            return self._gate(self._new(f"{variable.name}_1"), kind, parents, k)

        if tag == "imply":
            return self._gate(variable, "or", [part("not", inputs[:1]), inputs[1]])
        if tag == "iff":
            kind: GateKind = "or" if len(inputs) % 2 else "not"
            return self._gate(variable, kind, [part("xor", inputs)])
        if tag == "cardinality":
            least, most = (self._count(formula, key) for key in ("min", "max"))
            sides = [part("k_of_n", inputs, least)] if least else []
            if most < len(inputs):
                sides.append(part("not", [part("k_of_n", inputs, most + 1)]))
            return self._gate(variable, "and", sides) if sides else self._chance(variable, 1)
        if tag != "atleast":
            return self._gate(variable, _KINDS[tag], inputs)
        k = self._count(formula, "min")
        return self._gate(variable, "k_of_n", inputs, k) if k else self._chance(variable, 1)

    def _count(self, formula: Element, key: str) -> int:
        text = formula.get(key, "").strip()
        if not (text.isdecimal() and len(text) < 9 and int(text) <= len(formula)):
            what = f'its "{key}" must be a whole number up to {len(formula)}, its number of inputs'
            raise self._definitions.mistake(formula, what)
        return int(text)

    def _argument(self, owner: Variable, formula: Element, path: tuple[str, ...]) -> Variable:
        if formula.tag in _REFERENCES:
            return self._event(formula, path)
        return self._formula(self._new(f"{owner.name}_1"), formula, path)

    def _event(self, reference: Element, path: tuple[str, ...]) -> Variable:
        if found := self._definitions.find(reference, path):
            return self._variables[found.name]
        if reference.get("type", reference.tag) != "basic-event":
            raise self._definitions.undefined(reference)
        # The format lets a basic event go undeclared, as when its numbers are in another file.
        name = reference.get("name", "").strip()
        if name not in self._unknown:
            if name in self._variables:
                raise self._definitions.undefined(reference)
            self._chance(self._new(name), None)
        return self._variables[name]

    def _common_cause(self, group: Definition) -> None:
        """Each member fails alone, with (1 − β)Q, or with all the others, with βQ."""
        element, name, path = group
        mistake, model = self._definitions.mistake, element.get("model", "")
        if model != "beta-factor":
            raise mistake(element, f"the model {model!r} is not supported, only beta-factor")
        numbers = [*element.findall("distribution"), *element.iter("factor")]
        if [each.tag for each in numbers] != ["distribution", "factor"]:
            raise mistake(element, "it needs one distribution and one factor")
        total, beta = (self._numbers.chance(each, path) for each in numbers)
        common = self._chance(self._new(f"{name}_common"), beta * total)
        for member in (self._event(each, path) for each in element.findall("members/*")):
            alone = self._chance(self._new(f"{member.name}_alone"), (1 - beta) * total)
            self._gate(member, "or", [alone, common])
