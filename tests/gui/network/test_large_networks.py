from itertools import combinations

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

import workbench as wb
from tests.gui.driving import settle
from tests.gui.network.pointing import LEFT, PLAIN, click_at, click_state, enter, press, title_of
from tests.reference import reference
from workbench.engine.network import edits
from workbench.engine.network.geometry.layout import COMPACT_SIZE
from workbench.engine.network.geometry.spacing import arranged
from workbench.gui import theme
from workbench.gui.network.canvas.diagram import Part
from workbench.gui.widgets.lettering import card_font, fitted, told_apart


@pytest.fixture
def open_real(window, show):
    def opened(file):
        window.resize(1366, 738)
        return show(arranged(wb.load(reference(f"bayesian/{file}.bif"))))

    return opened


def click_line(workspace, line, x):
    lines = workspace.variables.lines
    QTest.mouseClick(lines.viewport(), LEFT, PLAIN, QPoint(x, lines.rowViewportPosition(line) + 8))
    settle()


def is_whole(canvas):
    return canvas.visible_rect().contains(canvas.diagram.bounds)


def test_hepar2_fits_a_laptop_with_every_name_whole_in_compact_cards(open_real):
    canvas = open_real("hepar2").canvas
    full = canvas.document.network
    press("Ctrl+M")
    assert is_whole(canvas)
    for name in full.by_name:
        lines, pixels = fitted(name, COMPACT_SIZE[0] - 8, COMPACT_SIZE[1] - 4, 16, 10, bold=False)
        assert "".join(lines).replace("-", "") == name
        assert pixels * canvas.zoom >= 9
    assert canvas.diagram.bent.any()
    press("Ctrl+Z")
    assert canvas.document.network is full


def test_on_andes_three_actions_find_observe_and_show_what_changed_most(open_real):
    workspace = open_real("andes")
    press("Ctrl+F")
    QTest.keyClicks(workspace.variables.search, "node_151")
    click_line(workspace, 1, 220)
    workspace.variables.by_change.trigger()
    settle()
    network = workspace.document.network
    before, after = wb.infer(network), wb.infer(network, {"SNode_151": "true"})
    moved = {
        v.name: abs(after[v.name].bel(v.states[0]) - before[v.name].bel(v.states[0]))
        for v in network.variables
    }
    assert workspace.variables.lines.names[:6] == sorted(moved, key=moved.get, reverse=True)[:6]
    shifts = workspace.variables.lines.changes.of("GOAL_150")
    assert shifts == pytest.approx({"true": moved["GOAL_150"], "false": -moved["GOAL_150"]})


def test_an_edit_to_the_model_is_no_change_of_findings(workspace, canvas):
    click_state(canvas, "Rain", "yes")
    assert workspace.variables.lines.changes.of("Grass")["wet"] == pytest.approx(0.8)
    canvas.document.edit("", lambda network: edits.add_ignorance(network, 0.5))
    settle()
    assert workspace.variables.lines.changes.of("Grass") == {}


def test_a_pinned_variable_heads_the_list_until_that_is_undone(workspace):
    click_line(workspace, 5, 8)
    assert workspace.variables.lines.names == ["Shoes", "Rain", "Grass"]
    press("Ctrl+Z")
    assert workspace.variables.lines.names == ["Rain", "Grass", "Shoes"]


def test_the_neighbourhood_is_the_markov_blanket_and_moves_nothing_in_the_model(open_real):
    workspace = open_real("asia")
    canvas, network = workspace.canvas, workspace.document.network
    workspace.select(["lung"])
    press("H", "Ctrl+Right")
    assert {part.name for part in canvas.diagram.shapes} == {"lung", "smoke", "either", "tub"}
    click_state(canvas, "tub", "yes")
    assert len(canvas.diagram.shapes) == 4
    assert canvas.document.network is network
    press("V")
    enter("New")
    assert len(canvas.diagram.shapes) == 9
    assert not workspace.commands.neighbourhood.isChecked()


def test_selecting_a_card_lights_its_arcs(canvas):
    def is_lit():
        middle = (canvas.diagram.tails[0] + canvas.diagram.tips[0]) / 2
        at, image = canvas.transform().map(QPoint(*map(round, middle))), canvas.grab().toImage()
        colors = [image.pixelColor(at + QPoint(0, down)) for down in (-1, 0, 1)]
        return any(color.blue() - color.red() > 100 for color in colors)

    click_at(canvas, title_of(canvas, "Shoes"))
    assert not is_lit()
    click_at(canvas, title_of(canvas, "Rain"))
    assert is_lit()


