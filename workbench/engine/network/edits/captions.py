"""Edits to how a network is shown. They share its variables, tables and relations."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from workbench.engine.network.edits.relations import relation_named
from workbench.engine.network.network import Caption, Network, Note, Point


def set_caption(network: Network, name: str, caption: Caption) -> Network:
    """Set a variable's position, label and description.

    Parameters
    ----------
    network
        The model.
    name
        The variable's name.
    caption
        A changed copy of `network.caption(name)`.

    Raises
    ------
    ModelError
        If the name is unknown.

    Examples
    --------
    >>> import workbench as wb
    >>> from dataclasses import replace
    >>> net = wb.Network([wb.Variable("Rain", ("yes", "no"))])
    >>> caption = replace(net.caption("Rain"), label="Did it rain?")
    >>> wb.edits.set_caption(net, "Rain", caption).caption("Rain").label
    'Did it rain?'
    """
    network.variable(name)
    return network.annotated(captions=_with(network.captions, name, caption))


def restyle(network: Network, names: Collection[str], **changes: Any) -> Network:
    """Change the same fields, such as `colour` or `compact`, in several variables' captions."""
    changed = {n: replace(network.caption(network.variable(n).name), **changes) for n in names}
    blank, captions = Caption(), {**network.captions, **changed}
    return network.annotated(captions={n: each for n, each in captions.items() if each != blank})


def set_relation_caption(network: Network, name: str, caption: Caption) -> Network:
    """Set a relation's position, label and description."""
    relation_named(network, name)
    return network.annotated(relation_captions=_with(network.relation_captions, name, caption))


def move(
    network: Network,
    variables: Mapping[str, Point] | None = None,
    relations: Mapping[str, Point] | None = None,
    notes: Mapping[int, Point] | None = None,
) -> Network:
    """Put variables, relations and notes in new positions on the canvas.

    Parameters
    ----------
    network
        The model.
    variables, relations
        `{name: (x, y)}`.
    notes
        `{index: (x, y)}`.

    Raises
    ------
    ModelError
        If a name is unknown.

    Examples
    --------
    >>> import workbench as wb
    >>> net = wb.Network([wb.Variable("Rain", ("yes", "no"))])
    >>> wb.edits.move(net, {"Rain": (40.0, 80.0)}).caption("Rain").position
    (40.0, 80.0)
    """
    for name in variables or ():
        network.variable(name)
    for name in relations or ():
        relation_named(network, name)
    places = notes or {}
    return network.annotated(
        captions=_moved(network.captions, variables or {}),
        relation_captions=_moved(network.relation_captions, relations or {}),
        notes=tuple(
            replace(note, position=places.get(at, note.position))
            for at, note in enumerate(network.notes)
        ),
    )


def add_note(network: Network, note: Note) -> Network:
    """Add a note, after the others.

    Parameters
    ----------
    network
        The model.
    note
        Its text, and its (x, y) on the canvas.

    Raises
    ------
    WorkbenchError
        If `note` is not a `Note`.

    Examples
    --------
    >>> import workbench as wb
    >>> from workbench.engine.network.network import Note
    >>> wb.edits.add_note(wb.Network(), Note("Draft", (0.0, 0.0))).notes[0].text
    'Draft'
    """
    return network.annotated(notes=(*network.notes, note))


def set_note(network: Network, index: int, note: Note) -> Network:
    """Replace a note."""
    return network.annotated(notes=(*network.notes[:index], note, *network.notes[index + 1 :]))


def remove_notes(network: Network, indices: Collection[int]) -> Network:
    """Remove some notes."""
    kept = (note for at, note in enumerate(network.notes) if at not in indices)
    return network.annotated(notes=tuple(kept))


def _with(captions: Mapping[str, Caption], name: str, caption: Caption) -> dict[str, Caption]:
    blank = Caption()
    return {key: each for key, each in {**captions, name: caption}.items() if each != blank}


def _moved(captions: Mapping[str, Caption], places: Mapping[str, Point]) -> dict[str, Caption]:
    return dict(captions) | {
        name: replace(captions.get(name) or Caption(), position=(float(x), float(y)))
        for name, (x, y) in places.items()
    }
