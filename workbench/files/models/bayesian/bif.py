"""BIF, the Interchange Format for Bayesian networks, version 0.15."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from workbench.engine.errors import ModelError
from workbench.engine.network.network import Caption
from workbench.engine.progress import Progress, silent
from workbench.files.models.bayesian.blocks import C_COMMENT, without_comments
from workbench.files.models.bayesian.draft import Draft, unsupported
from workbench.files.models.bayesian.export import IDENTIFIER, Export, Spelling
from workbench.files.models.bayesian.family import Family
from workbench.files.models.bayesian.properties import caption_properties, read_caption
from workbench.files.models.bayesian.words import numbers
from workbench.files.models.model_file import ModelFile
from workbench.files.models.numerals import numerals

# Any text may stand between blocks. A block that it hides is missed by the checks that follow.
_HEADER = re.compile(
    r'\b(network|variable|probability)\b\s*+(\([^{};]{0,4000}+|"[^"\n]*+"\s*+'
    r'|[^{};"\n]{0,200}+\s*+)\{'
)
_QUOTED_OR = r'[^{0}"]*+(?:"[^"]*+"[^{0}"]*+)*'
_STATEMENT = re.compile(
    r"\s*+(?:(?P<end>\})"
    rf"|(?P<row>\({_QUOTED_OR.format(';{}')});"
    rf"|type\s++(?P<type>\w++)[^{{}};]*+(?:\{{(?P<states>{_QUOTED_OR.format('{};')})\}})?\s*+;?"
    r"|table\b(?P<table>[^;{}]*+);|default\b(?P<default>[^;{}]*+);"
    # Some tools end a property with its line alone.
    r'|property\b(?P<property>(?:"[^"]*+"|[^;"\n]++|\n\s*+(?!(?:property|table|default|type|[(}])))*)'
    r";?|;)"
)
_NAME = re.compile(r'"([^"]*)"|([^\s,"]+)')
# pgmpy writes the intervals of binned data, such as (0.5, 1.5], without quotes.
_NAME_OR_INTERVAL = re.compile(r"\s*+[(\[][^,()\[\]]++,[^,()\[\]]++[)\]]\s*+|[^,]++")


@dataclass(slots=True)
class _Block:
    keyword: str
    title: str
    start: int
    properties: list[str] = field(default_factory=list)
    rows: list[str] = field(default_factory=list)
    parts: dict[str, re.Match[str]] = field(default_factory=dict)


def loads(text: str, progress: Progress = silent) -> ModelFile:
    """Return the network in the text of a BIF file."""
    if "//" in text or "/*" in text:
        text = without_comments(text, f"(?<!:)(?:{C_COMMENT})")
    name = description = ""
    parts = sorted(_blocks(text), key=lambda block: block.keyword == "probability")
    with Draft[_Block](lambda block: _line(text, block.start), progress) as draft:
        for block in draft.each(parts):
            if block.keyword == "network":
                name = block.title.strip('"')
                description = read_caption(block.properties).description
            elif block.keyword == "variable":
                _add_variable(draft, block)
            else:
                _add_table(draft, block)
        return ModelFile(draft.network("" if name == "unknown" else name, description))


def _blocks(text: str) -> Iterator[_Block]:
    position = 0
    while header := _HEADER.search(text, position):
        _check_between(text, position, header.start())
        block, position = _Block(header[1], header[2].strip(), header.start()), header.end()
        while (found := _STATEMENT.match(text, position)) and found.lastgroup != "end":
            part, position = found.lastgroup, found.end()
            if part == "row":
                block.rows.append(found[part])
            elif part == "property":
                block.properties.append(found[part])
            elif part and block.parts.setdefault(part, found) is not found:
                raise _at(text, found.start(part), f"{part} is given twice")
        if not found:
            rest = text[position:].lstrip()
            what = f"cannot read {rest.splitlines()[0][:40]!r}" if rest else "the file ends early"
            where = f"in {block.keyword} {block.title[:60]}"
            raise _at(text, len(text) - len(rest), f"{what}, {where}; is a ; or a }} missing?")
        position = found.end()
        yield block
    _check_between(text, position, len(text))


def _check_between(text: str, start: int, end: int) -> None:
    """Refuse a stray `}`, which means that the block before it was closed too early."""
    if text.count("}", start, end) > text.count("{", start, end):
        raise _at(text, text.rindex("}", start, end), "this } closes nothing")


def _line(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _at(text: str, position: int, what: str) -> ModelError:
    return ModelError(f"line {_line(text, position)}", what)


def _names(text: str, count: int | None = None) -> list[str]:
    """Split at spaces and commas. If that does not give `count` names, try at commas alone."""
    if '"' in text:
        return [quoted or bare for quoted, bare in _NAME.findall(text)]
    names = text.replace(",", " ").split()
    if names and len(names) != count:
        for longer in text.split(","), _NAME_OR_INTERVAL.findall(text):
            if len(longer) == count:
                return [name.strip() for name in longer]
    return names


def _add_variable(draft: Draft[_Block], block: _Block) -> None:
    name = block.title.strip('"')
    found = block.parts.get("states") or block.parts.get("type")
    if found and found["type"] != "discrete":
        raise unsupported(name, found["type"])
    if not found or found["states"] is None:
        raise ModelError(f"variable {name}", "it needs type discrete [ n ] { its states };")
    declared = re.search(r"\[\s*(\d{1,9})\s*\]", found[0])
    count = int(declared[1]) if declared else None
    states = _names(found["states"], count)
    if count is not None and count != len(states):
        raise ModelError(f"variable {name}", f"it declares {count} states, and lists {len(states)}")
    draft.add_variable(name, states, read_caption(block.properties))


def _family(draft: Draft[_Block], title: str) -> Family:
    inside = title.removeprefix("(").removesuffix(")")
    names = [name.strip() for name in inside.replace("|", ",").split(",")]
    if not all(name in draft.variables for name in names):
        names = [q or bare for q, bare in re.findall(r'"([^"]*)"|([^\s,|"]+)', inside)]
    if not names:
        raise ModelError("probability", "it names no variable")
    return draft.family(names[0], names[1:])


def _add_table(draft: Draft[_Block], block: _Block) -> None:
    family, grid = _family(draft, block.title), None
    if "table" in block.parts:
        grid = family.grid(block.parts["table"]["table"], child_slowest=True)
    elif "default" in block.parts:
        words = _split(["default"], [block.parts["default"]["default"]], family, states=False)
        grid = numbers(words, where=family.where)
    noisy = any(each.split()[:1] == ["function"] for each in block.properties)
    if noisy and grid is None and len(block.rows) < family.rows:
        raise ModelError(
            family.where,
            f"it lists {len(block.rows)} of its {family.rows:,} rows and leaves the rest to a "
            "function (noisy-MAX) that BIF does not define; export it again with full tables",
        )
    if block.rows or "table" not in block.parts:
        rows = [row[1:].rpartition(")") for row in block.rows]
        labels = [row[0] for row in rows]
        states = _split(labels, labels, family, states=True)
        words = _split(labels, [row[2] for row in rows], family, states=False)
        grid = family.from_entries(states, words, grid)
    assert grid is not None
    draft.add_table(family, grid)


def _split(labels: list[str], texts: list[str], family: Family, *, states: bool) -> list[str]:
    """Return the parents' states, or the probabilities, of all rows in one list."""
    count = len(family.parents) if states else family.child.size
    joined = " ; ".join([*texts, ""])
    words = joined.replace(",", " ").split()
    if '"' not in joined and words[count :: count + 1] == [";"] * len(texts):
        del words[count :: count + 1]
        return words
    words = []
    for label, text in zip(labels, texts, strict=True):
        names = _names(text, count)
        if len(names) != count:
            things = "states of parents" if states else "probabilities"
            what = f"it needs {count} {things}, and has {len(names)}"
            raise ModelError(f"{family.where}, row ({label[:60]})", what)
        words += names
    return words