def test_one_card_opens_among_compact_ones_and_covers_none(open_real):
    canvas = open_real("hepar2").canvas
    press("Ctrl+M")
    canvas.select([Part("variable", "ESR")])
    press("C")
    diagram = canvas.diagram
    assert [part.name for part in diagram.shapes if not diagram.is_compact(part)] == ["ESR"]
    assert not any(a.intersects(b) for a, b in combinations(map(diagram.rect, range(70)), 2))


def test_a_group_folds_into_one_card_that_keeps_its_arcs_and_tells_of_findings(workspace, canvas):
    click_state(canvas, "Grass", "wet")
    workspace.select(["Grass", "Shoes"])
    press("G")
    enter("Outside")
    assert canvas.diagram.shapes == [Part("variable", "Rain"), Part("group", "Outside")]
    assert canvas.diagram.ends.tolist() == [[0, 1]]
    assert canvas.faces.of("group", "Outside").badges == (("1 observed", "finding"),)
    press("Ctrl+D")
    assert canvas.document.network.members(["Outside2"]) == ["Grass2", "Shoes2"]
    press("Del")
    assert list(canvas.document.network.groups) == ["Outside"]
    press("Ctrl+F")
    enter("shoes")
    assert canvas.selected_variables == ["Shoes"]
    press("F")
    assert canvas.current == Part("group", "Outside")
    press("Shift+G")
    assert (len(canvas.diagram.shapes), canvas.document.network.groups) == (3, {})


def test_a_colour_shows_on_the_title(workspace, canvas):
    workspace.select(["Shoes"])
    workspace.commands.cards.colour.menu().actions()[0].trigger()
    color = canvas.grab().toImage().pixelColor(title_of(canvas, "Shoes") + QPoint(60, 0))
    assert color.red() == 255 > color.green() + 40


def test_long_names_that_start_alike_are_shown_whole(show):
    names = [
        f"Is it rude to ask someone to switch seats to be by {who}?" for who in ("kin", "pals")
    ]
    canvas = show(wb.Network([wb.Variable(name, ("no", "yes")) for name in names])).canvas
    for name in names:
        part = Part("variable", name)
        height = canvas.row_rect(part, 0).top() - canvas.rect_of(part).top() - 7
        assert " ".join(fitted(name, 182, height, 13, 10).lines) == name


def test_states_are_cut_where_they_stay_different():
    states = ["Never, and I am not open to it", "Never, but I am open to it"]
    assert len(set(told_apart(states, card_font(), 80))) == 2


def test_typing_a_name_with_states_makes_both_in_one_step(canvas):
    press("V")
    enter("Weather: sun, rain , snow")
    assert canvas.document.network.variable("Weather").states == ("sun", "rain", "snow")
    press("Ctrl+Z")
    assert canvas.document.network.variables[-1].states == ("yes", "no")


@pytest.mark.parametrize("title", ["Q1: age", "Age, in years"])
def test_a_colon_or_a_comma_alone_is_part_of_a_name(workspace, canvas, title):
    workspace.select(["Rain"])
    press("F2")
    enter(title)
    assert canvas.document.network.variable(title).states == ("yes", "no")


def test_typing_as_many_new_states_keeps_the_masses(workspace, canvas, lawn):
    workspace.select(["Rain"])
    press("F2")
    enter("Pluie: oui, non")
    masses = canvas.document.network.table("Pluie").masses
    assert masses.tolist() == lawn.table("Rain").masses.tolist()


def test_fit_enlarges_a_small_model(show, lawn):
    canvas = show(edits.remove_variables(lawn, ["Shoes"])).canvas
    press("Ctrl+0")
    assert canvas.zoom > 1.3
    assert is_whole(canvas)


def test_a_shrunken_window_still_shows_the_drawing(window, canvas):
    canvas.hold_still()
    window.resize(820, 500)
    settle()
    assert is_whole(canvas)
    assert canvas.width() > 0.4 * window.width()


def test_panels_with_nothing_to_show_take_a_line(workspace, canvas):
    assert max(workspace.findings.height(), workspace.inspector.height()) < theme.scaled(45)
    click_state(canvas, "Rain", "yes")
    click_at(canvas, title_of(canvas, "Rain"))
    assert workspace.findings.rows[0].isVisible()
    assert workspace.inspector.height() > 300


def test_an_exported_picture_has_a_legend(workspace, canvas, tmp_path):
    click_state(canvas, "Rain", "yes")
    workspace.export_to(tmp_path / "lawn.svg")
    settle()
    text = (tmp_path / "lawn.svg").read_text(encoding="utf-8")
    assert [word in text for word in ("Belief", "Observed", "intervention")] == [True, True, False]


def test_a_second_picture_does_not_cancel_the_first(workspace, tmp_path):
    for name in ("lawn.png", "lawn.svg"):
        workspace.export_to(tmp_path / name)
    settle()
    assert sorted(each.name for each in tmp_path.iterdir()) == ["lawn.png", "lawn.svg"]
