"""NET, the language of Hugin, which SamIam and others also write."""

import re
from itertools import pairwise
from operator import attrgetter

import numpy as np

from workbench.engine.arrays import Floats
from workbench.engine.errors import ModelError
from workbench.engine.formatting import listed
from workbench.engine.network.geometry.layout import with_positions
from workbench.engine.network.network import Caption, Network
from workbench.engine.progress import Progress, silent
from workbench.files.models.bayesian import blocks
from workbench.files.models.bayesian.blocks import Block
from workbench.files.models.bayesian.draft import Draft, unsupported
from workbench.files.models.bayesian.export import IDENTIFIER, Export, Node, Spelling
from workbench.files.models.bayesian.family import Family, row_totals
from workbench.files.models.bayesian.words import point_in, words_in
from workbench.files.models.model_file import ModelFile
from workbench.files.models.numerals import numerals

_KINDS = ("continuous", "decision", "utility", "function", "instance", "temporal")
# The ; between an instance's inputs and outputs would hide which node is being refused.
_INSTANCE_INPUTS = re.compile(r'(instance\s++\w++\s*+:\s*+\w++\s*+\([^;(){}"]*+);')
_MOST_RECORDS = 1e15
_UP_FOR_EACH_DOWN = 4
_POTENTIAL = re.compile(r"potential ?\(([^|()]*)(?:\|([^|()]*))?\)")


def loads(text: str, progress: Progress = silent) -> ModelFile:
    """Return the network in the text of a NET file."""
    if "%" in text:
        text = blocks.without_comments(text, "%[^\n]*")
    root = blocks.parse(_INSTANCE_INPUTS.sub(r"\1,", text))
    name = description = ""
    parts, counted = root.children, []
    if len(parts) == 1 and parts[0].header.startswith("class "):
        parts = [parts[0], *parts[0].children]
    with Draft[Block](attrgetter("line"), progress) as draft:
        for block in draft.each(sorted(parts, key=lambda b: b.header.startswith("potential"))):
            if block.header == "net" or (block.header.startswith("class ") and block is parts[0]):
                name = block.text("name") or block.header.partition(" ")[2]
                description = block.text("hr_desc")
            elif block.header.startswith("potential"):
                counted += _add_table(draft, block)
            else:
                _add_variable(draft, block)
        network = draft.network(name, description)
    note = f"Counts became probabilities for {listed(counted)}. A row with no count is unknown."
    return ModelFile(_upright(network), [note] if counted else [])


def _upright(network: Network) -> Network:
    """Turn a drawing over if nearly all its arcs point up, as other writers have y point down."""
    places = {name: each.position for name, each in network.captions.items() if each.position}
    heights = {name: y for name, (_, y) in places.items()}
    drops = [heights[b] - heights[a] for a, b in network.arcs if a in heights and b in heights]
    if sum(drop < 0 for drop in drops) <= _UP_FOR_EACH_DOWN * sum(drop > 0 for drop in drops):
        return network
    return with_positions(network, {("variable", n): (x, 0.0 - y) for n, (x, y) in places.items()})


def _add_variable(draft: Draft[Block], block: Block) -> None:
    words = block.header.split()
    if words[:-1] not in (["node"], ["discrete", "node"]):
        raise _refusal(block.header)
    point = point_in(block.fields.get("position", ""))
    # Hugin's y axis points up.
    position = (point[0], 0.0 - point[1]) if point else None
    caption = Caption(position, block.text("label"), block.text("hr_desc"))
    states = _states(block)
    remarks = [(state, block.text(f"hr_state_{at}")) for at, state in enumerate(states)]
    draft.add_variable(words[-1], states, caption, remarks)


def _refusal(header: str) -> ModelError:
    if found := re.match(rf"(?:discrete )?({'|'.join(_KINDS)}) (?:node )?([^ :]+)", header):
        return unsupported(found[2], found[1])
    if header.startswith("class "):
        return ModelError(header, "a file of several classes is not supported")
    return ModelError(repr(header[:60]), "expected net, node or potential")


