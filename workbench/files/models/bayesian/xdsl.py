"""XDSL, the format of GeNIe and SMILE. Ids are the names, and display names become labels."""

import re
from collections.abc import Iterator
from itertools import count, pairwise
from xml.etree.ElementTree import Element

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.errors import ModelError
from workbench.engine.network.edits.names import unused_name
from workbench.engine.network.fillers import noisy_max
from workbench.engine.network.findings import Finding, applies
from workbench.engine.network.network import Caption, Group, Note, Point, Scenario
from workbench.engine.network.table import Table, tidied
from workbench.engine.network.variable import Scope, Variable, shape_of
from workbench.engine.progress import Progress, silent
from workbench.files.models.bayesian.draft import Draft, unsupported
from workbench.files.models.bayesian.export import IDENTIFIER, NODE_SIZE, Export, Spelling
from workbench.files.models.bayesian.family import DUST, ROW_TOLERANCE, Family
from workbench.files.models.bayesian.markup import Markup, escaped, text_of
from workbench.files.models.bayesian.words import numbers_in, point_in, unescaped
from workbench.files.models.model_file import ModelFile
from workbench.files.models.numerals import numerals

_OTHER_KINDS = {"equation": "continuous", "mau": "utility", "noisyadder": "noisy-adder"}
_SUBMODEL_GAP, _NOTE_STEP = 200, 56
# What GeNIe gives a node that nobody has coloured.
_PLAIN = "e5f6f7"
# Up to this version pyAgrum writes its tables with the first parent fastest, against the format.
_LAST_KNOWN_AGRUM = (3, 3)


def loads(text: str, progress: Progress = silent) -> ModelFile:
    """Return the network in the text of an XDSL file."""
    markup = Markup(text)
    root = markup.root
    if root.tag != "smile":
        raise ModelError("file", f"XDSL starts with <smile>, and this starts with <{root.tag}>")
    nodes = root.findall("nodes/*")
    genie = next(root.iterfind("extensions/genie"), Element("genie"))
    with Draft(markup.line_of, progress) as draft:
        captions = _read_drawing(genie, draft)
        for element in draft.each(nodes):
            _add_variable(draft, element, captions)
        for element in draft.each(nodes):
            _add_table(draft, element, writer=genie.get("app", ""))
        for element in draft.each(root.findall("dynamic/*")):
            raise unsupported(element.get("id", ""), "temporal")
        notes = [n for case in root.findall("cases/case") for n in _add_case(draft, case)]
        name = genie.get("name") or root.get("id", "")
        return ModelFile(draft.network(name, _comment(genie)), notes)


def _add_case(draft: Draft[Element], case: Element) -> list[str]:
    """Add a case as a scenario, and return a note on any evidence that it loses."""
    taken = {scenario.name for scenario in draft.scenarios}
    name = unused_name(case.get("name", "").strip() or "Case", taken)
    findings, notes = [], []
    for evidence in case.findall("evidence"):
        finding = Finding(evidence.get("node", ""), evidence.get("state", ""))
        if applies(finding, draft.variables):
            findings.append(finding)
        else:
            notes.append(f"The case {name} has lost {finding}, which the network does not have.")
    description = _comment(case, "description") or _comment(case)
    draft.scenarios.append(Scenario(name, tuple(findings), description))
    return notes


def _comment(element: Element, tag: str = "comment") -> str:
    return unescaped(element.findtext(tag, ""))


