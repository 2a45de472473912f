"""DNE, Netica's DNET-1 format. It is read, and not written."""

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise
from operator import attrgetter

from workbench.engine import limits
from workbench.engine.arrays import Floats
from workbench.engine.errors import ModelError, look_up, suggestion
from workbench.engine.network.findings import Finding
from workbench.engine.network.network import Caption, Network, Note, Point, Scenario
from workbench.files.models.bayesian import blocks
from workbench.files.models.bayesian.blocks import Block
from workbench.files.models.bayesian.draft import Draft, unsupported
from workbench.files.models.bayesian.family import Family
from workbench.files.models.bayesian.words import numbers, point_in, words_in

_NODE = re.compile(r"(define )?(?:node|param) ([^\s(),]+) ?(?:\(([^()]*)\))?")
_UNDEFINED = frozenset({"@undef", "@imposs", "*"})
_TABLE_FIELDS = ("probs", "functable", "equation")
_OTHER_FIELDS = (
    *("kind", "discrete", "chance", "measure", "states", "statetitles", "statecomments"),
    *("numstates", "levels", "units", "inputs", "parents", "delays", "persist", "title"),
    *("comment", "whenchanged", "value", "evidence", "likelihood", "belief", "numcases"),
    *("fading", "EqnDirty"),
)
_NO_TABLE = "The Netica file had no table for this node, so its table is vacuous."


def loads(text: str) -> Network:
    """Return the network in the text of a DNE file."""
    root = blocks.parse(blocks.without_comments(text, blocks.C_COMMENT))
    nets = [block for block in root.children if block.header.split()[:1] == ["bnet"]]
    if len(nets) != 1:
        raise ModelError("file", f"it must hold one bnet block, and holds {len(nets)}")
    with Draft[Block](attrgetter("line")) as draft:
        for net in draft.each(nets):
            name, description = net.text("title") or net.header[5:], net.text("comment")
        nodes = _nodes(draft.each([*root.children, *nets[0].children]))
        for block in draft.each(nodes):
            _add_node(draft, _name(block), block)
        findings = []
        for block in draft.each(b for b in nodes if b.fields.get("kind") != "CONSTANT"):
            family = draft.family(_name(block), block.items("parents"))
            _add_table(draft, family, block)
            if (state := block.fields.get("evidence")) in family.child.states:
                findings.append(Finding(family.child.name, (state,)))
        if findings:
            draft.scenarios.append(Scenario("Findings saved by Netica", tuple(findings)))
        return draft.network(name, description)


def _name(node: Block) -> str:
    return words_in(node.header)[1]


def _nodes(parts: Iterable[Block]) -> list[Block]:
    """Return the nodes' blocks, filled in from the classes that they inherit."""
    classes: dict[str, Block] = {}
    nodes = []
    for block in parts:
        if found := _NODE.fullmatch(block.header):
            _check_fields(block)
            _inherit(block, words_in(found[3] or ""), classes)
            if found[1]:
                classes[found[2]] = block
            else:
                nodes.append(block)
        elif _is_node_like(block):
            raise ModelError(repr(block.header[:60]), "expected node and a name")
        if block.header[:5] != "bnet " and any(map(_is_node_like, block.children)):
            raise ModelError(block.header[:60], "it has a node inside it; is a } missing?")
    return nodes


def _is_node_like(block: Block) -> bool:
    words = block.header.split()
    return words[:1] != ["define"] and ("node" in words[:1] or "parents" in block.fields)


def _check_fields(block: Block) -> None:
    """Unknown fields are allowed, but not where one may be the node's table, misspelt."""
    fields = block.fields
    if fields.get("kind", "NATURE") == "NATURE" and fields.keys().isdisjoint(_TABLE_FIELDS):
        for key in sorted(fields.keys() - _OTHER_FIELDS):
            hint = suggestion(key, _TABLE_FIELDS)
            raise ModelError(block.header, f"it has no table, and an unknown field {key}{hint}")


def _inherit(block: Block, names: list[str], classes: Mapping[str, Block]) -> None:
    inherited: dict[str, str] = {}
    for name in names:
        for key, value in look_up(name, classes, where=block.header, kind="class").fields.items():
            if key not in block.fields and inherited.setdefault(key, value) != value:
                raise ModelError(block.header, f"its classes disagree about {key}; give it its own")
    block.fields.update(inherited)


