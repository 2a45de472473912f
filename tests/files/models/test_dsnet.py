from dataclasses import replace

import numpy as np
import pytest

from tests.files.models.support import SAMPLES, load_changed, load_text, oddly_named, text_of
from tests.reference import reference
from workbench.engine.beliefs.mass import MassFunction
from workbench.engine.errors import LimitError, ModelError
from workbench.engine.inference.queries import infer
from workbench.engine.network.findings import Finding, MassFinding, RuleFinding
from workbench.engine.network.network import Caption, Network, Note, Scenario, Training
from workbench.engine.network.relation import Box, Relation, Tuples
from workbench.engine.network.rules.rule import Rule
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Variable
from workbench.files.models import budget, dsnet
from workbench.files.models.formats import load, save

FROZEN = "version_1.dsnet"


def lawn():
    rain, grass = Variable("Rain", ("yes", "no")), Variable("Grass", ("wet", "damp", "dry"))
    shoes, hose = Variable("Shoes", ("muddy", "clean")), Variable("Hose", ("on", "off"))
    said = (
        (Tuples(((0, 0), (1, 2))), 0.5),
        (Rule("if Rain == no then Grass != wet"), 0.2),
        (Box((2, 7)), 0.2),
        (Box((3, 7)), 0.1),
    )
    findings = (
        Finding("Grass", ("wet", "damp"), 0.7, source="Postman"),
        RuleFinding("Rain == yes or Hose == on", enabled=False),
        MassFinding("Shoes", MassFunction(shoes.states, {"muddy": 0.6, "*": 0.4})),
        MassFinding("Grass", MassFunction(["dry", "damp"], {"dry": 0.5, "*": 0.5})),
    )
    return Network(
        (rain, grass, shoes, hose),
        (
            Table.by_state(grass, [rain], [3, 7], np.array([[0.9, 0.1], [0, 1]])),
            Table(shoes, (hose,), "by_set", ((1, 3),), (1, 2), [[0.75, 0.25], [0.5, 0.5]], [40, 0]),
        ),
        (
            Relation("Gardener", (rain, grass), said),
            Relation("Correction", (hose,), ((Box((1,)), -0.25), (Box((3,)), 1.25)), signed=True),
        ),
        name="Lawn",
        description="Every key of version 1. Never edit: later releases must open it whole.",
        captions={
            "Rain": Caption((0, -20.5), "Rain at night", "Żółć, 雨"),
            "Grass": Caption((0, 160)),
        },
        relation_captions={"Gardener": Caption((240, 80), "He says", "Mostly right.")},
        notes=(Note("Two\nlines", (300, 0)),),
        scenarios=(Scenario("Morning", findings, "Seen from the door."),),
        training=Training(40, "0123456789abcdef", (("Hose", "Shoes"),)),
    )


def test_the_frozen_version_1_file_opens_whole():
    assert load(SAMPLES / FROZEN) == lawn()


@pytest.mark.parametrize(
    ("name", "records", "bel", "pl"),
    [
        ("version_1_fitted_by_state.dsnet", 400, 0.44188356510563415, 0.6087414478609695),
        ("version_1_learned_by_set.dsnet", 2000, 0.37243825538623226, 0.5571466106148187),
    ],
)
def test_fitted_files_of_version_1_keep_every_line_and_their_results(name, records, bel, pl):
    """The files and these results were made by the release that wrote version 1."""
    network = load(SAMPLES / name)
    assert dsnet.dumps(network) == text_of(name).replace('"version": 1', '"version": 2')
    assert network.training.records == records
    cloudy = infer(network, ["Grass=wet@0.8"])["Cloudy"]
    assert (cloudy.bel("yes"), cloudy.pl("yes")) == pytest.approx((bel, pl))


def test_the_frozen_version_2_file_opens_whole():
    table = load(SAMPLES / "version_2.dsnet").table("Grass")
    assert (table.kind, table.cases, table.sets) == ("by_answer", ((1, 3),), (1, 3))
    assert (table.masses.tolist(), table.support.tolist()) == ([[1, 0], [0.25, 0.75]], [6, 4])


def test_the_frozen_gates_open_whole():
    network = load(SAMPLES / "version_2_gates.dsnet")
    assert dsnet.dumps(network) == text_of("version_2_gates.dsnet")
    assert network.table("Both").columns([1, 3]).tolist() == [[0.9, 0.1]] + [[0, 0.1]] * 3
    assert network.table("Alarm").columns([1, 3]).tolist() == [[0.55, 0.225], [0.1, 0]]
    assert network.table("Harm").masses.tolist() == [[0.5, 0.25, 0.25], [0, 0, 1]]


def test_the_frozen_target_opens_whole():
    network = load(SAMPLES / "version_2_target.dsnet")
    assert dsnet.dumps(network) == text_of("version_2_target.dsnet")
    assert network.fit_options.target == "Rain"