def _states(block: Block) -> list[str]:
    """Return the states' labels. Blank ones are named by value, or else by number."""
    states = block.items("states")
    if states and all(map(str.strip, states)):
        return states
    values = block.items("state_values")
    if block.fields.get("subtype") == "interval":
        values = [f"{low} to {high}" for low, high in pairwise(values)]
    if block.fields.get("subtype") == "boolean":
        values = ["false", "true"]
    if states and len(values) != len(states):
        values = [str(number) for number in range(len(states))]
    return [s if s.strip() else v for s, v in zip(states or values, values, strict=True)]


def _add_table(draft: Draft[Block], block: Block) -> list[str]:
    """Give a node its table, and return its name if that held counts."""
    found = _POTENTIAL.fullmatch(block.header)
    if not found or len(children := found[1].split()) != 1:
        raise ModelError(block.header[:60], "expected potential (child | parents), with one child")
    family = draft.family(children[0], words_in(found[2] or ""))
    if "data" in block.fields:
        return _add_numbers(draft, family, family.grid(block.fields["data"]))
    if "model_data" in block.fields:
        what = "it is an expression; have Hugin generate its table, and save again"
        raise ModelError(family.where, what)
    block.refuse_misspelt("data")
    size = family.child.size
    draft.add_table(family, np.broadcast_to(1 / size, (family.rows, size)))
    return []


def _add_numbers(draft: Draft[Block], family: Family, grid: Floats) -> list[str]:
    """Add a table as Hugin takes it, and return the node's name if it held counts."""
    totals = row_totals(grid).tolist()
    # No slip in a row of probabilities doubles its sum.
    if min(totals) > 0 and max(totals) < 2:
        draft.add_table(family, grid)
        return []
    # Hugin saves a row that was never filled in as all ones, and takes it as uniform.
    grid[(grid == 1).all(axis=1)] = 1 / family.child.size
    sums, unseen = row_totals(grid), np.flatnonzero(~grid.any(axis=1)).tolist()
    if are_counts := grid.min() >= 0 and 2 <= sums.max() < _MOST_RECORDS:
        grid[sums > 0] /= sums[sums > 0, np.newaxis]
    draft.add_table(family, grid, unseen)
    return [family.child.name] if are_counts or unseen else []


_KEYWORDS = frozenset({"net", "node", "potential", "class", "discrete", "data", "states", *_KINDS})
SPELLING = Spelling(IDENTIFIER, r'[^"\\\x00-\x1f]+', _KEYWORDS)
# Not every reader allows a double quote inside a string, even escaped.
_ESCAPES = str.maketrans({"\\": "\\\\", '"': "'", "\n": "\\n", "\r": "\\r"})


def dumps(export: Export) -> str:
    """Return the text of a NET file."""
    lines = ["net", "{", *_texts(name=export.name, HR_Desc=export.description)]
    lines += ["    node_size = (80 40);", "}"]
    for node in export.nodes:
        lines += ["", f"node {node.name}", "{"]
        lines.append('    states = ("' + '" "'.join(node.states) + '");')
        lines += _texts(label=node.caption.label, HR_Desc=node.caption.description)
        if point := node.caption.position:
            lines.append(f"    position = ({round(point[0])} {round(-point[1])});")
        lines.append("}")
    for node in export.nodes:
        given = f" | {' '.join(node.parents)}" if node.parents else ""
        lines += ["", f"potential ({node.name}{given})", "{"]
        lines += [f"    data = {_nested(node, export)};", "}"]
    return "\n".join(lines) + "\n"


def _texts(**fields: str) -> list[str]:
    return [f'    {key} = "{text.translate(_ESCAPES)}";' for key, text in fields.items() if text]


def _nested(node: Node, export: Export) -> str:
    groups = numerals(node.probabilities, " ")
    for parent in reversed(node.parents):
        size = len(export.states[parent])
        runs = zip(*[iter(groups)] * size, strict=True)
        groups = ["(" + ")\n            (".join(run) + ")" for run in runs]
    return f"({groups[0]})"