def _read_drawing(genie: Element, draft: Draft[Element]) -> dict[str, Caption]:
    """Collect captions, groups and notes. A submodel has its own sheet, put beside the last.

    A note is in no group, so a submodel's text boxes go under the folded card that hides it.
    """
    captions, left = {}, 0.0
    sheets: list[tuple[Element, str, Iterator[Point] | None]] = [(genie, "", None)]
    for sheet, group, under_card in sheets:
        right = left
        for element in sheet:
            if point := point_in(element.findtext("position", "")):
                point = (point[0] + left, point[1])
                right = max(right, point[0] + _SUBMODEL_GAP)
            name, label = element.get("id", ""), element.findtext("name", "")
            if element.tag == "node":
                label, colour = "" if label == name else label, _colour(element)
                captions[name] = Caption(point, label, _comment(element), colour, group=group)
            elif element.tag == "submodel":
                title = unused_name(label.strip() or name.strip() or "Submodel", draft.groups)
                draft.groups[title] = Group(point, _colour(element), folded=True, within=group)
                sheets.append((element, title, under_card or (point and _under(point))))
            elif element.tag == "textbox":
                place = next(under_card) if under_card else point or (left, 0.0)
                draft.notes.append(Note(_comment(element, "caption"), place))
        left = right
    return captions


def _under(card: Point) -> Iterator[Point]:
    return ((card[0], card[1] + _NOTE_STEP * number) for number in count(1))


def _colour(element: Element) -> str:
    interior = element.find("interior")
    code = "" if interior is None else interior.get("color", "").lower()
    return f"#{code}" if code != _PLAIN and re.fullmatch("[0-9a-f]{6}", code) else ""


def _add_variable(draft: Draft[Element], element: Element, captions: dict[str, Caption]) -> None:
    name = element.get("id", "")
    if element.tag not in ("cpt", "deterministic", "noisymax"):
        raise unsupported(name, _OTHER_KINDS.get(element.tag, element.tag))
    if element.get("dynamic") == "plate":
        raise unsupported(name, "temporal")
    states = _states(element)
    labels = [state.get("label", "") for state in element.findall("state")]
    caption = captions.get(name) or Caption()
    draft.add_variable(name, states, caption, zip(states, labels, strict=True))


def _states(element: Element) -> list[str]:
    """Return the states' ids. Newer files may give intervals or values in their place."""
    states = [state.get("id", "") for state in element.findall("state")]
    if all(states):
        return states
    values = text_of(element, "pointvalues").split()
    if edges := text_of(element, "intervals").split():
        values = [f"{low} to {high}" for low, high in pairwise(edges)]
    if len(values) != len(states):
        return states
    return [state or value for state, value in zip(states, values, strict=True)]


def _add_table(draft: Draft[Element], element: Element, *, writer: str) -> None:
    name, parents = element.get("id", ""), text_of(element, "parents").split()
    if element.tag == "noisymax":
        draft.add_gate(_noisy_max(element, *draft.scope(name, parents)))
        return
    family = draft.family(name, parents)
    if element.tag == "cpt":
        grid = family.grid(text_of(element, "probabilities"))
        if writer.startswith("aGrUM") and len(family.parents) > 1:
            grid = _from_agrum_order(grid, family, writer)
    else:
        grid = family.deterministic(text_of(element, "resultingstates").split())
    draft.add_table(family, grid)


def _from_agrum_order(grid: Floats, family: Family, writer: str) -> Floats:
    version = tuple(map(int, re.findall("[0-9]{1,9}", writer)[:2]))
    if version > _LAST_KNOWN_AGRUM:
        raise ModelError(
            family.where,
            f"pyAgrum has written XDSL tables in an order of its own, and that of {writer[:40]} "
            "is not known; save the network as BIF or XMLBIF instead",
        )
    rows = np.arange(family.rows).reshape(shape_of(family.parents), order="F")
    return grid[rows.ravel()]


