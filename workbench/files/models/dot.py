"""DOT, for drawing a network's structure with Graphviz. It is written, and not read."""

from workbench.engine.network.network import Caption, Network


def dumps(network: Network) -> str:
    """Return a graph of the variables and arcs, with each relation as a box joined to its scope."""
    lines = [f"digraph {_quoted(network.name)} {{"]
    for name in network.by_name:
        lines.append(f"  {_quoted(name)} [{_attributes(name, network.caption(name))}];")
    lines += [f"  {_quoted(parent)} -> {_quoted(child)};" for parent, child in network.arcs]
    taken = set(network.by_name)
    for relation in network.relations:
        node = relation.name
        while node in taken:
            node += "'"
        taken.add(node)
        caption = network.relation_captions.get(relation.name) or Caption()
        lines.append(f"  {_quoted(node)} [shape=box, {_attributes(relation.name, caption)}];")
        lines += [f"  {_quoted(node)} -> {_quoted(v.name)} [dir=none];" for v in relation.scope]
    return "\n".join([*lines, "}", ""])


def _attributes(name: str, caption: Caption) -> str:
    attributes = f"label={_shown(caption.label or name)}"
    if caption.description:
        attributes += f", tooltip={_shown(caption.description)}"
    if caption.position:
        attributes += f', pos="{caption.position[0]:.0f},{0.0 - caption.position[1]:.0f}"'
    return attributes


def _shown(text: str) -> str:
    # Graphviz resolves entities such as &lt; in the text that it draws.
    return _quoted(text.replace("&", "&amp;"))


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