def _add_node(draft: Draft[Block], name: str, block: Block) -> None:
    kind = block.fields.get("kind", "NATURE")
    title, comment = block.text("title"), block.text("comment")
    if kind == "CONSTANT":
        # Netica keeps titles and notes on the drawing, and equations' parameters, as constants.
        value = f"{name} = {block.fields['value']}" if "value" in block.fields else ""
        text = "\n".join(filter(None, (title, comment, value))) or name
        draft.notes.append(Note(text, _position(block) or (0.0, 0.0)))
        return
    if kind != "NATURE":
        raise unsupported(name, kind[:40].lower())
    if set(words_in(block.fields.get("delays", ""))) - {"0"}:
        raise unsupported(name, "time-delayed")
    if block.fields.keys().isdisjoint(_TABLE_FIELDS):
        comment = f"{comment}\n{_NO_TABLE}".strip()
    draft.add_variable(name, _states(name, block), Caption(_position(block), title, comment))


def _position(block: Block) -> Point | None:
    centres = (child.fields["center"] for child in block.children if "center" in child.fields)
    return point_in(next(centres, ""))


def _is_continuous(block: Block) -> bool:
    return block.fields.get("discrete") == "FALSE"


def _states(name: str, block: Block) -> list[str]:
    levels = block.items("levels")
    if _is_continuous(block):
        if not levels:
            raise unsupported(name, "continuous")
        levels = [low if low == high else f"{low} to {high}" for low, high in pairwise(levels)]
    if states := block.items("states"):
        return states
    if (titles := block.items("statetitles")) and all(titles):
        return titles
    count = block.fields.get("numstates", "")
    if levels or not re.fullmatch("[0-9]{1,18}", count):
        return levels
    limits.check_limit(int(count), limits.STATES, "states", where=name)
    return [f"state{number}" for number in range(int(count))]


def _add_table(draft: Draft[Block], family: Family, block: Block) -> None:
    size = family.child.size
    if "probs" in block.fields:
        words = words_in(block.fields["probs"])
        undefined = _undefined(words)
        grid = family.grid(
            ["0" if word in _UNDEFINED else word for word in words] if undefined else words
        )
        unknown = sorted({at // size for at in undefined})
        if len(undefined) < len(unknown) * size:
            raise ModelError(family.where, "one of its rows is only partly defined")
    elif "functable" in block.fields:
        words = words_in(block.fields["functable"])
        grid, unknown = _function(family, block, words), _undefined(words)
    elif "equation" in block.fields:
        what = "it is an equation; use Equation to Table in Netica, and save again"
        raise ModelError(family.where, what)
    else:
        draft.add_vacuous_table(family)
        return
    draft.add_table(family, grid, unknown)


def _undefined(words: list[str]) -> list[int]:
    if _UNDEFINED.isdisjoint(words):
        return []
    return [at for at, word in enumerate(words) if word in _UNDEFINED]


def _function(family: Family, block: Block, words: list[str]) -> Floats:
    """Read a function table, whose entries are states, `#index`, or values among the levels."""
    states = family.child.states
    state_of = {f"#{index}": state for index, state in enumerate(states)}
    state_of |= dict.fromkeys(_UNDEFINED, states[0]) | {state: state for state in states}
    levels = numbers(block.items("levels"), where=f"{block.header}, levels").tolist()
    for word in set(words) - state_of.keys() if levels else ():
        value = numbers([word], where=family.where)[0]
        index = _level_of(value, levels, continuous=_is_continuous(block))
        if index is not None and index < len(states):
            state_of[word] = states[index]
    return family.deterministic([state_of.get(word, word) for word in words])


def _level_of(value: float, levels: list[float], *, continuous: bool) -> int | None:
    if not continuous:
        return levels.index(value) if value in levels else None
    spans = [(min(pair), max(pair)) for pair in pairwise(levels)]
    # An interval holds its lower end. The upper end of the highest belongs to it too.
    holding = [at for at, (low, high) in enumerate(spans) if low <= value < high or low == value]
    holding += [at for at, (_, high) in enumerate(spans) if value == high]
    return holding[0] if holding else None
