import pytest
from PySide6.QtCore import QPoint

import workbench as wb
from tests.gui.driving import settle
from tests.gui.network.pointing import click_state, enter, numbers_on, press
from workbench.engine.network import edits
from workbench.engine.network.table import Table
from workbench.files.models.formats import load_whole
from workbench.files.session.reading import session_in
from workbench.files.session.writing import save_session
from workbench.gui import theme
from workbench.gui.network.findings.state_menus import intervening_menu


@pytest.fixture
def chain(show):
    """B copies A nine times in ten, and C copies B six times in ten."""
    a, b, c = (wb.Variable(name, ("on", "off")) for name in "ABC")

    def copying(child, parent, chance):
        return Table.by_state(child, [parent], [1, 2], [[chance, 1 - chance], [1 - chance, chance]])

    tables = Table.by_state(a, [], [1, 2], [[0.5, 0.5]]), copying(b, a, 0.9), copying(c, b, 0.6)
    workspace = show(wb.Network((a, b, c), tables))
    workspace.select(["B"])
    return workspace


def chances(canvas):
    return [numbers_on(canvas, name)["on"] for name in canvas.document.network.by_name]


def test_setting_a_variable_moves_its_effects_and_not_its_causes(chain):
    canvas, model = chain.canvas, chain.document.network
    click_state(canvas, "B", "on")
    assert chances(canvas) == ["0.900", "1.000", "0.600"]
    press("Space", "I")
    assert chances(canvas) == ["0.500", "1.000", "0.600"]
    assert (canvas.document.network, canvas.document.findings) == (model, ())
    assert canvas.faces.of("variable", "B").tone == "intervention"
    assert theme.LIGHT.intervention != theme.LIGHT.finding
    click_state(canvas, "B", "off")
    assert chances(canvas) == ["0.500", "0.000", "0.400"]


@pytest.mark.parametrize("keys", ["1", "I", "0", "Ctrl+Z", "Ctrl+Shift+X"])
def test_an_intervention_is_taken_back_in_one_step(chain, keys):
    press("Space", "I", keys)
    assert chain.document.interventions == ()
    assert chances(chain.canvas) == ["0.500"] * 3


def test_the_inspector_answers_under_the_intervention(chain):
    press("Space", "I")
    chain.select(["A", "C"])
    settle()
    assert sorted(row[1] for row in chain.inspector.focal_sets.rows) == pytest.approx(
        [0.2, 0.2, 0.3, 0.3]
    )


def test_an_intervention_follows_a_rename_and_goes_with_its_state(chain):
    press("Space", "I", "Escape", "F2")
    enter("Valve")
    assert chain.document.interventions == (wb.Finding("Valve", ("on",)),)
    chain.document.edit("", lambda network: edits.remove_state(network, "Valve", "on"))
    assert chain.document.interventions == ()


def test_an_intervention_is_saved_beside_the_whole_model(window, chain, tmp_path):
    press("Space", "I")
    save_session(window.session(), path := tmp_path / "chain.dsnet")
    session, _ = session_in(load_whole(path), path)
    assert session.interventions == (wb.Finding("B", ("on",)),)
    assert session.network.arcs == [("A", "B"), ("B", "C")]


def test_a_stronger_arc_is_thicker(chain):
    def thickness(link):
        diagram, image = canvas.diagram, canvas.grab().toImage()
        at = canvas.transform().map(QPoint(*map(round, diagram.tails[link] + (0, 10))))
        return sum(image.pixelColor(at + QPoint(x, 0)).lightness() < 200 for x in range(-9, 10))

    canvas = chain.canvas
    canvas.select([])
    assert thickness(0) == thickness(1)
    press("Ctrl+Shift+T")
    assert canvas.faces.look.strengths == pytest.approx({("A", "B"): 0.8, ("B", "C"): 0.2})
    assert thickness(0) > thickness(1) + 2


def test_cards_are_tinted_by_what_they_would_tell_of_the_target_and_follow_the_findings(chain):
    canvas = chain.canvas
    press("Ctrl+Shift+H")
    # The root of the ratio of the mutual informations, 1 − H(0.6) and 1 − H(0.9) bits.
    heats = [canvas.faces.of("variable", name).heat for name in "AC"]
    assert heats == pytest.approx([1, (0.029049 / 0.531004) ** 0.5], abs=1e-4)
    click_state(canvas, "A", "on")
    assert [canvas.faces.of("variable", name).heat for name in "AC"] == [0, 1]
    press("Del")
    assert (canvas.faces.look.target, chain.commands.tints.isChecked()) == ("", False)


def test_a_state_with_no_row_on_its_card_can_be_set(show):
    states = tuple(f"level {n}" for n in range(20))
    workspace = show(wb.Network([wb.Variable("Dose", states)]))
    workspace.select(["Dose"])
    menu = intervening_menu(workspace.canvas, workspace)
    menu.popup(workspace.pos())
    offered = menu.actions()
    menu.close()
    assert tuple(each.text() for each in offered) == states
    offered[-1].trigger()
    assert workspace.document.interventions == (wb.Finding("Dose", ("level 19",)),)
