import re
from dataclasses import replace

import pytest

from tests.files.models.support import ODD_NAMES, SAMPLES, oddly_named
from workbench.engine.errors import ModelError
from workbench.engine.network import edits
from workbench.engine.network.network import Group, Network
from workbench.files.disk import FileError
from workbench.files.models.formats import IgnoranceError, load, save

SUFFIXES = [".bif", ".xml", ".net", ".xdsl"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_bayesian_network_comes_back_equal(suffix, tmp_path):
    network = load(SAMPLES / "lawn.bif")
    assert save(network, tmp_path / f"lawn{suffix}") == ()
    back = load(tmp_path / f"lawn{suffix}")
    assert back.caption("Rain").label == network.caption("Rain").label
    # In XDSL every node gains a position.
    assert (replace(back, captions=network.captions) if suffix == ".xdsl" else back) == network


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_odd_names_survive_or_the_notes_say_what_they_became(suffix, tmp_path):
    network = oddly_named()
    notes = " ".join(save(network, tmp_path / f"odd{suffix}"))
    back = load(tmp_path / f"odd{suffix}")
    by_position = {caption.position: name for name, caption in back.captions.items()}
    names = {name: by_position[network.caption(name).position] for name in ODD_NAMES}
    for old, new in names.items():
        assert old == new or f"variable {old!r} became {new}." in notes
        for was, now in zip(network.variable(old).states, back.variable(new).states, strict=False):
            assert was == now or f"{was!r} became {now}" in notes
        assert [parent.name for parent in back.parents(new)] == [
            names[p.name] for p in network.parents(old)
        ]
        # XDSL pads a variable of one state.
        own = tuple(slice(each.size) for each in network.table(old).scope)
        masses = back.table(new).masses.reshape([each.size for each in back.table(new).scope])
        assert (masses[own].ravel() == network.table(old).masses.ravel()).all()
        prose = network.caption(old).description
        assert back.caption(new).description == (
            prose.replace('"', "'") if suffix == ".net" else prose
        )
    assert back.description.replace("'", '"') == network.description.replace("'", '"')


def test_xmlbif_holds_every_name_that_has_no_outer_space_or_line_break(tmp_path):
    notes = save(oddly_named(), tmp_path / "odd.xml")
    assert [note for note in notes if note.startswith("The variable")] == [
        "The variable ' padded ' became padded.",
        "The variable 'two\\nlines' became two_lines.",
    ]


def test_changed_names_stay_readable_and_are_kept_as_labels(tmp_path):
    save(oddly_named(), tmp_path / "odd.bif")
    labels = {c.label: name for name, c in load(tmp_path / "odd.bif").captions.items()}
    assert [labels[old] for old in ("<5", ">5", "x y", "table", "Żółć")] == [
        "lt_5",
        "gt_5",
        "x_y_19fe0dc0",
        "table_f6298f46",
        "Zolc",
    ]


def test_xdsl_lists_parents_first_and_keeps_notes(tmp_path):
    network = replace(oddly_named(), notes=load(SAMPLES / "lawn.xdsl").notes)
    save(network, tmp_path / "odd.xdsl")
    back = load(tmp_path / "odd.xdsl")
    order = list(back.by_name)
    assert all(order.index(parent) < order.index(child) for parent, child in back.arcs)
    assert back.notes == network.notes


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_ignorance_is_written_only_on_request(suffix, tmp_path):
    network, path = load(SAMPLES / "version_1.dsnet"), tmp_path / f"lawn{suffix}"
    network = replace(network, relations=())
    with pytest.raises(IgnoranceError, match="the table of Rain has ignorance"):
        save(network, path)
    assert list(tmp_path.iterdir()) == []
    notes = save(network, path, pignistic=True)
    assert "pignistic approximation" in notes[0]
    assert "scenarios are left out" in notes[1]
    assert load(path).table("Grass").masses[0] == pytest.approx([0.45 + 0.1 / 3] * 2 + [0.1 / 3])


def test_the_approximation_can_be_saved_as_dsnet(tmp_path):
    network = replace(load(SAMPLES / "version_1.dsnet"), relations=())
    assert "pignistic" in save(network, tmp_path / "lawn.dsnet", pignistic=True)[0]
    assert load(tmp_path / "lawn.dsnet").table("Rain").masses.tolist() == [[0.5, 0.5]]


def test_what_cannot_be_written_is_refused(tmp_path):
    with pytest.raises(FileError, match=r"cannot be saved as a \.dne file"):
        save(Network(), tmp_path / "lawn.dne")
    with pytest.raises(ModelError, match="BIF needs at least one variable"):
        save(Network(), tmp_path / "lawn.bif")


def test_dot_draws_arcs_and_relations(tmp_path):
    network = load(SAMPLES / "version_1.dsnet")
    network = replace(
        network, relations=(network.relations[0], replace(network.relations[1], name="Hose"))
    )
    save(network, tmp_path / "lawn.dot")
    lines = (tmp_path / "lawn.dot").read_text(encoding="utf-8").splitlines()
    assert '  "Rain" -> "Grass";' in lines
    assert '  "Gardener" -> "Rain" [dir=none];' in lines
    assert '  "Hose\'" -> "Hose" [dir=none];' in lines
    assert '  "Grass" [label="Grass", pos="0,-160"];' in lines


def test_dot_keeps_odd_names_inside_quotes(tmp_path):
    save(oddly_named(), tmp_path / "odd.dot")
    bare = re.sub(r'"(?:[^"\\\n]|\\.)*"', "Q", (tmp_path / "odd.dot").read_text(encoding="utf-8"))
    assert set(bare.splitlines()) == {
        "digraph Q {",
        "  Q [label=Q, tooltip=Q, pos=Q];",
        "  Q -> Q;",
        "}",
    }


def test_in_xdsl_the_members_of_a_folded_group_get_places_too(tmp_path):
    network = replace(load(SAMPLES / "lawn.bif"), captions={})
    network = edits.add_group(network, "All", list(network.by_name))
    save(edits.set_group(network, "All", Group(folded=True)), tmp_path / "lawn.xdsl")
    back = load(tmp_path / "lawn.xdsl")
    assert len({back.caption(name).position for name in back.by_name} - {None}) == len(back.by_name)