# The grammar allows quoted names, but the most used readers do not.
_KEYWORDS = frozenset(
    {"network", "variable", "probability", "property", "type", "discrete", "default", "table"}
)
SPELLING = Spelling(IDENTIFIER, rf"{IDENTIFIER}|0|[1-9][0-9]{{0,8}}", _KEYWORDS)


def dumps(export: Export) -> str:
    """Return the text of a BIF file."""
    lines = [f"network {export.identifier} {{"]
    for line in _properties(Caption(description=export.description)):
        # pgmpy would take these two words for the start of a block, even inside quotes.
        lines.append(line.replace("variable", "%76ariable").replace("probability", "%70robability"))
    lines.append("}")
    for node in export.nodes:
        lines.append(f"variable {node.name} {{")
        lines.append(f"  type discrete [ {len(node.states)} ] {{ {', '.join(node.states)} }};")
        lines += [*_properties(node.caption), "}"]
    for node in export.nodes:
        rows = numerals(node.probabilities, ", ")
        if node.parents:
            lines.append(f"probability ( {node.name} | {', '.join(node.parents)} ) {{")
            labels = [f"  ({state}" for state in export.states[node.parents[0]]]
            for name in node.parents[1:]:
                labels = [f"{label}, {state}" for label in labels for state in export.states[name]]
            lines += [f"{label}) {row};" for label, row in zip(labels, rows, strict=True)]
        else:
            lines += [f"probability ( {node.name} ) {{", f"  table {rows[0]};"]
        lines.append("}")
    return "\n".join(lines) + "\n"


def _properties(caption: Caption) -> list[str]:
    return [f"  property {text};" for text in caption_properties(caption, quotes='"')]