def test_the_frozen_lesson_opens_whole():
    network = load(SAMPLES / "version_2_lesson.dsnet")
    assert dsnet.dumps(network) == text_of("version_2_lesson.dsnet")
    assert (network.lesson[0].step.highlight, network.lesson[0].step.tab) == (("Rain",), "Sweep")


def test_the_frozen_colours_and_groups_open_whole():
    network = load(SAMPLES / "version_2_drawing.dsnet")
    assert dsnet.dumps(network) == text_of("version_2_drawing.dsnet")
    rain, garden = network.caption("Rain"), network.groups["Garden"]
    assert (rain.colour, rain.compact, rain.pinned) == ("#8fbfff", True, True)
    assert (garden.position, garden.colour, garden.folded) == ((0, 120), "#8fd98f", True)
    assert network.members(["Garden"]) == ["Grass"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"#8fbfff"', '"blue"', "Rain, colour: it must be written as #rrggbb"),
        ('"group": "Lawn"', '"group": "Lwan"', "Grass: .*Lwan"),
        ('"within": "Garden"', '"within": "Lawn"', "group Lawn: it lies within itself"),
        ('"name": "Lawn"', '"name": "Garden"', "each group needs a name of its own"),
    ],
)
def test_a_mistyped_colour_or_group_is_named(tmp_path, old, new, message):
    with pytest.raises(ModelError, match=message):
        load_changed(tmp_path, "version_2_drawing.dsnet", old, new)


def test_a_table_by_answer_names_the_answer_that_it_lacks(tmp_path):
    with pytest.raises(ModelError, match=r"table of Grass: it needs rows for Rain=\*"):
        load_changed(tmp_path, "version_2.dsnet", '"given": ["*"]', '"given": [["no"]]')


def test_the_frozen_files_use_every_key():
    text = text_of(FROZEN) + text_of("version_2.dsnet") + text_of("version_2_gates.dsnet")
    text += text_of("version_2_session.dsnet") + text_of("version_2_drawing.dsnet")
    text += text_of("version_2_target.dsnet")
    text += text_of("version_2_lesson.dsnet")
    keys = {key for kind in dsnet.schema.ALL_KEYS for key in kind.__annotations__}
    assert [key for key in keys if f'"{key}":' not in text] == []


@pytest.mark.parametrize("make", [lawn, oddly_named, Network])
def test_a_saved_network_comes_back_equal(make, tmp_path):
    assert save(make(), tmp_path / "saved.DSNET") == ()
    assert load(tmp_path / "saved.DSNET") == make()


def test_the_reference_networks_come_back_equal():
    paths = sorted(reference("belief").glob("*.dsnet"))
    assert paths
    for path in paths:
        network = load(path)
        assert dsnet.loads(dsnet.dumps(network)) == network


@pytest.mark.parametrize("seed", range(20))
def test_columns_keep_their_order_even_when_empty(seed):
    rng = np.random.default_rng(seed)
    parent, child = Variable("P", ("a", "b", "c")), Variable("C", ("x", "*", "z"))
    sets = rng.permutation(np.arange(1, 8))[: rng.integers(1, 6)].tolist()
    masses = np.eye(len(sets))[rng.integers(len(sets), size=(2, 3))].mean(axis=0)
    network = Network((parent, child), (Table.by_state(child, [parent], sets, masses),))
    table = dsnet.loads(dsnet.dumps(network)).table("C")
    assert table.sets == tuple(sets)
    assert (table.masses == masses).all()


def test_one_row_to_a_line():
    lines = dsnet.dumps(lawn()).splitlines()
    assert [line.count('"given"') for line in lines if '"given"' in line] == [1, 1, 1, 1]


def test_a_vacuous_table_lists_no_rows_and_keeps_its_arcs():
    *parents, child = variables = [Variable(f"V{at}", ("a", "b")) for at in range(15)]
    network = Network(variables, [Table.vacuous(child, parents)], captions={"V0": Caption()})
    assert "given" not in dsnet.dumps(network)
    assert dsnet.loads(dsnet.dumps(network)) == network


