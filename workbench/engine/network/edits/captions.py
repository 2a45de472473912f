"""Edits to how a network is shown. They share its variables, tables and relations."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from workbench.engine.errors import item_at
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
    return network.annotated(captions=_with(network.captions, {name: caption}))


def restyle(network: Network, names: Collection[str], **changes: Any) -> Network:
    """Change the same fields, such as `colour` or `compact`, in several variables' captions."""
    changed = {n: replace(network.caption(network.variable(n).name), **changes) for n in names}
    return network.annotated(captions=_with(network.captions, changed))


def set_relation_caption(network: Network, name: str, caption: Caption) -> Network:
    """Set a relation's position, label and description."""
    relation_named(network, name)
    return network.annotated(relation_captions=_with(network.relation_captions, {name: caption}))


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
        If a name or a note is unknown.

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
    for at in (places := notes or {}):
        note_at(network, at)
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
    >>> wb.edits.add_note(wb.Network(), wb.Note("Draft", (0.0, 0.0))).notes[0].text
    'Draft'
    """
    return network.annotated(notes=(*network.notes, note))


def note_at(network: Network, index: int) -> Note:
    """Return a note by its position among the notes."""
    return item_at(index, network.notes, where=network.name or "network", kind="note")


def set_note(network: Network, index: int, note: Note) -> Network:
    """Replace a note."""
    note_at(network, index)
    return network.annotated(notes=(*network.notes[:index], note, *network.notes[index + 1 :]))


def remove_notes(network: Network, indices: Collection[int]) -> Network:
    """Remove some notes."""
    for index in indices:
        note_at(network, index)
    kept = (note for at, note in enumerate(network.notes) if at not in indices)
    return network.annotated(notes=tuple(kept))


def _with(captions: Mapping[str, Caption], changed: Mapping[str, Caption]) -> dict[str, Caption]:
    blank = {name for name, caption in changed.items() if caption == Caption()}
    return {name: each for name, each in {**captions, **changed}.items() if name not in blank}


def _moved(captions: Mapping[str, Caption], places: Mapping[str, Point]) -> dict[str, Caption]:
    return dict(captions) | {
        name: replace(captions.get(name) or Caption(), position=(float(x), float(y)))
        for name, (x, y) in places.items()
    }
