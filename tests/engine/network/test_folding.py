import random
from dataclasses import replace

import pytest

from tests.engine.network.test_layout import overlapping, tangle
from workbench.engine.errors import ModelError
from workbench.engine.network import edits
from workbench.engine.network.geometry import folding
from workbench.engine.network.geometry.layout import automatic_layout, node_sizes, stored_positions
from workbench.files.models.formats import load


@pytest.mark.parametrize("seed", range(6))
def test_no_folding_or_unfolding_leaves_cards_overlapping(seed):
    draw, network = random.Random(seed), automatic_layout(tangle(seed, 20))
    for step in range(25):
        shown = list(node_sizes(network))
        variables, groups = ([n for k, n in shown if k == kind] for kind in ("variable", "group"))
        some = draw.sample(variables, min(len(variables), 3))
        if groups and draw.random() < 0.35:
            network = folding.with_unfolded(network, draw.choice(groups))
        elif some and draw.random() < 0.5:
            grouped = edits.add_group(network, f"g{step}", some, groups[:1])
            network = folding.with_folded(grouped, f"g{step}")
        else:
            network = folding.with_compact(network, some, draw.random() < 0.5)
        assert not overlapping(network)
    whole = folding.without_groups(network)
    assert len(node_sizes(whole)) == 24
    assert not overlapping(whole)


def test_compact_cards_are_laid_out_afresh_only_if_nobody_placed_them():
    automatic = automatic_layout(tangle(1))
    compact = folding.with_all_compact(automatic, True)
    assert stored_positions(compact) != stored_positions(automatic)
    assert folding.with_all_compact(compact, False) == automatic
    mirrored = {name: (-c.position[0], c.position[1]) for name, c in automatic.captions.items()}
    relations = {n: (-c.position[0], c.position[1]) for n, c in automatic.relation_captions.items()}
    drawn = edits.move(automatic, mirrored, relations)
    assert stored_positions(folding.with_all_compact(drawn, True)) == stored_positions(drawn)


def test_groups_nest_and_follow_renames():
    network = edits.add_group(tangle(0), "inner", ["v1", "v2"])
    network = edits.rename_group(
        edits.add_group(network, "outer", ["v3"], ["inner"]), "inner", "in"
    )
    network = edits.rename_variable(network, "v1", "first")
    assert sorted(network.members(["outer"])) == ["first", "v2", "v3"]
    assert edits.remove_group(network, "in").caption("v2").group == "outer"
    with pytest.raises(ModelError, match="another group has this name"):
        edits.rename_group(network, "in", "outer")


def test_genies_colours_and_nested_submodels_are_read(tmp_path):
    def cpt(name):
        states = '<state id="a"/><state id="b"/>'
        return f'<cpt id="{name}">{states}<probabilities>1 0</probabilities></cpt>'

    (path := tmp_path / "farm.xdsl").write_text(
        f"""<smile><nodes>{"".join(map(cpt, "ABC"))}</nodes><extensions><genie>
        <node id="A"><interior color="e5f6f7"/></node>
        <submodel id="s1"><name>Tree</name><interior color="FFFF99"/><position>0 0 20 40</position>
          <node id="B"><interior color="ff99cc"/></node>
          <submodel id="s2"><name>Tree</name><node id="C"/>
            <textbox><caption>inner</caption><position>700 0 900 40</position></textbox>
          </submodel>
          <textbox><caption>outer</caption><position>500 0 700 40</position></textbox>
        </submodel></genie></extensions></smile>"""
    )
    network = load(path)
    assert [network.caption(name).colour for name in "ABC"] == ["", "#ff99cc", ""]
    assert (network.groups["Tree"].colour, network.groups["Tree2"].within) == ("#ffff99", "Tree")
    assert stored_positions(network) == {("group", "Tree"): (10, 20)}
    assert network.members(["Tree"]) == ["B", "C"]
    assert [(n.text, n.position) for n in network.notes] == [
        ("outer", (10, 76)),
        ("inner", (10, 132)),
    ]


def test_a_change_to_the_drawing_is_still_checked():
    network = edits.add_group(tangle(0), "pumps", ["v1"])
    assert network.annotated(groups={}) == replace(network, groups={})
    with pytest.raises(ModelError, match="within itself"):
        edits.set_group(network, "pumps", replace(network.groups["pumps"], within="pumps"))
    assert not network.groups["pumps"].within