def _noisy_max(element: Element, child: Variable, parents: Scope) -> Table:
    """Read a noisy-MAX, whose child's states run from gravest to absent.

    Each parent has a column of parameters for each of its states: state i has column
    `strengths[i]`. The leak's column is last.
    """
    where, size, causes = f"table of {child.name}", child.size, sum(shape_of(parents))
    strengths = numbers_in(text_of(element, "strengths"), where=where)
    if element.find("strengths") is None:
        strengths = np.array([at for parent in parents for at in range(parent.size)], float)
    values = numbers_in(text_of(element, "parameters"), where=where)
    if len(strengths) != causes or len(values) != (causes + 1) * size:
        what = f"it needs {causes} strengths and {(causes + 1) * size} parameters"
        raise ModelError(where, f"{what}, and has {len(strengths)} and {len(values)}")
    columns = values.reshape(-1, size)
    in_range = DUST <= values.min() <= values.max() <= 1 + ROW_TOLERANCE
    if not in_range or abs(columns.sum(axis=1) - 1).max() > ROW_TOLERANCE:
        raise ModelError(where, "each column of parameters must be probabilities summing to 1")
    columns = columns.clip(min=0)
    columns = tidied(columns / columns.sum(axis=1, keepdims=True))
    if not parents:
        return Table.by_state(child, (), child.singletons, columns)
    effects, start = [], 0
    for parent in parents:
        order = strengths[start : start + parent.size]
        if sorted(order) != list(range(parent.size)):
            raise ModelError(where, f"its strengths must list each state of {parent.name} once")
        effects.append(columns[start + order.astype(np.intp)].tolist())
        start += parent.size
    return noisy_max(child, parents, effects, columns[-1].tolist())


SPELLING = Spelling(IDENTIFIER, IDENTIFIER, least_states=2, needs_positions=True)


def dumps(export: Export) -> str:
    """Return the text of an XDSL file."""
    lines = ['<?xml version="1.0" encoding="UTF-8"?>']
    lines += [f'<smile version="1.0" id="{export.identifier}" numsamples="10000">', "\t<nodes>"]
    # SMILE needs each node after its parents.
    for node in export.parents_first():
        lines.append(f'\t\t<cpt id="{node.name}">')
        lines += [f'\t\t\t<state id="{state}" />' for state in node.states]
        if node.parents:
            lines.append(f"\t\t\t<parents>{' '.join(node.parents)}</parents>")
        values = numerals(node.probabilities.reshape(1, -1), " ")[0]
        lines += [f"\t\t\t<probabilities>{values}</probabilities>", "\t\t</cpt>"]
    lines += ["\t</nodes>", "\t<extensions>"]
    name = escaped(export.name)
    lines.append(f'\t\t<genie version="1.0" app="Belief Workbench" name="{name}">')
    if export.description:
        lines.append(f"\t\t\t<comment>{_prose(export.description)}</comment>")
    for node in export.nodes:
        lines += _drawn_node(node.name, node.caption)
    for note in export.notes:
        lines += ["\t\t\t<textbox>", f"\t\t\t\t<caption>{_prose(note.text)}</caption>", _FONT]
        lines += [_position(note.position), "\t\t\t</textbox>"]
    return "\n".join([*lines, "\t\t</genie>", "\t</extensions>", "</smile>", ""])


_FONT = '\t\t\t\t<font color="000000" name="Arial" size="8" />'


def _drawn_node(name: str, caption: Caption) -> list[str]:
    lines = [f'\t\t\t<node id="{name}">', f"\t\t\t\t<name>{escaped(caption.label or name)}</name>"]
    lines.append(f'\t\t\t\t<interior color="{caption.colour[1:] or _PLAIN}" />')
    lines += ['\t\t\t\t<outline color="000080" />', _FONT]
    if caption.position:
        lines.append(_position(caption.position))
    if caption.description:
        lines.append(f"\t\t\t\t<comment>{_prose(caption.description)}</comment>")
    return [*lines, "\t\t\t</node>"]


def _position(centre: Point) -> str:
    width, height = NODE_SIZE
    left, top = round(centre[0]) - width // 2, round(centre[1]) - height // 2
    return f"\t\t\t\t<position>{left} {top} {left + width} {top + height}</position>"


def _prose(text: str) -> str:
    return escaped(text.replace("\\", "\\\\").replace("\n", "\\n"))