def test_equal_sets_add_up(tmp_path):
    network = load_changed(
        tmp_path, FROZEN, '["wet", "damp"], "mass": 0.9', '["dry", "wet", "damp"], "mass": 0.9'
    )
    assert network.table("Grass").row(0).mass("*") == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 3, "new": 0', "version: the file is of version 3"),
        ('"version": 1', '"version": true', "version: it must be a whole number"),
        ('"format": "dsnet"', '"format": "other"', "format: a model file starts with"),
        ('"name": "Lawn",', '"name": "Lawn"', "line 5, column 2: this is not JSON"),
        ('"mass": 0.1}]}', '"mass": 0.1},]}', "remove the comma before this ]"),
        ('"name": "Lawn",', '"name": "Lawn", // ours', "it allows no comments"),
        ('"name": "Lawn",', '"name": “Lawn”,', "expecting value, at '“Lawn”,'"),
        ('"states": ["wet", "damp"], "rel', '"states": ["wte"], "rel', "scenario Morning, .*'wte'"),
        ("or Hose == on", "or House == on", "scenario Morning, .*House"),
        ('"mass": 0.9', '"mas": 0.9', r"rows\[0\].masses\[0\].mas: .* did you mean 'mass'"),
        ('"kind": "by_set", ', "", r"tables\[1\].kind: this key is missing"),
        ('"mass": 0.9', '"mass": true', r"masses\[0\].mass: it must be a number; found true"),
        ('"mass": 0.9', '"mass": NaN', "it must be a finite number"),
        ('"mass": 0.9', '"mass": 0.8', "table of Grass, row Rain=yes: the masses sum to 0.9"),
        ('"mass": 0.9', '"mass": 0.9, "mass": 0.9', "the key 'mass' is given twice"),
        ('"mass": 0.1}]}', '"mass": 0.2}, {"set": "*", "mass": -0.1}]}', "-0.1 is negative"),
        ('"set": "*"', '"set": "wet"', r"masses\[1\].set: it must be a list of states"),
        ('"set": "*"', '"set": []', r"rows\[0\]: a set of Grass is empty"),
        ('"set": "*"', '"set": ["dryy"]', r"rows\[0\], Grass: there is no state 'dryy'"),
        ('"given": ["yes"]', '"given": ["ye"]', "no state 'ye'; did you mean 'yes'"),
        ('"given": ["yes"]', '"given": [["yes"]]', "a by_state row is given one state"),
        ('"given": ["yes"]', '"given": []', "one entry for each of the 1 parents"),
        ('"given": [["on"]]', '"given": ["on"]', "a row by set or answer is given a list"),
        ('"given": [["on"]]', '"given": [["on", "off"]]', r"rows\[1\]: it repeats rows\[0\]"),
        ('"given": ["*"]', '"given": [["off"]]', r"it needs rows for Hose=\*"),
        ('"parents": ["Rain"]', '"parents": ["Rian"]', "no variable 'Rian'"),
        ('"signed": true, ', "", "relation Correction: the mass -0.25 is negative"),
        ('{"box": {}, "mass": 0.1}', '{"mass": 0.1}', "focal set 4: it needs exactly one of"),
        ('{"Rain": ["no"]}', '{"Hose": ["on"]}', "focal set 3, box: .* 'Hose'"),
        ('["no", "dry"]', '["no"]', r"tuples\[1\]: it needs one state for each"),
        ('["no", "dry"]', '["no", "dyr"]', r"tuples\[1\], Grass: there is no state 'dyr'"),
        ("then Grass != wet", "then Grass !=", "relation Gardener"),
        ("then Grass != wet", "then Gras != wet", "there is no variable 'Gras'"),
        ('"rule": "Rain == yes or Hose == on", ', "", r"scenario Morning, findings\[1\]: it needs"),
        ('"label": "He says"', r'"label": "\ud800"', r"relations\[0\].label"),
        ('"Lawn"', "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_told_with_its_place(old, new, message, tmp_path):
    with pytest.raises(ModelError, match=f"{FROZEN}, .*{message}"):
        load_changed(tmp_path, FROZEN, old, new)


def test_a_scenario_that_could_not_be_opened_again_is_not_saved(tmp_path):
    stale = Scenario("Old", (Finding("Grass", ("frozen",)),))
    with pytest.raises(ModelError, match=r"scenario Old, .*no state 'frozen'"):
        save(replace(lawn(), scenarios=(stale,)), tmp_path / "lawn.dsnet")
    assert list(tmp_path.iterdir()) == []


def test_a_by_set_table_needs_every_row():
    a, b, child = (Variable(name, ("x", "y")) for name in "ABC")
    table = Table(child, (a, b), "by_set", ((1, 3), (1, 3)), (1,), np.ones((4, 1)))
    lines = dsnet.dumps(Network((a, b, child), (table,))).splitlines()
    kept = [line for line in lines if '"given": [["x"], "*"]' not in line]
    with pytest.raises(ModelError, match=r"lacks A=x, B=\*"):
        dsnet.loads("\n".join(kept))


def test_a_small_file_that_implies_a_huge_table_is_refused(tmp_path):
    variables = [Variable(f"V{at}", ("a", "b")) for at in range(41)]
    text = dsnet.dumps(Network(variables, [Table.vacuous(variables[40])]))
    parents = ", ".join(f'"V{at}"' for at in range(40))
    with pytest.raises(LimitError, match="table of V40: 1,099,511,627,776 cells"):
        load_text(tmp_path, "huge.dsnet", text.replace('"parents": []', f'"parents": [{parents}]'))


def test_the_cells_of_all_tables_are_limited_and_such_a_file_is_never_written(monkeypatch):
    monkeypatch.setattr(budget, "NETWORK_CELLS", 7)
    assert dsnet.loads(dsnet.dumps(replace(lawn(), tables=lawn().tables[:1])))
    with pytest.raises(LimitError, match="8 cells in all tables"):
        dsnet.dumps(lawn())
    for sample in FROZEN, "lawn.bif":
        with pytest.raises(LimitError, match="cells in all tables"):
            load(SAMPLES / sample)
